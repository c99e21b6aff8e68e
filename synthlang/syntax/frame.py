"""What stays as it was when the tree's order changes: units, and the places of punctuation.

A mark does not follow its head. It lives in a gap between words, or at the edge of the sentence or
of a pair of quotes or brackets. In *" Nets , " said Nora ( a baker ) .* the words are ordered first;
then the quotes go around *Nets*, the brackets around *a baker*, the comma in a gap, and the stop last.
"""

from dataclasses import dataclass, field
from itertools import compress, count, pairwise
from typing import NamedTuple

from synthlang.syntax.punctuation import PAIRED, QUOTES, SEPARATORS, TERMINAL, find_punctuation, lone_marks
from synthlang.syntax.spans import tagged_spans
from synthlang.syntax.units import Span, highest_word, may_be_joined, merged, natural_spans, places
from synthlang.trees.sentence import Sentence

_MAX_NESTING = 20
_MARKS = SEPARATORS.union(TERMINAL)


class Gap(NamedTuple):
    """Marks such as a comma, and the words that stood on either side of them."""

    left: int
    marks: list[int]
    right: int


@dataclass(slots=True, eq=False)
class Enclosure:
    """A pair of quotes or brackets, with the marks just inside each. It goes where `highest` goes."""

    opening: list[int]
    end: int
    closing: list[int] = field(default_factory=list)
    highest: int = 0


@dataclass(slots=True)
class Frame:
    """A sentence's units, each under its highest word, and its marks.

    `placed` are the words that take no place from the tree.
    """

    units: dict[int, range]
    placed: set[int]
    final: list[int]
    initial: list[int] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    # For each enclosed word, what encloses it, from the outside in.
    enclosed: dict[int, tuple[Enclosure, ...]] = field(default_factory=dict)


def is_undisturbed(order: list[int], sentence: Sentence) -> bool:
    """Say whether an order plainly leaves every unit and mark as it was. Most do, and need no frame."""
    forms, relations, last = sentence.forms, sentence.relations, len(order) - 1
    cuts = [word for word, after in pairwise(order) if after != word + 1]
    if not cuts:
        return True
    if not PAIRED.isdisjoint(forms):
        return False
    if order[0] != 0 and (relations[0] == "punct" or forms[0] in SEPARATORS):
        return False
    if order[-1] != last:
        if relations[last] == "punct" or forms[last] in SEPARATORS or not forms[last].strip(TERMINAL):
            return False
        cuts = [order[-1] if word == last else word for word in cuts]
    before_stop = last - 1 if order[-1] == last and not forms[last].strip(TERMINAL) else None
    for left in cuts:
        if relations[left] == "punct" or forms[left][-1] in _MARKS:
            return False
        if left == before_stop:
            continue
        if relations[left + 1] == "punct" or forms[left + 1] in SEPARATORS or may_be_joined(sentence, left):
            return False
    return True


def frame_of(sentence: Sentence, lang: str, keep_together: tuple[str, ...], split_units: bool) -> Frame:
    pairs, final = find_punctuation(sentence)
    spans = [] if split_units else list(natural_spans(sentence, lang))
    if keep_together:
        protected = [span for key in keep_together for span in tagged_spans(sentence.misc, key) if span[1:]]
        spans += [(span[0], span[-1]) for span in protected]
        # The stop of *Apple Inc .* may be the name's.
        final = [mark for mark in final if all(mark >= span.stop for span in protected)]
    if pairs and spans:
        spans += _pairs_cut_by(spans, pairs)
    frame = Frame({}, set(), final)
    anchors: dict[int, int] = {}
    for unit in merged(spans, final[0] if final else len(sentence)):
        highest = highest_word(sentence, unit)
        frame.units[highest] = unit
        anchors |= dict.fromkeys(unit, highest)
    is_separator = map(SEPARATORS.__contains__, sentence.forms)
    marks = {*places(sentence.relations, "punct"), *compress(count(), is_separator), *final}.difference(
        anchors
    )
    frame.placed = marks.union(anchors).difference(frame.units)
    if len(marks) > len(final):
        if not PAIRED.isdisjoint(sentence.forms):
            pairs |= {
                a: b for a, b in lone_marks(sentence, pairs).items() if a not in final and b not in final
            }
        whole = {a: b for a, b in pairs.items() if a not in anchors and b not in anchors}
        _share_out(frame, sentence, whole, marks, anchors)
    return frame


def _pairs_cut_by(spans: list[Span], pairs: dict[int, int]) -> list[Span]:
    """Give the pairs of brackets of which a unit holds one. It takes in the other, and all between them."""
    inside = {word for first, last in spans for word in range(first, last + 1)}
    return [pair for pair in pairs.items() if not inside.isdisjoint(pair)]


def _share_out(
    frame: Frame, sentence: Sentence, pairs: dict[int, int], is_mark: set[int], anchors: dict[int, int]
) -> None:
    """Give each mark to a gap, an enclosure or the start of the line."""
    final = set(frame.final)
    # Outside quotes and brackets, only a mark's neighbours matter.
    near = {mark + step for mark in is_mark for step in (-1, 0, 1)}
    last_word = len(sentence) - 1
    if pairs:
        pairs = {a: b for a, b in pairs.items() if not all(map(is_mark.__contains__, range(max(a, 0), b)))}
        near.update(range(min(pairs, default=0), max(pairs.values(), default=0)))
        while last_word in is_mark:
            last_word -= 1
    inside: tuple[Enclosure, ...] = ()
    run: list[int] = []
    left, has_opened = None, False

    def enclosure(start: int) -> Enclosure:
        highest = highest_word(sentence, range(start + 1, pairs[start]), is_mark)
        # A quotation that began in an earlier sentence has no opening mark here.
        return Enclosure([start] if start >= 0 else [], pairs[start], highest=anchors.get(highest, highest))

    if -1 in pairs:
        inside, has_opened = (enclosure(-1),), True
    for word in sorted(near - {-1, len(sentence)}):
        if word not in is_mark:
            anchor = anchors.get(word, word)
            if run and left is not None:
                frame.gaps.append(Gap(left, run, anchor))
            elif run:
                frame.initial = run
            if inside:
                frame.enclosed[anchor] = inside
            left, run, has_opened = anchor, [], False
        elif word in pairs and len(inside) < _MAX_NESTING:
            inside, has_opened = (*inside, enclosure(word)), True
        elif inside and word == inside[-1].end:
            # In *" Nets , " she said* the comma is the clause's, and the quote only happens to follow it.
            is_outer = sentence.forms[word] in QUOTES and word < last_word
            outer = [mark for mark in run if is_outer and sentence.forms[mark] in SEPARATORS]
            inside[-1].closing += [*(mark for mark in run if mark not in outer), word]
            inside, run = inside[:-1], outer
        elif word not in final:
            (inside[-1].opening if has_opened else run).append(word)
    frame.final = sorted(frame.final + run)
