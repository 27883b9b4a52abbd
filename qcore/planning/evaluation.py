"""The exact values of a given policy."""

from typing import NamedTuple

import numpy as np

from qcore.planning.chain import Chain, totals
from qcore.planning.dynamics import Dynamics, best_values, evenly
from qcore.planning.endings import can_reach, ending_states
from qcore.planning.ties import ROUNDING, tied_best
from qcore.planning.unbounded import Fault, never_ending
from qcore.runtime.arrays import Flags, Floats
from qcore.runtime.watching import Pulse, carry_on
from qcore.worlds.table import Table

_CELLS_AT_ONCE = 60_000


class Values(NamedTuple):
    """V and Q are NaN where there is no finite value, and then `fault` says why."""

    v: Floats
    q: Floats
    sizes: Floats  # V if every reward counted as positive, which bounds its rounding
    ties: Flags  # each state's best actions
    fault: Fault | None


def evaluate(dynamics: Dynamics, chances: Floats, pulse: Pulse = carry_on) -> Values:
    """`chances` holds each state's probability of each action."""
    taken = chances > 0
    endless = np.zeros(len(taken), bool)
    fault = None
    if dynamics.gamma == 1:
        resting = resting_states(dynamics, taken)
        stuck = ~can_reach(dynamics, taken, resting | ending_states(dynamics, taken))
        if stuck.any():
            fault = never_ending(dynamics, taken, stuck, "the policy never ends the epoch")
            endless = can_reach(dynamics, taken, stuck)
        chances = chances * ~(resting | endless)[:, None]
    values, sizes = policy_totals(dynamics, chances, pulse)
    q = np.where(dynamics.may_enter(endless), np.nan, dynamics.backup(values))
    return Values(np.where(endless, np.nan, values), q, sizes, tied_best(dynamics, q, ROUNDING * sizes), fault)


def resting_states(dynamics: Dynamics, taken: Flags) -> Flags:
    """The states from which these actions never pay anything again."""
    paying = (taken & (dynamics.rewards != 0)).any(axis=1)
    return ~can_reach(dynamics, taken, np.asarray(paying))


def policy_totals(dynamics: Dynamics, chances: Floats, pulse: Pulse) -> tuple[Floats, Floats]:
    """The values of a policy that is discounted or surely ends, and the sizes of the sums behind them.

    A state in which the policy has no action is worth 0.
    """
    gamma = dynamics.gamma
    states, actions, landings, onward = dynamics.links(chances > 0)
    ends = (chances * dynamics.end_chances).sum(axis=1)
    stops = np.where(chances.any(axis=1), (1 - gamma) + gamma * ends, 1)
    rewards = (chances * dynamics.rewards).sum(axis=1)
    sizes = (chances * dynamics.reward_sizes).sum(axis=1)
    own = np.column_stack([stops, rewards, sizes])
    return totals(Chain(states, landings, gamma * chances[states, actions] * onward, own), pulse)


def greedy_worth(table: Table, legal: Flags, gamma: float, qs: Floats, pulse: Pulse = carry_on) -> Floats:
    """The start's exact value under each Q table's greedy policy, which draws among ties.

    NaN where, undiscounted, that policy may go on paying or earning for ever.
    """
    dynamics = Dynamics.of(table, gamma)
    greedy = legal & (qs == best_values(qs, legal)[..., None])
    packed = np.packbits(greedy.reshape(len(qs), -1), axis=1)
    _, firsts, which = np.unique(packed, axis=0, return_index=True, return_inverse=True)
    batches = min(len(firsts), 1 + len(firsts) * table.chances.size // _CELLS_AT_ONCE)
    worths = []
    # Many policies are solved for at once, as one policy over as many separate copies of the world.
    for some in np.array_split(greedy[firsts], batches):
        values = evaluate(dynamics.copies(len(some)), evenly(some.reshape(-1, legal.shape[1])), pulse).v
        worths.append(values.reshape(len(some), -1)[:, table.start_states] @ table.start_chances[0])
    return np.asarray(np.concatenate(worths)[which.ravel()])
