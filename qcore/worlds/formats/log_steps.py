"""A log's names as numbers: those of a given world, or of the world that the log itself shows."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.runtime.arrays import Flags, Integers
from qcore.runtime.grouping import groups_of
from qcore.text import spelling
from qcore.text.column import Column
from qcore.text.sheet import Sheet, clean_name
from qcore.worlds.names import NameFinder, action_or_none, find_action, find_state, state_or_none
from qcore.worlds.script import Script
from qcore.worlds.transitions import ACTION, EPOCH, NEXT_STATE, REWARD, STATE, TERMINAL, TRUNCATED
from qcore.worlds.world import World, WorldFile

ONLY_ACTION = "go"  # of a log without an action column
_EXIT = "exit"
_NO_ACTION = ("", "-", "–", "—", "none", "null", "nan", "n/a", "na")


class Steps(NamedTuple):
    world: World
    script: Script  # a row for each of the sheet's; epochs are not yet counted
    ends: Flags  # states whose entry ends an epoch, though the rows do not say so
    next_actions: Integers | None


def breaks_after(script: Script) -> Flags:
    """The rows after which the epoch column changes, the log says it was cut short, or the agent jumps."""
    jumps = script[1:, STATE] != script[:-1, NEXT_STATE]
    breaks: Flags = np.append(jumps | (script[1:, EPOCH] != script[:-1, EPOCH]), False)
    breaks |= script[:, TRUNCATED]
    return breaks


def steps_in_world(sheet: Sheet, world: World) -> Steps:
    script = _unnamed_script(sheet)
    triples = sheet.names("state"), sheet.names("action"), sheet.names("next_state", blank_allowed=True)
    moves, move_of_row = _for_each_kind(sheet, lambda *triple: _move(world, *triple), *triples)
    for column in (STATE, ACTION, NEXT_STATE) if "reward" in sheet.columns else (STATE, ACTION, NEXT_STATE, REWARD):
        script[:, column] = moves[move_of_row, column]
    script[:, TERMINAL] |= (moves[:, TERMINAL] > 0)[move_of_row]
    return Steps(world, script, np.zeros(len(world.states), bool), _next_actions(sheet, world, script))


def steps_shown(sheet: Sheet, file: WorldFile) -> Steps:
    script, marked = _unnamed_script(sheet), "terminal" in sheet.columns
    origins, landings, states = sheet.states(limits.LOG_STATES, blank_allowed=True)
    actions = _actions(sheet, file.actions)
    numbers = {state: number for number, state in enumerate(states)} | {"": -1}
    action_names = actions.texts
    script[:, STATE] = origins.array(numbers.__getitem__, np.int32)
    script[:, NEXT_STATE] = landings.array(numbers.__getitem__, np.int32)
    exits = actions.array(lambda name: name.lower() == _EXIT, bool)
    _close_exits(script, exits, marked, sheet)
    _refuse_misspelt_landing(script, states, sheet)

    shown: list[list[str]] = [[] for _ in states]
    first_rows, pair_of_row = groups_of(origins.codes, actions.codes)
    pairs = list(zip(script[first_rows, STATE].tolist(), actions.codes[first_rows].tolist(), strict=True))
    for state, code in pairs:
        shown[state].append(action_names[code])
    gained = _add_actions(chain(_chosen_next(sheet, script, landings), file.added), states, shown, action_names)
    absorbing, ends = _ends(script, exits, len(states), sheet, gained)
    legal = tuple(() if absorbing[state] else _all_actions(each, file.actions) for state, each in enumerate(shown))
    limits.at_most(max(map(len, legal)), limits.ACTIONS, "actions in one state")

    places = [legal[state].index(action_names[code]) if legal[state] else 0 for state, code in pairs]
    script[:, ACTION] = np.array(places, np.int8)[pair_of_row]
    world = World(file.name, tuple(states), legal, outcomes=((),) * len(states))
    return Steps(world, script, ends, _next_actions(sheet, world, script))


def _unnamed_script(sheet: Sheet) -> Script:
    """The columns that need no world."""
    script = Script.blank(len(sheet.lines))
    script[:, REWARD] = sheet.numbers("reward", 0.0)
    script[:, TERMINAL] = sheet.flags("terminal")
    script[:, TRUNCATED] = sheet.flags("truncated")
    begins = np.zeros(len(script) + 1, bool)
    begins[list(sheet.episode_starts)] = True
    if "epoch" in sheet.columns:
        labels = sheet.columns["epoch"].renamed(str.strip)
        # A label may stand only on the first row of its epoch.
        is_labelled = labels.array(bool, bool)
        begins[:-1][is_labelled] |= np.diff(labels.codes[is_labelled], prepend=labels.codes[is_labelled.argmax()]) != 0
    script[:, EPOCH] = np.cumsum(begins[:-1], dtype=np.int32)
    return script


def _for_each_kind(sheet: Sheet, convert: Callable[..., object], *columns: Any) -> tuple[Any, Any]:
    """An array of what `convert` gives for each kind of row, and each row's kind. Columns may be arrays."""
    first_rows, kind_of_row = groups_of(*(each.codes if isinstance(each, Column) else each for each in columns))
    results = []
    for row in first_rows.tolist():
        try:
            results.append(convert(*(column[row] for column in columns)))
        except InputError as error:
            raise InputError(f"Line {sheet.lines[row]}: {str(error).replace('State ', 'state ', 1)}") from None
    return np.array(results), kind_of_row


