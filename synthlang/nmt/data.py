"""Sentence pairs as arrays, and batches of like length."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from synthlang.draws import Draws
from synthlang.nmt.settings import Settings
from synthlang.nmt.vocabulary import BEGIN, END, PAD, Vocabulary
from synthlang.training.hardware import to_device
from synthlang.training.lineup import Numbers
from synthlang.training.loop import Plan

# Batches are sorted within pools, not over the corpus, so that their company changes from epoch to epoch.
_POOL_SENTENCES = 16_384
# Tokens are counted on the target, which all variants of a source share. This bounds the source's.
_SOURCE_ALLOWANCE = 4


class Batch(NamedTuple):
    source: Tensor  # [sentences, source length]
    source_lengths: np.ndarray  # [sentences]. As a tensor, DDP would move it to the device.
    previous: Tensor  # [sentences, target length], the target moved one place right
    real: Tensor  # [tokens], the places of the flattened target that are not padding
    wanted: Tensor  # [tokens]


class Side:
    """All sentences end to end, each closed by END."""

    def __init__(self, lines: Iterable[str], vocabulary: Vocabulary) -> None:
        tokens, lengths, lines = array("i"), array("i"), iter(lines)
        while some := list(islice(lines, 10_000)):
            for sentence in vocabulary.encode(some):
                tokens.extend([*sentence, END])
                lengths.append(len(sentence) + 1)
        self._tokens = np.array(tokens, dtype=np.int32)
        self.lengths = np.array(lengths, dtype=np.int64)
        self._starts = self.lengths.cumsum() - self.lengths

    def padded(self, rows: np.ndarray) -> Tensor:
        columns = np.arange(self.lengths[rows].max())
        tokens = self._tokens.take(self._starts[rows, None] + columns, mode="clip")
        return torch.from_numpy(np.where(columns < self.lengths[rows, None], tokens, PAD)).long()


class Sizes(NamedTuple):
    """For each pair, its source `words`, and the lengths that decide its batch and its weight."""

    words: Numbers
    source: Numbers
    target: Numbers


class Pairs:
    """Without a list of those to skip, the pairs that are blank or have too many tokens are.

    Without `sizes`, batches go by the pairs' own tokens.
    """

    def __init__(
        self,
        source: Side,
        target: Side,
        settings: Settings,
        skipped: list[int] | None = None,
        sizes: Sizes | None = None,
    ) -> None:
        self._source, self._target, self._settings = source, target, settings
        self._sizes = sizes or Sizes(source.lengths - 1, source.lengths, target.lengths)
        lengths = np.stack([source.lengths, target.lengths]) - 1
        self.usable = np.flatnonzero((lengths.min(0) > 0) & (lengths.max(0) <= settings.max_length))
        if skipped is not None:
            self.usable = np.setdiff1d(np.arange(len(source.lengths)), skipped)
        self.skipped = len(source.lengths) - len(self.usable)

    def plans(self, epoch: int) -> list[Plan]:
        random = np.random.RandomState(Draws(self._settings.seed, epoch).integers("epoch", 1)[0] >> 32)
        rows = random.permutation(self.usable)
        plans = []
        for pool in np.array_split(rows, -(-len(rows) // _POOL_SENTENCES)):
            plans += self._cut(pool[np.lexsort((self._sizes.source[pool], self._sizes.target[pool]))])
        return [plans[at] for at in random.permutation(len(plans))]

    def _cut(self, rows: np.ndarray) -> list[Plan]:
        settings, sizes = self._settings, self._sizes
        cuts: Sequence[int] = range(settings.batch_size, len(rows), settings.batch_size)
        if settings.batch_unit == "tokens":
            costs = np.maximum(sizes.target[rows], sizes.source[rows] // _SOURCE_ALLOWANCE)
            cuts = cuts_by_tokens(costs.tolist(), settings.batch_size)
        weights = sizes.target[rows] if settings.loss_per == "token" else np.ones_like(rows)
        columns = self._target.lengths[rows], weights, sizes.words[rows]
        sums = (np.add.reduceat(column, [0, *cuts]).tolist() for column in columns)
        return list(map(Plan, np.split(rows, cuts), *sums))

    def batch(self, rows: np.ndarray, device: torch.device) -> Batch:
        target = self._target.padded(rows)
        previous = torch.cat([torch.full_like(target[:, :1], BEGIN), target[:, :-1]], 1)
        # Found on the host: on a GPU, `nonzero` would make it wait.
        real = (target != PAD).flatten().nonzero()[:, 0]
        source, previous, real, wanted = (
            to_device(tensor, device)
            for tensor in (self._source.padded(rows), previous, real, target.flatten()[real])
        )
        return Batch(source, self._source.lengths[rows], previous, real, wanted)


def cuts_by_tokens(lengths: list[int], budget: int) -> list[int]:
    """Where to start a new batch so that none, once padded, is over the budget, unless it is one sentence."""
    cuts, start, longest = [], 0, 0
    for at, length in enumerate(lengths):
        longest = max(longest, length)
        if at > start and longest * (at + 1 - start) > budget:
            cuts.append(at)
            start, longest = at, length
    return cuts
