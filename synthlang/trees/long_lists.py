"""The sentences of a very long line, of which only a few are objects at a time."""

import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
U = TypeVar("U")
_BLOCK = 500


class LongList(Sequence[T]):
    """A list whose items are made afresh on each pass, by `block`, which takes a block's number."""

    def __init__(self, block: Callable[[int], list[T]], places: range) -> None:
        self._block, self._places = block, places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return LongList(self._block, self._places[at])
        number, place = divmod(self._places[at], _BLOCK)
        return self._block(number)[place]

    def __iter__(self) -> Iterator[T]:
        return (self._block(place // _BLOCK)[place % _BLOCK] for place in self._places)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def through(self, change: Callable[[list[T], int], list[U]]) -> "LongList[U]":
        """Give a changed list. `change` gets the items of each block, and the place of the first."""
        changed = lru_cache(maxsize=1)(lambda number: change(self._block(number), number * _BLOCK))
        return LongList(changed, self._places)


def packed(items: Iterable[T]) -> LongList[T]:
    """Keep items in compressed blocks, since a sentence takes some fifty times the memory of its text."""
    items, blocks, size = iter(items), [], 0
    while block := list(islice(items, _BLOCK)):
        blocks.append(zlib.compress(pickle.dumps(block), 1))
        size += len(block)
    return LongList(lru_cache(maxsize=1)(lambda at: pickle.loads(zlib.decompress(blocks[at]))), range(size))