def _move(world: World, state: str, action: str, next_state: str) -> tuple[float, ...]:
    """State, action and next state as numbers, with the reward and the end that the world gives them."""
    origin = find_state(world, state)
    row = world.outcomes[origin]
    if not world.actions[origin] and (action.lower() == _EXIT or state_or_none(world, next_state) == origin):
        return origin, 0, origin, 0.0, True
    choices = [find_action(world, origin, action)] if action else list(range(len(row)))
    if choices and all(o.terminal and o.next_state == origin for choice in choices for o in row[choice]):
        landing = origin  # the state after an exit has no name of its own, so any will do
    else:
        landing = find_state(world, next_state)
    # A mismove is another action's transition, so this action is searched first and then the rest.
    searched = [(choice, row[choice]) for choice in choices]
    searched += [(choice, world.outcomes_under(0.5, origin, choice)) for choice in choices]
    searched += [(choice, outcomes) for choice in choices[:1] for outcomes in row]
    for choice, outcomes in searched:
        if matches := [outcome for outcome in outcomes if outcome.next_state == landing]:
            return origin, choice, landing, matches[0].reward, all(outcome.terminal for outcome in matches)
    raise InputError(f"in {world.name}, no move leads from {quoted(state)} to {quoted(next_state)}.")


def _actions(sheet: Sheet, given: tuple[str, ...] | None) -> Column:
    """The action column; with the actions given, in their spelling."""
    if "action" not in sheet.columns:
        if given:
            raise InputError("Actions were given, but the log has no action column.")
        return Column.repeating(ONLY_ACTION, len(sheet.lines))
    if not given:
        return sheet.actions()
    for name in given:
        if clean_name(name, "A given action") != name or given.count(name) > 1:
            raise InputError(f"The action {quoted(name)} is given twice, or with stray spaces.")
    actions, spellings = sheet.names("action"), {}
    for name in actions.texts:
        place = action_or_none(given, name)
        if place is None and name.lower() != _EXIT:
            line = sheet.line_of(name, actions)
            raise InputError(f"Line {line}: action {quoted(name)} is not among those given: {listed(given)}.")
        spellings[name] = _EXIT if place is None else given[place]
    return actions.renamed(spellings.__getitem__)


def _all_actions(shown: list[str], given: tuple[str, ...] | None) -> tuple[str, ...]:
    if not given:
        return tuple(spelling.ordered_names(shown)) if len(shown) > 1 else tuple(shown)
    if shown == [_EXIT] and _EXIT not in given:
        return (_EXIT,)
    return tuple(dict.fromkeys([*given, *shown]))


def _close_exits(script: Script, exits: Flags, marked: bool, sheet: Sheet) -> None:
    """An exit that leads back to its own state, or to a blank, ends the epoch."""
    blank = script[:, NEXT_STATE] < 0
    for row in np.flatnonzero(blank & ~exits & ~script[:, TERMINAL])[:1]:
        raise InputError(f"Line {sheet.lines[row]}: next_state is empty.")
    script[blank, NEXT_STATE] = script[blank, STATE]
    stays = script[:, STATE] == script[:, NEXT_STATE]
    script[blank if marked else exits & stays, TERMINAL] = True


