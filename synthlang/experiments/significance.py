"""Tests of single runs against a control, and what a table makes of several seeds."""

from collections.abc import Mapping, Sequence
from statistics import mean
from typing import NamedTuple

from synthlang.scores.bootstrap import LEVEL, SAMPLES, shown_p

SAMPLING = f"samples:{SAMPLES}|seed:0"
METHOD = (
    "Each run is tested against the control's run of the same seed, by paired bootstrap over sentences "
    f"({SAMPLES:,} samples). The test covers the choice of test sentences. It does not estimate how much "
    "another seed or training set would change a score, and p is not corrected for the number of tests. "
    "significance.csv has every test, with the command that repeats it from this folder."
)


class Contrast(NamedTuple):
    """One figure of one `run` against the control's. `test` has both scores, the lead, its interval and p."""

    run: Mapping[str, object]
    control: str
    metric: str
    test: Mapping[str, float]
    signature: str
    command: str


def legend(control: str) -> tuple[str, ...]:
    return (
        "↑ and ↓ mark a score above or below that of ",
        control,
        f" with p < {LEVEL} in every seed.",
    )


def arrow(contrasts: Sequence[Contrast], seeds: int) -> str:
    """Seeds are never pooled: each must be tested, and be significant in the same direction."""
    if len(contrasts) != seeds or not _agree(contrasts) or _largest_p(contrasts) >= LEVEL:
        return ""
    return "↑" if contrasts[0].test["low"] > 0 else "↓"


def lead_and_p(contrasts: Sequence[Contrast], seeds: int) -> str:
    """The mean lead over seeds, and the largest of their p-values."""
    if not contrasts or len(contrasts) != seeds:
        return ""
    verdict = f"p = {shown_p(_largest_p(contrasts))}" if _agree(contrasts) else "signs differ"
    return f"{mean(contrast.test['difference'] for contrast in contrasts):+.1f} ({verdict})"


def _agree(contrasts: Sequence[Contrast]) -> bool:
    leads = [contrast.test["difference"] for contrast in contrasts]
    return bool(leads) and not min(leads) < 0 < max(leads)


def _largest_p(contrasts: Sequence[Contrast]) -> float:
    return max(contrast.test["p"] for contrast in contrasts)
