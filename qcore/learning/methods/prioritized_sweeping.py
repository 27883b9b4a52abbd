"""Prioritized sweeping: plans backwards from the largest surprises (Sutton and Barto, section 8.4)."""

from collections.abc import Sequence
from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.method import Moved, Rule, Setup
from qcore.learning.methods.dyna_q import DynaQ, plan
from qcore.learning.methods.q_learning import QLearningRule
from qcore.learning.storage.heap import Heap, heap_in
from qcore.learning.storage.model import NONE, Model, model_in
from qcore.learning.update import Update
from qcore.runtime.compiling import compilable
from qcore.text.numerals import counted
from qcore.worlds.environments import Transition


@compilable
class PrioritizedSweepingRule(NamedTuple):
    direct: QLearningRule
    model: Model
    queue: Heap  # of state * width + action
    width: int
    planning: int
    theta: float

    def learn(self, agent: Agent, move: Transition) -> None:
        self.model.add(move)
        if self.planning == 0:  # the book's would never learn at all
            self.direct.learn(agent, move)
            return
        agent.counts[move.state, move.action] += 1
        self.consider(agent, move)
        for _ in range(self.planning):
            if self.queue.length.items == 0:
                break
            state, action = divmod(self.queue.take(), self.width)
            plan(self.direct, agent, self.model.recall(state, action), 0.0)
            self.consider_ways_into(agent, state)

    def consider(self, agent: Agent, move: Transition) -> None:
        target = td_target(move.reward, self.direct.gamma, self.direct.look_ahead(agent, move).value, move.terminal)
        priority = abs(target - agent.values.of(move.state, move.action))
        if priority > self.theta:
            self.queue.offer(move.state * self.width + move.action, priority)

    def consider_ways_into(self, agent: Agent, state: int) -> None:
        number = self.model.first_arrival[state]
        while number != NONE:
            seen = self.model.outcomes[number]
            if self.model.latest[seen.state, seen.action] == number:
                self.consider(agent, self.model.recall(seen.state, seen.action))
            number = seen.next_of_arrival

    def has_room(self, agent: Agent) -> bool:
        return self.model.has_space()


class PrioritizedSweeping(DynaQ):
    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    parameters = ("planning", "theta")
    draws = False

    def build(self, setup: Setup) -> Rule:
        settings, legal = setup.settings, setup.world.legal
        return PrioritizedSweepingRule(
            QLearningRule(settings.gamma),
            model_in(setup),
            heap_in(setup.memory, legal.size),
            legal.shape[1],
            settings.planning or 0,
            settings.theta or 0.0,
        )

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        if not move.settings.planning:
            return super().remark(updates, move)
        if not updates:
            return "No TD error in the queue is above θ, so nothing is updated."
        return f"It makes {counted(move.updates, 'update')} from its queue, the largest TD error first."


METHOD = PrioritizedSweeping()
