"""Every comparison in a report is a contrast: a weighted sum of cells, taken seed by seed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from math import prod

import numpy as np

from synthlang.experiments.results import Result, Sample, Test, by_levels
from synthlang.families.factors import Factor
from synthlang.scores.inference import holm, margin, p_value

FEWEST_SEEDS = 3
_ROUNDING_ERROR = 1e-9
# A factor's name, one of its levels, and that level's control.
Step = tuple[str, str, str]


@dataclass
class Contrast:
    """Each of the `terms` is a weight and the finished runs of one cell. `steps` name a factor's contrast."""

    terms: list[tuple[float, list[Result]]]
    steps: Sequence[Step] = ()
    tests: dict[str, Test] = field(init=False)

    def __post_init__(self) -> None:
        # A seed that some cell lacks is left out of all, or its luck would count as their difference.
        by_seed = [{run.cell.seed: run for run in runs} for _, runs in self.terms]
        self.seeds = [seed for seed in by_seed[0] if all(seed in runs for runs in by_seed)]
        paired = [[runs[seed] for runs in by_seed] for seed in self.seeds]
        self.tests = {}
        if paired:
            self.run = paired[0][0]
            for figure in self.run.samples:
                if all(_are_comparable(runs, figure) for runs in paired):
                    self.tests[figure] = self._test(
                        [[run.samples[figure] for run in runs] for runs in paired]
                    )

    def _test(self, samples: list[list[Sample]]) -> Test:
        """`samples` has a row for each seed, and a column for each term."""
        weights = np.array([weight for weight, _ in self.terms])
        items = min(row[0].effective_items for row in samples)
        # One item resampled is always itself, which would give an interval of no width.
        is_tested = len(samples) >= FEWEST_SEEDS and round(items) > 1
        scores = np.array([[each.scores if is_tested else [each.score] for each in row] for row in samples])
        leads = weights @ scores
        leads[abs(leads) < _ROUNDING_ERROR] = 0
        test = Test(leads[:, 0].tolist(), len(samples[0][0].item_sizes), samples[0][0].signature)
        test.is_flat = is_tested and not leads.any()
        if is_tested and not test.is_flat:
            test.margin, test.p = float(margin(leads, items)), p_value(leads, items)
        return test


def _are_comparable(runs: list[Result], figure: str) -> bool:
    """Scores on different test sets cannot be paired."""
    if not all(figure in run.samples for run in runs):
        return False
    return len({(run.samples[figure].sentences, len(run.samples[figure].item_sizes)) for run in runs}) == 1


def difference(ours: list[Result], theirs: list[Result]) -> Contrast:
    return Contrast([(1, ours), (-1, theirs)])


def as_table(contrasts: Iterable[Contrast]) -> list[Contrast]:
    """Give those that have a figure, with their p-values corrected for each other."""
    kept = [contrast for contrast in contrasts if contrast.tests]
    tests = [test for contrast in kept for test in contrast.tests.values() if test.margin is not None]
    for test, corrected in zip(tests, holm([test.p for test in tests])):
        test.corrected = corrected
    return kept


def against_controls(results: list[Result]) -> list[Contrast]:
    """Compare each cell with its `control`, and give each of its results the `tests`."""
    by_place = {(result.cell, result.treebank): result for result in results}
    contrasts = []
    for runs in by_levels(results, *results[0].levels).values():
        contrasts.append(
            difference(runs, [by_place[run.control, run.treebank] for run in runs if run.control])
        )
        for run in runs:
            run.tests = contrasts[-1].tests
    return as_table(contrasts)


def of_factors(results: list[Result], factors: Sequence[Factor], order: int) -> list[Contrast]:
    """Give the effects for an `order` of 1, and the interactions for 2.

    Each is a mean over all levels of the other factors, so it waits until all of its cells have a seed.
    """
    cells = by_levels(results, *(factor.name for factor in factors))
    contrasts = []
    for study in by_levels(results):
        for chosen in combinations(factors, order):
            for steps in product(*map(_steps, chosen)):
                terms = [(weight, cells.get((*study, *at), [])) for at, weight in _weights(factors, steps)]
                contrasts.append(Contrast(terms, steps))
    return as_table(contrasts)


def _steps(factor: Factor) -> list[Step]:
    pairs = ((level, factor.control_of(level)) for level in factor.levels)
    return [(factor.name, level, control) for level, control in pairs if level != control]


def _weights(factors: Sequence[Factor], steps: Sequence[Step]) -> Iterator[tuple[tuple[str, ...], float]]:
    """Give the levels and the weight of each cell of a contrast."""
    by_factor = {factor.name: dict.fromkeys(factor.levels, 1 / len(factor.levels)) for factor in factors}
    by_factor |= {name: {level: 1, control: -1} for name, level, control in steps}
    for levels in product(*by_factor.values()):
        yield levels, prod(weights[level] for weights, level in zip(by_factor.values(), levels))
