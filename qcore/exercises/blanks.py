"""What an answer is to fill in, and which typed number goes where."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from qcore.errors import InputError, listed, quoted
from qcore.exercises.task import Standing
from qcore.learning.features import columns_of
from qcore.learning.values import ONLY_COLUMN
from qcore.text.numerals import counted
from qcore.text.typed_lists import Typed, weight_place
from qcore.worlds.names import NameFinder, action_or_none, state_or_none
from qcore.worlds.world import World

WEIGHTS = -1  # in place of a state
_CALL = re.compile(r"([QV])\s*[_^]?\s*[*π]?\s*[(\[](.*)[)\]]", re.IGNORECASE)


class Blank(NamedTuple):
    label: str
    state: int
    column: int  # an action, or the number of a weight

    def value_in(self, standing: Standing) -> float:
        return (
            standing.weights[self.column] if self.state == WEIGHTS else float(standing.values[self.state, self.column])
        )


def weight_blanks(count: int) -> list[Blank]:
    return [Blank(f"w{number}", WEIGHTS, number) for number in range(count)]


def value_blank(world: World, learns: str, state: int, column: int) -> Blank:
    name = world.states[state]
    return Blank(f"V({name})" if learns == "V" else f"Q({name}, {world.actions[state][column]})", state, column)


def value_blanks(world: World, learns: str) -> list[Blank]:
    return [value_blank(world, learns, *entry) for entry in np.argwhere(columns_of(world, learns)).tolist()]


@dataclass(frozen=True)
class Blanks:
    world: World
    learns: str
    orders: Sequence[Sequence[Blank]]  # in which numbers without labels may come; a whole answer fills the first
    hint: str  # what to type
    weight_names: Sequence[str] = ()
    groups: Sequence[Sequence[int]] = ()  # states whose values are always the same, so that any stands for all
    other_names: Mapping[str, int] = field(default_factory=dict)  # of states, in small letters

    def filled(self, typed: Sequence[Typed]) -> list[Blank]:
        """The blank for each number."""
        order = next((order for order in self.orders if len(order) == len(typed)), None)
        if not any(number.label for number in typed):
            if order is None:
                raise InputError(f"{self.hint} There are {len(typed)}.")
            return list(order)
        blanks, seen = [], Counter[tuple[str, str]]()
        for number in typed:
            fitting = self._fitting(number, order or self.orders[0])
            times = seen[number.heading, number.label]
            seen[number.heading, number.label] += 1
            if times >= len(fitting) or fitting[times] in blanks:
                raise InputError(f"{quoted(number.label)} has more numbers than it stands for. Give each value once.")
            blanks.append(fitting[times])
        return blanks

    def missing(self, filled: Sequence[Blank]) -> list[str]:
        first_alike = {state: group[0] for group in self.groups for state in group}
        given = {(first_alike.get(blank.state, blank.state), blank.column) for blank in filled}
        return [blank.label for blank in self.orders[0] if (blank.state, blank.column) not in given]

    def _fitting(self, number: Typed, order: Sequence[Blank]) -> list[Blank]:
        """The blanks that a label stands for, in the order that its numbers fill them."""
        label = number.label
        if not label:
            raise InputError("Label every number, as in w0 = 0.1 or Q(A, east) = 3, or none of them.")
        if weight := self._weight(label):
            return [weight]
        call = _CALL.fullmatch(label)
        if call and call[1].upper() != self.learns:
            raise InputError(f"{quoted(label)} is not asked for: this method learns {self.learns}.")
        inside = re.sub(r"\b[sa] ?= ?|['\"]", "", call[2]).replace("][", ",") if call else label
        heading = self._state(number.heading) if number.heading else None
        if number.heading and heading is None:
            raise InputError(f"There is no state {quoted(number.heading)}. {self.hint}")
        if heading is not None:
            inside = f"{number.heading}, {inside}"
        found = self._values(inside, order, prefers_action=bool(call))
        if not found and inside.startswith("(") and inside.endswith(")"):
            found = self._values(inside[1:-1], order, prefers_action=False)
        if not found and self.learns == "V" and label[0] in "Vv":
            found = self._values(label[1:].lstrip("_"), order, prefers_action=False)
        if not found:
            known = listed((blank.label for blank in self.orders[0]), 6)
            raise InputError(f"The label {quoted(label)} is not known here. Write labels such as {known}.")
        return found

    def _weight(self, label: str) -> Blank | None:
        count, place = len(self.weight_names), weight_place(label)
        if count == 0:
            return None
        # Where the features are f1 and f2, w1 could be either weight.
        if place is not None and place >= count:
            raise InputError(f"There is no weight {quoted(label)}: the {counted(count, 'weight')} count from w0.")
        if place is None:
            place = NameFinder(self.weight_names).find(re.sub(r"^w(?:_|\s*\()(.*?)\)?$", r"\1", label))
        return None if place is None else Blank(f"w{place}", WEIGHTS, place)

    def _values(self, text: str, order: Sequence[Blank], prefers_action: bool) -> list[Blank]:
        world, state = self.world, self._state(text)
        if self.learns == "V":
            return [] if state is None else [value_blank(world, "V", state, ONLY_COLUMN)]
        for cut in reversed([found.start() for found in re.finditer("[,; ]", text)]):
            owner = self._state(text[:cut])
            action = None if owner is None else action_or_none(world.actions[owner], text[cut + 1 :].strip())
            if owner is not None and action is not None:
                return [self._labelled(owner, action, text[:cut])]
        # An action alone, as in Q(L), stands for that action in one state after another.
        values = [blank for blank in order if blank.state != WEIGHTS]
        of_action = [blank for blank in values if action_or_none(world.actions[blank.state], text) == blank.column]
        if state is None or (of_action and prefers_action):
            return of_action
        return [self._labelled(state, action, text) for action in range(len(world.actions[state]))]

    def _labelled(self, state: int, action: int, name: str) -> Blank:
        if state_or_none(self.world, name.strip(" ,")) is None:
            for blank in self.orders[0]:
                if (blank.state, blank.column) == (state, action):
                    return blank
        return value_blank(self.world, "Q", state, action)

    def _state(self, name: str) -> int | None:
        name = name.strip(" ,")
        state = state_or_none(self.world, name)
        if state is None and "," in name:
            state = state_or_none(self.world, f"({name})")
        return self.other_names.get(name.lower()) if state is None else state
