"""Summaries of a run's past that are gathered by replay, and kept up as the run goes on."""

import copy
from abc import ABC, abstractmethod
from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np

from qcore.learning.ledger import UpdateRow
from qcore.runs.course import Event
from qcore.runs.run import Run
from qcore.runtime.arrays import Floats

_POINTS, PAGE = 400, 12
_STEPS_BEHIND = (500_000, 1_000)


class Change(NamedTuple):
    step: int
    action: int
    old: float
    new: float


class Summary(ABC):
    """Takes in each step once. When the run goes back or takes another turn, it resumes from an earlier self.

    A subclass may change its lists and dictionaries in place, but nothing inside them, and no array.
    """

    def __init__(self) -> None:
        self.steps = 0
        self._events: tuple[Event, ...] = ()
        self._forget()
        self._earlier: dict[int, Summary] = {}  # by how far each was behind the run when it was kept

    def catch_up(self, run: Run) -> None:
        if not self._lies_on(run):
            self._go_back(run)
        for behind in _STEPS_BEHIND:
            if run.steps - self.steps > 2 * behind:
                self._advance(run.copy().back(behind))
                self._earlier[behind] = earlier = copy.copy(self)
                vars(earlier).update(self._contents(), _earlier={})
        self._advance(run)

    def _lies_on(self, run: Run) -> bool:
        return self.steps <= run.steps and self._events == run.course.events_before(self.steps)

    def _go_back(self, run: Run) -> None:
        self._earlier = {behind: earlier for behind, earlier in self._earlier.items() if earlier._lies_on(run)}
        if self._earlier:
            vars(self).update(max(self._earlier.values(), key=lambda earlier: earlier.steps)._contents())
        else:
            self.steps = 0
            self._forget()

    def _advance(self, run: Run) -> None:
        if run.steps > self.steps:
            self._take_in(run, self.steps)
        self.steps, self._events = run.steps, run.course.events_before(run.steps)

    def _contents(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "_earlier"}
        return {name: value.copy() if isinstance(value, list | dict) else value for name, value in own.items()}

    @abstractmethod
    def _forget(self) -> None: ...

    @abstractmethod
    def _take_in(self, run: Run, first: int) -> None:
        """All steps after the `first` ones."""


class StateHistory(Summary):
    """The updates that changed one state's values: the latest in full, and all of them evenly thinned."""

    def __init__(self, state: int, actions: int) -> None:
        self._state, self._actions = state, actions
        super().__init__()

    def page(self, run: Run, number: int = 0) -> list[Change]:
        """Newest first; page 0 has the latest changes. Older pages are found by a short replay."""
        rows, end = self._latest, sum(self.changes) - number * PAGE
        if number > 0:
            start = max(0, end - PAGE)
            passed, step = self._bookmarks[bisect_right(self._bookmarks, start, key=lambda mark: mark[0]) - 1]
            rows = rows[:0]
            for block in run.changes_of(self._state, step):
                rows = np.concatenate([rows, block[max(0, start - passed) : end - passed]])
                passed += len(block)
                if passed >= end:
                    break
        return [Change(*row) for row in rows[["step", "column", "old", "new"]].tolist()[::-1]]

    def line(self, action: int) -> tuple[Floats, Floats]:
        """Steps at which the action's value changed, and its value after each."""
        return self._sampled[action]["step"], self._sampled[action]["new"]

    def _forget(self) -> None:
        self._latest: np.ndarray[Any, Any] = np.zeros(0, UpdateRow.dtype)
        self._sampled = [self._latest] * self._actions
        self._strides = [1] * self._actions
        self._bookmarks: list[tuple[int, int]] = []  # the changes before a step, and that step
        self.changes = [0] * self._actions

    def _take_in(self, run: Run, first: int) -> None:
        for changes in filter(len, run.changes_of(self._state, first)):
            self._bookmarks.append((sum(self.changes), int(changes["step"][0]) - 1))
            self._latest = np.concatenate([self._latest, changes[-PAGE:]])[-PAGE:]
            for action, stride in enumerate(self._strides):
                places = np.flatnonzero(changes["column"] == action)
                kept = np.concatenate(
                    [self._sampled[action], changes[places[-self.changes[action] % stride :: stride]]]
                )
                self.changes[action] += len(places)
                while len(kept) > _POINTS:
                    kept = kept[::2]
                    self._strides[action] *= 2
                self._sampled[action] = kept
