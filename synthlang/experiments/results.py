"""A finished run as the report sees it, whatever its kind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from synthlang.experiments.cells import Cell, Row
from synthlang.scores.bootstrap import SAMPLES, BySentence, Metric, lead_of, resampled

SAMPLING = f"samples:{SAMPLES}|seed:0"
# A paired test: both scores, their `difference`, its interval from `low` to `high`, and `p`.
Test = Mapping[str, float]


@dataclass(frozen=True)
class Layout:
    """How the tables and plots show the figures of one kind of experiment."""

    titles: Mapping[str, str]
    digits: int = 1
    # A sentence for the caption of the scores.
    note: str = ""
    # The title of the learning curves' figure, by its name in a model's metrics.
    curve: Mapping[str, str] = field(default_factory=dict)
    # The figures to plot by target and by training size.
    plotted: Sequence[str] = ()


@dataclass(frozen=True)
class Sample:
    """One figure's statistics for each test sentence, and the `metric` that makes a score of their sums."""

    # They stay `packed`, since as lists those of a large grid would take gigabytes.
    statistics: str
    metric: Metric
    signature: str = ""
    # What tells one test set from another, where the runs of a grid can have different ones.
    sentences: str = ""

    @cached_property
    def scores(self) -> list[float]:
        """On the whole set, and then on each bootstrap sample. Sets of one size get the same samples."""
        by_sentence = [list(map(float, row.split())) for row in self.statistics.split(",")]
        return resampled([by_sentence], self.metric, SAMPLES, seed=0)[0]

    def against(self, other: "Sample") -> Test | None:
        """The paired test, or None where it would mean nothing."""
        # One sentence resampled is always itself, which would give an interval of no width.
        if self.sentences != other.sentences or "," not in self.statistics:
            return None
        return {"score": self.scores[0], "other": other.scores[0]} | lead_of(self.scores, other.scores)


@dataclass
class Result:
    """A row of `results.csv` and what stands behind it. A parser has one for each `treebank`."""

    cell: Cell
    row: Row
    figures: Mapping[str, float]
    samples: Mapping[str, Sample]
    # Each validation's step and figure.
    curve: Sequence[Sequence[float]] = ()
    treebank: str = ""
    # The signatures of the figures, by the name of each.
    signatures: Mapping[str, str] = field(default_factory=dict)
    # The grid fills these in: the cell that is its control, and each figure's test against that.
    control: Cell | None = None
    tests: dict[str, Test] = field(default_factory=dict)

    @property
    def control_name(self) -> str:
        """The control's level of the one factor in which it differs."""
        return "".join(str(theirs) for ours, theirs in zip(self.cell, self.control or ()) if ours != theirs)


def numbers_in(row: Mapping[str, object]) -> dict[str, float]:
    return {name: value for name, value in row.items() if isinstance(value, int | float)}


def grouped(results: Iterable[Result], *factors: str) -> dict[tuple[Any, ...], list[Result]]:
    groups: dict[tuple[Any, ...], list[Result]] = {}
    for result in results:
        groups.setdefault(tuple(result.row[factor] for factor in factors), []).append(result)
    return groups


def values_of(results: Iterable[Result], figure: str) -> list[float]:
    return [result.figures[figure] for result in results if figure in result.figures]


def packed(by_sentence: BySentence) -> str:
    """Statistics as one text for `result.json`, in which each number would otherwise take a line."""
    return ",".join(" ".join(map(str, row)) for row in by_sentence)