def _refuse_misspelt_landing(script: Script, states: list[str], sheet: Sheet) -> None:
    """`A, go, wram` and then `warm, go, B` would make an end of `wram`."""
    origins, landings = script[:, STATE], script[:, NEXT_STATE]
    counts = np.bincount(landings, minlength=len(states))
    counts[origins] = 0
    goes_on = ~script[:-1, TERMINAL] & ~script[:-1, TRUNCATED] & (script[:-1, EPOCH] == script[1:, EPOCH])
    for row in np.flatnonzero(goes_on & (counts == 1)[landings[:-1]]).tolist():
        name, following = states[landings[row]], states[origins[row + 1]]
        if spelling.misspellings([name], [following]):
            raise InputError(
                f"Line {sheet.lines[row]}: next_state {quoted(name)} looks like a slip for {quoted(following)}. "
                "If it is an end, say so in a terminal column."
            )


def _chosen_next(sheet: Sheet, script: Script, landings: Column) -> list[tuple[str, tuple[str, ...]]]:
    """The states and actions of a next_action column."""
    if "next_action" not in sheet.columns:
        return []
    names, ends = sheet.names("next_action", blank_allowed=True), script[:, TERMINAL]
    rows = groups_of(landings.codes, names.codes, ends).first_rows.tolist()
    return [(landings[row], (names[row],)) for row in rows if not ends[row] and names[row].lower() not in _NO_ACTION]


def _add_actions(
    added: Iterable[tuple[str, tuple[str, ...]]], states: list[str], shown: list[list[str]], spellings: list[str]
) -> set[int]:
    """Extend `states` and `shown`, and return the states that gained an action."""
    gained, finder = set(), None
    fresh: dict[str, int] = {}
    for name, actions in added:
        finder = finder or NameFinder(states)
        state = fresh.get(name, finder.find(name))
        if state is None:
            state = fresh[name] = len(states)
            states.append(clean_name(name, "A state"))
            shown.append([])
        for action in actions:
            if action_or_none(shown[state], action) is None:
                place = action_or_none(spellings, action)
                shown[state].append(clean_name(action, "An action") if place is None else spellings[place])
                limits.at_most(len(shown[state]), limits.ACTIONS, "actions in one state")
                gained.add(state)
    limits.at_most(len(states), limits.LOG_STATES, "states")
    return gained


def _ends(script: Script, exits: Flags, count: int, sheet: Sheet, gained: set[int]) -> tuple[Flags, Flags]:
    """The absorbing states; and those of them that are only guessed, since the log stops or restarts after them."""

    def among(column: int, rows: Flags) -> Flags:
        found = np.zeros(count, bool)
        found[script[rows, column]] = True
        return found

    stays, ends = script[:, STATE] == script[:, NEXT_STATE], script[:, TERMINAL]
    # A state whose own action is an exit is entered alive; one that pays is never absorbing.
    has_exit = among(STATE, stays & ends) & among(NEXT_STATE, ~stays & ~ends)
    idle = ~among(STATE, ~stays | (script[:, REWARD] != 0)) & ~has_exit
    marked = among(NEXT_STATE, ~stays & ends) & idle
    if "terminal" in sheet.columns:
        return marked, np.zeros(count, bool)
    stops = breaks_after(script) | exits
    stops[-1] |= bool(sheet.episode_starts) or "epoch" in sheet.columns
    stops &= ~script[:, TRUNCATED]
    guessed = among(NEXT_STATE, stops) & among(NEXT_STATE, ~stays) & ~among(NEXT_STATE, ends) & idle
    guessed[list(gained)] = False
    return marked | guessed, guessed


def _next_actions(sheet: Sheet, world: World, script: Script) -> Integers | None:
    if "next_action" not in sheet.columns:
        return None

    def place(landing: int, name: str, ends: bool) -> int:
        actions = world.actions[landing]
        if ends or not actions or (name.lower() in _NO_ACTION and action_or_none(actions, name) is None):
            return -1
        return find_action(world, landing, name)

    names = sheet.names("next_action", blank_allowed=True)
    places, kind_of_row = _for_each_kind(sheet, place, script[:, NEXT_STATE], names, script[:, TERMINAL])
    found: Integers = places[kind_of_row]
    return found
