"""TD(λ), SARSA(λ) and Watkins's Q(λ): each TD error also moves the values before it (Sutton and Barto, chapter 12)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from qcore.learning.agent import Agent
from qcore.learning.equations import td_target
from qcore.learning.extensions.extension import Extension
from qcore.learning.ledger import one_step
from qcore.learning.method import LookingRule, Moved, Rule, Setup
from qcore.learning.update import Update
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record
from qcore.text.numerals import counted
from qcore.worlds.environments import UNKNOWN_ACTION, Transition
from qcore.worlds.world import World

if TYPE_CHECKING:
    from qcore.learning.settings import Settings

FADED = 1e-12  # a smaller trace is dropped, so that a step costs no more in a long epoch


class Trace(Record):
    state: int
    column: int
    amount: float


class Live(Record):
    traces: int


@compilable
class TracesRule(NamedTuple):
    base: LookingRule
    gamma: float
    fading: float  # γ · λ
    is_replacing: bool
    stops_at_exploring: bool
    live: Live
    traces: Sequence[Trace]  # the latest is last

    def learn(self, agent: Agent, move: Transition) -> None:
        column = agent.column(move.action)
        value = agent.values.of(move.state, column)
        if self.stops_at_exploring and value != agent.values.best(move.state):
            self.live.traces = 0
        ahead = self.base.look_ahead(agent, move)
        if ahead.action != UNKNOWN_ACTION:
            target = td_target(move.reward, self.gamma, ahead.value, move.terminal)
            agent.counts[move.state, column] += 1
            self.fade_and_mark(move.state, column)
            for place in range(self.live.traces - 1, -1, -1):
                trace = self.traces[place]
                agent.follow_trace(
                    trace.state, trace.column, trace.amount, target, target - value, one_step(move, ahead)
                )
        if move.terminal or move.truncated:
            self.live.traces = 0

    def fade_and_mark(self, state: int, column: int) -> None:
        kept, earlier = 0, 0.0
        for place in range(self.live.traces):
            trace = self.traces[place]
            amount = trace.amount * self.fading
            if trace.state == state and trace.column == column:
                earlier = amount
            elif amount >= FADED:
                self.put(kept, trace.state, trace.column, amount)
                kept += 1
        self.put(kept, state, column, 1.0 if self.is_replacing else earlier + 1)
        self.live.traces = kept + 1

    def put(self, place: int, state: int, column: int, amount: float) -> None:
        trace = self.traces[place]
        trace.state = state
        trace.column = column
        trace.amount = amount

    def has_room(self, agent: Agent) -> bool:
        return self.live.traces < len(self.traces)


class Traces(Extension):
    workings = "Traces"

    @property
    def is_watkins(self) -> bool:
        """Q-learning values the greedy policy, so what follows an exploring action says nothing of what came before."""
        return self.base.name == "q-learning"

    @property
    def title(self) -> str:
        return "Q(λ)" if self.is_watkins else f"{self.base.title}(λ)"

    def build(self, setup: Setup) -> Rule:
        settings, memory = setup.settings, setup.memory
        return TracesRule(
            base=self.base_rule(setup),
            gamma=settings.gamma,
            fading=settings.gamma * (settings.lambda_ or 0.0),
            is_replacing=settings.traces == "replacing",
            stops_at_exploring=self.is_watkins,
            live=memory.record("live traces", Live),
            traces=memory.records("traces", Trace),
        )

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        if not updates:
            return super().remark(updates, move)
        if self.is_watkins and not move.was_greedy:
            shared = "This action was not a greedy one, so the earlier traces are cut."
        else:
            shared = f"One TD error moves {counted(move.updates, 'value')}, each by its trace e."
        return (
            f"{shared} The episode is over, so the traces are cleared." if move.terminal or move.truncated else shared
        )

    def work(self, world: World, settings: "Settings") -> float:
        return min(100, int(world.legal.sum())) / 4 + 1
