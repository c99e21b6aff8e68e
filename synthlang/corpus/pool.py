"""Worker processes on this machine.

Each has a pipe of its own. The standard pools share one, and can wait for ever on a worker that was
killed halfway through sending a result.
"""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from synthlang.corpus.source import Chunk
from synthlang.errors import SynthlangError

T = TypeVar("T")


class _Pool(Generic[T]):
    def __init__(self, pipes: list[Connection]) -> None:
        self._size = len(pipes)
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        for pipe in pipes:
            self._idle.put(pipe)
        self.threads = ThreadPoolExecutor(self._size)

    def capacity(self) -> int:
        return self._size

    def submit(self, chunk: Chunk) -> Future[T]:
        return self.threads.submit(self._run, chunk)

    def _run(self, chunk: Chunk) -> T:
        pipe = self._idle.get()
        try:
            pipe.send(chunk)
            result: T
            result, error = pipe.recv()
        except (EOFError, OSError):
            raise SynthlangError(
                f"A worker died while on {chunk.name}, from line {chunk.records[0][0]}.\n"
                "It may have run out of memory: try fewer --workers."
            ) from None
        finally:
            self._idle.put(pipe)
        if error:
            raise error
        return result


@contextmanager
def pool(job: Callable[[Chunk], T], count: int, gpus: list[str]) -> Iterator[_Pool[T]]:
    # Forking is instant, but is not safe once PyTorch may have started threads or CUDA.
    forks = sys.platform == "linux" and "torch" not in sys.modules
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    pipes: list[Connection] = []
    processes = []
    workers = None
    try:
        for number in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            gpu = gpus[number % len(gpus)] if gpus else None
            process = context.Process(
                target=_serve, args=(job, theirs, pipes if forks else [], gpu), daemon=True
            )
            process.start()
            processes.append(process)
            theirs.close()
        workers = _Pool[T](pipes)
        yield workers
    finally:
        for process in processes:
            process.kill()
            process.join()
        if workers:
            workers.threads.shutdown(cancel_futures=True)
        for pipe in pipes:
            pipe.close()


def _serve(
    job: Callable[[Chunk], object], pipe: Connection, inherited: list[Connection], gpu: str | None
) -> None:
    # With the parent's ends closed here, its death is an end of file, and leaves no orphan.
    for end in inherited:
        end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if gpu is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    with suppress(EOFError, OSError):
        while True:
            chunk = pipe.recv()
            try:
                reply: tuple[object, Exception | None] = (job(chunk), None)
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = (None, error)
            pipe.send(reply)
