"""The three ways in which a world can answer an action: from a table, from a log, or by a C library."""

from typing import NamedTuple, Protocol

import numpy as np

from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.runtime.compiling import compilable, widened
from qcore.runtime.draws import NOISE_STREAM, OUTCOME_DRAW, START_DRAW, normal, pick, side_key, uniform
from qcore.worlds.library_calls import APPLY_ACTION, ASK_ENDED, ASK_LANDING, BEGIN_EPOCH, BEGIN_RUN, Library
from qcore.worlds.table import Table
from qcore.worlds.transitions import ACTION, NEXT_STATE, REWARD, STATE, TERMINAL, TRUNCATED
from qcore.worlds.world import World

NO_ACTION = -1  # the agent may choose
UNKNOWN_ACTION = -2  # a log breaks off before telling


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminal: bool  # nothing follows
    truncated: bool  # the epoch is cut short, though something would follow
    slipped: bool
    next_action: int  # where a log fixes it


@compilable
def imagined(state: int, action: int, reward: float, next_state: int, terminal: bool) -> Transition:
    """A transition that a method remembers or sums up, rather than one that is happening."""
    return Transition(state, action, reward, next_state, terminal, False, False, NO_ACTION)


class Environment(Protocol):
    """`key` selects the run's random numbers, and `step` counts the steps taken so far."""

    def begin(self, seed: int) -> None: ...

    def first_state(self, key: int, step: int) -> int:
        """Where an epoch starts."""

    def given_action(self, step: int) -> int:
        """The action that must be taken, or NO_ACTION."""

    def move(self, state: int, action: int, key: int, step: int, epoch_start: int) -> Transition: ...


@compilable
class TableEnvironment(NamedTuple):
    table: Table
    width: int
    surely_first: float  # a draw below this gives every action its first outcome, which saves the search
    max_steps: int

    def begin(self, seed: int) -> None:
        pass

    def first_state(self, key: int, step: int) -> int:
        threshold = uniform(key, step, START_DRAW) * self.table.start_total
        return int(self.table.start_states[pick(self.table.start_chances, 0, threshold)])

    def given_action(self, step: int) -> int:
        return NO_ACTION

    def move(self, state: int, action: int, key: int, step: int, epoch_start: int) -> Transition:
        table, row, outcome = self.table, state * self.width + action, 0
        if table.chances.shape[1] > 1:
            draw = uniform(key, step, OUTCOME_DRAW)
            if draw >= self.surely_first:
                outcome = pick(table.chances, row, draw * table.chance_totals[row])
        reward = table.rewards[row, outcome]
        if len(table.reward_sds) > 0 and table.reward_sds[row, outcome] > 0:
            reward += table.reward_sds[row, outcome] * normal(side_key(key, NOISE_STREAM), step)
        next_state, terminal = table.next_states[row, outcome], table.terminals[row, outcome]
        truncated = not terminal and step + 1 - epoch_start >= self.max_steps
        return Transition(state, action, reward, next_state, terminal, truncated, table.slips[row, outcome], NO_ACTION)


@compilable
class LogEnvironment(NamedTuple):
    # The columns of a Script.
    states: Integers
    actions: Integers
    next_states: Integers
    rewards: Floats
    terminals: Flags
    truncations: Flags
    next_actions: Integers
    cuts_last_epoch: bool  # where the rows run out

    def begin(self, seed: int) -> None:
        pass

    def first_state(self, key: int, step: int) -> int:
        return widened(self.states[step if step < len(self.states) else 0])

    def given_action(self, step: int) -> int:
        return widened(self.actions[step])

    def move(self, state: int, action: int, key: int, step: int, epoch_start: int) -> Transition:
        next_state, terminal = widened(self.next_states[step]), self.terminals[step]
        is_cut = self.truncations[step] or (self.cuts_last_epoch and step == len(self.states) - 1)
        truncated, next_action = is_cut and not terminal, widened(self.next_actions[step])
        return Transition(state, action, self.rewards[step], next_state, terminal, truncated, False, next_action)


@compilable
class LibraryEnvironment(NamedTuple):
    ask: Library
    max_steps: int

    def begin(self, seed: int) -> None:
        self.ask(BEGIN_RUN, seed)

    def first_state(self, key: int, step: int) -> int:
        return int(self.ask(BEGIN_EPOCH, 0))

    def given_action(self, step: int) -> int:
        return NO_ACTION

    def move(self, state: int, action: int, key: int, step: int, epoch_start: int) -> Transition:
        reward = self.ask(APPLY_ACTION, action)
        next_state, terminal = int(self.ask(ASK_LANDING, 0)), self.ask(ASK_ENDED, 0) > 0
        truncated = not terminal and step + 1 - epoch_start >= self.max_steps
        return Transition(state, action, reward, next_state, terminal, truncated, False, NO_ACTION)


def table_environment(world: World, p: float, max_steps: int) -> TableEnvironment:
    surely_first = 0.0 if world.is_random else 1 - p - 1e-9
    return TableEnvironment(world.table(p), world.legal.shape[1], surely_first, max_steps)


def log_environment(log: World, draws_next_actions: bool, cuts_last_epoch: bool) -> LogEnvironment:
    assert log.script is not None
    next_actions = np.full(len(log.script), NO_ACTION, np.int8) if draws_next_actions else next_actions_of(log)
    columns = (log.script[:, column] for column in (STATE, ACTION, NEXT_STATE, REWARD, TERMINAL, TRUNCATED))
    return LogEnvironment._make((*columns, next_actions, cuts_last_epoch))


def next_actions_of(log: World) -> Integers:
    """For each row: the log's own column if it has one, or else the next row's action, or else a state's only one."""
    return log.derived("next actions", lambda: _next_actions(log))


def _next_actions(world: World) -> Integers:
    rows = world.script
    assert rows is not None
    goes_on = np.append(~rows[:-1, TRUNCATED], False)
    only_actions = np.where(world.legal.sum(axis=1) == 1, 0, UNKNOWN_ACTION).astype(np.int8)
    found: Integers = np.where(goes_on, np.roll(rows[:, ACTION], -1), only_actions[rows[:, NEXT_STATE]])
    if world.next_actions is not None:
        found = np.where(world.next_actions >= 0, world.next_actions, found).astype(np.int8)
    return found
