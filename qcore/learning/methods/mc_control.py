"""Monte Carlo control: each value is the mean of the returns that followed it (Sutton and Barto, section 5.4)."""

from collections.abc import Sequence
from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import Ahead, Basis, UpdateRow
from qcore.learning.method import Method, Moved, Setup
from qcore.learning.schedules import RUNNING_MEAN
from qcore.learning.storage.episode import MOST_TERMS, Visit, keep, reward_terms, summed_rewards
from qcore.learning.terms import Term
from qcore.learning.update import Option, Part, Update
from qcore.runtime.arrays import Integers
from qcore.runtime.compiling import compilable
from qcore.text.numerals import counted
from qcore.worlds.environments import NO_ACTION, Transition, imagined


@compilable
class MonteCarloRule(NamedTuple):
    gamma: float
    every_visit: bool
    visits: Sequence[Visit]
    last_epochs: Integers  # in which each value was last updated

    def learn(self, agent: Agent, move: Transition) -> None:
        length = agent.progress.steps - agent.progress.epoch_start + 1
        keep(self.visits[length - 1], move)
        if move.terminal or move.truncated:
            self.sum_returns(length)
            for place in range(length):
                self.update_from(agent, place, length)

    def sum_returns(self, length: int) -> None:
        """G = r + γ · G′, from the end backwards."""
        gain = 0.0
        for place in range(length - 1, -1, -1):
            gain = td_target(self.visits[place].reward, self.gamma, gain, False)
            self.visits[place].gain = gain

    def update_from(self, agent: Agent, place: int, length: int) -> None:
        visit, epoch = self.visits[place], agent.progress.epochs + 1
        column = agent.column(visit.action)
        if self.every_visit or self.last_epochs[visit.state, column] != epoch:
            self.last_epochs[visit.state, column] = epoch
            is_last = place == length - 1
            move = imagined(visit.state, visit.action, visit.reward, visit.next_state, is_last)
            ahead = Ahead(0.0 if is_last else self.visits[place + 1].gain, NO_ACTION)
            agent.update(visit.gain, Basis(move, ahead, place, length - place, 0.0))

    def has_room(self, agent: Agent) -> bool:
        return agent.progress.steps - agent.progress.epoch_start < len(self.visits)


class MonteCarloControl(Method):
    name = "mc-control"
    title = "Monte Carlo control"
    ahead = "G′"
    parameters = ("every_visit",)
    usual_rate = RUNNING_MEAN
    workings = "Returns"

    def build(self, setup: Setup) -> MonteCarloRule:
        settings, memory = setup.settings, setup.memory
        last_epochs = memory.integers("last epochs", setup.first_values.shape)
        return MonteCarloRule(settings.gamma, bool(settings.every_visit), memory.records("episode", Visit), last_epochs)

    def ahead_caption(self, update: Update) -> str:
        return f"return from {update.next_state}"

    def target_symbols(self, update: Update) -> str:
        return "G"

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        return reward_terms(update.parts) if update.span <= MOST_TERMS else super().target_terms(update, gamma)

    def was_read(self, option: Option, update: Update) -> bool:
        return False

    def parts(self, row: UpdateRow, setup: Setup) -> tuple[Part, ...]:
        return summed_rewards(self.build(setup).visits, row, setup.world, setup.settings.gamma)

    def waiting(self, epoch_steps: int) -> int:
        return epoch_steps

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        if not updates:
            return "Monte Carlo waits for the end of the episode, when the return G is known."
        ending = "is cut short, so its returns stop here" if move.truncated else "ends, so every return G is known"
        which = "visit" if move.settings.every_visit else "first visit"
        return f"The episode {ending}: {counted(move.updates, 'update')}, one for each {which}."


METHOD = MonteCarloControl()
