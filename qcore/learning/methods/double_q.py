"""Double Q-learning: one table picks the best action, and the other values it (Sutton and Barto, section 6.7)."""

from collections.abc import Sequence
from typing import NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import blend, td_target
from qcore.learning.ledger import ASSIGNED, TABLE_A, Ahead, Change, UpdateRow, nothing_ahead, one_step
from qcore.learning.method import Method, Moved, Setup
from qcore.learning.terms import PLUS, Term, number, operand
from qcore.learning.update import Part, Update
from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable
from qcore.worlds.environments import NO_ACTION, Transition


@compilable
class DoubleQRule(NamedTuple):
    gamma: float
    tables: Floats  # A and B. The agent acts on their mean.
    counts: Integers

    def best_action(self, agent: Agent, table: int, state: int) -> int:
        """A tie is drawn."""
        best, tied = 0, 1
        for action in range(1, agent.action_counts[state]):
            if self.tables[table, state, action] > self.tables[table, state, best]:
                best, tied = action, 1
            elif self.tables[table, state, action] == self.tables[table, state, best]:
                tied += 1
                best = action if agent.draw() * tied < 1 else best
        return best

    def learn(self, agent: Agent, move: Transition) -> None:
        state, action = move.state, move.action
        own = 0 if agent.draw() < 0.5 else 1
        ahead = nothing_ahead()
        if not move.terminal:
            best = self.best_action(agent, own, move.next_state)
            has_actions = agent.action_counts[move.next_state] > 0
            ahead = Ahead(self.tables[1 - own, move.next_state, best], best if has_actions else NO_ACTION)
        target = td_target(move.reward, self.gamma, ahead.value, move.terminal)

        self.counts[own, state, action] += 1
        count, old = self.counts[own, state, action], self.tables[own, state, action]
        alpha = agent.alpha(count)
        new = self.tables[own, state, action] = blend(old, target, alpha)
        change = Change(TABLE_A + own, state, action, old, new, target, target - old, alpha, count, 1.0)
        agent.ledger.note_update(agent.progress.steps, change, one_step(move, ahead))

        mean = (self.tables[0, state, action] + self.tables[1, state, action]) / 2
        agent.assign(mean, one_step(move, ahead), ASSIGNED)

    def has_room(self, agent: Agent) -> bool:
        return True


class DoubleQ(Method):
    name = "double-q"
    title = "Double Q"
    ahead = "B(s′, argmax A(s′, a′))"
    refuses = ("features", "weights")
    draws = True

    def build(self, setup: Setup) -> DoubleQRule:
        shape = (2, *setup.first_values.shape)
        tables = setup.memory.floats("double tables", shape, setup.first_values)
        return DoubleQRule(setup.settings.gamma, tables, setup.memory.integers("double counts", shape))

    def ahead_caption(self, update: Update) -> str:
        other = "B" if update.symbol == "A" else "A"
        return f"{other}({update.next_state}, {update.next_action or '·'})"

    def target_symbols(self, update: Update) -> str:
        if update.kind == "assigned":
            return "[A(s, a) + B(s, a)] / 2"
        symbols = super().target_symbols(update)
        return symbols if update.symbol == "A" else symbols.translate(str.maketrans("AB", "BA"))

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        if update.kind != "assigned":
            return super().target_terms(update, gamma)
        first, second = (part.value or 0.0 for part in update.parts)
        return [Term("("), number(first, "A"), PLUS, operand(second, "B"), Term(") / 2")]

    def parts(self, row: UpdateRow, setup: Setup) -> tuple[Part, ...]:
        if row.kind != ASSIGNED:
            return ()
        values = self.build(setup).tables[:, row.state, row.column].tolist()
        return tuple(Part(setup.world.states[row.state], 0.0, 0.5, value) for value in values)

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        own = updates[0].symbol
        if move.terminal:
            return f"The coin chose table {own}. {super().remark(updates, move)}"
        return f"The coin chose table {own}: it picks the best next action, and the other table values it."

    def tables(self, setup: Setup) -> dict[str, Floats]:
        return dict(zip(("A", "B"), self.build(setup).tables, strict=True))


METHOD = DoubleQ()
