"""The strategies: each gives every action of a state its odds, and one draw then picks among them."""

import math
from typing import TYPE_CHECKING, NamedTuple

from qcore.learning.equations import weighted_odds
from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable

if TYPE_CHECKING:
    from qcore.learning.agent import Agent

STRATEGIES = {
    "max-first": "Max-first",
    "random": "Random",
    "weighted": "Weighted",
    "epsilon-greedy": "ε-greedy",
    "ucb": "UCB",
    "policy": "Fixed policy",
}
# Max-first is ε-greedy with ε = 0, and random is a fixed policy.
GREEDY, WEIGHTED, UCB, FIXED = range(4)


@compilable
class Strategy(NamedTuple):
    kind: int
    log_k: float
    epsilon: float
    bonus_weight: float
    policy: Floats
    keeps_odds: bool  # they depend on the state's own row of a table alone, so they last until that changes
    odds: Floats  # states by actions: each probability, times its state's total
    totals: Floats
    is_current: Integers

    def weigh(self, agent: "Agent", state: int) -> None:
        """Bring a state's odds up to date."""
        if self.is_current[state]:
            return
        if self.kind == WEIGHTED:
            self.weigh_by_powers(agent, state)
        elif self.kind == GREEDY:
            self.weigh_greedily(agent, state)
        elif self.kind == UCB:
            self.weigh_by_bounds(agent, state)
        else:
            for action in range(agent.action_counts[state]):
                self.odds[state, action] = self.policy[state, action]
            self.is_current[state] = True
        self.add_up(state)

    def notice(self, agent: "Agent", state: int, action: int, old: float, new: float) -> None:
        """One value has changed. Doing no more than that calls for is most of what makes the loop quick."""
        if not self.is_current[state]:
            return
        if self.kind == WEIGHTED:
            self.is_current[state] = self.is_moderate(new)
            if self.is_current[state]:
                self.odds[state, action] = weighted_odds(self.log_k, new)
                self.add_up(state)
        elif self.kind == GREEDY:
            rival = -math.inf
            for other in range(agent.action_counts[state]):
                rival = max(rival, -math.inf if other == action else agent.values.of(state, other))
            self.is_current[state] = (min(old, new) > rival) | (max(old, new) < rival)

    def weigh_by_powers(self, agent: "Agent", state: int) -> None:
        """Where k^Q might overflow, every term is divided by the largest."""
        best = agent.values.best(state)
        largest = 0.0 if self.is_moderate(best) else best
        if self.log_k < 0:
            for action in range(agent.action_counts[state]):
                largest = min(largest, agent.values.of(state, action))
        for action in range(agent.action_counts[state]):
            self.odds[state, action] = weighted_odds(self.log_k, agent.values.of(state, action) - largest)
        self.is_current[state] = self.keeps_odds and self.is_moderate(best)

    def weigh_greedily(self, agent: "Agent", state: int) -> None:
        """Share ε among all actions, and the rest among the best: the untried best, if there are any."""
        count = agent.action_counts[state]
        epsilon = self.epsilon * agent.progress.epsilon_factor
        best = agent.values.best(state)
        tied = untried = 0
        for action in range(count):
            is_best = agent.values.of(state, action) == best
            tied += is_best
            untried += is_best & (agent.visits[state, action] == 0)
        everyones = epsilon / count
        share = (1 - epsilon) / (untried if untried else tied)
        for action in range(count):
            is_eligible = (untried == 0) | (agent.visits[state, action] == 0)
            is_chosen = is_eligible & (agent.values.of(state, action) == best)
            self.odds[state, action] = everyones + share * is_chosen
        self.is_current[state] = self.keeps_odds and untried == 0

    def weigh_by_bounds(self, agent: "Agent", state: int) -> None:
        """Equal odds for the actions with the highest Q + bonus."""
        highest = -math.inf
        for action in range(agent.action_counts[state]):
            self.odds[state, action] = agent.values.of(state, action) + self.bonus(agent, state, action)
            highest = max(highest, self.odds[state, action])
        for action in range(agent.action_counts[state]):
            self.odds[state, action] = 1.0 if self.odds[state, action] == highest else 0.0

    def bonus(self, agent: "Agent", state: int, action: int) -> float:
        """C · √(ln N(s) / N(s, a)). An untried action's is infinite."""
        if self.kind != UCB:
            return 0.0
        if agent.visits[state, action] == 0:
            return math.inf
        state_visits = 0
        for other in range(agent.action_counts[state]):
            state_visits += agent.visits[state, other]
        return self.bonus_weight * math.sqrt(math.log(state_visits) / agent.visits[state, action])

    def is_moderate(self, value: float) -> bool:
        """Whether k^Q can be worked out as it stands."""
        return self.log_k > 0 and abs(value * self.log_k) < 300

    def add_up(self, state: int) -> None:
        total = 0.0
        for action in range(self.odds.shape[1]):
            total += self.odds[state, action]
        self.totals[state] = total
