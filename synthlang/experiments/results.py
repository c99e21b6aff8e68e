"""A finished run as the report sees it, whatever its kind."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synthlang.experiments.cells import Cell, Row
from synthlang.scores.bootstrap import LEVEL, SAMPLES, BySentence, Metric, resampled

SAMPLING = f"samples:{SAMPLES}|seed:0"
# One validation: its `step`, the source `words` seen by then if they were counted, and its figures.
Point = Mapping[str, float]


@dataclass(frozen=True)
class Layout:
    """How the tables and plots show the figures of one kind of experiment."""

    titles: Mapping[str, str]
    digits: int = 1
    # A sentence for the caption of the scores.
    note: str = ""
    # The title of each learning curve, by its name in a model's metrics. The main one is first.
    curve: Mapping[str, str] = field(default_factory=dict)
    # The curves to draw, if not all.
    drawn: Sequence[str] = ()
    # The figures to plot against the factors. By default they are all that are tested.
    plotted: Sequence[str] = ()
    # The digits of the figures that do not have `digits`.
    places: Mapping[str, int] = field(default_factory=dict)
    # The figures of which less is better.
    costs: Collection[str] = ()
    # What guessing would score, in the figures where that is known.
    chance: Mapping[str, float] = field(default_factory=dict)

    def digits_of(self, figure: str) -> int:
        return self.places.get(figure, self.digits)


@dataclass(frozen=True)
class Sample:
    """One figure's statistics for each test sentence, and the `metric` that makes a score of their sums."""

    # They stay `packed`, since as lists those of a large grid would take gigabytes.
    statistics: str
    metric: Metric
    signature: str = ""
    # What tells one test set from another, where the runs of a grid can have different ones.
    sentences: str = ""
    # The item of each sentence, such as its document. If there are not two, each sentence is an item.
    items: Sequence[Hashable] = ()

    @cached_property
    def score(self) -> float:
        return self.metric(self._by_item().sum(axis=0).tolist())

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """On the whole set, and then on each bootstrap sample. Sets of as many items get the same samples."""
        return np.array(resampled([self._by_item().tolist()], self.metric, SAMPLES, seed=0)[0])

    @cached_property
    def item_sizes(self) -> list[int]:
        sizes = list(Counter(self.items).values())
        return sizes if len(sizes) > 1 else [1] * (self.statistics.count(",") + 1)

    @property
    def effective_items(self) -> float:
        """Kish's count, by which one long document and a few short ones are hardly more than one."""
        return sum(self.item_sizes) ** 2 / sum(size**2 for size in self.item_sizes)

    def _by_item(self) -> NDArray[np.float64]:
        rows = np.array([row.split() for row in self.statistics.split(",")], dtype=float)
        numbers = {item: number for number, item in enumerate(dict.fromkeys(self.items))}
        if len(numbers) < 2:
            return rows
        sums = np.zeros((len(numbers), rows.shape[1]))
        np.add.at(sums, [numbers[item] for item in self.items], rows)
        return sums


@dataclass
class Test:
    """A contrast in one figure. With too few seeds or items, or if flat, it has no `margin` and no p."""

    by_seed: list[float]
    items: int
    signature: str
    margin: float | None = None
    p: float = 1.0
    # The p-value after Holm's correction for the other tests of its table.
    corrected: float = 1.0
    # It is 0 for every seed and item, as where all models are at a floor, which says nothing of its size.
    is_flat: bool = False

    @property
    def difference(self) -> float:
        return sum(self.by_seed) / len(self.by_seed)

    @property
    def arrow(self) -> str:
        if self.corrected >= LEVEL:
            return ""
        return "↑" if self.difference > 0 else "↓"


@dataclass
class Result:
    """A row of `results.csv` and what stands behind it. A parser has one for each `treebank`."""

    cell: Cell
    row: Row
    figures: Mapping[str, float]
    samples: Mapping[str, Sample]
    curve: Sequence[Point] = ()
    treebank: str = ""
    # The signatures of the figures, by the name of each.
    signatures: Mapping[str, str] = field(default_factory=dict)
    # The grid fills these in: its level of each factor, and its control, if that is finished.
    levels: Mapping[str, str] = field(default_factory=dict)
    control: Cell | None = None
    # The lines of its training set, if that is a family's.
    lines: int = 0
    # Each figure's test against the control. The seeds of a cell share them.
    tests: Mapping[str, Test] = field(default_factory=dict)

    @property
    def study(self) -> tuple[str, str, str]:
        """Its model, target and treebank. The factors are crossed within each of those."""
        return self.cell.model, self.cell.target, self.treebank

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


def by_levels(results: Iterable[Result], *factors: str) -> dict[tuple[str, ...], list[Result]]:
    """Group by study and by these factors. A key is the study's three names, and then the levels."""
    groups: dict[tuple[str, ...], list[Result]] = {}
    for result in results:
        groups.setdefault((*result.study, *(result.levels[name] for name in factors)), []).append(result)
    return groups


def values_of(results: Iterable[Result], figure: str) -> list[float]:
    return [result.figures[figure] for result in results if figure in result.figures]


def packed(by_sentence: BySentence) -> str:
    """Statistics as one text for `result.json`, in which each number would otherwise take a line."""
    return ",".join(" ".join(map(str, row)) for row in by_sentence)
