"""Chunks on a Dask cluster. Dask runs a lost chunk again, and a chunk is a pure function."""

import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Generic, TypeVar

from synthlang.corpus.source import Chunk
from synthlang.errors import SynthlangError, SynthlangWarning, require_extra
from synthlang.version import __version__

T = TypeVar("T")
_POLL_SECONDS = 5


class _Cluster(Generic[T]):
    def __init__(self, client: Any, job: Callable[[Chunk], T]) -> None:
        self._client = client
        # Sent with every chunk: data scattered to a worker would be lost with it.
        self._job = pickle.dumps(job)
        self._threads, self._counted_at = 0, -float("inf")

    def submit(self, chunk: Chunk) -> Any:
        return self._client.submit(_run, self._job, pickle.dumps(chunk), __version__, pure=False)

    def capacity(self) -> int:
        """Asked again now and then, since a job queue's workers arrive late."""
        if time.monotonic() - self._counted_at > _POLL_SECONDS:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return max(1, self._threads)


@contextmanager
def cluster(address: str, job: Callable[[Chunk], T]) -> Iterator[_Cluster[T]]:
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker
    from distributed.comm.core import CommClosedError

    try:
        client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SynthlangError(f"Cannot reach a Dask scheduler at {address} ({error}).") from None
    with client:
        if not client.nthreads():
            warnings.warn(
                f"The scheduler at {address} has no workers yet. Waiting.", SynthlangWarning, stacklevel=1
            )
        try:
            yield _Cluster(client, job)
        except KilledWorker:
            raise SynthlangError(
                "One chunk killed several Dask workers in turn. Give them more memory."
            ) from None
        except (CancelledError, CommClosedError):
            raise SynthlangError(f"Lost the Dask scheduler at {address}.") from None


_load_job = lru_cache(maxsize=2)(pickle.loads)


def _run(job: bytes, chunk: bytes, version: str) -> Any:
    if version != __version__:
        raise SynthlangError(f"A worker has synthlang {__version__}, but this machine has {version}.")
    return _load_job(job)(pickle.loads(chunk))
