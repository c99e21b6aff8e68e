"""Training lines, shuffled, joined by the end token and cut into blocks."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synthlang.draws import Draws
from synthlang.lm.settings import Settings
from synthlang.training.loop import Plan

Numbers = NDArray[np.int64]


class Batch(NamedTuple):
    """Some `blocks` of one epoch. Its lines end at `ends`, and stand `shifts` further on in the corpus."""

    blocks: Numbers
    ends: Numbers
    shifts: Numbers


class Blocks:
    """The corpus is kept once, at four bytes a token. No epoch makes a shuffled copy."""

    def __init__(self, lines: Iterable[list[int]], end: int, settings: Settings) -> None:
        ids, sizes = array("i"), array("q")
        for line in lines:
            ids.append(end)
            ids.extend(line)
            sizes.append(len(line) + 1)
        self._ids, self._sizes, self._settings = np.asarray(ids), np.asarray(sizes), settings

    def __len__(self) -> int:
        return len(self._ids)

    def plans(self, epoch: int) -> list[Plan]:
        settings = self._settings
        # Unlike the newer generators, this one's stream is frozen across NumPy releases.
        generator = np.random.RandomState(Draws(settings.seed, epoch).integers("blocks", 1)[0] >> 32)
        order = generator.permutation(len(self._sizes))
        ends = self._sizes[order].cumsum()
        shifts = self._sizes.cumsum()[order] - ends
        tokens = settings.batch_size * settings.context
        # The last blocks run on into the epoch's start, so that every batch is full and no token is left out.
        blocks = generator.permutation(-(-len(self) // tokens) * settings.batch_size)
        return [
            Plan(Batch(own, ends, shifts), tokens, tokens) for own in blocks.reshape(-1, settings.batch_size)
        ]

    def ids(self, batch: Batch) -> Numbers:
        """[blocks, context + 1]. A block's last token is only predicted, and is the next block's first."""
        context = self._settings.context
        places = (batch.blocks[:, None] * context + np.arange(context + 1)) % len(self)
        ids: Numbers = self._ids[places + batch.shifts[batch.ends.searchsorted(places, "right")]].astype(
            np.int64
        )
        return ids
