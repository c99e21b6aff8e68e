"""From the order that the tree gives to a line: units whole, and each mark in a place that suits it."""

from functools import cached_property
from itertools import count

from synthlang.syntax.frame import Enclosure, Frame, Gap
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence

# A comma beside one of these sets off its other neighbour.
_CLOSELY_BOUND = frozenset("nsubj obj iobj aux cop expl mark cc case det".split())
_NEARBY = 15
# For more than these, one pass over the tree is cheaper than one a gap.
_FEW_GAPS = 8


def framed(order: list[int], frame: Frame, sentence: Sentence) -> list[int]:
    placed, enclosed = frame.placed, frame.enclosed
    words = [word for word in order if word not in placed]
    if not words:
        return sorted(order)
    if not (frame.units or frame.gaps or enclosed):
        return frame.initial + words + frame.final
    position = dict(zip(words, count()))
    if enclosed:
        outer = {pairs: [position[pair.highest] for pair in pairs] for pairs in set(enclosed.values())}
        keys = {word: [*outer[pairs], position[word]] for word, pairs in enclosed.items()}
        words.sort(key=lambda word: keys.get(word) or [position[word]])
        position = dict(zip(words, count()))

    # By the position of the word that they precede.
    marks = {0: frame.initial, len(words): frame.final}
    displaced = []
    for gap in frame.gaps:
        if position[gap.right] == position[gap.left] + 1:
            marks[position[gap.right]] = gap.marks
        else:
            displaced.append(gap)
    if displaced:
        _Phrases(sentence, frame, words, position).place(displaced, marks)
    for at in {position[word] + step for word in enclosed for step in (0, 1)}:
        before = enclosed.get(words[at - 1], ()) if at else ()
        after = enclosed.get(words[at], ()) if at < len(words) else ()
        if before == after:
            continue
        closing = [mark for pair in before[::-1] if pair not in after for mark in pair.closing]
        opening = [mark for pair in after if pair not in before for mark in pair.opening]
        if found := closing + marks.get(at, []) + opening:
            # Marks that stood together keep their order.
            marks[at] = sorted(found) if max(found) - min(found) < len(found) else found

    line = words.copy()
    for at in sorted({*marks, *map(position.__getitem__, frame.units)}, reverse=True):
        if at < len(words) and words[at] in frame.units:
            line[at : at + 1] = frame.units[words[at]]
        line[at:at] = marks.get(at, ())
    return line


class _Phrases:
    """Where each phrase now starts and ends, for commas whose neighbours have parted."""

    def __init__(self, sentence: Sentence, frame: Frame, words: list[int], position: dict[int, int]) -> None:
        self._sentence, self._frame, self._words, self._position = sentence, frame, words, position

    @cached_property
    def _spans(self) -> dict[int, tuple[int, int]]:
        """Every phrase's start and end, each after those of the phrases within it."""
        parents, slots = self._sentence.parents, range(len(self._sentence) + 1)
        starts = [self._position.get(word, len(self._words)) for word in slots]
        ends = [self._position.get(word, -1) + 1 for word in slots]
        spans = {}
        for word in reversed(top_down(self._sentence.families)):
            spans[word] = start, end = starts[word], ends[word]
            if start < starts[parent := parents[word]]:
                starts[parent] = start
            if end > ends[parent]:
                ends[parent] = end
        return spans

    @cached_property
    def _breaks(self) -> dict[int, int]:
        """For each gap, the size of the largest phrase that has an edge there."""
        return {at: end - start for start, end in self._spans.values() if start < end for at in (start, end)}

    def _span(self, phrase: int) -> tuple[int, int]:
        if len(self._frame.gaps) > _FEW_GAPS:
            return self._spans[phrase]
        below = top_down(self._sentence.families, phrase)
        places = [self._position[word] for word in below if word in self._position]
        return min(places), max(places) + 1

    def place(self, displaced: list[Gap], marks: dict[int, list[int]]) -> None:
        homeless = []
        for gap in displaced:
            edges = self._edges(self._set_off(gap))
            if (free := next((at for at in edges if self._is_free(at, gap, marks)), None)) is None:
                homeless.append((gap, edges[0]))
            else:
                marks[free] = gap.marks
        for gap, wanted in homeless:
            reach = _NEARBY
            free_gaps: list[int] = []
            while not free_gaps and reach < 4 * (len(self._words) + _NEARBY):
                nearby = range(max(1, wanted - reach), min(len(self._words), wanted + reach))
                free_gaps, reach = [at for at in nearby if self._is_free(at, gap, marks)], 2 * reach
            best = max(free_gaps, key=lambda at: (self._breaks.get(at, 0), -abs(at - wanted)))
            marks[best] = gap.marks

    def _chains(self, gap: Gap) -> tuple[list[int], list[int]]:
        """From each neighbour up to, but without, the head that has both below it."""
        parents, left, right = self._sentence.parents, gap.left, gap.right
        lefts, rights = {left: 0}, {right: 0}
        # Climbing in step, neither goes far past that head, however deep the tree is.
        while left not in rights and right not in lefts:
            if left != ROOT:
                left = parents[left]
                lefts[left] = len(lefts)
            if right != ROOT:
                right = parents[right]
                rights[right] = len(rights)
        head = left if left in rights else right
        if right in lefts and lefts[right] < lefts[head]:
            head = right
        return list(lefts)[: lefts[head]], list(rights)[: rights[head]]

    @cached_property
    def _opened(self) -> set[int]:
        """The phrases that have a mark before them."""
        return {chain[-1] for gap in self._frame.gaps if (chain := self._chains(gap)[1])}

    def _set_off(self, gap: Gap) -> int:
        """The phrase that the mark set off."""
        relations, host = self._sentence.relations, self._sentence.parents[gap.marks[0]]
        lefts, rights = self._chains(gap)
        is_first = gap is self._frame.gaps[0]
        if not is_first and (host not in rights or relations[rights[-1]] in _CLOSELY_BOUND):
            # The second comma of *Nora , a baker ,* closes what the first opened.
            for word in reversed(lefts):
                if (
                    word in self._opened
                    and relations[word] not in _CLOSELY_BOUND
                    and relations[word] != "conj"
                ):
                    return word
        head = self._sentence.parents[(lefts or rights)[-1]]
        chains = filter(None, (lefts, rights) if gap.right <= head else (rights, lefts))
        return min(chains, key=lambda chain: (relations[chain[-1]] in _CLOSELY_BOUND, host not in chain))[-1]

    def _edges(self, phrase: int) -> list[int]:
        """Its edge that faces its head, and then the other."""
        head, (start, end) = self._sentence.parents[phrase], self._span(phrase)
        head_at = (
            self._position[head] if head in self._position else 0 if head == ROOT else self._span(head)[0]
        )
        return [end, start] if start < head_at or head_at == start == 0 else [start, end]

    def _is_free(self, at: int, gap: Gap, marks: dict[int, list[int]]) -> bool:
        """A mark may not enter or leave quotes or brackets."""
        if at in marks or not self._frame.enclosed:
            return at not in marks
        return self._around(*self._words[at - 1 : at + 1]) == self._around(gap.left, gap.right)

    def _around(self, left: int, right: int) -> list[Enclosure]:
        return [
            pair for pair in self._frame.enclosed.get(left, ()) if pair in self._frame.enclosed.get(right, ())
        ]
