"""Options: what a visitor has chosen, apart from the run. Each is kept as text, so that a link can carry it.

An option's name stands in links and saved runs, so it must never change.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Literal

from qcore.errors import InputError, listed, quoted
from qcore.text.numerals import exact
from qcore.text.typed_numbers import parse_number, parse_whole, require_number, require_whole

# An option about the run or its world is saved with the run. One about the world is dropped with that world.
type Subject = Literal["screen", "run", "world"]

OPTIONS: dict[str, Option[Any]] = {}


class Option[Value](ABC):
    def __init__(self, name: str, label: str, default: object, about: Subject = "screen") -> None:
        self.name = name
        self.label = label
        self.default = self.format(default)
        self.about = about
        OPTIONS[name] = self

    def format(self, value: object) -> str:
        if isinstance(value, bool):
            return str(int(value))
        return exact(value) if isinstance(value, float) else str(value)

    @abstractmethod
    def parse(self, text: str, called: str) -> Value:
        """`called` is what a complaint calls the option: its label on a screen, its name in a link."""


class Text(Option[str]):
    _LONGEST = 50_000

    def parse(self, text: str, called: str) -> str:
        if len(text) > self._LONGEST:
            raise InputError(f"{called} is longer than the limit of {self._LONGEST:,} characters.")
        return text


class Flag(Option[bool]):
    def parse(self, text: str, called: str) -> bool:
        if text not in ("0", "1"):
            raise InputError(f"{called} must be 0 or 1, not {quoted(text)}.")
        return text == "1"


class Choice(Option[str]):
    def __init__(
        self, name: str, label: str, titles: Mapping[str, str], default: str | None = None, about: Subject = "screen"
    ) -> None:
        super().__init__(name, label, default or next(iter(titles)), about)
        self.titles = titles

    def parse(self, text: str, called: str) -> str:
        if text not in self.titles:
            raise InputError(f"{called} must be one of {listed(self.titles)}, not {quoted(text)}.")
        return text


class Whole(Option[int]):
    def __init__(self, name: str, label: str, default: int, low: int, high: int, about: Subject = "screen") -> None:
        super().__init__(name, label, default, about)
        self.low = low
        self.high = high

    def parse(self, text: str, called: str) -> int:
        value = parse_whole(text, called)
        require_whole(called, value, self.low, self.high)
        return value


class Real(Option[float]):
    def __init__(self, name: str, label: str, default: float, low: float, high: float) -> None:
        super().__init__(name, label, default)
        self.low = low
        self.high = high

    def parse(self, text: str, called: str) -> float:
        value = parse_number(text, called)
        require_number(called, value, self.low, self.high)
        return value


def options_about(*subjects: Subject) -> list[Option[Any]]:
    return [option for option in OPTIONS.values() if option.about in subjects]


def names_of(*options: Option[Any]) -> list[str]:
    return [option.name for option in options]


LARGE_TYPE = Flag("large", "Large type", False)
LESSON = Text("lesson", "Lesson", "", about="world")
