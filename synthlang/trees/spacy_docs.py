"""A spaCy `Doc` or `Span` as sentences. It is told by its shape, so spaCy is not imported."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import Any

from synthlang.errors import InputError
from synthlang.trees.labels import CLEARNLP, CLEARNLP_LABELS, CLEARNLP_RELATIONS, RELATIONS, V1_RELATIONS
from synthlang.trees.schemes import NO_SPACE, convert, drop_white_space, keep_one_root
from synthlang.trees.sentence import ROOT, Sentence

UD = "UD"
SCHEME_ADVICE = (
    "Only Universal Dependencies and the ClearNLP labels of the English models can be read. "
    "Use a model trained on a UD treebank, or Stanza."
)
WORD_ATTRIBUTES = ["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP"]
_ATTRIBUTES = [*WORD_ATTRIBUTES, "HEAD", "SPACY", "SENT_START"]
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")
_MISC_BY_SPACE = (NO_SPACE, "_")
_MAX_CELLS = 200_000


def is_spacy(item: Any) -> bool:
    return hasattr(item, "vocab") and hasattr(item, "to_array")


def spacy_sentences(item: Any, name: str) -> list[Sentence]:
    """Convert a Doc or Span. It does not say which model made it, so its own labels tell the scheme."""
    doc = item.doc
    if len(item) and not doc.has_annotation("DEP"):
        raise InputError(name, None, "spaCy has not parsed it", "Use a pipeline that has a parser.")
    labels = {token.dep_ for token in item} - {""}
    scheme = scheme_of_spacy(labels, doc.lang_)
    if scheme is None:
        raise InputError(name, None, f"it has {foreign_labels(labels)}", SCHEME_ADVICE)
    columns = columns_of(doc) if item is doc else _span_columns(item)
    return DocReader(doc.vocab.strings, scheme).sentences(columns)


def scheme_of_spacy(labels: Collection[str], lang: str) -> str | None:
    """Name the scheme of these labels, or give None for one that is not converted."""
    is_clearnlp = CLEARNLP_LABELS.issuperset(labels)
    if is_clearnlp and (lang == "en" or not CLEARNLP_RELATIONS.keys().isdisjoint(labels)):
        return CLEARNLP
    return None if _outside_ud(labels) else UD


def foreign_labels(labels: Collection[str]) -> str:
    foreign = _outside_ud(labels)
    scheme = "the TIGER scheme" if {"sb", "nk", "oa", "mo"}.intersection(foreign) else "an unknown scheme"
    return f"labels of {scheme}, such as {', '.join(map(repr, foreign[:4]))}"


def _outside_ud(labels: Collection[str]) -> list[str]:
    return sorted(label for label in labels if label.lower().partition(":")[0] not in RELATIONS)


def columns_of(doc: Any) -> list[Sequence[int]]:
    return list(doc.to_array(_ATTRIBUTES).view("int64").T.tolist())


def _span_columns(span: Any) -> list[Sequence[int]]:
    """Give a Span's columns. Its `to_array` takes no names, and `as_doc` would copy the whole Doc."""
    rows = [
        (
            t.orth,
            t.lemma,
            t.pos,
            t.tag,
            t.morph.key,
            t.dep,
            t.head.i - t.i,
            bool(t.whitespace_),
            t.is_sent_start,
        )
        for t in span
    ]
    return list(zip(*rows)) or [()] * len(_ATTRIBUTES)


class _Cells(dict[int, str]):
    """One column's cells by spaCy's hash, each spelt once."""

    def __init__(self, strings: Any, spell: Callable[[str], str]) -> None:
        self._strings, self._spell = strings, spell

    def __missing__(self, key: int) -> str:
        if len(self) > _MAX_CELLS:
            self.clear()
        # The hashes come as signed numbers, because the heads in the same array are.
        return self.setdefault(key, self._spell(self._strings[key % 2**64]))


def _cell(text: str) -> str:
    return " ".join(text.split()) or "_"


def _form(text: str) -> str:
    return " ".join(text.split()) or " "


def _features(text: str) -> str:
    """Sort features, and drop those that UD cannot hold, such as the Japanese models' readings."""
    return "|".join(sorted(filter(_FEATURE.fullmatch, text.split("|")), key=str.lower)) or "_"


def _label(text: str) -> str:
    return V1_RELATIONS.get(text, text.lower()) or "dep"


def _upos(text: str) -> str:
    return "X" if text in ("SPACE", "EOL") else text or "_"


class DocReader:
    """Reads the Docs of one pipeline."""

    def __init__(self, strings: Any, scheme: str) -> None:
        self._cells = [_Cells(strings, spell) for spell in (_form, _cell, _upos, _cell, _features, _label)]
        self._scheme = scheme

    def sentences(self, columns: Sequence[Sequence[int]], whole: bool = False) -> list[Sentence]:
        """With `whole`, the Doc is one sentence even if the parser left it in pieces."""
        *hashes, offsets, spaces, starts = columns
        if not offsets:
            return []
        cells = [list(map(known.__getitem__, column)) for known, column in zip(self._cells, hashes)]
        misc = [*map(_MISC_BY_SPACE.__getitem__, spaces[:-1]), "_"]
        cuts = [] if whole else [at for at, is_start in enumerate(starts) if is_start == 1 and at]
        sentences: list[Sentence] = []
        for start, end in pairwise([0, *cuts, len(offsets)]):
            forms, lemmas, upos, xpos, feats, deprels = [column[start:end] for column in cells]
            if sentences and forms[0] == " ":
                sentences[-1].misc[-1] = "_"
            if forms.count(" ") == (size := end - start):
                continue
            parents = [
                at + offset if offset and 0 <= at + offset < size else ROOT
                for at, offset in enumerate(offsets[start:end])
            ]
            sentence = Sentence(forms, lemmas, upos, xpos, feats, parents, deprels, misc[start:end])
            sentences.append(self._as_ud(sentence))
        return sentences

    def _as_ud(self, sentence: Sentence) -> Sentence:
        parents, deprels = sentence.parents, sentence.deprels
        if parents.count(ROOT) > 1 or deprels[parents.index(ROOT)] != "root":
            keep_one_root(sentence)
        if self._scheme == CLEARNLP:
            convert(sentence, CLEARNLP)
        else:
            drop_white_space(sentence)
        return sentence
