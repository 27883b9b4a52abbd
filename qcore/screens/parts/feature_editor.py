"""Features as boxes that can be filled in by keyboard. A screen says what they are, and keeps the edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from qcore import limits
from qcore.errors import InputError
from qcore.learning.features import columns_of, features_of
from qcore.runtime.arrays import Floats
from qcore.screens.base.options import Whole
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls
from qcore.text.markup import Markup, joined, tag
from qcore.text.numerals import exact
from qcore.text.typed_numbers import parse_number
from qcore.worlds.world import World

HINT = "Each row is a feature. Tab moves along it; Enter, ↑ and ↓ move within a column."
_SHOWN_COLUMNS = 20
_MOST_BUTTONS = 12


@dataclass(frozen=True, eq=False)
class Editable:
    names: tuple[str, ...]
    table: Floats  # states by columns by features
    states: Sequence[str]
    columns: Sequence[Sequence[str]]  # of each state: its actions; for V, one without a name; for an end, none
    weights: tuple[float, ...] = ()  # the first ones, which come and go with their features
    noun: str = "state"

    def place(self, number: int, state: int, column: int) -> str:
        return f"f{number} in {self.noun} {self.states[state]}, {self.columns[state][column]}".removesuffix(", ")


def editable_in(world: World, choice: str, learns: str, weights: tuple[float, ...] = ()) -> Editable:
    """`choice` is the setting `features`. `learning.features.format_features` turns an edit into a new one."""
    features = features_of(world, choice, learns)
    limits.at_most(len(features.names), limits.FEATURES, "features to edit")
    columns = world.actions if learns == "Q" else [("",) * int(used) for used in columns_of(world, learns)[:, 0]]
    return Editable(features.names, features.dense(), world.states, columns, weights)


def editor(workspace: Workspace, features: Editable, first_shown: Whole) -> Markup:
    """A long table shows one stretch of states. `first_shown` is the option that says which."""
    size = max(1, _SHOWN_COLUMNS // features.table.shape[1])
    first = min(workspace.get(first_shown), len(features.states) - 1) // size * size
    states = [state for state in range(first, min(len(features.states), first + size)) if features.columns[state]]
    entries = [(state, column) for state in states for column in range(len(features.columns[state]))]
    above = [
        tag("th", features.states[state], colspan=len(features.columns[state]), scope="colgroup") for state in states
    ]
    below = [tag("th.action", features.columns[state][column], scope="col") for state, column in entries]
    head = tag("thead", tag("tr", tag("td"), tag("th", "Name", scope="col"), above), tag("tr", [tag("td")] * 2, below))
    rows = [_row(workspace, features, number, entries) for number in range(len(features.names))]
    return joined(
        len(features.states) > size and _stretches(features, size, first, controls.setting(first_shown)),
        tag("div.scroll.feature-table", tag("table", head, tag("tbody", rows))),
        controls.button("Add a feature", "add-feature"),
    )


def actions(
    features_of: Callable[[Workspace], Editable], keep: Callable[[Workspace, Editable], None]
) -> dict[str, Action]:
    """`keep` gets the features after each edit that changes them."""

    def editing(edit: Callable[[Editable, Event], Editable]) -> Action:
        def act(workspace: Workspace, event: Event) -> None:
            before = features_of(workspace)
            edited = edit(before, event)
            if edited.names != before.names or not np.array_equal(edited.table, before.table):
                keep(workspace, edited)

        return act

    edits = {"feature-value": _set_value, "feature-name": _rename, "add-feature": _add, "remove-feature": _remove}
    return {verb: editing(edit) for verb, edit in edits.items()}


def _row(workspace: Workspace, features: Editable, number: int, entries: list[tuple[int, int]]) -> Markup:
    name = controls.box(workspace, f"feature-name:{number}", f"Name of f{number}", features.names[number], kind="name")
    boxes = [name]
    for state, column in entries:
        value = float(features.table[state, column, number])
        act, label = f"feature-value:{state} {column} {number}", features.place(number, state, column)
        boxes.append(controls.box(workspace, act, label, exact(value), kind="set" if value else ""))
    remove = controls.button("×", f"remove-feature:{number}", kind="quiet", aria_label=f"Remove f{number}")
    return tag("tr", tag("th", f"f{number}", scope="row"), [tag("td", each) for each in (*boxes, remove)])


def _stretches(features: Editable, size: int, shown_first: int, act: str) -> Markup:
    states, label = features.states, f"{features.noun.capitalize()}s"
    titles = {
        str(first): f"{states[first]}–{states[first : first + size][-1]}" for first in range(0, len(states), size)
    }
    if len(titles) > _MOST_BUTTONS:
        return tag("div.toolbar", label, controls.select(act, label, titles, str(shown_first)))
    buttons = [
        controls.button(title, act, value=first, kind="quiet", pressed=first == str(shown_first))
        for first, title in titles.items()
    ]
    return tag("div.toolbar.pills", label, buttons)


def _number(features: Editable, text: str) -> int:
    if int(text) >= len(features.names):
        raise InputError(f"There is no feature f{text} any more.")
    return int(text)


def _set_value(features: Editable, event: Event) -> Editable:
    state, column, _ = map(int, event.subject.split())
    number, table = _number(features, event.subject.split()[-1]), features.table.copy()
    if state >= len(features.states) or column >= len(features.columns[state]):
        raise InputError(f"That {features.noun} is no longer in the table.")
    table[state, column, number] = parse_number(event.value.strip() or "0", features.place(number, state, column))
    return replace(features, table=table)


def _rename(features: Editable, event: Event) -> Editable:
    limits.at_most(len(event.value), limits.NAME_LENGTH, "characters in a name")
    names, number = list(features.names), _number(features, event.subject)
    names[number] = " ".join(event.value.split()) or _new_name(features, number)
    return replace(features, names=tuple(names))


def _add(features: Editable, _: Event) -> Editable:
    table = np.concatenate([features.table, np.zeros((*features.table.shape[:2], 1))], axis=2)
    names = (*features.names, _new_name(features, len(features.names)))
    return replace(features, names=names, table=table, weights=features.weights and (*features.weights, 0.0))


def _remove(features: Editable, event: Event) -> Editable:
    number = int(event.subject)
    if number >= len(features.names):  # a double click on the last row names it twice
        return features
    if len(features.names) == 1:
        raise InputError("There must be at least one feature.")
    return replace(
        features,
        names=features.names[:number] + features.names[number + 1 :],
        table=np.delete(features.table, number, axis=2),
        weights=features.weights[:number] + features.weights[number + 1 :],
    )


def _new_name(features: Editable, number: int) -> str:
    return next(name for name in map("feature {}".format, count(number)) if name not in features.names)
