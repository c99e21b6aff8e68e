"""Where an added word stands. It is tied to another word, and follows it until a rule moves it by itself."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synthlang.syntax.spans import tagged_spans
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence

PLACES = BEFORE, AFTER, BEFORE_PHRASE, AFTER_PHRASE = "before", "after", "before phrase", "after phrase"


class Tie(NamedTuple):
    place: str
    anchor: int


def with_tied_words(
    order: list[int], ties: Mapping[int, Tie], tree: Sentence, keep_together: Iterable[str] = ()
) -> list[int]:
    """Give `order` with the tied words that it lacks. They stay outside the spans that are kept together."""
    joined = {word for key in keep_together for span in tagged_spans(tree.misc, key) for word in span[1:]}
    placed = set(order)
    waiting = {word: tie for word, tie in ties.items() if word not in placed}
    while waiting:
        # A word that is tied to another added word waits for that one.
        ready = {word: tie for word, tie in waiting.items() if tie.anchor in placed}
        if not ready:
            return [*order, *waiting]
        order = _beside_anchors(order, ready, tree, joined)
        placed.update(ready)
        waiting = {word: tie for word, tie in waiting.items() if word not in ready}
    return order


def with_tied_members(members: list[int], head: int, ties: Mapping[int, Tie], tree: Sentence) -> list[int]:
    """Give an order of a head's family with the tied words that it lacks, without making the whole line."""
    members = members.copy()
    waiting = sorted(set(tree.families[head]).difference(members))
    for word in waiting:
        place, anchor = ties[word]
        while anchor != ROOT and anchor not in members:
            anchor = tree.parents[anchor]
        if anchor == ROOT or (anchor == head and place in (BEFORE_PHRASE, AFTER_PHRASE)):
            words = [other for other in members if other == head or tree.relations[other] != "punct"]
            anchor = words[0 if place == BEFORE_PHRASE else -1]
        gap = members.index(anchor)
        if place in (AFTER, AFTER_PHRASE):
            gap += 1
            while gap < len(members) and members[gap] in waiting and ties[members[gap]].place == AFTER:
                gap += 1
        members.insert(gap, word)
    return members


def _beside_anchors(order: list[int], ties: dict[int, Tie], tree: Sentence, joined: set[int]) -> list[int]:
    def outside(gap: int, step: int) -> int:
        while 0 < gap < len(order) and order[gap] in joined and order[gap - 1] == order[gap] - 1:
            gap += step
        return gap

    position = {word: at for at, word in enumerate(order)}
    starts, ends, heights = position.copy(), position.copy(), dict.fromkeys(order, 0)
    if any(tie.place in (BEFORE_PHRASE, AFTER_PHRASE) for tie in ties.values()):
        for word in reversed(top_down(tree.families)):
            parent = tree.parents[word]
            if parent != ROOT and tree.relations[word] != "punct" and word in ends and parent in ends:
                starts[parent] = min(starts[parent], starts[word])
                ends[parent] = max(ends[parent], ends[word])
                heights[parent] = max(heights[parent], heights[word] + 1)
    gaps: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for word, (place, anchor) in ties.items():
        if place == AFTER_PHRASE:
            # Where two phrases end together, the inner one closes first.
            gaps[outside(ends[anchor] + 1, 1)].append((1, heights[anchor], word))
        elif place == AFTER:
            gaps[outside(position[anchor] + 1, 1)].append((0, 0, word))
        elif place == BEFORE_PHRASE:
            gaps[outside(starts[anchor], -1)].append((2, -heights[anchor], word))
        else:
            gaps[outside(position[anchor], -1)].append((3, 0, word))
    extended = order.copy()
    for gap in sorted(gaps, reverse=True):
        extended[gap:gap] = [word for _, _, word in sorted(gaps[gap])]
    return extended
