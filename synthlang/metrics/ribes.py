"""RIBES (Isozaki et al. 2010), as its official scorer computes it."""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence

_PRECISION_WEIGHT, _BREVITY_WEIGHT = 0.25, 0.10


def sentence_ribes(hypothesis: Sequence[str], reference: Sequence[str]) -> float:
    """From 0 to 1: the share of word pairs in the reference's order, less two penalties."""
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
    """The reference position of each word that has exactly one, given enough of its context."""
    places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((hypothesis, reference)):
        for at, word in enumerate(words):
            places[word][side].append(at)
    ranks = []
    for at, word in enumerate(hypothesis):
        # The left context is tried before the right one of the same width.
        candidates = {-1: places[word], 1: places[word]}
        for width in range(len(hypothesis)):
            for direction, (ours, theirs) in list(candidates.items()):
                offset = direction * width
                if not theirs or not 0 <= at + offset < len(hypothesis):
                    del candidates[direction]
                    continue
                wanted = hypothesis[at + offset]
                ours, theirs = (
                    _with(hypothesis, ours, offset, wanted),
                    _with(reference, theirs, offset, wanted),
                )
                candidates[direction] = ours, theirs
                if len(ours) == len(theirs) == 1:
                    ranks.append(theirs[0])
                    candidates.clear()
                    break
            if not candidates:
                break
    return ranks


def _with(words: Sequence[str], places: list[int], offset: int, wanted: str) -> list[int]:
    return [at for at in places if 0 <= at + offset < len(words) and words[at + offset] == wanted]


def _ascending_pairs(ranks: list[int]) -> int:
    earlier: list[int] = []
    pairs = 0
    for rank in ranks:
        pairs += bisect_left(earlier, rank)
        insort(earlier, rank)
    return pairs
