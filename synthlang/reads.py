"""The files that a run has read, so that no output replaces one.

Python reports every file that it opens, whoever asks for it, so no command has to list its inputs.
"""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

# With the time of the last change, since a deleted file's number is given out again.
Identity = tuple[int, int, int]
_read: ContextVar[dict[Identity, str] | None] = ContextVar("read", default=None)


@contextmanager
def watching_reads() -> Iterator[None]:
    """Spans one run."""
    _listen()
    token = _read.set(files_read())
    try:
        yield
    finally:
        _read.reset(token)


def files_read() -> dict[Identity, str]:
    found = _read.get()
    return {} if found is None else found


def note_read(*paths: str | os.PathLike[str]) -> None:
    """Call it for files that a compiled library opens, which Python does not see."""
    for path in paths:
        if found := identity(path):
            files_read()[found] = os.path.abspath(path)


def identity(file: str | os.PathLike[str] | int) -> Identity | None:
    """What a regular file is under any of its names."""
    try:
        found = os.stat(file)
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino, found.st_mtime_ns) if stat.S_ISREG(found.st_mode) else None


@cache
def _listen() -> None:
    sys.addaudithook(_note_opening)


def _note_opening(event: str, details: tuple[Any, ...]) -> None:
    if event == "open" and _read.get() is not None:
        path, _, flags = details
        if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            note_read(path)
