"""Dyna-Q: after each real step, Q-learning on remembered ones (Sutton and Barto, section 8.2)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import IMAGINED, Basis
from qcore.learning.method import Moved, Rule, Setup
from qcore.learning.methods.q_learning import QLearning, QLearningRule
from qcore.learning.storage.model import Model, model_in
from qcore.learning.update import Update
from qcore.runtime.compiling import compilable
from qcore.text.numerals import counted
from qcore.worlds.environments import Transition
from qcore.worlds.world import World

if TYPE_CHECKING:
    from qcore.learning.settings import Settings


@compilable
def plan(direct: QLearningRule, agent: Agent, move: Transition, bonus: float) -> None:
    """Q-learning's update for a remembered transition."""
    ahead = direct.look_ahead(agent, move)
    target = td_target(move.reward + bonus, direct.gamma, ahead.value, move.terminal)
    agent.revise(target, Basis(move, ahead, 0, 1, bonus), IMAGINED)


@compilable
class DynaQRule(NamedTuple):
    direct: QLearningRule
    model: Model
    planning: int

    def learn(self, agent: Agent, move: Transition) -> None:
        model = self.model
        self.direct.learn(agent, move)
        model.add(move)
        for _ in range(self.planning):
            state = model.states[int(agent.draw() * model.sizes.states)]
            action = model.tried[state, int(agent.draw() * model.tried_counts[state])]
            plan(self.direct, agent, model.recall(state, action), 0.0)

    def has_room(self, agent: Agent) -> bool:
        return self.model.has_space()


class DynaQ(QLearning):
    name = "dyna-q"
    title = "Dyna-Q"
    parameters: tuple[str, ...] = ("planning",)
    draws = True
    workings = "Planning"

    def build(self, setup: Setup) -> Rule:
        return DynaQRule(QLearningRule(setup.settings.gamma), model_in(setup), setup.settings.planning or 0)

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        plain = super().remark(updates, move)
        if move.updates == 1:
            return plain
        return f"{plain} Then it imagines {counted(move.updates - 1, 'step')} from memory.".lstrip()

    def work(self, world: World, settings: "Settings") -> float:
        return 1 + (settings.planning or 0)


METHOD = DynaQ()
