"""Synchronous sweeps: of value iteration, or of a policy's evaluation."""

import numpy as np

from qcore.planning.dynamics import Dynamics, best_values
from qcore.planning.ties import SETTLED
from qcore.runtime.arrays import Floats
from qcore.text.numerals import short


def sweep(dynamics: Dynamics, values: Floats, policy: Floats | None = None) -> tuple[Floats, Floats]:
    """The next Q and V. V is the best Q, or with a policy its mean."""
    q = dynamics.backup(values)
    if policy is None:
        return q, best_values(q, dynamics.legal)
    return q, np.einsum("sa,sa->s", policy, q)


def has_settled(earlier: Floats, values: Floats) -> bool:
    """Whether a sweep changed nothing in the first nine digits of the largest value."""
    return bool(np.abs(values - earlier).max() <= SETTLED * np.abs(values).max())


def gap_warning(settled: Floats, exact: Floats) -> str:
    """Undiscounted sweeps can settle on a gain whose price is always put off beyond the last sweep."""
    gap = float(np.abs(settled - exact).max())
    if gap <= 1e-4 * np.abs(settled).max():
        return ""
    return f"The sweeps have settled up to {short(gap)} away from the exact values."
