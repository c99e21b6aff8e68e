"""Lines of any length, as stretches that fit a model's context."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple


class Window(NamedTuple):
    """The model reads all of `ids` but the last. Only the last `scored` of them count."""

    ids: tuple[int, ...]
    scored: int


# Gives the bits of each window's scored tokens.
Engine = Callable[[Sequence[Window]], list[list[float]]]


def stride_of(context: int) -> int:
    return max(1, context // 2)


def windows_of(line: Sequence[int], start: int, context: int) -> Iterator[Window]:
    """Each token is scored once. Past the first window, it has at least half a context before it."""
    ids, done = (start, *line), 0
    while done < len(line):
        stop = min(len(line), done + stride_of(context) if done else context)
        yield Window(ids[max(0, stop - context) : stop + 1], stop - done)
        done = stop


def token_bits(engine: Engine, lines: Sequence[Sequence[int]], start: int, context: int) -> list[list[float]]:
    """Equal lines are computed once, so rounding never sets them apart."""
    windows = [list(windows_of(line, start, context)) for line in lines]
    distinct = list(dict.fromkeys(window for own in windows for window in own))
    found = dict(zip(distinct, engine(distinct), strict=True))
    return [[bits for window in own for bits in found[window]] for own in windows]


def batches(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices of items of like size, the largest first, that make at most `budget` when padded."""
    order, at = sorted(range(len(sizes)), key=lambda index: -sizes[index]), 0
    while at < len(order):
        count = max(1, budget // sizes[order[at]])
        yield order[at : at + count]
        at += count
