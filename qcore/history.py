"""Summaries of a run's past that are gathered by replay, and kept up as the run goes on."""

from abc import ABC, abstractmethod

import numpy as np

from qcore import kernel
from qcore.kernel import Floats
from qcore.run import Run

NUMBER = kernel.STEP_COLUMNS  # an extra column: the step's number
_POINTS, _LATEST = 400, 12


class Follower(ABC):
    """Sees each step once, unless the run goes back or takes another turn."""

    def __init__(self) -> None:
        self.steps = 0
        self._forced: dict[int, int] = {}
        self._forget()

    def catch_up(self, run: Run) -> None:
        if run.steps < self.steps or self._forced != run.forced_before(self.steps):
            self.steps = 0
            self._forget()
        for rows in run.rows(self.steps):
            self.add(rows)
        self._forced = run.forced_before(self.steps)

    def add(self, rows: Floats) -> None:
        if len(rows) > 0:
            self._take_in(rows)
            self.steps += len(rows)

    @abstractmethod
    def _forget(self) -> None: ...

    @abstractmethod
    def _take_in(self, rows: Floats) -> None: ...


class StateHistory(Follower):
    """The steps that changed one state's Q: `latest` in full, and `sampled[action]` evenly thinned."""

    def __init__(self, state: int, actions: int) -> None:
        self._state, self._actions = state, actions
        super().__init__()

    def _forget(self) -> None:
        self.latest: Floats = np.zeros((0, NUMBER + 1))
        self.sampled = [self.latest] * self._actions
        self.changes = [0] * self._actions
        self._strides = [1] * self._actions

    def _take_in(self, rows: Floats) -> None:
        found = np.flatnonzero(
            (rows[:, kernel.STATE] == self._state) & (rows[:, kernel.NEW_Q] != rows[:, kernel.OLD_Q])
        )
        if len(found) == 0:
            return
        changes = np.column_stack([rows[found], self.steps + 1 + found])
        self.latest = np.concatenate([self.latest, changes[-_LATEST:]])[-_LATEST:]
        for action, stride in enumerate(self._strides):
            own = changes[changes[:, kernel.ACTION] == action]
            kept = np.concatenate([self.sampled[action], own[-self.changes[action] % stride :: stride]])
            self.changes[action] += len(own)
            while len(kept) > _POINTS:
                kept = kept[::2]
                self._strides[action] *= 2
            self.sampled[action] = kept
