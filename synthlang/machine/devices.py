"""Which PyTorch device to use."""

import os
import tempfile
import warnings
from functools import cache
from itertools import count
from pathlib import Path

import torch
from filelock import BaseFileLock, FileLock, Timeout

from synthlang.errors import SettingError, SynthlangWarning
from synthlang.machine.memory import is_out_of_memory


def choose_device(name: str) -> str:
    """`auto` is CUDA where that works, else the CPU. Any other name is checked by using it."""
    if name in ("auto", "cuda") and (rank := os.environ.get("LOCAL_RANK", "")).isdigit():
        if not torch.cuda.is_available():
            return _checked("cpu" if name == "auto" else name)
        # A launcher's process keeps to the card that Accelerate will give it. It cannot fall back on
        # the CPU, since the others would wait for it for ever.
        torch.cuda.set_device(_checked(f"cuda:{int(rank) % torch.cuda.device_count()}"))
        return "cuda"
    if name == "auto":
        return "cuda" if usable_gpus() else "cpu"
    return _checked(name)


def usable_gpus(place: int | None = None) -> int:
    """The number of cards, or 0 if PyTorch lists them but has no driver or no kernels for them.

    A probe keeps some of its card's memory, so a worker gives its `place` and tries only its own.
    """
    if not torch.cuda.is_available():
        return 0
    cards = torch.cuda.device_count()
    if cause := _fault_of("cuda" if place is None else f"cuda:{place % cards}"):
        warnings.warn(
            f"PyTorch cannot run on the GPU ({cause}), so this uses the CPU.", SynthlangWarning, stacklevel=1
        )
        return 0
    return cards


def _checked(name: str) -> str:
    if cause := _fault_of(name):
        raise SettingError(f"Cannot use the device {name!r} ({cause}). Try 'auto' or 'cpu'.")
    return name


def _fault_of(name: str) -> str:
    try:
        # Only a computation shows that there are kernels, and only a result that it ran.
        result = torch.ones(2, device=name).sum()
        if not result.is_meta:
            result.item()
    except (RuntimeError, AssertionError, ImportError) as error:
        # A card that is only full is no reason to change to the CPU, which rounds otherwise.
        if is_out_of_memory(error):
            raise
        return str(error).partition("\n")[0][:120] or type(error).__name__
    return ""


@cache
def place_on_machine() -> tuple[int, BaseFileLock]:
    """The lowest number that no other living worker of this user has. The lock keeps it ours."""
    user = os.getuid() if hasattr(os, "getuid") else ""
    for number in count():
        lock = FileLock(
            Path(tempfile.gettempdir(), f"synthlang-{user}-worker-{number}.lock"), thread_local=False
        )
        try:
            lock.acquire(timeout=0)
        except Timeout:
            continue
        return number, lock
    raise AssertionError
