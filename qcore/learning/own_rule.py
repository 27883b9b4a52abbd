"""A user's own update rule, written as a plain function. It is always interpreted."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Real
from types import MappingProxyType
from typing import NamedTuple

from qcore.errors import InputError, quoted
from qcore.learning.agent import Agent
from qcore.learning.ledger import ASSIGNED, nothing_ahead, one_step
from qcore.learning.method import Method, Moved, Rule, Setup
from qcore.learning.terms import Term, number
from qcore.learning.update import Option, Update
from qcore.worlds.environments import Transition
from qcore.worlds.world import World


class Experience(NamedTuple):
    """What the function is told of a step, after the Q values."""

    state: str
    action: str
    reward: float
    next_state: str
    terminal: bool
    alpha: float
    gamma: float
    visits: int  # of this state and action, this one included


class _Values(Mapping[str, Mapping[str, float]]):
    """`q[state][action]`, to be read only."""

    def __init__(self, world: World, agent: Agent) -> None:
        self._world, self._agent = world, agent

    def __getitem__(self, name: str) -> Mapping[str, float]:
        state = self._world.state_number(name)
        actions = enumerate(self._world.actions[state])
        return MappingProxyType({action: self._agent.values.of(state, place) for place, action in actions})

    def __iter__(self) -> Iterator[str]:
        return iter(self._world.states)

    def __len__(self) -> int:
        return len(self._world.states)


class OwnRule(NamedTuple):
    function: Callable[..., float]
    world: World
    gamma: float

    def learn(self, agent: Agent, move: Transition) -> None:
        states, action = self.world.states, self.world.actions[move.state][move.action]
        visits = int(agent.visits[move.state, move.action]) + 1
        names = states[move.state], action, move.reward, states[move.next_state]
        value = self.function(
            _Values(self.world, agent), Experience(*names, move.terminal, agent.alpha(visits), self.gamma, visits)
        )
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"The rule must return the new Q value, a finite number, not {quoted(value)}.")
        agent.assign(float(value), one_step(move, nothing_ahead()), ASSIGNED)

    def has_room(self, agent: Agent) -> bool:
        return True


class OwnMethod(Method):
    ahead = ""
    refuses = ("features", "weights")
    is_compilable = False

    def __init__(self, function: Callable[..., float]) -> None:
        self._function = function

    @property
    def name(self) -> str:
        return str(getattr(self._function, "__name__", "own rule"))

    @property
    def title(self) -> str:
        return self.name

    def build(self, setup: Setup) -> Rule:
        return OwnRule(self._function, setup.world, setup.settings.gamma)

    def ahead_caption(self, update: Update) -> str:
        return ""

    def target_symbols(self, update: Update) -> str:
        return f"{self.name}(q, step)"

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        return [Term(f"{self.name}(q, step)", "your rule", is_rounded=number(update.new, "").is_rounded)]

    def was_read(self, option: Option, update: Update) -> bool:
        return False

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        return "The episode is over." if move.terminal or move.truncated else ""
