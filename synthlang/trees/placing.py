"""From the order that the tree gives to a line: units whole, and each mark in a place that suits it."""

from itertools import count

from synthlang.trees.frame import Enclosure, Frame, Gap
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import Sentence
from synthlang.trees.units import depths_of

# A comma beside one of these sets off its other neighbour.
_CLOSELY_BOUND = frozenset("nsubj obj iobj aux cop expl mark cc case det".split())
_NEARBY = 15


def framed(order: list[int], frame: Frame, sentence: Sentence) -> list[int]:
    placed, enclosed = frame.placed, frame.enclosed
    words = [word for word in order if word not in placed]
    if not words:
        return sorted(order)
    if not (frame.units or frame.gaps or enclosed):
        return frame.initial + words + frame.final
    position = dict(zip(words, count()))
    if enclosed:
        words.sort(key=lambda w: [*(position[pair.highest] for pair in enclosed.get(w, ())), position[w]])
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
        before, after = (enclosed.get(words[n], ()) if 0 <= n < len(words) else () for n in (at - 1, at))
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
        self._depths = sentence.derived(depths_of)
        slots = range(len(sentence) + 1)
        self._starts = starts = [position.get(word, len(words)) for word in slots]
        self._ends = ends = [position.get(word, -1) + 1 for word in slots]
        # For each gap, the size of the largest phrase that has an edge there.
        self._breaks = breaks = [0] * (len(words) + 1)
        for word in reversed(top_down(sentence.families)):
            parent, start, end = sentence.parents[word], starts[word], ends[word]
            if start < end:
                breaks[start] = breaks[end] = end - start
                if start < starts[parent]:
                    starts[parent] = start
                if end > ends[parent]:
                    ends[parent] = end

    def place(self, displaced: list[Gap], marks: dict[int, list[int]]) -> None:
        opened = {chain[-1] for gap in self._frame.gaps if (chain := self._chains(gap)[1])}
        homeless = []
        for gap in displaced:
            edges = self._edges(self._set_off(gap, opened))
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
            best = max(free_gaps, key=lambda at: (self._breaks[at], -abs(at - wanted)))
            marks[best] = gap.marks

    def _chains(self, gap: Gap) -> tuple[list[int], list[int]]:
        """From each neighbour up to, but without, the head that has both below it."""
        parents, depths = self._sentence.parents, self._depths
        left, right, lefts, rights = gap.left, gap.right, [], []
        while left != right:
            if depths[left] >= depths[right]:
                lefts.append(left)
                left = parents[left]
            else:
                rights.append(right)
                right = parents[right]
        return lefts, rights

    def _set_off(self, gap: Gap, opened: set[int]) -> int:
        """The phrase that the mark set off. `opened` are those with a mark before them."""
        relations, host = self._sentence.relations, self._sentence.parents[gap.marks[0]]
        lefts, rights = self._chains(gap)
        if host not in rights or relations[rights[-1]] in _CLOSELY_BOUND:
            # The second comma of *Nora , a baker ,* closes what the first opened.
            for word in reversed(lefts):
                if word in opened and relations[word] not in _CLOSELY_BOUND and relations[word] != "conj":
                    return word
        head = self._sentence.parents[(lefts or rights)[-1]]
        chains = filter(None, (lefts, rights) if gap.right <= head else (rights, lefts))
        return min(chains, key=lambda chain: (relations[chain[-1]] in _CLOSELY_BOUND, host not in chain))[-1]

    def _edges(self, phrase: int) -> list[int]:
        """Its edge that faces its head, and then the other."""
        head, start, end = self._sentence.parents[phrase], self._starts[phrase], self._ends[phrase]
        head_at = self._position.get(head, self._starts[head])
        return [end, start] if start < head_at or head_at == start == 0 else [start, end]

    def _is_free(self, at: int, gap: Gap, marks: dict[int, list[int]]) -> bool:
        """A mark may not enter or leave quotes or brackets."""
        return at not in marks and self._around(*self._words[at - 1 : at + 1]) == self._around(
            gap.left, gap.right
        )

    def _around(self, left: int, right: int) -> list[Enclosure]:
        return [
            pair for pair in self._frame.enclosed.get(left, ()) if pair in self._frame.enclosed.get(right, ())
        ]
