"""Sequences laid end to end in rows of about one length, so that a batch has next to no padding."""

import heapq
from collections.abc import Sequence

_ROW_LENGTHS = (1, 48, 64, 96, 128, 192, 256, 384)
# About the length of row at which attention costs as much as the rest of a layer.
_ATTENTION_LENGTH = 2000


def packed(lengths: Sequence[int]) -> list[list[int]]:
    """For each row, the indices of its sequences. Longer rows pad less, but attention costs more in them."""
    counts = sorted({-(-sum(lengths) // max(length, *lengths)) for length in _ROW_LENGTHS})

    def cost(rows: list[list[int]]) -> int:
        longest = max(sum(lengths[at] for at in row) for row in rows)
        return len(rows) * longest * (_ATTENTION_LENGTH + longest)

    return min((_balanced(lengths, count) for count in counts), key=cost)


def _balanced(lengths: Sequence[int], count: int) -> list[list[int]]:
    """The longest sequence that is left goes to the emptiest row."""
    rows: list[list[int]] = [[] for _ in range(count)]
    loads = [(0, row) for row in range(count)]
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        load, row = loads[0]
        rows[row].append(at)
        heapq.heapreplace(loads, (load + lengths[at], row))
    return rows
