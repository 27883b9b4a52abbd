"""Worlds as CSV tables of transitions, read and written."""

import difflib
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from qcore.errors import InputError, quoted
from qcore.runtime.arrays import Integers
from qcore.runtime.grouping import groups_of
from qcore.text.column import Column
from qcore.text.sheet import Sheet, format_rows, read_sheet
from qcore.text.spelling import misspellings
from qcore.worlds.build import PROBABILITY_SLACK, probability_totals, world_of_outcomes
from qcore.worlds.outcomes import OutcomeArrays
from qcore.worlds.shapes import Point
from qcore.worlds.world import World

_REQUIRED = ("state", "action", "next_state", "reward")
_USUAL = ("probability", "terminal")
_PLACE = ("row", "column")
_WIDEST_MAP = 100


def parse_table(text: str, name: str) -> World:
    sheet = read_sheet(text, _REQUIRED, (*_USUAL, "reward_sd", *_PLACE))
    (states, next_states, names), actions = sheet.states(), sheet.actions()
    numbers = {state: number for number, state in enumerate(names)}
    outcomes = _outcomes(sheet, next_states.array(numbers.__getitem__, np.int64))
    _refuse_doubtful_states(sheet, states, next_states)
    offered, owners = _numbered_actions(states.array(numbers.__getitem__, np.int32), actions, names)
    rows = np.argsort(owners, kind="stable")
    if (np.diff(owners) < 0).any():
        outcomes, owners = outcomes.only(rows), owners[rows]
    _refuse_wrong_totals(sheet, outcomes, owners, rows, states, actions)
    world = world_of_outcomes(name, offered, outcomes, owners, [(numbers[states[0]], 1.0)])
    remarks = sheet.remarks()
    if sum(column in sheet.columns for column in _PLACE) == 1:
        remarks.append("no use was made of a row without a column, or a column without a row")
    return replace(world, positions=_positions(sheet, states, next_states, names), remarks=tuple(remarks))


def format_table(world: World, p: float = 0.0) -> str:
    """Any world with one start, with mismoves of probability p written out."""
    if len(world.starts) > 1 or not world.has_model:
        raise InputError(f"A table holds one start and every transition, so it cannot hold {world.name}.")
    noisy = len(world.table().reward_sds) > 0
    places = None if world.hidden else world.positions
    header = [*_REQUIRED, *_USUAL, *["reward_sd"] * noisy, *(_PLACE if places else ())]
    rows: list[list[object]] = []
    for state in sorted(range(len(world.states)), key=lambda state: state != world.starts[0][0]):
        name, place = world.states[state], places[state][::-1] if places else ()
        for action, action_name in enumerate(world.actions[state]):
            for o in world.outcomes_under(p, state, action):
                cells = [name, action_name, world.states[o.next_state], o.reward, o.probability, o.terminal]
                rows.append([*cells, *[o.reward_sd] * noisy, *place])
        if places and not world.actions[state]:
            # An end needs a row to hold its place: one that stays put and pays nothing.
            rows.append([name, "stay", name, 0.0, 1.0, False, *[0.0] * noisy, *place])
    return format_rows([header, *rows])


def _outcomes(sheet: Sheet, landings: Integers) -> OutcomeArrays:
    """One for each row."""
    rewards, terminals = sheet.numbers("reward", 0.0), sheet.flags("terminal")
    chances = sheet.numbers("probability", 1.0, blank_allowed=True)
    sds = sheet.numbers("reward_sd", 0.0, blank_allowed=True)
    for row in np.flatnonzero((chances < 0) | (chances > 1))[:1]:
        raise InputError(f"Line {sheet.lines[row]}: probability must be from 0 to 1, not {chances[row]:g}.")
    for row in np.flatnonzero(sds < 0)[:1]:
        raise InputError(f"Line {sheet.lines[row]}: reward_sd must be 0 or more, not {sds[row]:g}.")
    return OutcomeArrays(landings, rewards, terminals, chances, np.zeros(len(landings), bool), sds)


def _numbered_actions(
    origins: Integers, actions: Column, names: list[str]
) -> tuple[dict[str, tuple[str, ...]], Integers]:
    """Each state's actions as they first appear; and each row's action, numbered through all states."""
    first_rows, pair_of_row = groups_of(origins, actions.codes)
    first_rows = first_rows[np.argsort(origins[first_rows], kind="stable")]
    codes = actions.codes[first_rows]
    ends = np.cumsum(np.bincount(origins[first_rows], minlength=len(names))).tolist()
    offered = [tuple(map(actions.texts.__getitem__, codes[first:end].tolist())) for first, end in pairwise([0, *ends])]
    numbers = np.zeros(len(first_rows), np.int64)
    numbers[pair_of_row[first_rows]] = np.arange(len(first_rows))
    return dict(zip(names, offered, strict=True)), numbers[pair_of_row]


