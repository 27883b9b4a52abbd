"""TD(0): learns V for the policy that is followed (Sutton and Barto, section 6.1)."""

from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import Ahead, nothing_ahead, one_step
from qcore.learning.method import Method, Rule, Setup
from qcore.learning.schedules import HOMEWORK_RATE
from qcore.learning.update import Update
from qcore.learning.values import ONLY_COLUMN
from qcore.runtime.compiling import compilable
from qcore.worlds.environments import NO_ACTION, Transition


@compilable
class TemporalDifferenceRule(NamedTuple):
    gamma: float

    def look_ahead(self, agent: Agent, move: Transition) -> Ahead:
        """V(s′)"""
        if move.terminal:
            return nothing_ahead()
        return Ahead(agent.values.of(move.next_state, ONLY_COLUMN), NO_ACTION)

    def learn(self, agent: Agent, move: Transition) -> None:
        ahead = self.look_ahead(agent, move)
        agent.update(td_target(move.reward, self.gamma, ahead.value, move.terminal), one_step(move, ahead))

    def has_room(self, agent: Agent) -> bool:
        return True


class TemporalDifference(Method):
    name = "td"
    title = "TD"
    ahead = "V(s′)"
    learns = "V"
    parameters = ("n_step", "lambda_", "traces")
    usual_rate = HOMEWORK_RATE  # even in a deterministic world, the policy's choices must be averaged over

    def build(self, setup: Setup) -> Rule:
        return TemporalDifferenceRule(setup.settings.gamma)

    def ahead_caption(self, update: Update) -> str:
        return f"V({update.next_state})"


METHOD = TemporalDifference()
