"""Writes down what the loop does, with every number that went into it. In bulk it is switched off."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from qcore.runtime.arrays import Floats
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record, new_records
from qcore.worlds.environments import NO_ACTION, Transition
from qcore.worlds.transitions import ACTION, EPOCH, NEXT_STATE, REWARD, STATE, TERMINAL, TRANSITION_COLUMNS, TRUNCATED

if TYPE_CHECKING:
    from qcore.learning.agent import Agent

SLIPPED, ROW_COLUMNS = TRANSITION_COLUMNS, TRANSITION_COLUMNS + 1
# Kinds of update. The last two are to Double Q's own tables, not to the values that the agent acts on.
KINDS = ("blend", "trace", "imagined", "assigned", "table A", "table B")
BLEND, TRACE, IMAGINED, ASSIGNED, TABLE_A, TABLE_B = range(len(KINDS))
EVERY_STATE = -1


class Ahead(NamedTuple):
    """What a method takes the next state to be worth."""

    value: float
    action: int  # the one action that it looked at, if any


class Basis(NamedTuple):
    """What an update rests on."""

    move: Transition
    ahead: Ahead
    first_place: int  # in the episode, of the first of the rewards that the target sums
    span: int  # how many they are
    bonus: float


@compilable
def one_step(move: Transition, ahead: Ahead) -> Basis:
    return Basis(move, ahead, 0, 1, 0.0)


@compilable
def nothing_ahead() -> Ahead:
    return Ahead(0.0, NO_ACTION)


class Change(NamedTuple):
    kind: int
    state: int
    column: int
    old: float
    new: float
    target: float
    td_error: float
    alpha: float
    times: int  # the count that α went by
    trace: float


class UpdateRow(Record):
    step: int  # the first is 1
    kind: int
    state: int
    column: int
    old: float
    new: float
    target: float
    td_error: float
    alpha: float
    times: int
    trace: float
    reward: float
    next_state: int
    terminal: int
    next_value: float
    next_action: int
    first_place: int
    span: int
    bonus: float


class OptionRow(Record):
    q: float
    visits: int
    probability: float
    bonus: float


class Filled(Record):
    moves: int
    updates: int  # may pass the room for them; the rest are only counted


@compilable
class Ledger(NamedTuple):
    is_on: bool
    filled: Filled
    moves: Floats  # a row of transition columns for each step
    updates: Sequence[UpdateRow]
    watched: int  # note only the updates that change this state's values
    options: Sequence[OptionRow]  # of the last step's state, then of its next state

    def note_move(self, agent: "Agent", move: Transition) -> None:
        if not self.is_on:
            return
        row = self.filled.moves
        if row < len(self.moves):
            self.moves[row, STATE] = move.state
            self.moves[row, ACTION] = move.action
            self.moves[row, NEXT_STATE] = move.next_state
            self.moves[row, REWARD] = move.reward
            self.moves[row, TERMINAL] = move.terminal
            self.moves[row, TRUNCATED] = move.truncated
            self.moves[row, EPOCH] = agent.progress.epochs + 1
            self.moves[row, SLIPPED] = move.slipped
            self.filled.moves += 1
        if len(self.options) > 0:
            for half in range(2):
                self.note_options(agent, move.next_state if half else move.state, half * len(self.options) // 2)

    def note_options(self, agent: "Agent", state: int, first_row: int) -> None:
        if agent.action_counts[state] > 0:
            agent.strategy.weigh(agent, state)
        for action in range(agent.action_counts[state]):
            row = self.options[first_row + action]
            row.q = agent.values.of(state, agent.column(action))
            row.visits = agent.visits[state, action]
            row.probability = agent.strategy.odds[state, action] / agent.strategy.totals[state]
            row.bonus = agent.strategy.bonus(agent, state, action)

    def note_update(self, steps: int, change: Change, basis: Basis) -> None:
        if not self.is_on:
            return
        is_wanted = change.state == self.watched and change.new != change.old and change.kind < TABLE_A
        if not (is_wanted or self.watched == EVERY_STATE):
            return
        self.filled.updates += 1
        if self.filled.updates > len(self.updates):
            return
        row = self.updates[self.filled.updates - 1]
        row.step = steps + 1
        row.kind = change.kind
        row.state = change.state
        row.column = change.column
        row.old = change.old
        row.new = change.new
        row.target = change.target
        row.td_error = change.td_error
        row.alpha = change.alpha
        row.times = change.times
        row.trace = change.trace
        row.reward = basis.move.reward
        row.next_state = basis.move.next_state
        row.terminal = basis.move.terminal
        row.next_value = basis.ahead.value
        row.next_action = basis.ahead.action
        row.first_place = basis.first_place
        row.span = basis.span
        row.bonus = basis.bonus


def new_ledger(moves: int = 0, updates: int = 0, actions: int = 0, watched: int = EVERY_STATE) -> Ledger:
    """With room for this many of each. Without any, it is switched off."""
    return Ledger(
        is_on=moves + updates + actions > 0,
        filled=new_records(Filled, 1)[0],
        moves=np.zeros((moves, ROW_COLUMNS)),
        updates=new_records(UpdateRow, updates),
        watched=watched,
        options=new_records(OptionRow, 2 * actions),
    )
