"""What a learner has seen, counted. This is all that the inference is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from qcore import kernel
from qcore.history import Follower
from qcore.kernel import Floats
from qcore.run import Run
from qcore.sheet import ordered_names


class Move(NamedTuple):
    state: str
    action: str
    next_state: str
    times: int = 1
    reward: float = 0.0  # the mean
    terminal: bool = False


@dataclass(frozen=True)
class Experience:
    moves: Sequence[Move]
    starts: Sequence[str]
    offered: Mapping[str, Sequence[str]] | None = None  # each seen state's actions; a log does not tell

    @cached_property
    def states(self) -> list[str]:
        return ordered_names([*self.starts, *(name for move in self.moves for name in (move.state, move.next_state))])


class Tally(Follower):
    """Counts a run's steps. The world lends its names, and the list of actions in each state reached."""

    def __init__(self, run: Run) -> None:
        world = run.world
        self._states, self._actions, self._width = world.states, world.actions, world.legal.shape[1]
        self._knows_actions = world.script is None
        self._first_state = run.copy().seek(0).position
        super().__init__()

    def _forget(self) -> None:
        self._starts = {self._first_state: None}
        self._totals: dict[int, list[float]] = {}  # times, reward, terminal times
        self._epoch = 0.0

    def _take_in(self, rows: Floats) -> None:
        state, action, landing = rows[:, : kernel.REWARD].astype(np.int64).T
        keys, which = np.unique((state * self._width + action) * len(self._states) + landing, return_inverse=True)
        sums = [
            np.bincount(which, weights).tolist() for weights in (None, rows[:, kernel.REWARD], rows[:, kernel.TERMINAL])
        ]
        for key, times, reward, ends in zip(keys.tolist(), *sums, strict=True):
            before = self._totals.get(key, (0, 0.0, 0.0))
            self._totals[key] = [before[0] + times, before[1] + reward, before[2] + ends]
        self._starts |= dict.fromkeys(
            np.unique(state[np.diff(rows[:, kernel.EPOCH], prepend=self._epoch) > 0]).tolist()
        )
        self._epoch = rows[-1, kernel.EPOCH]

    def experience(self) -> Experience:
        moves, seen = [], set(self._starts)
        for key, (times, reward, ends) in sorted(self._totals.items()):
            row, landing = divmod(key, len(self._states))
            state, action = divmod(row, self._width)
            seen |= {state, landing}
            names = self._states[state], self._actions[state][action], self._states[landing]
            moves.append(Move(*names, int(times), reward / times, 2 * ends > times))
        offered = {self._states[state]: self._actions[state] for state in sorted(seen)}
        return Experience(
            moves, [self._states[state] for state in self._starts], offered if self._knows_actions else None
        )


def experience_of(run: Run) -> Experience:
    """Everything up to where the run stands."""
    tally = Tally(run)
    tally.catch_up(run)
    return tally.experience()
