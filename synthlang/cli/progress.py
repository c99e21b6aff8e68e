"""A progress bar on a terminal, and nothing elsewhere."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

Advance = Callable[[int, float | None], None]


@contextmanager
def progress_bar(quiet: bool, unit: str = "sentences") -> Iterator[Advance | None]:
    """Gives a function to call with each batch's size and, if known, the fraction done so far."""
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(unit=f" {unit}", leave=False, dynamic_ncols=True, smoothing=0.1) as bar:

        def advance(count: int, fraction: float | None) -> None:
            if fraction:
                bar.total = round((bar.n + count) / fraction)
            bar.update(count)

        yield advance


def stages(quiet: bool) -> Callable[[str], AbstractContextManager[Advance | None]]:
    """Announces each stage of a long job, and gives it a bar."""

    def stage(title: str) -> AbstractContextManager[Advance | None]:
        if not quiet:
            print(title, file=sys.stderr)
        return progress_bar(quiet)

    return stage


@contextmanager
def training_progress(quiet: bool, title: str = "") -> Iterator[Callable[[dict[str, Any]], None] | None]:
    """A bar on a terminal. In a log file, a line at each validation."""
    if quiet:
        yield None
        return
    from tqdm import tqdm

    if title:
        print(title, file=sys.stderr)
    with tqdm(unit=" steps", leave=False, dynamic_ncols=True, disable=None) as bar:

        def report(entry: dict[str, Any]) -> None:
            step, last = entry["step"], entry["max_steps"]
            status = f"loss {entry['loss']:.3f}, {entry['tokens_per_second']:,.0f} tokens/s"
            bar.total = last
            bar.set_postfix_str(status, refresh=False)
            bar.update(step - bar.n)
            if valid := [f"{_shown(key)} {entry[key]:.3f}" for key in entry if key.startswith("valid_")]:
                left = tqdm.format_interval(entry["seconds"] / step * (last - step))
                tqdm.write(f"step {step}: {status}, {', '.join(valid)}, {left} left", sys.stderr)

        yield report


def _shown(metric: str) -> str:
    """An experiment logs its test pairs among the validation scores, with the digest of their file."""
    return re.sub(r"^valid_(pairs_.+)_[0-9a-f]{8}$", r"\1", metric)
