"""Reads the tables that a user may give for first values and for features."""

import numpy as np

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.learning.values import ONLY_COLUMN
from qcore.runtime.arrays import Floats
from qcore.text.files import naming
from qcore.text.sheet import Sheet, read_sheet
from qcore.worlds import with_actions
from qcore.worlds.names import find_action, find_state
from qcore.worlds.world import World

_LARGEST_FEATURE = 1e6


def read_first_values(text: str, world: World, learns: str) -> Floats:
    """States by columns. Entries that are left out are 0."""
    sheet, column = _first_values_sheet(text, learns)
    values = _blank(world, learns)
    for entry, value in zip(
        _entries(sheet, world, learns), sheet.numbers(column, 0.0, blank_allowed=True), strict=True
    ):
        values[entry] = value
    return values


def read_features(text: str, world: World, learns: str) -> tuple[list[str], Floats]:
    """The names, and an array of states by columns by features. Entries that are left out are 0."""
    sheet = _sheet(text, learns)
    limits.at_most(len(sheet.others), limits.FEATURES, "features")
    table = _blank(world, learns)
    limits.at_most(table.size * len(sheet.others), limits.TABLE_CELLS, "states × actions × features")
    amounts = np.array([sheet.numbers(name, 0.0, blank_allowed=True) for name in sheet.others]).T
    if len(too_large := np.argwhere(np.abs(amounts) > _LARGEST_FEATURE)):
        row, feature = too_large[0]
        raise InputError(
            f"Line {sheet.lines[row]}: {sheet.others[feature]} is beyond the limit of ±{_LARGEST_FEATURE:,.0f}."
        )
    table = np.zeros((*table.shape, len(sheet.others)))
    for entry, row in zip(_entries(sheet, world, learns), amounts, strict=True):
        table[entry] = row
    return list(sheet.others), table


def with_listed_entries(log: World, text: str, learns: str) -> World:
    """The log, with the states and actions of a table that it does not show itself."""
    sheet = _sheet(text, learns)
    wanted: dict[str, list[str]] = {state: [] for state in sheet.names("state")}
    if learns == "Q":
        for state, action in zip(sheet.names("state"), sheet.names("action"), strict=True):
            wanted[state].append(action)
    return with_actions(log, wanted)


def _sheet(text: str, learns: str) -> Sheet:
    sheet = read_sheet(text, ("state",), ("action",), others=True)
    if learns == "Q" and "action" not in sheet.columns:
        raise InputError("This method learns Q, so the table needs a column named action.")
    if learns == "V" and "action" in sheet.columns:
        raise InputError("This method learns V, so the table has a row for each state, and no column named action.")
    if not sheet.others:
        raise InputError("There is no column of numbers.")
    return sheet


def _first_values_sheet(text: str, learns: str) -> tuple[Sheet, str]:
    sheet = _sheet(text, learns)
    usual = (learns.lower(), f"{learns.lower()}0", "value")
    columns = [name for name in sheet.others if name.lower() in usual] or sheet.others
    if len(columns) > 1:
        raise InputError(f"The values could be in {listed(columns)}. Name just one column {learns.lower()}.")
    return sheet, columns[0]


def _blank(world: World, learns: str) -> Floats:
    return np.zeros(world.legal.shape if learns == "Q" else (len(world.states), 1))


def _entries(sheet: Sheet, world: World, learns: str) -> list[tuple[int, int]]:
    """Each row's state and column."""
    names = sheet.names("state")
    actions = sheet.names("action") if learns == "Q" else names
    lines: dict[tuple[int, int], int] = {}
    for line, name, action in zip(sheet.lines, names, actions, strict=True):
        with naming(f"Line {line}"):
            state = find_state(world, name)
            entry = state, find_action(world, state, action) if learns == "Q" else ONLY_COLUMN
            if entry in lines:
                what = quoted(name if learns == "V" else f"{name}, {action}")
                raise InputError(f"{what} already has a row, on line {lines[entry]}. Keep one of the two.")
        lines[entry] = line
    return list(lines)
