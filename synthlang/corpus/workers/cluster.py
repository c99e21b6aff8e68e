"""Chunks on a Dask cluster. Dask runs a lost chunk again, and a chunk is a pure function."""

import json
import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any, Generic, TypeVar

from synthlang.corpus.chunks import Chunk
from synthlang.errors import SynthlangError, SynthlangWarning, require_extra
from synthlang.machine.processors import may_have_gpus
from synthlang.parsers import ParserSettings
from synthlang.plugins import packed, unpacked
from synthlang.version import __version__

T = TypeVar("T")
_POLL_SECONDS = 5


class _Lost(Exception):
    """The scheduler is gone. A job's own `OSError`, or a full disk here, must not be taken for that."""


@contextmanager
def _talking(client: Any) -> Iterator[None]:
    from distributed.client import ClosedClientError

    # Dask would try to connect again, but it has already cancelled our chunks.
    if client.status != "running":
        raise _Lost
    try:
        yield
    except (OSError, CancelledError, ClosedClientError):
        raise _Lost from None


def _result_of(future: Any) -> Any:
    with _talking(future.client):
        if (error := future.exception()) is None:
            return future.result()
    raise error


class _Cluster(Generic[T]):
    def __init__(self, client: Any, job: Callable[[Chunk], T]) -> None:
        self._client = client
        # Sent with every chunk: data scattered to a worker would be lost with it.
        self._job = packed(job)
        self._threads, self._counted_at = 0, -float("inf")
        self._fingerprint = cache(_fingerprint)

    def submit(self, chunk: Chunk) -> Callable[[], T]:
        parser = self._fingerprint(chunk.parser) if chunk.parser else ""
        with _talking(self._client):
            future = self._client.submit(_run, self._job, packed(chunk), __version__, parser, pure=False)
        return partial(_result_of, future)

    def capacity(self) -> int:
        return max(1, self.threads())

    def threads(self) -> int:
        """Asked again now and then, since a job queue's workers arrive late."""
        if time.monotonic() - self._counted_at > _POLL_SECONDS:
            with _talking(self._client):
                self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return self._threads


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs a traceback for each call that fails, and then raises the same error to us."""

    def is_plain(record: logging.LogRecord) -> bool:
        return record.levelno < logging.ERROR and not record.exc_info

    handlers = logging.getLogger("distributed").handlers.copy()
    for handler in handlers:
        handler.addFilter(is_plain)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_plain)


@contextmanager
def cluster(address: str, job: Callable[[Chunk], T]) -> Iterator[_Cluster[T]]:
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker

    with _without_tracebacks():
        try:
            client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise SynthlangError(f"Cannot reach a Dask scheduler at {address} ({error}).") from None
        try:
            executor = _Cluster(client, job)
            if not executor.threads():
                warnings.warn(
                    f"The scheduler at {address} has no workers yet. Waiting.", SynthlangWarning, stacklevel=1
                )
            yield executor
        except KilledWorker:
            raise SynthlangError(
                "Several Dask workers died on one chunk. Their logs say why, such as too little memory."
            ) from None
        except (_Lost, CancelledError):
            raise SynthlangError(
                f"Lost the Dask scheduler at {address}.\nCheck that it is running, then run this again."
            ) from None
        finally:
            client.close()


_load_job = lru_cache(maxsize=2)(unpacked)


def _run(job: bytes, chunk: bytes, version: str, parser: str = "") -> Any:
    if version != __version__:
        raise SynthlangError(f"A worker has synthlang {__version__}, but this machine has {version}.")
    work, given = _load_job(job), on_own_gpu(unpacked(chunk))
    if given.parser:
        _require_same(given.parser, parser)
    return work(given)


def _fingerprint(parser: ParserSettings) -> str:
    return json.dumps(parser.fingerprint(), sort_keys=True, default=str)


@lru_cache(maxsize=2)
def _require_same(parser: ParserSettings, expected: str) -> None:
    """Each machine has a cache of models of its own, and the result is signed with the caller's."""
    if (found := _fingerprint(parser)) != expected:
        raise SynthlangError(
            f"A worker's parser is {found}, but this machine's is {expected}.\n"
            "Give every machine the same parser and models, and start the workers again."
        )


def on_own_gpu(chunk: Chunk) -> Chunk:
    """Left alone, all the workers of one machine would take its first card."""
    if not (chunk.parser and chunk.parser.wants_any_gpu and may_have_gpus()):
        return chunk
    from synthlang.machine.devices import place_on_machine, usable_gpus

    place = place_on_machine()[0]
    if (cards := usable_gpus(place)) < 2:
        return chunk
    return replace(chunk, parser=replace(chunk.parser, device=f"cuda:{place % cards}"))
