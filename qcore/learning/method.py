"""What a method must bring: its parameters, its rule, and the words for its updates."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from qcore.learning.agent import Agent
from qcore.learning.ledger import Ahead, UpdateRow
from qcore.learning.terms import PLUS, TIMES, Term, number, operand
from qcore.learning.update import Option, Part, Update
from qcore.runtime.arrays import Floats
from qcore.runtime.memory import Memory
from qcore.worlds.environments import Transition
from qcore.worlds.world import World

if TYPE_CHECKING:
    from qcore.learning.settings import Settings
    from qcore.learning.storage.model import Estimate


class Rule(Protocol):
    """The part of a method that runs in the loop: a `compilable` NamedTuple of its numbers and arrays."""

    def learn(self, agent: Agent, move: Transition) -> None: ...

    def has_room(self, agent: Agent) -> bool:
        """False makes the loop pause while the memory grows."""


class LookingRule(Rule, Protocol):
    """A one-step rule that n steps and traces can extend."""

    def look_ahead(self, agent: Agent, move: Transition) -> Ahead: ...


class Setup(NamedTuple):
    """What a rule is built from."""

    world: World
    settings: "Settings"
    memory: Memory
    first_values: Floats  # laid out as in `Tabular`


class Method(ABC):
    """A module in `methods` names an instance METHOD. The abstract parts are all that it must give."""

    learns: Literal["Q", "V"] = "Q"
    parameters: tuple[str, ...] = ()  # of the settings in the group "method", those that it takes
    refuses: tuple[str, ...] = ()  # of the other settings, those that have no meaning for it
    usual_rate: str | None = None  # if α should not follow from whether the world is deterministic
    reads_chances = False  # the strategy matters even in a log
    draws = False  # the seed matters even in a log
    is_compilable = True
    workings = ""  # the title of a list of each step's updates, if there can be several

    @property
    @abstractmethod
    def name(self) -> str:
        """What `--method` takes."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def ahead(self) -> str:
        """What the target looks ahead to, in symbols."""

    @abstractmethod
    def build(self, setup: Setup) -> Rule: ...

    @abstractmethod
    def ahead_caption(self, update: Update) -> str:
        """What this update looked ahead to, in a word or three."""

    def target_symbols(self, update: Update) -> str:
        return "r" if update.terminal else f"r + γ · {self.ahead}"

    def target_terms(self, update: Update, gamma: float) -> list[Term]:
        reward = number(update.reward, "reward", "reward")
        if update.terminal:
            return [reward]
        return [reward, PLUS, number(gamma, "γ"), TIMES, operand(update.next_value, self.ahead_caption(update), "next")]

    def was_read(self, option: Option, update: Update) -> bool:
        """Whether the update looked at this action of the next state."""
        return option.q == update.next_value if update.next_action is None else option.action == update.next_action

    def parts(self, row: UpdateRow, setup: Setup) -> tuple[Part, ...]:
        """The terms of a target that is a sum, from the memory as the step left it."""
        return ()

    def remark(self, updates: Sequence[Update], move: Moved) -> str:
        """What a step did beyond, or instead of, one plain update."""
        if not updates:
            return "The log does not tell the next action, so this row updates nothing."
        if move.terminal:
            return "The episode ends, so the target is the reward alone."
        return "The episode is cut short here, so the target still looks ahead." if move.truncated else ""

    def tables(self, setup: Setup) -> dict[str, Floats]:
        """Tables of its own to draw beside Q, by name."""
        return {}

    def model(self, setup: Setup) -> list["Estimate"]:
        """What it has learned of the world's rules."""
        return []

    def waiting(self, epoch_steps: int) -> int:
        """How many of an unfinished epoch's latest steps still wait for their update."""
        return 0

    def warning(self, setup: Setup) -> str:
        """Why the values as they stand are not what the method stands for."""
        return ""

    def work(self, world: World, settings: "Settings") -> float:
        """The cost of a step, roughly, in steps of Q-learning."""
        return 1


class Moved(NamedTuple):
    """What a remark may need to know of the step."""

    terminal: bool
    truncated: bool
    was_greedy: bool
    updates: int  # all of them, where only the first are listed
    settings: "Settings"
