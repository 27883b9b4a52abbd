"""Means over seeds, their 95% intervals, and whether two of them differ."""

import functools
import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from qcore.runtime.arrays import Floats

_MOST_NEWTON_STEPS = 100


class Estimate(NamedTuple):
    mean: Floats
    margin: Floats  # half the width of Student's 95% interval; NaN from a single run


def estimate(samples: ArrayLike, risk: float = 0.05) -> Estimate:
    """Over the first axis. Samples that are not finite are left out."""
    values = np.asarray(samples, float)
    kept = np.isfinite(values)
    runs = kept.sum(axis=0)
    counts, which = np.unique(runs, return_inverse=True)
    quantiles = np.array([student_quantile(count - 1, risk) for count in counts.tolist()])
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = values.sum(axis=0, where=kept) / runs
        variance = ((values - mean) ** 2).sum(axis=0, where=kept) / (runs - 1)
        return Estimate(mean, quantiles[which].reshape(np.shape(runs)) * np.sqrt(variance / runs))


def compare(one: ArrayLike, other: ArrayLike, comparisons: int = 1) -> int:
    """1 if `one` is significantly higher, -1 if lower, otherwise 0.

    Run i of both used the same seed, so the test is paired. The 5% is shared among `comparisons`.
    """
    ones = np.asarray(one, float)
    gap = estimate(ones - np.asarray(other, float), 0.05 / comparisons)
    rounding = 1e-9 * np.abs(ones).max(initial=0, where=np.isfinite(ones))
    return int(np.sign(gap.mean)) if abs(gap.mean) > gap.margin + rounding else 0


@functools.lru_cache(maxsize=4096)
def student_quantile(freedom: int, risk: float) -> float:
    """The t that Student's variable exceeds in size with probability `risk`.

    SciPy has this too, but takes longer to import than an experiment takes to run, and browsers lack it.
    """
    if freedom < 1:
        return math.nan
    scale = 2 / math.sqrt(math.pi) * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    # Newton's method on the angle whose tangent is t / √freedom. From the normal quantile it rises to the root.
    angle = math.atan(-NormalDist().inv_cdf(risk / 2) / math.sqrt(freedom))
    for _ in range(_MOST_NEWTON_STEPS):
        step = (1 - risk - _chance_within(angle, freedom)) / (scale * math.cos(angle) ** (freedom - 1))
        angle += step
        if step < 1e-10 * angle:
            break
    return math.sqrt(freedom) * math.tan(angle)


def _chance_within(angle: float, freedom: int) -> float:
    """P(|T| < √freedom · tan(angle)), which is a finite series in powers of the cosine."""
    if freedom == 1:
        return 2 / math.pi * angle
    sine, cosine = math.sin(angle), math.cos(angle)
    powers = np.arange(2 + freedom % 2, freedom, 2)
    series = 1 + float(np.cumprod((powers - 1) / powers * cosine**2).sum())
    if freedom % 2 == 0:
        return sine * series
    return 2 / math.pi * (angle + sine * cosine * series)
