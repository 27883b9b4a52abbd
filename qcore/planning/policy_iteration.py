"""The improvement step of policy iteration."""

import numpy as np

from qcore.planning.dynamics import Dynamics, evenly
from qcore.planning.endings import idle_actions
from qcore.planning.evaluation import Values
from qcore.planning.optimum import optimum
from qcore.planning.ties import ROUNDING
from qcore.runtime.arrays import Flags, Floats


def improved(dynamics: Dynamics, policy: Floats, values: Values) -> Floats:
    """The greedy policy for this one's exact values. It is the same policy only if that is optimal.

    A state keeps those of its actions that are among the best, so ties cannot swap for ever.
    """
    taken = policy > 0
    kept = taken & values.ties
    greedy = np.where(kept.any(axis=1, keepdims=True), kept, values.ties)
    changed = (kept != taken).any(axis=1, keepdims=True)
    if dynamics.gamma == 1 and not changed.any():
        # Waiting a step only ties with a loss, but waiting for ever avoids it.
        greedy = idle_actions(dynamics, dynamics.legal)
        losing = values.v < -ROUNDING * values.sizes
        changed = (losing & greedy.any(axis=1))[:, None]
    if dynamics.gamma == 1 and not changed.any():
        greedy = _purposeful(dynamics, taken)
        changed = (greedy != taken).any(axis=1, keepdims=True)
    return np.where(changed, evenly(greedy), policy)


def _purposeful(dynamics: Dynamics, taken: Flags) -> Flags:
    """An undiscounted policy can be optimal and still bump into walls at random. This drops such actions."""
    if taken.sum(axis=1).max() <= 1:
        return taken
    best = optimum(dynamics).ties
    kept = taken & best
    has_kept = kept.any(axis=1, keepdims=True)
    if not (has_kept & (kept != taken)).any():
        return taken
    return np.where(has_kept, kept, best)
