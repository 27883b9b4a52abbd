"""Expected SARSA: averages the next state's values by the strategy's own chances (Sutton and Barto, section 6.6)."""

from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import Ahead, nothing_ahead, one_step
from qcore.learning.method import Method, Rule, Setup
from qcore.learning.update import Option, Update
from qcore.runtime.compiling import compilable
from qcore.worlds.environments import NO_ACTION, Transition


@compilable
class ExpectedSarsaRule(NamedTuple):
    gamma: float

    def mean_value(self, agent: Agent, state: int) -> float:
        """Σ P(a′) · Q(s′, a′)"""
        if agent.action_counts[state] == 0:
            return agent.values.best(state)
        agent.strategy.weigh(agent, state)
        total = 0.0
        for action in range(agent.action_counts[state]):
            total += agent.strategy.odds[state, action] * agent.values.of(state, action)
        return total / float(agent.strategy.totals[state])

    def look_ahead(self, agent: Agent, move: Transition) -> Ahead:
        if move.terminal:
            return nothing_ahead()
        return Ahead(self.mean_value(agent, move.next_state), NO_ACTION)

    def learn(self, agent: Agent, move: Transition) -> None:
        ahead = self.look_ahead(agent, move)
        agent.update(td_target(move.reward, self.gamma, ahead.value, move.terminal), one_step(move, ahead))

    def has_room(self, agent: Agent) -> bool:
        return True


class ExpectedSarsa(Method):
    name = "expected-sarsa"
    title = "Expected SARSA"
    ahead = "Σ P(a′) · Q(s′, a′)"
    reads_chances = True

    def build(self, setup: Setup) -> Rule:
        return ExpectedSarsaRule(setup.settings.gamma)

    def ahead_caption(self, update: Update) -> str:
        return f"mean Q in {update.next_state}"

    def was_read(self, option: Option, update: Update) -> bool:
        return option.probability > 0


METHOD = ExpectedSarsa()