def _refuse_wrong_totals(
    sheet: Sheet, outcomes: OutcomeArrays, owners: Integers, rows: Integers, states: Column, actions: Column
) -> None:
    """`rows` holds each outcome's row of the sheet."""
    totals = probability_totals(outcomes.probabilities, np.bincount(owners))
    wrong = np.flatnonzero((np.abs(totals - 1) > PROBABILITY_SLACK)[owners])
    if len(wrong) == 0:
        return
    first = wrong[rows[wrong].argmin()]
    row, total = rows[first], totals[owners[first]]
    hint = "Write a third as 1/3." if abs(total - 1) < 0.02 else "A row without one counts as 1."
    raise InputError(
        f"Line {sheet.lines[row]}: the probabilities of state {quoted(states[row])}, action {quoted(actions[row])} "
        f"add up to {total:.7g}, not 1. {hint}"
    )


def _refuse_doubtful_states(sheet: Sheet, states: Column, next_states: Column) -> None:
    """A state without rows is an end, so a slip in its name would silently make one."""
    with_rows = dict.fromkeys(states.texts)
    entries = dict(zip(next_states.texts, np.bincount(next_states.codes).tolist(), strict=True))
    marks = sheet.columns.get("terminal", Column.repeating("", len(states)))
    unmarked = []
    for row in np.flatnonzero(~next_states.array(with_rows.__contains__, bool) & ~sheet.flags("terminal")).tolist():
        line, name, mark = sheet.lines[row], next_states[row], marks[row]
        if mark.strip():
            nearest = difflib.get_close_matches(name, with_rows, 1, cutoff=0.5)
            guess = f"Did you mean {quoted(nearest[0])}? If not, give" if nearest else "Give"
            raise InputError(
                f"Line {line}: terminal is false, but the next state, {quoted(name)}, has no rows. "
                f"{guess} it rows, or set terminal to true."
            )
        if entries[name] == 1:
            unmarked.append(name)
    for name, meant in misspellings(unmarked, with_rows).items():
        raise InputError(
            f"Line {sheet.line_of(name, next_states)}: the next state {quoted(name)} has no rows, and looks like a "
            f"slip for {quoted(meant)}. If it is an end, say so in a terminal column."
        )
    never_entered = [name for name in with_rows if name not in entries and name != states[0]]
    for name, meant in misspellings(never_entered, with_rows | entries, swaps_only=True).items():
        raise InputError(
            f"Line {sheet.line_of(name, states)}: no row leads to state {quoted(name)}, which looks like a slip "
            f"for {quoted(meant)}. Spell them alike, or rename one."
        )


def _positions(sheet: Sheet, states: Column, next_states: Column, names: list[str]) -> tuple[Point, ...] | None:
    if not all(column in sheet.columns for column in _PLACE):
        return None
    places: dict[str, Point] = {}
    owners: dict[Point, str] = {}
    rows, columns = (sheet.numbers(column, math.nan, blank_allowed=True).tolist() for column in _PLACE)
    for line, state, row, column in zip(sheet.lines, states, rows, columns, strict=True):
        if math.isnan(row) != math.isnan(column):
            raise InputError(f"Line {line}: give both row and column, or neither.")
        if math.isnan(row):
            continue
        if max(abs(row), abs(column)) > _WIDEST_MAP:
            raise InputError(f"Line {line}: row and column count places, and must be within ±{_WIDEST_MAP}.")
        if places.setdefault(state, (column, row)) != (column, row):
            raise InputError(f"Line {line}: an earlier line puts state {quoted(state)} in another row or column.")
        if owners.setdefault((column, row), state) != state:
            raise InputError(f"Line {line}: {quoted(state)} is in the same place as {quoted(owners[column, row])}.")
    if not places:
        return None
    for state in states.texts:
        if state not in places:
            raise InputError(f"Line {sheet.line_of(state, states)}: state {quoted(state)} has no row and column.")
    # An end has no rows to give its place, so it goes in a free one beside a state that leads to it.
    for state, end in zip(states, next_states, strict=True):
        if end not in places:
            x, y = places[state]
            beside = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1), (x + 1, y + 1), (x + 1, y - 1)]
            free = [place for place in beside if place not in owners] or [(max(owners)[0] + 1, y)]
            places[end] = free[0]
            owners[free[0]] = end
    return tuple(places[name] for name in names)
