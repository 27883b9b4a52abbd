"""Ties that end the epoch only by a long run of slips. Rounding cannot tell what they lose on the way."""

import numpy as np

from qcore.planning.dynamics import Dynamics
from qcore.planning.endings import can_reach
from qcore.planning.evaluation import policy_totals
from qcore.planning.ties import ROUNDING
from qcore.runtime.arrays import Flags
from qcore.runtime.watching import Pulse

_PATIENCE = 100  # unpaid steps
_HEADWAY = 0.1  # steps by which an action must shorten the wait


def without_dawdling(dynamics: Dynamics, chosen: Flags, ties: Flags, policy: Flags, pulse: Pulse) -> Flags:
    """Where the chosen ties could drift for ages, the ties that shorten an optimal policy's wait for the end."""
    chances = dynamics.onward_chances[chosen]
    if chosen.sum(axis=1).max() <= 1 or not ((chances > 0) & (chances < 1)).any():
        return chosen
    unpaid = chosen & (dynamics.rewards == 0)
    lasting = np.ones(len(chosen))  # the best chance to go on unpaid for so many steps
    for _ in range(_PATIENCE):
        pulse()
        lasting = (dynamics.expected(lasting) * unpaid).max(axis=1)
        if lasting.max() <= 0.5:
            return chosen
    resting = dynamics.legal[:, 0] & ~policy.any(axis=1)
    dawdling = can_reach(dynamics, chosen, lasting > 0.5) & ~can_reach(dynamics, ties, resting)
    ones = np.ones(chosen.shape)
    waits, _ = policy_totals(dynamics._replace(rewards=ones, reward_sizes=ones), policy.astype(float), pulse)
    sooner = dynamics.expected(waits) <= (1 - ROUNDING) * waits[:, None] - _HEADWAY
    return np.where(dawdling[:, None], policy | (ties & sooner), chosen)
