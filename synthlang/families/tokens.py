"""Which white-space tokens of a text hold each of the parser's words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synthlang.realization.passage import Passage
from synthlang.trees.context import context_of
from synthlang.trees.sentence import Sentence

_TOKEN = re.compile(r"\S+")
_TEXT = re.compile(r"^#\s*text\s*=(.*)$", re.MULTILINE)


class Piece(NamedTuple):
    """Some words, and how they may be spelt as one: French *de* and *le* are *du*.

    Markup between sentences, such as a speaker's name, is in no tree but has tokens all the same.
    """

    words: Sequence[str]
    as_one: str = ""
    is_markup: bool = False


def _pieces(sentence: Sentence, words: Sequence[str], slots: Sequence[int]) -> Iterator[Piece]:
    """`words` stand in the order of `slots`. A multiword token is a piece while its words are neighbours."""
    ranges, context = {token.first: token for token in sentence.ranges}, context_of(sentence)
    yield Piece(context.before.split(), is_markup=True)
    at = 0
    if not ranges:
        yield Piece(words)
    while ranges and at < len(slots):
        size, form = 1, ""
        if token := ranges.get(slots[at]):
            members = list(range(token.first, token.last + 1))
            if list(slots[at : at + len(members)]) == members:
                size, form = len(members), token.form
        yield Piece(words[at : at + size], form)
        at += size
    yield Piece(context.after.split(), is_markup=True)


def tokens_of(pieces: Sequence[Piece], text: str) -> list[range] | None:
    """Give each word's tokens, or None unless the words spell the whole text. Nothing is guessed."""
    if (tokens := text.split()) == [word for words, _, _ in pieces for word in words]:
        return [range(at, at + 1) for at in range(len(tokens))]
    text = _folded(text)
    starts = [token.start() for token in _TOKEN.finditer(text)]
    found, at = [], 0
    for words, form, _ in pieces:
        as_one = _span(form, text, at) if form and _folded("".join(words)) != _folded(form) else None
        for word in words:
            if not (span := as_one or _span(word, text, at)):
                return None
            found.append(range(bisect_right(starts, span.start) - 1, bisect_right(starts, span.stop - 1)))
            at = span.stop
    return None if text[at:] else found


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _span(word: str, text: str, at: int) -> range | None:
    start, word = at + text.startswith(" ", at), _folded(word)
    is_here = word and text.startswith((word, word.replace(" ", "_")), start)
    return range(start, start + len(word)) if is_here else None


def source_pieces(passage: Passage) -> list[Piece]:
    sources = (out.source for out in passage.sentences)
    return [piece for source in sources for piece in _pieces(source, source.forms, range(len(source)))]


def source_text(passage: Passage) -> str:
    """Give the text as CoNLL-U gives it, or else its words."""
    parts = []
    for source in (out.source for out in passage.sentences):
        given, context = _TEXT.search(source.comments) if len(source) else None, context_of(source)
        parts += [context.before, given[1].strip() if given else " ".join(source.forms), context.after]
    return "".join(parts)


def output_tokens(passage: Passage) -> list[list[int]] | None:
    """Give the tokens in the variant's line of each word of `source_pieces`. A dropped word has none."""
    outs = passage.sentences
    pieces = [piece for out in outs for piece in _pieces(out.source, out.words, out.written_order())]
    if (found := tokens_of(pieces, passage.line)) is None:
        return None
    places = map(list, found)
    tokens: list[list[int]] = []
    for out in outs:
        context = context_of(out.source)
        tokens += [next(places) for _ in context.before.split()]
        by_slot = {slot: next(places) for slot in out.written_order()}
        tokens += [by_slot.get(word, []) for word in range(len(out.source))]
        tokens += [next(places) for _ in context.after.split()]
    return tokens
