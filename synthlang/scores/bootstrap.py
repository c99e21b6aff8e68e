"""Paired bootstrap resampling over per-sentence statistics."""

from collections.abc import Callable, Sequence

from synthlang.errors import SettingError

BySentence = Sequence[Sequence[float]]
Metric = Callable[[list[float]], float]
LEVEL, SAMPLES = 0.05, 1000
# Scores run from 0 to 100, so no lead is greater.
_WIDEST = 100.0
_ROUNDING_ERROR = 1e-9


def paired_bootstrap(
    first: BySentence, second: BySentence, metric: Metric, samples: int, seed: int
) -> dict[str, float]:
    """Give the first system's lead, its 95% interval, and its two-sided p-value."""
    return lead_of(*resampled([first, second], metric, samples, seed))


def resampled(systems: Sequence[BySentence], metric: Metric, samples: int, seed: int) -> list[list[float]]:
    """Give each system's score on the whole set, and then on each sample. All get the same samples."""
    import numpy as np

    if samples < 1:
        raise SettingError(f"The number of samples must be at least 1, not {samples}.")
    tables = [np.array(system, dtype=float) for system in systems]
    size = len(tables[0])
    # Unlike the newer generators, this one's stream is frozen across NumPy releases.
    generator = np.random.RandomState(seed % 2**32)
    scores = [[metric((np.ones(size) @ table).tolist())] for table in tables]
    for _ in range(samples):
        weights = np.bincount(generator.randint(size, size=size), minlength=size).astype(float)
        for found, table in zip(scores, tables):
            found.append(metric((weights @ table).tolist()))
    return scores


def lead_of(first: Sequence[float], second: Sequence[float]) -> dict[str, float]:
    """Compare two results of `resampled`. The interval leaves out 0 exactly when p is under `LEVEL`."""
    observed, *leads = (0.0 if abs(a - b) < _ROUNDING_ERROR else a - b for a, b in zip(first, second))
    leads.sort()

    def p_value(contrary: int) -> float:
        return min(1.0, 2 * (contrary + 1) / (len(leads) + 1))

    # Each end of the interval drops as many samples as may be contrary in a significant result.
    allowed = [count for count in range(len(leads)) if p_value(count) < LEVEL]
    return {
        "difference": observed,
        "low": leads[allowed[-1]] if allowed else -_WIDEST,
        "high": leads[-1 - allowed[-1]] if allowed else _WIDEST,
        "p": p_value(min(sum(lead <= 0 for lead in leads), sum(lead >= 0 for lead in leads))),
    }


def shown_p(p: float) -> str:
    """Write a p-value to three places, but never rounded up to `LEVEL` or down to 0."""
    return f"{max(0.001, min(p, LEVEL - 0.001) if p < LEVEL else p):.3f}"
