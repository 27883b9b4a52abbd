"""How a setting is declared. Its flag, help, link key, control, saved field and sweep axis follow from that."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.learning.method import Method
from qcore.learning.methods import method_for
from qcore.text.numerals import exact, short
from qcore.text.typed_lists import parse_weights
from qcore.text.typed_numbers import parse_many, parse_number, parse_whole, require_number, require_whole

if TYPE_CHECKING:
    from qcore.learning.settings import Settings
    from qcore.worlds.world import World


class Kind(ABC):
    """What values a setting takes. `what` names it in a message."""

    @abstractmethod
    def parse(self, text: str, what: str) -> Any: ...

    @abstractmethod
    def checked(self, value: Any, what: str) -> Any:
        """The value in its one usual form."""

    def format(self, value: Any) -> str:
        """Text that `parse` reads back."""
        return exact(value) if isinstance(value, float) else str(value)

    def title(self, value: Any) -> str:
        return short(value, 12) if isinstance(value, float) else str(value)


@dataclass(frozen=True, eq=False, repr=False)
class Number(Kind):
    low: float
    high: float = math.inf
    above: bool = False  # `low` itself is not allowed
    step: float = 0.05  # of a control's arrows

    def parse(self, text: str, what: str) -> Any:
        return parse_number(text, what)

    def checked(self, value: Any, what: str) -> Any:
        require_number(what, value, self.low, self.high, self.above)
        return float(value)


@dataclass(frozen=True, eq=False, repr=False)
class Whole(Kind):
    low: int
    high: int

    def parse(self, text: str, what: str) -> int:
        return parse_whole(text, what)

    def checked(self, value: Any, what: str) -> int:
        require_whole(what, value, self.low, self.high)
        return int(value)


class Switch(Kind):
    def parse(self, text: str, what: str) -> bool:
        words = {"true": True, "1": True, "false": False, "0": False}
        return self.checked(words.get(text.strip().lower(), text), what)

    def checked(self, value: Any, what: str) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"{what} must be true or false, not {quoted(value)}.")
        return value

    def format(self, value: Any) -> str:
        return str(value).lower()

    def title(self, value: Any) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Kind):
    titles: Mapping[str, str]

    def parse(self, text: str, what: str) -> Any:
        return self.checked("-".join(text.lower().replace("_", " ").split()), what)

    def checked(self, value: Any, what: str) -> Any:
        if not isinstance(value, str) or value not in self.titles:
            raise InputError(f"{what} must be one of {listed(self.titles, 20)}, not {quoted(value)}.")
        return value

    def title(self, value: Any) -> str:
        return self.titles[value]


class MethodChoice(Choice):
    """In Python, a function or a Method may stand in for a name. No text ever turns into one."""

    def checked(self, value: Any, what: str) -> Any:
        return value if callable(value) or isinstance(value, Method) else super().checked(value, what)

    def title(self, value: Any) -> str:
        return method_for(value).title


@dataclass(frozen=True, eq=False, repr=False)
class NumberOrWord(Number):
    words: tuple[str, ...] = ()

    def parse(self, text: str, what: str) -> Any:
        word = "".join(text.lower().split())
        return word if word in self.words else super().parse(text, what)

    def checked(self, value: Any, what: str) -> Any:
        return value if isinstance(value, str) and value in self.words else super().checked(value, what)


class Numbers(Kind):
    def parse(self, text: str, what: str) -> tuple[float, ...]:
        return parse_weights(text)

    def checked(self, value: Any, what: str) -> tuple[float, ...]:
        if isinstance(value, str):
            value = self.parse(value, what)
        if not hasattr(value, "__iter__"):
            raise InputError(f"{what} must be a list of numbers, not {quoted(value)}.")
        numbers = tuple(value)  # an iterator can be read only once
        for number in numbers:
            require_number(what, number, -limits.MAGNITUDE, limits.MAGNITUDE)
        return tuple(map(float, numbers))

    def format(self, value: Any) -> str:
        return ",".join(map(exact, value))

    def title(self, value: Any) -> str:
        return ", ".join(map(short, value))


@dataclass(frozen=True, eq=False, repr=False)
class TableOrName(Kind):
    """One of some names, perhaps a number, or else the whole text of a table. Never a path."""

    titles: Mapping[str, str]
    columns: str  # of the table, for help
    takes_number: bool = False

    def is_table(self, value: object) -> bool:
        return isinstance(value, str) and "\n" in value

    def parse(self, text: str, what: str) -> Any:
        if self.is_table(text):
            return text
        if self.takes_number:
            return parse_number(text, what)
        return self.checked(text.strip().lower(), what)

    def checked(self, value: Any, what: str) -> Any:
        if self.is_table(value) or (isinstance(value, str) and value in self.titles):
            return value
        if self.takes_number:
            require_number(what, value, -limits.MAGNITUDE, limits.MAGNITUDE)
            return float(value)
        raise InputError(f"{what} must be {listed(self.titles)} or a table ({self.columns}), not {quoted(value)}.")

    def title(self, value: Any) -> str:
        return "own table" if self.is_table(value) else self.titles.get(value) or super().title(value)


type Group = Literal["world", "learner", "method", "more"]


@dataclass(frozen=True, eq=False, repr=False)
class Parameter:
    label: str  # of its control
    about: str
    kind: Kind
    group: Group = "more"
    symbol: str = ""  # in the name of a run; the label, if empty
    strategy: str = ""  # the only one that uses it; giving the parameter chooses that strategy
    usual: Any = None  # for a parameter that only some methods take: its value where they do
    idle: "Callable[[Settings, World], str] | None" = None  # any other reason why it has no effect
    is_fixed: bool = False  # it shapes what the learner remembers, so it cannot change in mid-run
    is_offered: bool = True  # by a flag and a control
    name: str = ""  # the field of Settings

    @property
    def key(self) -> str:
        """In links and saved runs."""
        return self.name.removesuffix("_")

    @property
    def flag(self) -> str:
        return f"-{self.key}" if len(self.key) == 1 else "--" + self.key.replace("_", "-")

    @property
    def can_be_swept(self) -> bool:
        return (
            self.is_offered and self.name not in ("seed", "max_steps") and not isinstance(self.kind, Switch | Numbers)
        )

    def parse(self, text: str, what: str = "") -> Any:
        return self.kind.parse(text, what or self.key)

    def parse_list(self, text: str, what: str = "") -> list[Any]:
        """The values of a sweep's axis."""
        if isinstance(self.kind, TableOrName) and self.kind.is_table(text):
            return [text]
        return parse_many(text, lambda item: self.parse(item, what))

    def format(self, value: Any) -> str:
        return "" if value is None else self.kind.format(value)

    def phrase(self, value: Any) -> str:
        """As in `α = 0.5`."""
        return f"{self.symbol or self.label} = {'default' if value is None else self.kind.title(value)}"
