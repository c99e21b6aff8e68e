"""The cores and GPUs that workers may use. PyTorch is imported only if there may be a GPU."""

import os
import shutil
from importlib.util import find_spec


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_have_gpus() -> bool:
    """PyTorch is slow to import, so first look for a driver."""
    return bool(shutil.which("nvidia-smi") and find_spec("torch"))


def visible_gpus() -> list[str]:
    """Names for CUDA_VISIBLE_DEVICES."""
    if not may_have_gpus():
        return []
    from synthlang.machine.devices import usable_gpus

    count, visible = usable_gpus(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return visible.split(",")[:count] if visible else [str(number) for number in range(count)]
