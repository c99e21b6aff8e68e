"""Tests of a difference that varies both with the seed and with the test items. They need SciPy."""

from collections.abc import Sequence
from math import exp, log

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import stdtrit

from synthlang.scores.bootstrap import LEVEL

# The last two axes are the seed, and the whole test set followed by each bootstrap sample of its items.
Leads = NDArray[np.float64]
_SMALLEST_P = 1e-12


def margin(leads: Leads, items: float, level: float = LEVEL) -> NDArray[np.float64]:
    """Give half the width of the interval around the mean lead.

    The variance is the sum of the seeds' part and the items' part, as in the Multi-Bootstrap. Each has its
    own t quantile (Banerjee's interval), because a percentile interval over a few seeds is far too narrow,
    and one with Satterthwaite's degrees of freedom a little too narrow.
    """
    return _margin(_parts(leads, items), level)


def p_value(leads: Leads, items: float) -> float:
    """Give the level at which the interval of one contrast just reaches 0."""
    parts, lead = _parts(leads, items), abs(leads[:, 0].mean())

    def excess(log_level: float) -> float:
        return float(_margin(parts, exp(log_level)) - lead)

    if excess(0) >= 0:
        return 1.0
    if excess(log(_SMALLEST_P)) <= 0:
        return _SMALLEST_P
    return exp(brentq(excess, log(_SMALLEST_P), 0))


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct each p-value for the number of tests, by Holm's method."""
    corrected, least = list(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        least = corrected[at] = max(least, min(1.0, (len(p_values) - rank) * p_values[at]))
    return corrected


_Parts = list[tuple[NDArray[np.float64], float]]


def _parts(leads: Leads, items: float) -> _Parts:
    """Give the two parts of the mean lead's variance, each with its degrees of freedom."""
    seeds = leads.shape[-2]
    of_seeds = leads[..., 0].var(axis=-1, ddof=1) / seeds
    of_items = leads[..., 1:].mean(axis=-2).var(axis=-1, ddof=1) * items / (items - 1)
    return [(of_seeds, seeds - 1), (of_items, items - 1)]


def _margin(parts: _Parts, level: float) -> NDArray[np.float64]:
    squares = sum(variance * stdtrit(degrees, level / 2) ** 2 for variance, degrees in parts)
    return np.asarray(squares**0.5)
