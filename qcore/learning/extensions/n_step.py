"""n-step TD and SARSA: sum n rewards, and then look ahead (Sutton and Barto, sections 7.1 and 7.2)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.extensions.extension import Extension
from qcore.learning.ledger import Ahead, Basis, UpdateRow
from qcore.learning.method import LookingRule, Method, Moved, Setup
from qcore.learning.storage.episode import MOST_TERMS, Visit, discount_symbol, keep, reward_terms, summed_rewards
from qcore.learning.terms import PLUS, TIMES, Term, number, operand
from qcore.learning.update import Part, Update
from qcore.runtime.arrays import Floats
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record
from qcore.text.numerals import counted
from qcore.worlds.environments import UNKNOWN_ACTION, Transition, imagined


class Sums(Record):
    """Summing the whole window at every step would cost n. So it is summed now and then, and added to in between."""

    steps: int  # of this epoch, when it was last summed
    gamma: float  # that it was summed with
    since: float  # the discounted rewards of the steps after those


@compilable
class NStepRule(NamedTuple):
    base: LookingRule
    n: int
    gamma: float
    discounts: Floats  # γ to the powers 0 to n
    window: Sequence[Visit]  # a ring of at least the last n steps; its length is a power of two
    sums: Sums

    def learn(self, agent: Agent, move: Transition) -> None:
        now = agent.progress.steps - agent.progress.epoch_start
        oldest, is_over = now - self.n + 1, move.terminal or move.truncated
        keep(self.visit(now), move)
        if now == 0 or oldest >= self.sums.steps or is_over or self.sums.gamma != self.gamma:
            self.sum_rewards(max(0, oldest), now)
        else:
            self.sums.since += self.discounts[now - self.sums.steps] * move.reward
        ahead = self.base.look_ahead(agent, move)
        if ahead.action != UNKNOWN_ACTION:
            # The oldest step of a full window is due. At the end of an epoch, all of them are.
            for first in range(max(0, oldest), (now if is_over else oldest) + 1):
                self.update_from(agent, first, now - first + 1, move, ahead)

    def visit(self, step: int) -> Visit:
        return self.window[step & (len(self.window) - 1)]

    def sum_rewards(self, oldest: int, now: int) -> None:
        """For each step in the window, the discounted rewards from there until now."""
        gain = 0.0
        for step in range(now, oldest - 1, -1):
            gain = td_target(self.visit(step).reward, self.gamma, gain, False)
            self.visit(step).gain = gain
        self.sums.steps = now + 1
        self.sums.gamma = self.gamma
        self.sums.since = 0.0

    def update_from(self, agent: Agent, first: int, span: int, last_move: Transition, ahead: Ahead) -> None:
        """The target is r + γ · r′ + … + γⁿ · the value ahead."""
        visit = self.visit(first)
        rewards = visit.gain + self.discounts[self.sums.steps - first] * self.sums.since
        move = imagined(visit.state, visit.action, rewards, last_move.next_state, last_move.terminal)
        target = td_target(rewards, self.discounts[span], ahead.value, move.terminal)
        agent.update(target, Basis(move, ahead, first, span, 0.0))

    def has_room(self, agent: Agent) -> bool:
        return True


class NStep(Extension):
    workings = "The window"

    def __init__(self, base: Method, n: int) -> None:
        super().__init__(base)
        self.n = n

    @property
    def title(self) -> str:
        return f"{self.n}-step {self.base.title}"

    def build(self, setup: Setup) -> NStepRule:
        gamma, memory = setup.settings.gamma, setup.memory
        window = self._window(setup)
        discounts = np.cumprod(np.append(1.0, np.full(self.n, gamma)))
        return NStepRule(self.base_rule(setup), self.n, gamma, discounts, window, memory.record("window sums", Sums))

    def target_symbols(self, update: Update) -> str:
        rewards = {1: "r", 2: "r + γ · r′"}.get(update.span, "r + γ · r′ + …")
        return rewards if update.terminal else f"{rewards} + {discount_symbol(update.span)} · {self.ahead}"

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        if update.span < MOST_TERMS:
            rewards = reward_terms(update.parts)
        else:
            rewards = [number(update.reward, f"{update.span:,} rewards", "reward")]
        if update.terminal:
            return rewards
        discount = number(gamma**update.span, discount_symbol(update.span))
        return [*rewards, PLUS, discount, TIMES, operand(update.next_value, self.ahead_caption(update), "next")]

    def parts(self, row: UpdateRow, setup: Setup) -> tuple[Part, ...]:
        return summed_rewards(self._window(setup), row, setup.world, setup.settings.gamma)

    def waiting(self, epoch_steps: int) -> int:
        return min(epoch_steps, self.n - 1)

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        if not updates:
            return f"It waits until it has {self.n:,} rewards to sum, and the next value to look ahead to."
        if move.terminal or move.truncated:
            return f"The episode is over, so the window empties: {counted(move.updates, 'update')}."
        return f"The update goes to the step taken {counted(self.n - 1, 'step')} before this one."

    def _window(self, setup: Setup) -> Sequence[Visit]:
        return setup.memory.records("window", Visit, 2 ** (self.n - 1).bit_length())
