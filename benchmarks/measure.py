"""Whole processes, timed side by side."""

import os
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from synthlang.files.reading import read_text

BIN = Path(sys.executable).parent
SYNTHLANG = BIN / "synthlang"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    processor_seconds: float


def data_folder() -> Path:
    if "SYNTHLANG_TEST_DATA" not in os.environ:
        sys.exit("Set SYNTHLANG_TEST_DATA; see CONTRIBUTING.md.")
    return Path(os.environ["SYNTHLANG_TEST_DATA"]).resolve()


def repeated(source: Path, times: int, target: Path) -> Path:
    text = read_text(source).encode()
    with target.open("wb") as file:
        for _ in range(times):
            file.write(text)
    return target


def measure(*command: object, cores: int | None = None) -> Cost:
    """Wall time, the peak memory of the largest process, and processor time. Linux only."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    # A child starts with its parent's peak memory, so a small process goes between.
    watcher = (
        "import os, resource, subprocess, sys, time;"
        f"os.sched_setaffinity(0, {allowed}); start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, used.ru_maxrss / 1024, used.ru_utime + used.ru_stime)"
    )
    report = subprocess.check_output([sys.executable, "-S", "-c", watcher, *map(str, command)])
    return Cost(*map(float, report.split()))


def distinct(lines: Iterable[str], words: int) -> list[str]:
    """The first lines that make up so many words, with none twice."""
    found: dict[str, None] = {}
    for line in filter(None, map(str.strip, lines)):
        words -= 0 if line in found else len(line.split())
        found[line] = None
        if words <= 0:
            break
    return list(found)


def together(*commands: list[object]) -> list[Cost]:
    """They share one core at the same time, so that a slow spell of the machine falls on all of them."""
    with ThreadPoolExecutor(len(commands)) as threads:
        return list(threads.map(lambda command: measure(*command, cores=1), commands))


def best_of(rounds: int, commands: dict[str, list[object]], cores: int | None = None) -> dict[str, Cost]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    runs = [
        {name: measure(*command, cores=cores) for name, command in commands.items()} for _ in range(rounds)
    ]
    return {name: min(run[name] for run in runs) for name in commands}
