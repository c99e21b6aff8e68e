"""How often the test over seeds and items marks a difference. Run this file to print the rates."""

import numpy as np
import pytest

pytest.importorskip("scipy")

from synthlang.scores.inference import holm, margin, p_value

TRIALS, ITEMS, SAMPLES = 3000, 40, 200
# The deviations of a run's own luck and of an item's difference, and the chance of a run stuck on a plateau.
NOISES = {
    "seeds": (1, 0, 0),
    "items": (0, 6, 0),
    "both": (1, 3, 0),
    "plateau": (0.3, 1, 0.3),
}


def simulated(noise, seeds, effect=0):
    """Give each trial's leads of one cell over another, by seed, on the test set and on each sample of it."""
    of_seeds, of_items, stuck = NOISES[noise]
    draws = np.random.default_rng(0)
    runs = draws.normal(0, of_seeds, (2, TRIALS, seeds, 1)) - 10 * (
        draws.random((2, TRIALS, seeds, 1)) < stuck
    )
    # An item favours one cell in every seed, and besides varies from run to run.
    items = draws.normal(0, of_items, (TRIALS, 1, ITEMS)) + draws.normal(
        0, of_items / 2, (TRIALS, seeds, ITEMS)
    )
    weights = np.vstack([np.ones(ITEMS), draws.multinomial(ITEMS, [1 / ITEMS] * ITEMS, SAMPLES)]) / ITEMS
    return effect + runs[0] - runs[1] + (items.reshape(-1, ITEMS) @ weights.T).reshape(TRIALS, seeds, -1)


def marked(leads):
    return np.mean(abs(leads[..., 0].mean(axis=1)) > margin(leads, ITEMS))


def marked_by_percentiles(leads):
    """The plain Multi-Bootstrap draws the seeds anew for each sample of items."""
    seeds = leads.shape[1]
    weights = np.random.default_rng(1).multinomial(seeds, [1 / seeds] * seeds, SAMPLES).T
    above = ((leads[..., 1:] * weights).sum(axis=1) > 0).mean(axis=1)
    return np.mean(np.minimum(above, 1 - above) < 0.025)


@pytest.mark.parametrize("seeds", [3, 5])
@pytest.mark.parametrize("noise", NOISES)
def test_a_true_null_is_seldom_marked(noise, seeds):
    assert marked(simulated(noise, seeds)) <= 0.07


@pytest.mark.parametrize(("seeds", "effect"), [(3, 6), (5, 3.5)])
def test_a_real_effect_is_found(seeds, effect):
    assert marked(simulated("both", seeds, effect)) > 0.8


def test_percentiles_over_three_seeds_would_not_do():
    assert marked_by_percentiles(simulated("seeds", 3)) > 0.2


def test_with_seed_noise_alone_it_is_the_paired_t_test():
    from scipy.stats import ttest_1samp

    leads, expected = np.array([[1.0] * 3, [2.0] * 3, [4.0] * 3]), ttest_1samp([1, 2, 4], 0)
    assert p_value(leads, ITEMS) == pytest.approx(expected.pvalue)
    assert 7 / 3 + margin(leads, ITEMS) == pytest.approx(expected.confidence_interval().high)
    assert p_value(0 * leads, ITEMS) == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


if __name__ == "__main__":
    for name in NOISES:
        trials = [simulated(name, seeds) for seeds in (3, 5)]
        print(name, *(f"{rate(leads):.1%}" for rate in (marked, marked_by_percentiles) for leads in trials))
    for count in (3, 5):
        powers = (f"{effect}: {marked(simulated('both', count, effect)):.0%}" for effect in (2, 3, 4, 6))
        print(f"power with {count} seeds", *powers)
