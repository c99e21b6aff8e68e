"""Tuning that lasts as long as the process, and so is only for the command and our own workers."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_is_ours = False


def take_over_process() -> None:
    global _is_ours
    _is_ours = True
    # Sentences hold no cycles, so the usual collection every 700 objects finds nothing.
    gc.set_threshold(50_000)


def free_models() -> None:
    """Call once a model is dropped. Its cycles may be among the objects that `tune_for_models` froze."""
    if _is_ours:
        gc.unfreeze()
    gc.collect()


def tune_for_models() -> None:
    """Call once a model is loaded. In a user's own program it does nothing."""
    if not _is_ours:
        return
    import ctypes
    import platform

    # Loading PyTorch makes millions of lasting objects. Frozen, no collection walks them.
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each large block back to the kernel, and the page faults cost a fifth of the time.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 25)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 1 << 30)


@contextmanager
def hidden_module(name: str) -> Iterator[None]:
    """Make a module seem not to be installed. In a user's own program it does nothing."""
    if not _is_ours or name in sys.modules:
        yield
        return
    sys.modules[name] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[name]
