"""The exact optimal values: policy iteration, with runs of cheap sweeps between the exact evaluations."""

import itertools
from functools import partial

import numpy as np

from qcore.planning.dawdling import without_dawdling
from qcore.planning.dynamics import Dynamics
from qcore.planning.endings import (
    can_reach,
    ending_states,
    idle_actions,
    looping,
    may_near,
    standing_still,
    staying,
    steps_to,
)
from qcore.planning.evaluation import Values, policy_totals
from qcore.planning.ties import ROUNDING, leading_on, tied_best
from qcore.planning.unbounded import Fault, never_ending
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.runtime.watching import OnProgress, Pulse, carry_on

_REST = -1  # the policy of a state that has no action, or that idles for ever at no cost
_MARGIN = 2e-14  # the share of a sum's size that a gain must pass, so that rounding cannot swap ties
_TINY = 1e-290  # smaller numbers have too few digits to compare
_SWEEPS_AHEAD = 300
_QUIET_SWEEPS = 8  # in a row that change no action, after which an exact evaluation tells more


def optimum(dynamics: Dynamics, progress: OnProgress = carry_on) -> Values:
    search = _Search(dynamics, partial(progress, 0.0))
    tried = set()
    for rounds in itertools.count():
        search.pulse = partial(progress, rounds / (rounds + 3))  # how many it takes is not known
        tried.add(hash(search.policy.tobytes()))
        values, sizes = policy_totals(dynamics, search.taken.astype(float), search.pulse)
        search.improve(values, sizes)
        if hash(search.policy.tobytes()) in tried:
            break
    return search.result(values, sizes)


class _Search:
    """A policy that only gets better. Undiscounted, it always ends or rests; states with no value are set aside."""

    def __init__(self, dynamics: Dynamics, pulse: Pulse) -> None:
        self.dynamics = dynamics
        self.pulse = pulse
        self.allowed = dynamics.legal.copy()
        self.valueless = np.zeros(len(self.allowed), bool)
        self.fault: Fault | None = None
        resting = ~dynamics.legal[:, 0]
        if dynamics.gamma == 1:
            resting |= idle_actions(dynamics, dynamics.legal).any(axis=1)
            self._avoid_traps(resting)
        self.policy: Integers = np.where(resting | self.valueless, _REST, self._towards_an_end(resting))

    @property
    def taken(self) -> Flags:
        return np.asarray(np.arange(self.allowed.shape[1]) == self.policy[:, None])

    def improve(self, values: Floats, sizes: Floats) -> None:
        """Sweep upwards from the policy's values. Only a sure gain changes an action, so it joins no tied loop."""
        dynamics = self.dynamics
        rewards = np.where(self.allowed, dynamics.rewards - _MARGIN * dynamics.reward_sizes, -np.inf)
        states = np.arange(len(values))
        quiet = 0
        for _ in range(_SWEEPS_AHEAD):
            self.pulse()
            margins = _MARGIN * np.maximum(sizes, np.abs(values)) + _TINY
            q = rewards + dynamics.expected(dynamics.gamma * (values - margins))
            actions = q.argmax(axis=1)
            best = q[states, actions]
            better = best > values + margins
            quiet = 0 if (better & (actions != self.policy)).any() else quiet + 1
            if not better.any() or quiet == _QUIET_SWEEPS:
                break
            self.policy = np.where(better, actions, self.policy)
            values = np.where(better, best, values)
        if dynamics.gamma == 1:
            taken = self.taken
            gaining = ~can_reach(dynamics, taken, (self.policy == _REST) | ending_states(dynamics, taken))
            if gaining.any():
                self.fault = Fault(gaining, "the agent can collect reward for ever")
                self._set_aside(gaining)
                self.policy[self.valueless] = _REST

    def result(self, values: Floats, sizes: Floats) -> Values:
        dynamics = self.dynamics
        q = dynamics.backup(values)
        ties = tied_best(dynamics, np.where(self.allowed, q, np.nan), ROUNDING * sizes)
        if dynamics.gamma == 1:
            worthless = np.abs(values) <= ROUNDING * sizes
            # A loop of best actions breaks even. Staying on it would beat a negative value, but has no total.
            undecided = (values < 0) & ~worthless
            if undecided.any():
                undecided &= looping(dynamics, ties, self.pulse).any(axis=1)
            if undecided.any():
                self.fault = Fault(
                    undecided, "the agent can go round for ever while gains and losses cancel", "undefined"
                )
                self._set_aside(undecided)
            ties &= self.allowed
            chosen = leading_on(dynamics, ties, worthless, self.pulse)
            ties = without_dawdling(dynamics, chosen, ties, self.taken & self.allowed, self.pulse)
        q[dynamics.may_enter(self.valueless)] = np.nan
        return Values(np.where(self.valueless, np.nan, values), q, sizes, ties, self.fault)

    def _towards_an_end(self, resting: Flags) -> Integers:
        """Of the actions that may come nearer, the one that does so on average: a backward drift takes ages."""
        dynamics = self.dynamics
        steps = steps_to(dynamics, self.allowed, resting | ending_states(dynamics, self.allowed))
        nearing = self.allowed & may_near(dynamics, steps)
        steps_left = dynamics.expected(np.minimum(steps, len(steps)) + 1)
        return np.asarray(np.where(nearing, steps_left, np.inf).argmin(axis=1))

    def _avoid_traps(self, resting: Flags) -> None:
        """Allow only the actions after which the agent can make sure to end or rest."""
        dynamics = self.dynamics
        stuck = ~can_reach(dynamics, self.allowed, resting | ending_states(dynamics, self.allowed))
        if not stuck.any():
            return
        self.fault = never_ending(dynamics, self.allowed, stuck, "the agent can never reach the end of an epoch")
        still = standing_still(dynamics)
        moves = self.allowed & ~still
        trapped = stuck
        while True:
            self.pulse()
            moves = staying(dynamics, moves & ~trapped[:, None], resting)
            safe = can_reach(dynamics, moves, resting | ending_states(dynamics, moves))
            if (safe != trapped).all():
                break
            trapped = ~safe
        self.allowed = (moves | still) & safe[:, None]
        self.valueless = trapped
        # A trap is only sure to be worth avoiding if none of its loops pays.
        loops = looping(dynamics, dynamics.legal & trapped[:, None], self.pulse)
        paying = (loops & (dynamics.rewards > 0)).any(axis=1)
        self._set_aside(np.asarray(paying))

    def _set_aside(self, states: Flags) -> None:
        """These states may be worth any amount, and so may all that can reach them."""
        self.valueless = self.valueless | can_reach(self.dynamics, self.dynamics.legal, states)
        self.allowed[self.valueless] = False
