"""An ordered map over chunks: in this process, on a pool of processes, or on a Dask cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol, TypeVar

from synthlang.corpus.chunks import Chunk
from synthlang.errors import SettingError, SynthlangWarning
from synthlang.machine.memory import free_megabytes
from synthlang.machine.processors import usable_cores, visible_gpus

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
# Below this many chunks, starting workers costs more than it saves.
_LARGE_PARSED, _LARGE_RAW = 4, 2


class Executor(Protocol[T_co]):
    def submit(self, chunk: Chunk) -> Callable[[], T_co]:
        """Start on a chunk, and give a function that waits for its result."""

    def capacity(self) -> int: ...


@dataclass(frozen=True)
class Workers:
    """How work is shared out. None of it changes a byte of the result."""

    count: int | None = None
    scheduler: str | None = None
    chunk_size: int | None = None

    def __post_init__(self) -> None:
        if any(number is not None and number < 1 for number in (self.count, self.chunk_size)):
            raise SettingError("The number of workers and the chunk size must be at least 1.")
        if self.count and self.scheduler:
            raise SettingError("Give a number of workers or a scheduler, not both.")

    def map(self, job: Callable[[Chunk], T], chunks: Iterable[Chunk]) -> Generator[T, None, None]:
        chunks = iter(chunks)
        if self.count == 1:
            yield from map(job, chunks)
            return
        head = list(islice(chunks, _LARGE_PARSED))
        if not head:
            return
        starting = self._executor(job, head)
        if starting is None:
            yield from map(job, chain(head, chunks))
            return
        with starting as executor:
            yield from _in_order(executor, chain(head, chunks))

    def _executor(
        self, job: Callable[[Chunk], T], head: list[Chunk]
    ) -> AbstractContextManager[Executor[T]] | None:
        if self.scheduler:
            from synthlang.corpus.workers.cluster import cluster

            return cluster(self.scheduler, job)
        parser = head[0].parser
        gpus = visible_gpus() if parser and parser.wants_any_gpu else []
        is_large = len(head) >= (_LARGE_RAW if parser else _LARGE_PARSED)
        on_one_device = parser is not None and parser.device not in ("auto", "cuda", "cpu")
        count = self.count or ((len(gpus) or usable_cores()) if is_large and not on_one_device else 1)
        if parser and count > 1 and count > (fitting := max(1, free_megabytes() // parser.megabytes())):
            if self.count:
                message = f"{count} workers with this parser may run out of memory. {fitting} would fit."
                warnings.warn(message, SynthlangWarning, stacklevel=1)
            count = self.count or fitting
        if len(head) < _LARGE_PARSED:
            count = min(count, len(head))
        if count == 1:
            return None
        from synthlang.corpus.workers.pool import pool

        return pool(job, count, gpus)


def _in_order(executor: Executor[T], chunks: Iterator[Chunk]) -> Iterator[T]:
    in_flight: deque[Callable[[], T]] = deque()
    for chunk in chunks:
        in_flight.append(executor.submit(chunk))
        # Enough to keep every worker busy, and few enough that memory stays flat.
        while len(in_flight) > 2 * executor.capacity():
            yield in_flight.popleft()()
    while in_flight:
        yield in_flight.popleft()()
