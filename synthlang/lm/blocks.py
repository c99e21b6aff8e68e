"""Training lines, shuffled, joined by the end token and cut into blocks."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from synthlang.draws import Draws
from synthlang.lm.settings import TOKENS_A_WORD, Settings
from synthlang.training.lineup import Numbers
from synthlang.training.loop import Plan


class Blocks(ABC):
    """The corpus is kept once, at four bytes a token. No epoch makes a shuffled copy."""

    def __init__(self, lines: Iterable[list[int]], words: Numbers, end: int, settings: Settings) -> None:
        """`words` has the source words of each line."""
        ids, sizes, kept = array("i"), array("q"), array("q")
        for line, count in zip(lines, words.tolist(), strict=True):
            # A line that one variant has emptied must still hold its place.
            if count if settings.matched_by == "sentences" else line:
                ids.append(end)
                ids.extend(line)
                sizes.append(len(line) + 1)
                kept.append(count)
        self._ids, self._sizes, self._words = np.asarray(ids), np.asarray(sizes), np.asarray(kept)
        self._settings, self._end = settings, end
        # The tokens in a block.
        self.context = settings.context

    def __len__(self) -> int:
        return len(self._ids)

    def _generator(self, epoch: int) -> np.random.RandomState:
        # Unlike the newer generators, this one's stream is frozen across NumPy releases.
        return np.random.RandomState(Draws(self._settings.seed, epoch).integers("blocks", 1)[0] >> 32)

    @abstractmethod
    def plans(self, epoch: int) -> list[Plan]: ...

    @abstractmethod
    def ids(self, batch: Any) -> tuple[Numbers, Numbers]:
        """What is read, [blocks, context], and what is predicted, [tokens]. Only the last block is padded."""


class _Stretches(NamedTuple):
    starts: Numbers
    sizes: Numbers


class EqualSentences(Blocks):
    """A batch is a set of lines that only their source words choose, with as many blocks as they need."""

    def __init__(
        self, lines: Iterable[list[int]], words: Numbers, end: int, settings: Settings, markers: int = 0
    ) -> None:
        super().__init__(lines, words, end, settings)
        # With room for its markers, a block spans as much of the source as in an unmarked variant.
        self.context = round(settings.context * max(1, len(self)) / max(1, len(self) - markers))
        self._batch_words = max(1, settings.batch_size * settings.context // TOKENS_A_WORD)
        # A line that is longer than a batch is taken in equal parts.
        parts = -(-self._words // self._batch_words)
        line = np.repeat(np.arange(len(parts)), parts)
        part = np.arange(len(line)) - (parts.cumsum() - parts)[line]

        def shares(totals: Numbers) -> Numbers:
            own: Numbers = totals[line] * (part + 1) // parts[line] - totals[line] * part // parts[line]
            return own

        self._sizes, self._words = shares(self._sizes), shares(self._words)
        self._starts = self._sizes.cumsum() - self._sizes

    def plans(self, epoch: int) -> list[Plan]:
        order = self._generator(epoch).permutation(len(self._sizes))
        words = self._words[order]
        total = int(words.sum())
        # Each line goes to the batch in which its middle falls.
        batches = (2 * words.cumsum() - words) * max(1, round(total / self._batch_words)) // (2 * total)
        plans = []
        for own in np.split(order, np.flatnonzero(np.diff(batches)) + 1):
            sizes, count = self._sizes[own], int(self._words[own].sum())
            batch = _Stretches(self._starts[own], sizes)
            plans.append(Plan(batch, int(sizes.sum()), TOKENS_A_WORD * count, count))
        return plans

    def ids(self, batch: _Stretches) -> tuple[Numbers, Numbers]:
        starts, sizes = batch
        places = np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        read = np.full((max(1, -(-len(places) // self.context)), self.context), self._end, np.int64)
        read.flat[: len(places)] = self._ids[places]
        return read, self._ids.take(places + 1, mode="wrap").astype(np.int64)


class _Cuts(NamedTuple):
    """Some `blocks` of one epoch. Its lines end at `ends`, and stand `shifts` further on in the corpus."""

    blocks: Numbers
    ends: Numbers
    shifts: Numbers


class EqualTokens(Blocks):
    """Every batch has the same number of full blocks, from anywhere in the epoch."""

    def plans(self, epoch: int) -> list[Plan]:
        settings, generator = self._settings, self._generator(epoch)
        order = generator.permutation(len(self._sizes))
        ends = self._sizes[order].cumsum()
        shifts = self._sizes.cumsum()[order] - ends
        tokens = settings.batch_size * settings.context
        # The last blocks run on into the epoch's start, so that every batch is full and no token is left out.
        count = -(-len(self) // tokens)
        blocks = generator.permutation(count * settings.batch_size).reshape(count, -1)
        # Blocks cut through lines, so each batch is credited with an equal share of the words.
        words = np.diff(np.arange(count + 1) * self._words.sum() // count).tolist()
        return [Plan(_Cuts(own, ends, shifts), tokens, tokens, share) for own, share in zip(blocks, words)]

    def ids(self, batch: _Cuts) -> tuple[Numbers, Numbers]:
        places = (batch.blocks[:, None] * self.context + np.arange(self.context + 1)) % len(self)
        ids = self._ids[places + batch.shifts[batch.ends.searchsorted(places, "right")]].astype(np.int64)
        return np.ascontiguousarray(ids[:, :-1]), ids[:, 1:].flatten()
