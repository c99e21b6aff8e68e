"""Results with known effects, for reports that need no training."""

from itertools import product

import numpy as np

from synthlang.experiments.cells import Cell
from synthlang.experiments.results import Layout, Result, Sample, packed
from synthlang.families.factors import Factor
from synthlang.scores.metrics import mean

LAYOUT = Layout({"score": "Score"}, curve={"valid": "Validation score"})


def doses(name, *values):
    return Factor(name, tuple(map(str, values)), {str(value): value for value in values})


def results_of(factors, truth, seeds=(1, 2, 3), noise=0.3, figures=("score",)):
    """`truth` gives a cell's score from its levels. Every run is off by some `noise` of its own."""
    draws, results = np.random.default_rng(0), []
    hardness = draws.normal(0, 5, 12)
    for seed, levels in product(seeds, product(*(factor.levels for factor in factors))):
        controls = (factor.control_of(level) for factor, level in zip(factors, levels))
        cell, control = (Cell("m", "", "", seed, "+".join(each)) for each in (levels, controls))
        scores = truth(*levels) + draws.normal(0, noise) + hardness + draws.normal(0, noise, 12)
        sample = Sample(packed([(score / 100, 1) for score in scores.tolist()]), mean)
        curve = [
            {"step": step, "words": 5000 * step + seed, "valid": sample.score * (1 - 0.6**step)}
            for step in range(1, 9)
        ]
        found = dict.fromkeys(figures, sample.score)
        result = Result(cell, cell.columns | found, found, dict.fromkeys(figures, sample), curve)
        result.levels = {factor.name: level for factor, level in zip(factors, levels)}
        result.control = control if control != cell else None
        results.append(result)
    return results
