"""Worker processes on this machine.

Each has a pipe of its own. `ProcessPoolExecutor` and the other standard pools share one, and wait for ever
on a worker that was killed halfway through sending a result.
"""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from types import ModuleType
from typing import Any, Generic, TypeVar

from synthlang.corpus.chunks import Chunk
from synthlang.errors import SynthlangError
from synthlang.machine.process import take_over_process
from synthlang.parsers import repeats
from synthlang.plugins import packed, unpacked

T = TypeVar("T")


class _Pool(Generic[T]):
    def __init__(self, pipes: list[Connection], processes: list[BaseProcess]) -> None:
        self._size = len(pipes)
        self._idle: SimpleQueue[tuple[Connection, BaseProcess]] = SimpleQueue()
        for worker in zip(pipes, processes):
            self._idle.put(worker)
        self.threads = ThreadPoolExecutor(self._size)

    def capacity(self) -> int:
        return self._size

    def submit(self, chunk: Chunk) -> Callable[[], T]:
        return self.threads.submit(self._run, chunk).result

    def _run(self, chunk: Chunk) -> T:
        pipe, process = self._idle.get()
        try:
            pipe.send_bytes(packed(chunk))
            result: T
            result, error = _reply(pipe)
        except (EOFError, OSError):
            # The pipe closes a moment before the exit status is there to read.
            process.join(5)
            raise SynthlangError(
                f"A worker died while on {chunk.name}, from sentence {chunk.first_index + 1}.\n"
                + _cause(process.exitcode)
            ) from None
        finally:
            self._idle.put((pipe, process))
        if error:
            raise error
        return result


class _ParentsStore:
    """The parses that the parent remembers. `_reply` is the other end."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def recall(self, keys: list[bytes]) -> dict[bytes, bytes]:
        self._pipe.send(("recall", keys))
        return dict(self._pipe.recv())

    def keep(self, entries: dict[bytes, bytes]) -> None:
        self._pipe.send(("keep", entries))


def _reply(pipe: Connection) -> Any:
    while True:
        kind, content = pipe.recv()
        if kind == "recall":
            pipe.send(repeats.store.recall(content))
        elif kind == "keep":
            repeats.store.keep(content)
        else:
            return content


def _cause(code: int | None) -> str:
    if code is None:
        return "It closed its pipe."
    if code >= 0:
        return f"It exited with code {code}."
    cause = f"It was ended by signal {-code} ({signal.strsignal(-code)})."
    if code == -signal.SIGKILL:
        cause += " The system sends that when memory runs out: if so, try fewer --workers."
    return cause


@contextmanager
def pool(job: Callable[[Chunk], T], count: int, gpus: list[str]) -> Iterator[_Pool[T]]:
    if multiprocessing.current_process().daemon:
        raise SynthlangError("A worker process cannot start workers of its own.")
    # Forking is instant, but is not safe once PyTorch may have started threads or CUDA.
    forks = sys.platform == "linux" and "torch" not in sys.modules
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    sent = job if forks else packed(job)
    pipes: list[Connection] = []
    processes = []
    workers = None
    try:
        for number in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            gpu = gpus[number % len(gpus)] if gpus else None
            process = context.Process(
                target=_serve, args=(sent, theirs, pipes if forks else [], gpu), daemon=True
            )
            with nullcontext() if forks else _script_hidden():
                process.start()
            processes.append(process)
            theirs.close()
        workers = _Pool[T](pipes, processes)
        yield workers
    finally:
        for process in processes:
            process.kill()
            process.join()
        if workers:
            workers.threads.shutdown(cancel_futures=True)
        for pipe in pipes:
            pipe.close()


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A spawned process runs the main script again if it sees one, and the script may have no guard."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _serve(job: Any, pipe: Connection, inherited: list[Connection], gpu: str | None) -> None:
    take_over_process()
    # With the parent's ends closed here, its death is an end of file, and leaves no orphan.
    for end in inherited:
        end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The other cores have workers of their own.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if gpu is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    repeats.store = _ParentsStore(pipe)
    with suppress(EOFError, OSError):
        while True:
            chunk = pipe.recv_bytes()
            try:
                job = unpacked(job) if isinstance(job, bytes) else job
                reply: tuple[object, Exception | None] = (job(unpacked(chunk)), None)
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = (None, error)
            pipe.send(("reply", reply))
