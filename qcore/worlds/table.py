"""A world's dynamics as arrays."""

from typing import NamedTuple

from qcore.runtime.arrays import Flags, Floats, Integers


class Table(NamedTuple):
    """A world's dynamics, padded. Row `state * width + action` lists one action's outcomes."""

    action_counts: Integers
    chances: Floats
    chance_totals: Floats
    next_states: Integers
    rewards: Floats
    terminals: Flags
    slips: Flags
    start_states: Integers
    start_chances: Floats  # one row
    start_total: float
    is_start: Flags
    reward_sds: Floats  # shaped like `rewards`; no rows if no reward is noisy
