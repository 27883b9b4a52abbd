"""Which of the tied actions to call best. Undiscounted, a bump into a wall ties with the way out, but earns nothing."""

import numpy as np

from qcore.planning.dynamics import Dynamics, best_values
from qcore.planning.endings import can_reach, ending_states, idle_actions, looping, may_near, steps_to
from qcore.runtime.arrays import Flags, Floats
from qcore.runtime.watching import Pulse, carry_on

ROUNDING = 1e-12  # the share of its size by which an exact sum may be off
SETTLED = 1e-9  # the share of the largest value that a sweep may still change


def nearly_best(q: Floats, legal: Flags) -> Flags:
    """The best actions of a computed table, in which true ties differ by rounding."""
    is_near: Flags = np.isclose(q, best_values(q, legal)[:, None], rtol=1e-9, atol=1e-13 * np.abs(q).max())
    return legal & is_near


def tied_best(dynamics: Dynamics, q: Floats, errors: Floats) -> Flags:
    """The same where each state's V has a known error, so that a huge reward elsewhere makes no false ties."""
    known = dynamics.legal & ~np.isnan(q)
    slack = ROUNDING * dynamics.reward_sizes + dynamics.expected(dynamics.gamma * errors)
    surely = np.where(known, q - slack, -np.inf).max(axis=1, keepdims=True)
    return np.asarray(known & (q + slack >= surely))


def leading_on(dynamics: Dynamics, ties: Flags, worthless: Flags, pulse: Pulse = carry_on) -> Flags:
    """The ties of which any choice, in every state at once, earns the undiscounted value.

    `worthless` marks the states whose value is 0, where idling for ever may be as good as anything.
    """
    may_end = can_reach(dynamics, ties, ending_states(dynamics, ties))
    towards_end = (dynamics.end_chances > 0) | dynamics.may_enter(may_end)
    idle = idle_actions(dynamics, ties & (worthless & ~may_end)[:, None])
    resting = idle.any(axis=1, keepdims=True)
    useful = ties & (towards_end | ~may_end[:, None]) & ~resting
    # A tie that is on no loop is safe, however long its way. On a loop, only steps towards a way off it are.
    loops = looping(dynamics, useful, pulse)
    ways_off = useful & ~loops
    steps = steps_to(dynamics, loops, np.asarray(ways_off.any(axis=1)))
    chosen = idle | ways_off | (loops & may_near(dynamics, steps))
    return np.where(chosen.any(axis=1, keepdims=True), chosen, ties)


def best_in_sweep(dynamics: Dynamics, q: Floats) -> Flags:
    """Ties are all kept where the values ahead are still moving, since the sweeps do not know the way yet."""
    values = best_values(q, dynamics.legal)
    ties = tied_best(dynamics, q, SETTLED * np.abs(values))
    if dynamics.gamma < 1:
        return ties
    changes = best_values(dynamics.backup(values), dynamics.legal) - values
    slack = SETTLED * np.abs(values).max()
    moving = can_reach(dynamics, ties, np.abs(changes) > slack)[:, None]
    return np.where(moving, ties, leading_on(dynamics, ties & ~moving, np.abs(values) <= slack))
