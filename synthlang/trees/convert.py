"""Other libraries' sentences and columns of text as ours. They are told by shape, so none is imported."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from synthlang.errors import InputError
from synthlang.trees.blocks import conllu_records
from synthlang.trees.reader import read_sentence
from synthlang.trees.sentence import BLANK, Sentence
from synthlang.trees.spacy_docs import is_spacy, spacy_sentences

_STANZA_LONG_TOKEN = "<UNK>"


def as_sentence(item: Any, index: int = 0) -> Sentence:
    """Convert a sentence of Stanza or spaCy, a `conllu.TokenList`, or one sentence's CoNLL-U."""
    if isinstance(item, Sentence):
        return item
    if hasattr(item, "to_conllu"):
        return as_sentence(item.to_conllu(), index)
    if is_spacy(item):
        sentences = spacy_sentences(item, f"item {index}")
        if len(sentences) > 1:
            cause = f"this spaCy {type(item).__name__} has {len(sentences)} sentences where one is expected"
            raise InputError(f"item {index}", None, cause, "Pass it alone to transform, or pass its `sents`.")
        return sentences[0] if sentences else Sentence.without_tree([], BLANK)
    if hasattr(item, "sentences"):
        # Stanza's bulk_process gives one Document a line.
        if len(item.sentences) > 1:
            cause = f"this Stanza Document has {len(item.sentences)} sentences where one is expected"
            raise InputError(f"item {index}", None, cause, "Pass its sentences, or set tokenize_no_ssplit.")
        return as_sentence(item.sentences[0] if item.sentences else "", index)
    if hasattr(item, "tokens") and hasattr(item, "words"):
        text = "\n".join(stanza_rows(item))
    elif hasattr(item, "serialize"):
        text = item.serialize()
    elif isinstance(item, str):
        text = item
        if text.strip() and "\t" not in text and "\n" not in text.strip():
            cause = "this is raw text, not a parsed sentence"
            raise InputError(f"item {index}", None, cause, "Pass it through synthlang.parse first.")
    else:
        raise TypeError(
            f"Expected a sentence from synthlang.read or synthlang.parse, not {type(item).__name__}"
        )
    name = f"sentence {index}"
    records = list(conllu_records([text.replace("\r\n", "\n").encode() + b"\n"], name))
    if len(records) > 1:
        raise InputError(name, records[1].line, "a second sentence starts here", "Pass one at a time.")
    return read_sentence(records[0], name) if records else Sentence.without_tree([], BLANK)


def as_sentences(items: Any) -> Iterator[Sentence]:
    if isinstance(items, str | os.PathLike | Sentence):
        raise TypeError(
            "Expected sentences. For a file, pass synthlang.read(path); for one, call language(sentence)"
        )
    if is_spacy(items):
        return iter(spacy_sentences(items, f"the {type(items).__name__}"))
    return map(as_sentence, getattr(items, "sentences", items), count())


def as_batch(given: Any) -> list[Any] | None:
    """Give the items of a list or column, or None for one sentence, which may be a list of words itself."""
    refuse_table(given)
    if hasattr(given, "to_pylist"):
        return list(given.to_pylist())
    is_column = type(given).__module__.partition(".")[0] in ("pandas", "polars", "numpy", "datasets")
    is_column = is_column and not isinstance(given, str) and not is_missing(given)
    return list(given) if is_column or type(given) in (list, tuple) or isinstance(given, Iterator) else None


def refuse_table(given: object) -> None:
    """Refuse a whole table, since iterating over it would give the names of its columns, or whole rows."""
    if hasattr(type(given), "columns") or hasattr(type(given), "column_names"):
        raise TypeError(f"Expected one column of text, not a whole {type(given).__name__}")


def is_missing(item: object) -> bool:
    """Say whether an item is None, NaN, or the NA of pandas."""
    return item is None or (isinstance(item, float) and item != item) or type(item).__name__ == "NAType"


def looks_like_conllu(text: str) -> bool:
    return re.search(r"^[\d.-]+(\t[^\t\n]*){9}", text, re.MULTILINE) is not None


def stanza_rows(sentence: Any) -> Iterable[str]:
    for token in sentence.tokens:
        surface = token.text
        if surface == _STANZA_LONG_TOKEN and token.start_char is not None and sentence.doc.text:
            surface = sentence.doc.text[token.start_char : token.end_char]
        misc = "SpaceAfter=No" if token.spaces_after == "" and token is not sentence.tokens[-1] else None
        if len(token.words) > 1:
            yield _row({0: f"{token.words[0].id}-{token.words[-1].id}", 1: surface, 9: misc})
            misc = None
        for word in token.words:
            restored = len(token.words) == 1 and surface != token.text
            form, lemma = (surface, surface) if restored else (word.text, word.lemma)
            # Stanza can label a word `root` though it has a head.
            deprel = "dep" if word.deprel == "root" else word.deprel
            if word.head == 0:
                deprel = "root"
            # Its tagger puts NumType before Number, but UD orders features without regard to case.
            feats = "|".join(sorted((word.feats or "").split("|"), key=str.lower))
            cells = (word.id, form, lemma, word.upos, word.xpos, feats, word.head, deprel, None, misc)
            yield _row(dict(enumerate(cells)))


def _row(cells: Mapping[int, object]) -> str:
    texts = ("" if cells.get(column) is None else str(cells[column]) for column in range(10))
    return "\t".join(" ".join(text.split()) or "_" for text in texts)
