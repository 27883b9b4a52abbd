"""Logs as version 1 read them. Rows in a state that was never left were dropped, whatever they paid."""

import functools
import re
from dataclasses import replace

import numpy as np

from qcore.runtime.arrays import Flags, Floats
from qcore.worlds.script import Script
from qcore.worlds.transitions import EPOCH, NEXT_STATE, REWARD, STATE, TERMINAL, TRANSITION_COLUMNS, TRUNCATED
from qcore.worlds.version_1 import sheets
from qcore.worlds.world import World


def read_log(text: str, name: str, base: World | None) -> World:
    columns = sheets.read_columns(text, {"state", "action", "next_state"})
    actions, marked = sheets.names(columns["action"]), "terminal" in columns
    if base:
        origins, landings, world = sheets.names(columns["state"]), sheets.names(columns["next_state"]), base
    else:
        origins, landings, states = sheets.states(columns)
        shown: dict[str, list[str]] = {state: [] for state in states}
        for state, action in zip(origins, actions, strict=True):
            shown[state].append(action)
        legal = tuple(tuple(sheets.in_order(each)) for each in shown.values())
        world = World(name, tuple(states), legal, ((),) * len(states))
    script = np.zeros((len(origins), TRANSITION_COLUMNS))
    script[:, : TERMINAL + 1] = list(
        map(functools.cache(functools.partial(_row, world)), origins, actions, landings, strict=True)
    )
    if "reward" in columns:
        script[:, REWARD] = list(map(sheets.number, columns["reward"]))
    ends = (script[:, TERMINAL] > 0) | sheets.ends(columns)
    if not base and not marked:
        ends |= (script[:, STATE] == script[:, NEXT_STATE]) & [action.lower() == "exit" for action in actions]
    script[:, TERMINAL] = ends
    if all(columns.get("epoch", [""])):
        script[:, EPOCH] = np.unique(columns["epoch"], return_inverse=True)[1]
    if not base:
        stuck = _stuck(script, marked)
        world = replace(world, actions=tuple(() if n in stuck else each for n, each in enumerate(world.actions)))
    script = script[world.legal[script[:, STATE].astype(int), 0]]
    start = int(script[0, STATE])
    breaks, ends, entered = _breaks(script), script[:, TERMINAL] > 0, script[:, NEXT_STATE].astype(int)
    if not marked:
        ends |= np.isin(entered, entered[breaks & ~world.legal[entered, 0]])
    script[:, [TERMINAL, TRUNCATED]] = np.column_stack([ends, breaks & ~ends])
    script[:, EPOCH] = np.cumsum(np.append(True, (breaks | ends)[:-1]))
    return replace(world, name=name, script=Script.from_rows(script), starts=((start, 1.0),))


def _row(world: World, state: str, action: str, next_state: str) -> tuple[float, ...]:
    origin, landing = _place(state, world.states), _place(next_state, world.states)
    if origin == landing and not world.actions[origin]:
        return origin, 0, landing, 0.0, True
    choice, row = _place(action, world.actions[origin]), world.outcomes[origin]
    if not row:
        return origin, choice, landing, 0.0, False
    searched = (row[choice], world.outcomes_under(0.5, origin, choice), *row)
    found = [[outcome for outcome in outcomes if outcome.next_state == landing] for outcomes in searched]
    matches = max(found, key=bool)
    return origin, choice, landing, matches[0].reward, all(outcome.terminal for outcome in matches)


def _place(name: str, names: tuple[str, ...]) -> int:
    if name in names:
        return names.index(name)
    return [other.casefold() for other in names].index(re.sub(r"(?<=[0-9])\.0+$", "", name.casefold()))


def _breaks(script: Floats) -> Flags:
    before, after = script[:-1], script[1:]
    return np.append((after[:, STATE] != before[:, NEXT_STATE]) | (after[:, EPOCH] != before[:, EPOCH]), False)


def _stuck(script: Floats, marked: bool) -> set[int]:
    moves, ends = script[:, STATE] != script[:, NEXT_STATE], script[:, TERMINAL] > 0

    def entered(rows: Flags) -> set[int]:
        return set(script[rows, NEXT_STATE].astype(int).tolist())

    restarted = set() if marked else (entered(_breaks(script)) - entered(ends)) & entered(moves)
    exits = entered(~moves & ends) & entered(moves & ~ends)
    return (entered(moves & ends) | restarted) - set(script[moves, STATE].astype(int).tolist()) - exits
