"""Minimal pairs that are scored while a model trains. They decide nothing."""

import math
from collections.abc import Callable, Mapping
from statistics import fmean

from synthlang.files.reading import PathLike
from synthlang.lm.accuracy import CREDIT, outcome_of
from synthlang.lm.scorer import LineScore
from synthlang.lm.vocabulary import Vocabulary
from synthlang.minimal_pairs.reading import read_pairs


class WatchedPairs:
    def __init__(self, files: Mapping[str, PathLike], vocabulary: Vocabulary) -> None:
        self._members = {
            name: [
                ids for pair in read_pairs(path) for ids in pair.ids or vocabulary.encode(pair.texts or [])
            ]
            for name, path in files.items()
        }

    def accuracies(self, token_bits: Callable[[list[list[int]]], list[list[float]]]) -> dict[str, float]:
        found = {}
        for name, members in self._members.items():
            scores = [LineScore(bits=math.fsum(bits), tokens=len(bits)) for bits in token_bits(members)]
            found[name] = 100 * fmean(CREDIT[each] for each in map(outcome_of, scores[::2], scores[1::2]))
        return found
