"""Dyna-Q+: in planning, an action pays more the longer it has gone untried (Sutton and Barto, section 8.3)."""

import math
from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.method import Rule, Setup
from qcore.learning.methods.dyna_q import DynaQ, plan
from qcore.learning.methods.q_learning import QLearningRule
from qcore.learning.storage.model import Model, model_in
from qcore.learning.terms import PLUS, Term, number
from qcore.learning.update import Update
from qcore.runtime.arrays import Integers
from qcore.runtime.compiling import compilable
from qcore.worlds.environments import Transition


@compilable
class DynaQPlusRule(NamedTuple):
    direct: QLearningRule
    model: Model
    planning: int
    kappa: float
    last_tried: Integers  # states by actions: in which step; 0 if never

    def learn(self, agent: Agent, move: Transition) -> None:
        model, now = self.model, agent.progress.steps + 1
        self.direct.learn(agent, move)
        model.add(move)
        self.last_tried[move.state, move.action] = now
        for _ in range(self.planning):
            state = model.states[int(agent.draw() * model.sizes.states)]
            action = int(agent.draw() * agent.action_counts[state])  # untried ones too
            bonus = self.kappa * math.sqrt(now - self.last_tried[state, action])
            plan(self.direct, agent, model.recall(state, action), bonus)

    def has_room(self, agent: Agent) -> bool:
        return self.model.has_space()


class DynaQPlus(DynaQ):
    name = "dyna-q-plus"
    title = "Dyna-Q+"
    parameters = ("planning", "kappa")

    def build(self, setup: Setup) -> Rule:
        settings, last_tried = setup.settings, setup.memory.integers("last tried", setup.world.legal.shape)
        direct = QLearningRule(settings.gamma)
        return DynaQPlusRule(direct, model_in(setup), settings.planning or 0, settings.kappa or 0.0, last_tried)

    def target_symbols(self, update: Update) -> str:
        symbols = super().target_symbols(update)
        return symbols.replace("r", "r + κ·√τ", 1) if update.kind == "imagined" else symbols

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        reward, *rest = super().target_terms(update, gamma)
        bonus = [PLUS, number(update.bonus, "κ·√τ")] if update.kind == "imagined" else []
        return [reward, *bonus, *rest]


METHOD = DynaQPlus()
