"""What a learner has seen, counted. This is all that the inference is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from qcore.runs.history import Summary
from qcore.runs.run import Run
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.text.spelling import ordered_names
from qcore.worlds.script import Script
from qcore.worlds.transitions import EPOCH, REWARD, TERMINAL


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
    deterministic: bool = False  # known to be so, as a learner is under -d

    @cached_property
    def states(self) -> list[str]:
        return ordered_names([*self.starts, *(name for move in self.moves for name in (move.state, move.next_state))])

    @cached_property
    def absorbing(self) -> set[str]:
        """Where an epoch has ended, and from which no move has led elsewhere."""
        left = {move.state for move in self.moves if move.next_state != move.state}
        return {move.next_state for move in self.moves if move.terminal} - left


class Counts(NamedTuple):
    """Never changed in place."""

    keys: Integers  # of the moves seen, rising: (state × width + action) × states + next state
    totals: Floats  # for each: its times, its rewards, and the times that it ended the epoch

    def has_all_of(self, other: Counts) -> bool:
        return bool(np.isin(other.keys, self.keys, assume_unique=True).all())

    def plus(self, more: Counts) -> Counts:
        places = np.searchsorted(self.keys, more.keys)
        is_new = np.append(self.keys, -1)[places] != more.keys
        keys = np.insert(self.keys, places[is_new], more.keys[is_new])
        totals = np.insert(self.totals, places[is_new], 0, axis=0) if is_new.any() else self.totals.copy()
        totals[places + np.cumsum(is_new) - is_new] += more.totals
        return Counts(keys, totals)

    def only(self, places: Flags | Integers) -> Counts:
        return Counts(self.keys[places], self.totals[places])


class Tally(Summary):
    """Counts a run's steps. The world lends its names, and the list of actions in each state reached."""

    def __init__(self, run: Run) -> None:
        self._world = run.world
        self.is_deterministic = _is_deterministic(run)
        self._first_state = run.copy().seek(0).position
        super().__init__()

    def _forget(self) -> None:
        self.counts = Counts(np.zeros(0, np.int64), np.zeros((0, 3)))
        self._starts = {self._first_state: None}
        self._epoch = 0.0

    @property
    def starts(self) -> list[str]:
        return [self._world.states[state] for state in self._starts]

    def offered(self, state: str) -> Sequence[str]:
        """A log does not tell."""
        return self._world.actions[self._world.state_number(state)] if self._world.script is None else ()

    def add(self, rows: Floats | Script) -> None:
        """For a caller that has the rows at hand, instead of `catch_up`."""
        if len(rows) == 0:
            return
        state, action, landing = rows[:, :REWARD].astype(np.int64).T
        count, width = self._world.legal.shape
        keys, which = np.unique((state * width + action) * count + landing, return_inverse=True)
        sums = [np.bincount(which, weights) for weights in (None, rows[:, REWARD], rows[:, TERMINAL])]
        self.counts = self.counts.plus(Counts(keys, np.column_stack(sums)))
        self._starts |= dict.fromkeys(np.unique(state[np.diff(rows[:, EPOCH], prepend=self._epoch) > 0]).tolist())
        self._epoch = rows[-1, EPOCH]

    def experience(self) -> Experience:
        world, moves = self._world, self._moves(self.counts)
        if world.script is not None:
            return Experience(moves, self.starts)
        state, _, landing = self._parts(self.counts.keys)
        seen = sorted({self._first_state, *state, *landing})
        offered = {world.states[state]: world.actions[state] for state in seen}
        return Experience(moves, self.starts, offered, self.is_deterministic)

    def changes_since(self, before: Counts) -> tuple[dict[Move, Move], list[Move]]:
        """Each move whose counts differ, with what it is now; and the new ones. None of those `before` may be gone."""
        now, places = self.counts, np.searchsorted(self.counts.keys, before.keys)
        differs = (now.totals[places] != before.totals).any(axis=1)
        pairs = zip(self._moves(before.only(differs)), self._moves(now.only(places[differs])), strict=True)
        return dict(pairs), self._moves(now.only(np.delete(np.arange(len(now.keys)), places)))

    def _take_in(self, run: Run, first: int) -> None:
        self.is_deterministic = _is_deterministic(run)
        for rows in run.rows(first):
            self.add(rows)

    def _parts(self, keys: Integers) -> list[list[int]]:
        """States, actions and next states."""
        count, width = self._world.legal.shape
        return [part.tolist() for part in np.unravel_index(keys, (count, width, count))]

    def _moves(self, counts: Counts) -> list[Move]:
        states, actions = self._world.states, self._world.actions
        rows = zip(*self._parts(counts.keys), *counts.totals.T.tolist(), strict=True)
        return [
            Move(states[state], actions[state][action], states[landing], int(times), reward / times, 2 * ends > times)
            for state, action, landing, times, reward, ends in rows
        ]


def _is_deterministic(run: Run) -> bool:
    """In a world that changes, one action may have had two outcomes even so."""
    stages = run.course.stages
    return all(stage.settings.deterministic and stage.world is stages[0].world for stage in stages)


def experience_of(run: Run) -> Experience:
    """Everything up to where the run stands."""
    tally = Tally(run)
    tally.catch_up(run)
    return tally.experience()
