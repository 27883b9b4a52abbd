"""Q-learning: the homework's learner (Sutton and Barto, section 6.5)."""

from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import Ahead, nothing_ahead, one_step
from qcore.learning.method import Method, Rule, Setup
from qcore.learning.update import Update
from qcore.runtime.compiling import compilable
from qcore.worlds.environments import NO_ACTION, Transition


@compilable
class QLearningRule(NamedTuple):
    gamma: float

    def look_ahead(self, agent: Agent, move: Transition) -> Ahead:
        """max Q(s′, a′)"""
        if move.terminal:
            return nothing_ahead()
        return Ahead(agent.values.best(move.next_state), NO_ACTION)

    def learn(self, agent: Agent, move: Transition) -> None:
        """Q(s, a) ← (1 − α) · Q(s, a) + α · [r + γ · max Q(s′, a′)]"""
        ahead = self.look_ahead(agent, move)
        target = td_target(move.reward, self.gamma, ahead.value, move.terminal)
        agent.update(target, one_step(move, ahead))

    def has_room(self, agent: Agent) -> bool:
        return True


class QLearning(Method):
    name = "q-learning"
    title = "Q-learning"
    ahead = "max Q(s′, a′)"
    parameters: tuple[str, ...] = ("lambda_", "traces")

    def build(self, setup: Setup) -> Rule:
        return QLearningRule(setup.settings.gamma)

    def ahead_caption(self, update: Update) -> str:
        return f"max Q in {update.next_state}"


METHOD = QLearning()
