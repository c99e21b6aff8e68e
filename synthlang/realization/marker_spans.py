"""Where the markers that rules added stand in a line, as the `.markers` files of a family say it."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from synthlang.realization.morphs import COPY, INFIX, PREFIX, STEM, SUFFIX, WORD, Morph
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.realization.working_tree import Tree
from synthlang.trees.context import context_of

ENDING = "markers"
_KINDS = {kind[0]: kind for kind in (PREFIX, SUFFIX, INFIX, COPY, WORD)}


class Span(NamedTuple):
    """A marker is the characters from `start` up to `stop`, counted from 0."""

    kind: str
    start: int
    stop: int


def spans_in(written: str) -> list[Span]:
    return [Span(_KINDS[item[0]], *map(int, item[1:].split("-"))) for item in written.split()]


def written_spans(passage: Passage) -> str:
    """Give a line's markers, as in `s7-10 w11-13`. The letter is the first of the morph's kind."""
    outs = passage.sentences
    if not any(_marked_words(out.tree) and not out.subwords for out in outs):
        return ""
    line, at, items = passage.line, 0, []
    for out in outs:
        context, marked = context_of(out.source), _marked_words(out.tree)
        text = line if passage.is_one_sentence else out.text
        start = line.find(text, _after(context.before, line, at))
        for word, place in _places(out, text, marked):
            for kind, first, stop in _within(out.tree, word, start + place):
                items.append(f"{kind[0]}{first}-{stop}")
        at = _after(context.after, line, start + len(text))
    return " ".join(items)


def _after(markup: str, line: str, at: int) -> int:
    for piece in markup.split():
        at = max(at, line.find(piece, at) + len(piece))
    return at


def _places(out: Realization, text: str, marked: set[int]) -> Iterator[tuple[int, int]]:
    """Give each marked word, and where it starts in the sentence's text."""
    order, words, done = out.order, out.words, 0
    if text == " ".join(words):
        letters = [0, *accumulate(map(len, words))]
        yield from [(word, letters[at] + at) for at, word in enumerate(order) if word in marked]
        return
    for word, form in zip(order, words):
        found = (text.find(spelling, done) for spelling in {form, form.replace(" ", "_")})
        place = min((place for place in found if place >= 0), default=None)
        # A word that is not next in the text was written in another way, as *de* is in *du*.
        if place is not None and (word in marked or not text[done:place].strip()):
            done = place + len(form)
            if word in marked:
                yield word, place


def _marked_words(tree: Tree) -> set[int]:
    return {*tree.prefixes, *tree.suffixes, *tree.inner, *tree.markers}


def _within(tree: Tree, word: int, at: int) -> Iterator[tuple[str, int, int]]:
    stem = Morph(tree.forms[word], "", WORD if word in tree.markers else STEM)
    morphs = (
        tree.morphs(word)
        if word in tree.inner
        else [*tree.prefixes.get(word, ()), stem, *tree.suffixes.get(word, ())]
    )
    for morph in morphs:
        if morph.kind != STEM and morph.text:
            # An infix is listed before the stem that it stands in.
            start = at + morph.at * (morph.kind == INFIX)
            yield morph.kind, start, start + len(morph.text)
        at += len(morph.text)
