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


def choose_device(name: str) -> str:
    """`auto` is CUDA where that works, else the CPU. Any other name is checked by using it."""
    if name == "auto":
        return "cuda" if usable_gpus() else "cpu"
    if cause := _fault_of(name):
        raise SettingError(f"Cannot use the device {name!r} ({cause}). Try 'auto' or 'cpu'.")
    return name


def usable_gpus() -> int:
    """PyTorch can count cards that it has no driver or no kernels for."""
    if not torch.cuda.is_available():
        return 0
    if cause := _fault_of("cuda"):
        warnings.warn(
            f"PyTorch cannot run on the GPU ({cause}), so this uses the CPU.", SynthlangWarning, stacklevel=1
        )
        return 0
    return torch.cuda.device_count()


def _fault_of(name: str) -> str:
    try:
        # Only a computation shows that there are kernels, and only a result that it ran.
        result = torch.ones(2, device=name).sum()
        if not result.is_meta:
            result.item()
    except (RuntimeError, AssertionError, ImportError) as error:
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
