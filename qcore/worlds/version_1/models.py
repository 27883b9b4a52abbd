"""Tables and grids as version 1 read them. A state that could not be left was absorbing, whatever it paid."""

import re
import tomllib
from dataclasses import replace

from qcore import limits
from qcore.text.typed_numbers import plain_signs
from qcore.worlds.build import make_world
from qcore.worlds.grid import prize_label
from qcore.worlds.version_1 import sheets
from qcore.worlds.world import MOVES, GridMap, Outcome, World

type Dynamics = dict[str, dict[str, list[Outcome]]]


def read_table(text: str, name: str) -> World:
    columns = sheets.read_columns(text, {"state", "action", "next_state", "reward"})
    origins, landings, states = sheets.states(columns)
    numbers = {state: number for number, state in enumerate(states)}
    outcomes = map(
        Outcome,
        [numbers[state] for state in landings],
        map(sheets.number, columns["reward"]),
        sheets.ends(columns),
        [sheets.number(cell or "1") for cell in columns.get("probability", [""] * len(origins))],
        strict=True,
    )
    dynamics: Dynamics = {state: {} for state in states}
    for state, action, outcome in zip(origins, sheets.names(columns["action"]), outcomes, strict=True):
        dynamics[state].setdefault(action, []).append(outcome)
    return _world(name, dynamics, numbers[origins[0]])


def read_grid(text: str, name: str) -> World:
    straight = plain_signs(text).translate(str.maketrans("“”„‘’\xa0", '"""\'\' '))
    document = tomllib.loads("\n".join(straight.splitlines()))
    rules = {re.sub("[- ]", "_", key.strip().lower()): value for key, value in document.items()}
    symbols = _symbols(rules.pop("map"))
    words = {key: str(value).strip().lower() for key, value in rules.items()}
    step_reward, pays_on_exit = sheets.number(words.get("step_reward", "0")), words.get("pay") == "exit"
    numbers = {place: state for state, place in enumerate(at for at in symbols if symbols[at] not in ("#", "C"))}
    prizes = {place: sheets.number(symbols[place]) for place in numbers if symbols[place] not in ("S", ".")}
    (start,) = (numbers[place] for place in numbers if symbols[place] == "S")
    rows, columns = (last + 1 for last in max(symbols))
    dynamics: Dynamics = {}
    for (row, column), state in numbers.items():
        actions = dynamics[str(row * columns + column)] = {}
        if (row, column) in prizes:
            if pays_on_exit:
                actions["exit"] = [Outcome(state, prizes[row, column], terminal=True)]
            continue
        for direction, (down, right) in MOVES.items():
            target = row + down, column + right
            if symbols.get(target) == "C":
                actions[direction] = [Outcome(start, sheets.number(words.get("fall_reward", "-100")))]
            elif target in numbers:
                prize = 0.0 if pays_on_exit else prizes.get(target, 0.0)
                actions[direction] = [Outcome(numbers[target], step_reward + prize)]
            elif words.get("walls") != "block":
                actions[direction] = [Outcome(state, step_reward)]
    world = _world(name, dynamics, start)
    cliffs = frozenset(place for place in symbols if symbols[place] == "C")
    labels = {numbers[place]: prize_label(prize) for place, prize in prizes.items()}
    return replace(
        world,
        gamma=sheets.number(words.get("gamma", "0.9")),
        p=sheets.number(words.get("p", "0")),
        slip="sideways" if words.get("slip") == "sideways" else "any",
        grid=GridMap(rows, columns, tuple(numbers), world.actions, cliffs, labels, bump_reward=step_reward),
    )


def _symbols(drawn: str | list[str]) -> dict[tuple[int, int], str]:
    lines = (drawn if isinstance(drawn, str) else "\n".join(drawn)).upper().splitlines()
    symbols: dict[tuple[int, int], str] = {}
    for row, line in enumerate(filter(str.strip, lines)):
        cells = [cell for word in line.split() for cell in (word if set(word) <= set("S.#C") else [word])]
        limits.at_most(len(symbols) + len(cells), limits.STATES, "cells")
        symbols |= {(row, column): cell for column, cell in enumerate(cells)}
    return symbols


def _world(name: str, dynamics: Dynamics, start: int) -> World:
    exits = [[o for each in actions.values() for o in each if o.probability > 0] for actions in dynamics.values()]
    entered_alive = {start} | {o.next_state for outcomes in exits for o in outcomes if not o.terminal}
    for state, (outcomes, actions) in enumerate(zip(exits, dynamics.values(), strict=True)):
        is_exit = state in entered_alive and any(outcome.terminal for outcome in outcomes)
        if not is_exit and all(outcome.next_state == state for outcome in outcomes):
            # Loops that pay nothing are still absorbing, and the rest of make_world is as it was.
            for action, each in actions.items():
                actions[action] = [outcome._replace(reward=0.0) for outcome in each]
    return make_world(name, dynamics, [(start, 1.0)])
