"""What is said when, undiscounted, some states have no value."""

from typing import NamedTuple

import numpy as np

from qcore.errors import InputError, listed
from qcore.planning.dynamics import Dynamics
from qcore.runtime.arrays import Flags
from qcore.worlds.world import World


class UnboundedError(InputError):
    """With gamma = 1, some state is worth plus or minus infinity, or has no total at all."""


class Fault(NamedTuple):
    states: Flags  # in which the trouble lies
    reason: str
    kind: str = "unbounded"

    def describe(self, world: World) -> str:
        names = listed((world.states[state] for state in np.flatnonzero(self.states)), most=5)
        return f"With gamma = 1 the values are {self.kind}: from state {names} {self.reason}."


def never_ending(dynamics: Dynamics, actions: Flags, states: Flags, reason: str) -> Fault:
    """Endless gains and losses together may cancel, and then their sum swings rather than grows."""
    rewards = dynamics.rewards[actions & states[:, None]]
    mixed = rewards.min() < 0 < rewards.max()
    return Fault(states, f"{reason}, and the rewards never stop", "unbounded or undefined" if mixed else "unbounded")
