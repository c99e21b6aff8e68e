"""RIBES (Isozaki et al. 2010), as its official scorer computes it."""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence

from synthlang.scores.metrics import METRICS, Metric

_PRECISION_WEIGHT, _BREVITY_WEIGHT = 0.25, 0.10


@METRICS.register("ribes")
class Ribes(Metric):
    def sentence(self, hypothesis: list[str], reference: list[str]) -> float:
        return sentence_ribes(hypothesis, reference)


def sentence_ribes(hypothesis: Sequence[str], reference: Sequence[str]) -> float:
    """Give the share of word pairs in the reference's order, with penalties for wrong and missing words."""
    ranks = _ranks(hypothesis, reference)
    if len(ranks) == len(reference) == 1:
        in_order = 1.0
    elif len(ranks) < 2:
        return 0.0
    else:
        in_order = _ascending_pairs(ranks) / math.comb(len(ranks), 2)
    precision = len(ranks) / len(hypothesis)
    brevity = min(1.0, math.exp(1 - len(reference) / len(hypothesis)))
    return float(in_order * precision**_PRECISION_WEIGHT * brevity**_BREVITY_WEIGHT)


def _ranks(hypothesis: Sequence[str], reference: Sequence[str]) -> list[int]:
    """Give each word's position in the reference, for the words that some context matches uniquely."""
    # The numbers equal no word, so no shared context crosses the end of a sentence.
    text = [0, *hypothesis, 1, *reference, 2]
    start = len(hypothesis) + 2
    places = defaultdict(list)
    for at, word in enumerate(text):
        places[word].append(at)
    shared = [group for group in places.values() if group[0] < start <= group[-1]]
    matches = {group[0]: group[1] for group in shared if len(group) == 2}
    if repeated := [group for group in shared if len(group) > 2]:
        # The narrowest context decides, and the left one before the right one of the same width.
        for _, _, ours, theirs in sorted([*_twins(text, repeated, -1), *_twins(text, repeated, 1)]):
            if ours < start <= theirs:
                matches.setdefault(ours, theirs)
    return [matches[at] - start for at in sorted(matches)]


def _twins(text: Sequence[object], groups: list[list[int]], step: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield a width, `step` and two places, whenever only those two share a context of that width.

    This is Crochemore's partitioning. Groups of places with equal contexts are split as the context
    widens. Only a place whose neighbour has just left a group can be next to leave its own, and the
    largest part counts as staying, so each place is looked at about log n times.
    """
    group_of = {at: group for group in map(set, groups) for at in group}
    suspects, width = list(group_of), 0
    while suspects:
        width += 1
        splits: dict[int, tuple[set[int], dict[object, set[int]]]] = {}
        for at in suspects:
            if group := group_of.get(at):
                group.remove(at)
                _, by_word = splits.setdefault(id(group), (group, {}))
                by_word.setdefault(text[at + step * width], set()).add(at)
        suspects = []
        for rest, by_word in splits.values():
            for part in by_word.values():
                for at in part:
                    group_of[at] = part
            parts = sorted([rest, *by_word.values()], key=len)
            suspects += [at - step for part in parts[:-1] for at in part]
            for part in parts:
                if len(part) == 2:
                    yield width, step, min(part), max(part)
                if len(part) <= 2:
                    part.clear()


def _ascending_pairs(ranks: list[int]) -> int:
    earlier: list[int] = []
    pairs = 0
    for rank in ranks:
        pairs += bisect_left(earlier, rank)
        insort(earlier, rank)
    return pairs
