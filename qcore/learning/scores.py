"""The homework's statistics: rewards, epoch lengths, and when the start first has a value."""

from collections.abc import Sequence
from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record
from qcore.worlds.environments import Transition


class Sums(Record):
    finished_reward: float
    epoch_reward: float
    truncated_epochs: int
    curve_halvings: int


class Totals(Record):
    """A run so far."""

    epochs: float
    steps: float
    reward: float
    truncated: float
    start_value: float


@compilable
class Scores(NamedTuple):
    sums: Sums
    curve: Sequence[Totals]  # after every epoch, or every second, fourth, … once it is full
    start_states: Integers
    start_chances: Floats  # one row
    start_total: float

    def add_step(self, agent: Agent, move: Transition) -> None:
        self.sums.epoch_reward += move.reward
        progress = agent.progress
        if progress.start_valued_step == 0 and progress.last_change == progress.steps and self.start_has_value(agent):
            progress.start_valued_step = progress.steps
            progress.start_valued_epoch = progress.epochs + 1

    def add_epoch(self, agent: Agent, move: Transition) -> None:
        sums, curve = self.sums, self.curve
        sums.truncated_epochs += move.truncated
        sums.finished_reward += sums.epoch_reward
        sums.epoch_reward = 0.0
        point = agent.progress.epochs >> sums.curve_halvings
        if len(curve) == 0 or point << sums.curve_halvings != agent.progress.epochs:
            return
        if point <= len(curve):
            self.write_totals(agent, curve[point - 1])
            return
        # Keep every second point, so that memory stays flat however long the run.
        for kept in range(len(curve) // 2):
            curve[kept] = curve[2 * kept + 1]  # type: ignore[index]
        sums.curve_halvings += 1

    def write_totals(self, agent: Agent, totals: Totals) -> None:
        start_value = 0.0
        for place in range(len(self.start_states)):
            start_value += self.start_chances[0, place] * agent.values.best(self.start_states[place])
        totals.epochs = agent.progress.epochs
        totals.steps = agent.progress.steps
        totals.reward = self.sums.finished_reward + self.sums.epoch_reward
        totals.truncated = self.sums.truncated_epochs
        totals.start_value = start_value / self.start_total

    def start_has_value(self, agent: Agent) -> bool:
        for place in range(len(self.start_states)):
            state = self.start_states[place]
            for action in range(agent.action_counts[state]):
                if agent.values.of(state, agent.column(action)) != 0:
                    return True
        return False
