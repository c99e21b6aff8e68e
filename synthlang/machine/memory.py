"""How much memory more workers could use."""

import os
import re
from contextlib import suppress
from pathlib import Path

_UNKNOWN = 1 << 30


def free_megabytes(root: Path = Path("/")) -> int:
    """The least of what the system has free and what a container's or a job's limit allows."""
    found = [_UNKNOWN]
    with suppress(AttributeError, ValueError, OSError):
        found.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20)
    found += [
        int(kilobytes) >> 10
        for kilobytes in re.findall(r"MemAvailable: +(\d+)", _read(root / "proc/meminfo"))
    ]
    for kind, group in re.findall(r"(?m)^\d+:(|memory):/(.*)$", _read(root / "proc/self/cgroup")):
        for level in (Path(group), *Path(group).parents):
            file = root / "sys/fs/cgroup" / kind / level / ("memory.limit_in_bytes" if kind else "memory.max")
            if (limit := _read(file).strip()).isdigit():
                found.append(int(limit) >> 20)
    return min(found)


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text()
    return ""


def is_out_of_memory(error: BaseException) -> bool:
    """PyTorch has a class only for its GPU allocator. The driver, cuBLAS and the CPU say it in words."""
    signs = ("out of memory", "_ALLOC_FAILED", "can't allocate memory")
    said = isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs)
    return said or isinstance(error, MemoryError)
