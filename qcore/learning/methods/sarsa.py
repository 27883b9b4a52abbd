"""SARSA: looks ahead to the action that it will really take (Sutton and Barto, section 6.4)."""

from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import Ahead, nothing_ahead, one_step
from qcore.learning.method import Method, Rule, Setup
from qcore.learning.update import Update
from qcore.runtime.compiling import compilable
from qcore.worlds.environments import NO_ACTION, UNKNOWN_ACTION, Transition


@compilable
class SarsaRule(NamedTuple):
    gamma: float

    def look_ahead(self, agent: Agent, move: Transition) -> Ahead:
        """Q(s′, a′), where a′ is chosen now, before the update, and taken next."""
        if move.terminal:
            return nothing_ahead()
        if agent.action_counts[move.next_state] == 0:
            return Ahead(agent.values.best(move.next_state), NO_ACTION)
        action = move.next_action
        if action == UNKNOWN_ACTION:
            return Ahead(0.0, UNKNOWN_ACTION)
        if action == NO_ACTION:
            action = agent.choose(move.next_state, agent.progress.steps + 1)
        agent.progress.planned_action = action
        return Ahead(agent.values.of(move.next_state, action), action)

    def learn(self, agent: Agent, move: Transition) -> None:
        ahead = self.look_ahead(agent, move)
        if ahead.action != UNKNOWN_ACTION:
            agent.update(td_target(move.reward, self.gamma, ahead.value, move.terminal), one_step(move, ahead))

    def has_room(self, agent: Agent) -> bool:
        return True


class Sarsa(Method):
    name = "sarsa"
    title = "SARSA"
    ahead = "Q(s′, a′)"
    parameters = ("n_step", "lambda_", "traces")

    def build(self, setup: Setup) -> Rule:
        return SarsaRule(setup.settings.gamma)

    def ahead_caption(self, update: Update) -> str:
        return f"Q({update.next_state}, {update.next_action})" if update.next_action else f"Q in {update.next_state}"


METHOD = Sarsa()
