"""Paired bootstrap resampling over per-sentence statistics."""

from collections.abc import Callable, Sequence

BySentence = Sequence[Sequence[float]]


def paired_bootstrap(
    first: BySentence, second: BySentence, metric: Callable[[list[float]], float], samples: int, seed: int
) -> dict[str, float]:
    """The first system's lead, its 95% interval, and its two-sided p-value."""
    import numpy as np

    ours, theirs = np.array(first, dtype=float), np.array(second, dtype=float)

    def lead(weights: np.ndarray) -> float:
        return metric((weights @ ours).tolist()) - metric((weights @ theirs).tolist())

    size = len(ours)
    # Unlike the newer generators, this one's stream is frozen across NumPy releases.
    generator = np.random.RandomState(seed % 2**32)
    observed = lead(np.ones(size))
    leads = np.array(
        [lead(np.bincount(generator.randint(size, size=size), minlength=size)) for _ in range(samples)]
    )
    as_extreme = int(np.sum(np.abs(leads - leads.mean()) >= abs(observed) - 1e-12))
    low, high = np.percentile(leads, [2.5, 97.5])
    return {
        "difference": observed,
        "low": float(low),
        "high": float(high),
        "p": (as_extreme + 1) / (samples + 1),
    }
