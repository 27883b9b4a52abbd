"""What every method has at hand: the values, a strategy to choose by, and the ways to change a value."""

from typing import NamedTuple

from qcore.learning.exploration import Strategy
from qcore.learning.ledger import BLEND, TRACE, Basis, Change, Ledger
from qcore.learning.progress import Progress
from qcore.learning.schedules import Schedule
from qcore.learning.values import ONLY_COLUMN, Values
from qcore.runtime.arrays import Integers
from qcore.runtime.compiling import compilable
from qcore.runtime.draws import ACTION_DRAW, METHOD_STREAM, pick, side_key, uniform
from qcore.worlds.environments import NO_ACTION, Transition


@compilable
class Agent(NamedTuple):
    values: Values
    strategy: Strategy
    schedule: Schedule
    progress: Progress
    ledger: Ledger
    action_counts: Integers
    visits: Integers  # how often each action has been taken
    counts: Integers  # how often each value has been updated from experience; α goes by this
    learns_v: bool
    alpha_decay: float
    epsilon_decay: float
    bound: float  # a value beyond this has diverged

    def act(self, given_action: int) -> int:
        """A log's action comes first, then one that is already planned, then the strategy's."""
        progress = self.progress
        action = progress.planned_action if given_action == NO_ACTION else given_action
        progress.planned_action = NO_ACTION
        return self.choose(progress.state, progress.steps) if action == NO_ACTION else action

    def choose(self, state: int, step: int) -> int:
        self.strategy.weigh(self, state)
        threshold = uniform(self.progress.key, step, ACTION_DRAW) * self.strategy.totals[state]
        return pick(self.strategy.odds, state, threshold)

    def draw(self) -> float:
        """A number in [0, 1) for the method's own use."""
        self.progress.method_draws += 1
        return uniform(side_key(self.progress.key, METHOD_STREAM), self.progress.method_draws, 0)

    def column(self, action: int) -> int:
        return ONLY_COLUMN if self.learns_v else action

    def alpha(self, count: int) -> float:
        return self.schedule.alpha(count) * self.progress.alpha_factor

    def update(self, target: float, basis: Basis) -> None:
        """Move the value of the basis's state and action towards a target from experience."""
        self.counts[basis.move.state, self.column(basis.move.action)] += 1
        self.revise(target, basis, BLEND)

    def revise(self, target: float, basis: Basis, kind: int) -> None:
        """The same without counting a visit, as for an imagined step."""
        state, column = basis.move.state, self.column(basis.move.action)
        count = self.counts[state, column]
        self.move_towards(target, self.alpha(count), count, basis, kind)

    def assign(self, value: float, basis: Basis, kind: int) -> None:
        self.move_towards(value, 1.0, 0, basis, kind)

    def move_towards(self, target: float, alpha: float, count: int, basis: Basis, kind: int) -> None:
        state, column = basis.move.state, self.column(basis.move.action)
        old = self.values.of(state, column)
        if not self.progress.has_diverged:
            self.values.move_towards(state, column, target, alpha)
            new = self.values.of(state, column)
            self.follow_up(Change(kind, state, column, old, new, target, target - old, alpha, count, 1.0), basis)

    def follow_trace(self, state: int, column: int, trace: float, target: float, td_error: float, basis: Basis) -> None:
        """Pass a share of this step's TD error on to an earlier entry."""
        old, count = self.values.of(state, column), self.counts[state, column]
        if not self.progress.has_diverged:
            alpha = self.alpha(count)
            self.values.move_by(state, column, td_error * trace, alpha)
            new = self.values.of(state, column)
            self.follow_up(Change(TRACE, state, column, old, new, target, td_error, alpha, count, trace), basis)

    def follow_up(self, change: Change, basis: Basis) -> None:
        if change.new != change.old:
            self.strategy.notice(self, change.state, change.column, change.old, change.new)
            self.progress.last_change = self.progress.steps + 1
            if abs(change.new) > self.bound:
                self.progress.has_diverged = True
        self.ledger.note_update(self.progress.steps, change, basis)

    def finish_step(self, move: Transition) -> None:
        self.visits[move.state, move.action] += 1
        self.progress.steps += 1
        self.progress.state = move.next_state

    def finish_epoch(self) -> None:
        progress = self.progress
        progress.epochs += 1
        progress.epoch_start = progress.steps
        progress.planned_action = NO_ACTION
        progress.alpha_factor *= self.alpha_decay
        progress.epsilon_factor *= self.epsilon_decay
