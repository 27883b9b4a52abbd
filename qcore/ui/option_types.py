"""Kinds of option. An option is kept as text, so that a link can carry it and be checked."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from qcore.errors import InputError, listed, quoted
from qcore.numerals import exact, parse_number, parse_whole, require_number, require_whole

_Value = TypeVar("_Value")

OPTIONS: dict[str, "Option[Any]"] = {}


class Option(ABC, Generic[_Value]):
    def __init__(self, name: str, default: object, about_world: bool = False) -> None:
        self.name, self.default = name, self.format(default)
        self.about_world = about_world  # means nothing in another world, so is dropped with this one
        OPTIONS[name] = self

    def format(self, value: object) -> str:
        return exact(value) if isinstance(value, float) else str(int(value) if isinstance(value, bool) else value)

    @abstractmethod
    def parse(self, text: str) -> _Value: ...


class Text(Option[str]):
    _LONGEST = 50_000

    def parse(self, text: str) -> str:
        if len(text) > self._LONGEST:
            raise InputError(f"{self.name} is longer than the limit of {self._LONGEST:,} characters.")
        return text


class Flag(Option[bool]):
    def parse(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise InputError(f"{self.name} must be 0 or 1, not {quoted(text)}.")
        return text == "1"


class Choice(Option[str]):
    def __init__(
        self, name: str, titles: Mapping[str, str], default: str | None = None, about_world: bool = False
    ) -> None:
        super().__init__(name, default or next(iter(titles)), about_world)
        self.titles = titles

    def parse(self, text: str) -> str:
        if text not in self.titles:
            raise InputError(f"{self.name} must be one of {listed(self.titles)}, not {quoted(text)}.")
        return text


class Whole(Option[int]):
    def __init__(self, name: str, default: int, low: int, high: int, about_world: bool = False) -> None:
        super().__init__(name, default, about_world)
        self.low, self.high = low, high

    def parse(self, text: str) -> int:
        require_whole(self.name, value := parse_whole(text, self.name), self.low, self.high)
        return value


class Real(Option[float]):
    def __init__(self, name: str, default: float, low: float, high: float) -> None:
        super().__init__(name, default)
        self.low, self.high = low, high

    def parse(self, text: str) -> float:
        require_number(self.name, value := parse_number(text, self.name), self.low, self.high)
        return value
