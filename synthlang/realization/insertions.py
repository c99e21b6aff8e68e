"""Words that a rule adds. Each is tied to a source word, and goes wherever that word goes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from synthlang.syntax.spans import tagged_spans
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence

BEFORE, AFTER, AFTER_PHRASE = "before", "after", "after phrase"


class Insertion(NamedTuple):
    """`form` stands at `place` relative to the word `anchor`, and depends on the word `head`."""

    form: str
    anchor: int
    place: str
    head: int
    deprel: str = "dep"
    upos: str = "PART"
    gloss: str = ""


def with_insertions(
    order: list[int], insertions: list[Insertion], source: Sentence, keep_together: Iterable[str] = ()
) -> list[int]:
    """`order`, with the insertions among it but outside protected spans. They are numbered on from it."""
    joined = {word for key in keep_together for span in tagged_spans(source.misc, key) for word in span[1:]}

    def outside(gap: int, step: int) -> int:
        while 0 < gap < len(order) and order[gap] in joined and order[gap - 1] == order[gap] - 1:
            gap += step
        return gap

    position = {word: at for at, word in enumerate(order)}
    ends, heights = position, dict.fromkeys(order, 0)
    if any(insertion.place == AFTER_PHRASE for insertion in insertions):
        ends = position.copy()
        for word in reversed(top_down(source.families)):
            if (parent := source.parents[word]) != ROOT and source.relations[word] != "punct":
                ends[parent] = max(ends[parent], ends[word])
                heights[parent] = max(heights[parent], heights[word] + 1)
    gaps: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for number, (_, anchor, place, *_) in enumerate(insertions, len(order)):
        if place == AFTER_PHRASE:
            # Where two phrases end together, the inner one closes first.
            gaps[outside(ends[anchor] + 1, 1)].append((1, heights[anchor], number))
        elif place == AFTER:
            gaps[outside(position[anchor] + 1, 1)].append((0, 0, number))
        else:
            gaps[outside(position[anchor], -1)].append((2, 0, number))
    extended = order.copy()
    for gap in sorted(gaps, reverse=True):
        extended[gap:gap] = [number for _, _, number in sorted(gaps[gap])]
    return extended
