"""Model-based learning: counts the outcomes of each action, and solves the model that the counts make."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.ledger import ASSIGNED, UpdateRow, nothing_ahead, one_step
from qcore.learning.method import Method, Moved, Setup
from qcore.learning.storage.model import NONE, Estimate, Model, estimates, model_in, outcomes_of
from qcore.learning.terms import PLUS, TIMES, Term, number, operand, times_bracket
from qcore.learning.update import Option, Part, Update
from qcore.learning.values import Tabular
from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record
from qcore.text.numerals import counted
from qcore.worlds.environments import Transition
from qcore.worlds.world import World

if TYPE_CHECKING:
    from qcore.learning.settings import Settings

_SETTLED = 1e-13  # of a value's size
_MOST_ROUNDS = 50_000
_MOST_TERMS = 2


class Lists(Record):
    taken: int  # from the queue, ever
    queued: int
    touched: int
    is_unsettled: int


@compilable
class ModelBasedRule(NamedTuple):
    """Value iteration that visits only the states whose values may have moved. Untried actions keep their first."""

    gamma: float
    model: Model
    draft: Tabular  # the agent gets these values once they have settled
    v: Floats
    lists: Lists
    queue: Integers  # a ring of states to solve again
    is_queued: Integers
    touched: Integers  # the states solved since the agent last got values
    is_touched: Integers
    solved_gamma: Floats

    def learn(self, agent: Agent, move: Transition) -> None:
        is_news = self.is_news(move) or self.solved_gamma[0] != self.gamma
        self.model.add(move)
        if not is_news:
            return
        self.enqueue(move.state)
        if self.gamma == 1 or self.solved_gamma[0] != self.gamma:
            self.start_afresh()
        self.settle()
        if not self.lists.is_unsettled:
            self.hand_over(agent)

    def is_news(self, move: Transition) -> bool:
        seen = self.model.outcomes[self.model.latest[move.state, move.action]]
        is_certain = seen.times > 0 and seen.times == self.model.times[move.state, move.action]
        return not (is_certain and self.model.is_same(seen, move) and seen.mean_reward == move.reward)

    def start_afresh(self) -> None:
        """Undiscounted, a loop that pays nothing would hold on to a value that is out of date."""
        self.solved_gamma[0] = self.gamma
        for place in range(self.model.sizes.states):
            state = self.model.states[place]
            self.v[state] = 0.0
            self.enqueue(state)

    def settle(self) -> None:
        lists = self.lists
        last = lists.taken + _MOST_ROUNDS * self.model.sizes.states
        while lists.taken < min(last, lists.queued):
            state = self.queue[lists.taken % len(self.queue)]
            lists.taken += 1
            self.is_queued[state] = False
            self.solve(state)
        lists.is_unsettled = lists.taken < lists.queued

    def solve(self, state: int) -> None:
        for place in range(self.model.tried_counts[state]):
            action = self.model.tried[state, place]
            self.draft.q[state, action] = self.expected_target(state, action)
        if not self.is_touched[state]:
            self.is_touched[state] = True
            self.touched[self.lists.touched] = state
            self.lists.touched += 1
        best = self.draft.best(state)
        if abs(best - self.v[state]) > _SETTLED * abs(best) + 1e-18:
            self.v[state] = best
            arrival = self.model.first_arrival[state]
            while arrival != NONE:
                self.enqueue(self.model.outcomes[arrival].state)
                arrival = self.model.outcomes[arrival].next_of_arrival

    def expected_target(self, state: int, action: int) -> float:
        """Σ T(s, a, s′) · [R + γ · V(s′)]"""
        total, outcome = 0.0, self.model.first_of_action[state, action]
        while outcome != NONE:
            seen = self.model.outcomes[outcome]
            total += seen.times * td_target(seen.mean_reward, self.gamma, self.v[seen.next_state], seen.terminal > 0)
            outcome = seen.next_of_action
        return total / int(self.model.times[state, action])

    def enqueue(self, state: int) -> None:
        if not self.is_queued[state]:
            self.is_queued[state] = True
            self.queue[self.lists.queued % len(self.queue)] = state
            self.lists.queued += 1

    def hand_over(self, agent: Agent) -> None:
        for place in range(self.lists.touched):
            state = self.touched[place]
            self.is_touched[state] = False
            for tried in range(self.model.tried_counts[state]):
                action = self.model.tried[state, tried]
                value = self.draft.of(state, action)
                if abs(value - agent.values.of(state, action)) > 100 * _SETTLED * abs(value):
                    agent.assign(value, one_step(self.model.recall(state, action), nothing_ahead()), ASSIGNED)
        self.lists.touched = 0

    def has_room(self, agent: Agent) -> bool:
        return self.model.has_space()


class ModelBased(Method):
    name = "model-based"
    title = "Model-based"
    ahead = "V(s′)"
    workings = "The model"
    refuses = ("alpha", "alpha_decay", "features", "weights")

    def build(self, setup: Setup) -> ModelBasedRule:
        memory, first = setup.memory, setup.first_values
        return ModelBasedRule(
            gamma=setup.settings.gamma,
            model=model_in(setup),
            draft=Tabular(memory.floats("draft", first.shape, first)),
            v=memory.floats("draft values", len(first), np.max(first, axis=1)),
            lists=memory.record("solver lists", Lists),
            queue=memory.integers("solver queue", len(first)),
            is_queued=memory.integers("is queued", len(first)),
            touched=memory.integers("touched", len(first)),
            is_touched=memory.integers("is touched", len(first)),
            solved_gamma=memory.floats("solved gamma", 1, setup.settings.gamma),
        )

    def ahead_caption(self, update: Update) -> str:
        return "mean V ahead"

    def target_symbols(self, update: Update) -> str:
        return "Σ T(s, a, s′) · [R + γ · V(s′)]"

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        terms: list[Term] = []
        for part in update.parts[:_MOST_TERMS]:
            inside = [number(part.reward, "R", "reward")]
            if part.value is not None:
                inside += [PLUS, number(gamma, "γ"), TIMES, operand(part.value, f"V({part.state})", "next")]
            terms += [PLUS, number(part.weight, f"T to {part.state}"), *times_bracket(inside)]
        if rest := update.parts[_MOST_TERMS:]:
            total = sum(part.weight * (part.reward + gamma * (part.value or 0.0)) for part in rest)
            terms += [PLUS, operand(total, f"{len(rest)} more")]
        return terms[1:]

    def was_read(self, option: Option, update: Update) -> bool:
        return False

    def parts(self, row: UpdateRow, setup: Setup) -> tuple[Part, ...]:
        rule = self.build(setup)
        times = int(rule.model.times[row.state, row.column])
        return tuple(
            Part(
                setup.world.states[seen.next_state],
                seen.mean_reward,
                seen.times / times,
                None if seen.terminal else float(rule.v[seen.next_state]),
            )
            for seen in outcomes_of(rule.model, row.state, row.column)
        )

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        if not updates:
            return "It counts this outcome. No Q value changes."
        return f"It counts this outcome and solves its model again, which changes {counted(move.updates, 'Q value')}."

    def model(self, setup: Setup) -> list[Estimate]:
        return estimates(model_in(setup), setup.world)

    def warning(self, setup: Setup) -> str:
        if self.build(setup).lists.is_unsettled:
            return "The values of the model so far do not settle, so Q is that of the last model whose values did."
        return ""

    def work(self, world: World, settings: "Settings") -> float:
        keeps_changing = world.is_random or settings.p > 0
        return 30 * int(world.legal.sum()) if keeps_changing else 2


METHOD = ModelBased()
