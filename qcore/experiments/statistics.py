"""Means over seeds, their 95% intervals, and whether two of them differ."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from qcore.kernel import Floats


class Estimate(NamedTuple):
    mean: Floats
    margin: Floats  # half the width of Student's 95% interval; NaN from a single run


def estimate(samples: ArrayLike, risk: float = 0.05) -> Estimate:
    """Over the first axis. Samples that are NaN are left out."""
    from scipy.special import stdtrit

    values = np.asarray(samples, float)
    runs = np.isfinite(values).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(values, axis=0) / runs
        variance = np.nansum((values - mean) ** 2, axis=0) / (runs - 1)
        return Estimate(mean, stdtrit(runs - 1, 1 - risk / 2) * np.sqrt(variance / runs))


def compare(one: ArrayLike, other: ArrayLike, comparisons: int = 1) -> int:
    """1 if `one` is significantly higher, -1 if lower, otherwise 0.

    Run i of both used the same seed, so the test is paired. The 5% is shared among `comparisons`.
    """
    ones = np.asarray(one, float)
    gap = estimate(ones - np.asarray(other, float), 0.05 / comparisons)
    rounding = 1e-9 * np.abs(ones).max()
    return int(np.sign(gap.mean)) if abs(gap.mean) > gap.margin + rounding else 0
