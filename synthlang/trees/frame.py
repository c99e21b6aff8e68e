"""What stays as it was when the tree's order changes: units, and the places of punctuation.

A mark does not follow its head. It lives in a gap between words, or at the edge of the sentence or
of a pair of quotes or brackets. In *" Nets , " said Nora ( a baker ) .* the words are ordered first;
then the quotes go around *Nets*, the brackets around *a baker*, the comma in a gap, and the stop last.
"""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from synthlang.trees.punctuation import QUOTES, SEPARATORS, find_punctuation
from synthlang.trees.sentence import Sentence
from synthlang.trees.spans import tagged_spans
from synthlang.trees.units import highest_word, merged, natural_spans

_MAX_NESTING = 20


class Gap(NamedTuple):
    """Marks such as a comma, and the words that stood on either side of them."""

    left: int
    marks: list[int]
    right: int


@dataclass(slots=True, eq=False)
class Enclosure:
    """A pair of quotes or brackets, with the marks just inside each. It goes where `highest` goes."""

    opening: list[int]
    closing: list[int] = field(default_factory=list)
    highest: int = 0


@dataclass(slots=True)
class Frame:
    """Here a unit is its highest word. `placed` are the words that take no place from the tree."""

    units: dict[int, range]
    placed: set[int]
    final: list[int]
    initial: list[int] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    # For each enclosed word, what encloses it, from the outside in.
    enclosed: dict[int, tuple[Enclosure, ...]] = field(default_factory=dict)


def frame_of(sentence: Sentence, lang: str, keep_together: tuple[str, ...], split_units: bool) -> Frame:
    pairs, final = find_punctuation(sentence)
    spans = [] if split_units else list(natural_spans(sentence, lang))
    spans += [(span[0], span[-1]) for key in keep_together for span in tagged_spans(sentence.misc, key)]
    frame = Frame({}, set(), final)
    anchors: dict[int, int] = {}
    for unit in merged(spans, final[0] if final else len(sentence)) if spans else ():
        frame.units[highest := highest_word(sentence, unit)] = unit
        anchors |= dict.fromkeys(unit, highest)
    marks = [
        word
        for word, (relation, form) in enumerate(zip(sentence.relations, sentence.forms))
        if (relation == "punct" or form in SEPARATORS) and word not in anchors
    ]
    frame.placed = {*marks, *final, *anchors}.difference(frame.units)
    if marks != final:
        whole = {a: b for a, b in pairs.items() if a not in anchors and b not in anchors}
        _share_out(frame, sentence, whole, {*marks, *final}, anchors)
    return frame


def _share_out(
    frame: Frame, sentence: Sentence, pairs: dict[int, int], is_mark: set[int], anchors: dict[int, int]
) -> None:
    """Give each mark to a gap, an enclosure or the start of the line."""
    final = set(frame.final)
    words_before = [0, *accumulate(word not in is_mark for word in range(len(sentence) if pairs else 0))]
    pairs = {a: b for a, b in pairs.items() if words_before[a] < words_before[b]}
    inside: list[tuple[Enclosure, int]] = []
    run: list[int] = []
    left, has_opened = None, False
    for word in range(len(sentence)):
        if word not in is_mark:
            anchor = anchors.get(word, word)
            if run and left is not None:
                frame.gaps.append(Gap(left, run, anchor))
            elif run:
                frame.initial = run
            if inside:
                frame.enclosed[anchor] = tuple(enclosure for enclosure, _ in inside)
            left, run, has_opened = anchor, [], False
        elif word in pairs and len(inside) < _MAX_NESTING:
            span = range(word + 1, pairs[word])
            highest = highest_word(sentence, span, is_mark)
            inside.append((Enclosure([word], highest=anchors.get(highest, highest)), pairs[word]))
            has_opened = True
        elif inside and word == inside[-1][1]:
            # In *" Nets , " she said* the comma is the clause's, and the quote only happens to follow it.
            is_outer = sentence.forms[word] in QUOTES and words_before[word] < words_before[-1]
            outer = [mark for mark in run if is_outer and sentence.forms[mark] in SEPARATORS]
            inside.pop()[0].closing += [*(mark for mark in run if mark not in outer), word]
            run = outer
        elif word not in final:
            (inside[-1][0].opening if has_opened else run).append(word)
    frame.final = sorted(frame.final + run)
