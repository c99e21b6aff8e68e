"""Sentences as CoNLL-U."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from synthlang.realization.glosses import Morph, gloss_items
from synthlang.realization.insertions import Insertion
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence

# These hold word numbers, spans or spacing, which no longer apply once words move.
_STALE_MISC = frozenset(
    """Entity Bridge SplitAnte Split CxnElt CopyOf Discourse PDTB XML SourceId SpaceAfter SpacesAfter
    SpacesBefore CorrectSpaceAfter NewPar start_char end_char TokenRange""".split()
)
_STALE_COMMENT = re.compile(r"#\s*(text|unparsed|global\.synthlang|global\.columns|global\.Entity)\s*=")
_SPELLINGS = re.compile(r"(?:^|\|)(?:CorrectForm|Gloss|L?Translit|Lemma|OrigForm|UnidicInfo|Vform)=[^|]*")
_BREAKS = re.compile("[\t\n]")
_SENT_ID = re.compile(r"#[ \t]*sent_id[ \t]*=")


class Columns(NamedTuple):
    """Those that rules may have changed."""

    lemmas: Sequence[str]
    xpos: Sequence[str]
    feats: Sequence[str]
    misc: Sequence[str]


def to_conllu(
    source: Sentence,
    index: int,
    order: Sequence[int],
    words: Sequence[str],
    insertions: Sequence[Insertion] = (),
    columns: Columns | None = None,
) -> str:
    """The source tree over `words`, which stand in `order`. DEPS and empty nodes are left out."""
    if source.verbatim is not None:
        # Without an id, a broken block could be read back as the rest of the sentence before it.
        has_id = any(map(_SENT_ID.match, source.verbatim.split("\n")))
        lines = ("" if has_id else f"# sent_id = {index + 1}", source.verbatim)
        return "\n".join(filter(None, lines)) + "\n\n"
    if not order:
        # CoNLL-U has no empty sentence, so a blank line holds its place with one.
        return _comments(source, index, "_") + "1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    new_id = {word: at for at, word in enumerate(order, 1)}
    new_id[ROOT], size, deprels = 0, len(source), source.deprels
    lemmas, xpos, feats, misc = columns or (source.lemmas, source.xpos, source.feats, source.misc)
    if lemmas is not source.lemmas:
        # The source's own words must not return by this way.
        misc = [_SPELLINGS.sub("", items).strip("|") for items in misc]
    heads = source.parents
    if len(order) - len(insertions) < size:
        heads, deprels = _without_dropped(source, new_id)
    if _BREAKS.search("".join(words)) or not all(words):
        # Only a rule can bring these in.
        words = [_BREAKS.sub("_", word) or "_" for word in words]
    rows = [
        f"{at}\t{form}\t{lemmas[word]}\t{source.upos[word]}\t{xpos[word]}\t"
        f"{feats[word]}\t{new_id[heads[word]]}\t{deprels[word]}\t_\t"
        f"{_lasting_misc(misc[word])}SourceId={word + 1}\n"
        if word < size
        else _inserted_row(at, insertions[word - size], new_id)
        for at, (word, form) in enumerate(zip(order, words), 1)
    ]
    tokens = list(words)
    for first, last, form, _ in source.ranges:
        start = new_id[first] - 1
        end = start + last - first + 1
        adjacent = list(order[start:end]) == list(range(first, last + 1))
        if adjacent and tokens[start:end] == source.forms[first : last + 1]:
            rows[start] = f"{start + 1}-{end}\t{form}" + "\t_" * 8 + f"\n{rows[start]}"
            tokens[start:end] = [form] + [""] * (last - first)
    return _comments(source, index, " ".join(filter(None, tokens))) + "".join(rows) + "\n"


def _without_dropped(source: Sentence, new_id: dict[int, int]) -> tuple[list[int], list[str]]:
    """Heads and labels once each dropped word's place has gone to its head, or for a root to a dependent."""
    heads, deprels = source.parents.copy(), source.deprels.copy()
    stand_in = {word: word for word in new_id}
    for word in (downwards := top_down(source.families)):
        heads[word] = stand_in[parent := source.parents[word]]
        if word not in stand_in:
            stand_in[word] = heads[word]
        elif heads[word] == ROOT != parent:
            root = next((at for at in downwards if at in new_id and heads[at] == ROOT), word)
            heads[word], deprels[word] = (ROOT, "root") if root == word else (root, deprels[word])
    new_id |= {word: new_id[other] for word, other in stand_in.items()}
    return heads, deprels


def _inserted_row(at: int, word: Insertion, new_id: dict[int, int]) -> str:
    gloss = f"|MGloss={gloss_items([Morph(word.form, word.gloss)])['MGloss']}" if word.gloss else ""
    tags = f"{word.upos}\t_\t_\t{new_id[word.head]}\t{word.deprel}"
    return f"{at}\t{word.form}\t{word.form}\t{tags}\t_\tInserted=Yes{gloss}\n"


def source_rows(sentence: Sentence) -> str:
    """A sentence as it was given, without its comments."""
    columns = (sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.feats)
    heads = [str(parent + 1) for parent in sentence.parents]
    cells = zip(*columns, heads, sentence.deprels, "_" * len(sentence), sentence.misc)
    rows = ["\t".join([str(at), *row]) + "\n" for at, row in enumerate(cells, 1)]
    for first, last, form, misc in sentence.ranges:
        rows[first] = f"{first + 1}-{last + 1}\t{form}" + "\t_" * 7 + f"\t{misc}\n{rows[first]}"
    return "".join(rows)


def sent_id_of(source: Sentence, index: int) -> str:
    found = next(filter(None, map(_SENT_ID.match, source.comments.split("\n"))), None)
    return found.string[found.end() :].strip() if found else str(index + 1)


def _comments(source: Sentence, index: int, text: str) -> str:
    lines = [line for line in source.comments.split("\n") if line and not _STALE_COMMENT.match(line)]
    if not any(map(_SENT_ID.match, lines)):
        lines.append(f"# sent_id = {index + 1}")
    lines.append(f"# text = {text}")
    if source.unparsed:
        lines.append(f"# unparsed = {source.unparsed}")
    return "\n".join(lines) + "\n"


@lru_cache(maxsize=4096)
def _lasting_misc(misc: str) -> str:
    kept = (item for item in misc.split("|") if item.partition("=")[0] not in _STALE_MISC)
    return "".join(f"{item}|" for item in kept if item not in ("_", ""))
