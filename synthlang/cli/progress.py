"""A progress bar on a terminal, and nothing elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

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
