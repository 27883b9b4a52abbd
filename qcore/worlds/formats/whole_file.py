"""A whole world as JSON, to the last bit: the form for any world that has no other file."""

import json
import math
from collections.abc import Mapping, Set
from dataclasses import replace
from typing import Any

from qcore import limits
from qcore.errors import InputError
from qcore.worlds.build import PROBABILITY_SLACK
from qcore.worlds.script import Script
from qcore.worlds.transitions import EPOCH
from qcore.worlds.world import MOVES, GridMap, Outcome, Outcomes, World, WorldFile

FORMAT = "qstep-world"
_SUFFIX = ".json"
_AS_THEY_ARE = ("name", "title", "source", "description", "gamma", "p", "slip", "hidden", "fixed_cap", "suggested")


def is_whole(file: WorldFile) -> bool:
    return file.name.lower().endswith(_SUFFIX)


def whole_file(world: World) -> WorldFile:
    if world.library is not None:
        raise InputError(f"{world.name} is a C library, which no file can hold.")
    text = json.dumps(_document(world), separators=(",", ":"), ensure_ascii=False, default=_plain)
    return WorldFile(world.name.replace("/", "-") + _SUFFIX, text + "\n", is_log=world.script is not None)


def parse_whole_world(text: str) -> World:
    """Nothing is merged or rescaled. The text may be anyone's, so everything is checked."""
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise InputError(f'This is not a Qstep world: its format is not "{FORMAT}".')
        world = _world(document)
        changes = tuple((_whole(step, 2**62), _world(later)) for step, later in document["changes"])
        _require(all((later.states, later.actions) == (world.states, world.actions) for _, later in changes))
    except InputError:
        raise
    except ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError:
        raise InputError("The world is damaged.") from None
    return replace(world, changes=changes)


def _document(world: World) -> dict[str, Any]:
    document = {"format": FORMAT} | {key: getattr(world, key) for key in _AS_THEY_ARE}
    return document | {
        "states": world.states,
        "actions": world.actions,
        "outcomes": [[list(map(_outcome_row, outcomes)) for outcomes in row] for row in world.outcomes],
        "starts": world.starts,
        "grid": world.grid and vars(world.grid),
        "positions": world.positions,
        "script": world.script and world.script[:],
        "changes": [(step, _document(later)) for step, later in world.changes],
    }


def _outcome_row(outcome: Outcome) -> list[float]:
    row = [outcome.next_state, outcome.reward, int(outcome.terminal), outcome.probability]
    return [*row, outcome.reward_sd] if outcome.reward_sd else row


def _plain(value: Any) -> object:
    if isinstance(value, Set):
        return sorted(value)
    return dict(value) if isinstance(value, Mapping) else value.tolist()


def _world(document: dict[str, Any]) -> World:
    states = _names(document["states"], limits.LOG_STATES if document["script"] else limits.STATES)
    count = len(states)
    world = World(
        name=_text(document["name"]),
        states=states,
        actions=tuple(_names(names, limits.ACTIONS) for names in document["actions"]),
        outcomes=tuple(tuple(_outcomes(each, count) for each in row) for row in document["outcomes"]),
        starts=tuple((_whole(state, count), _number(chance, 0, 1)) for state, chance in document["starts"]),
        description=_text(document["description"]),
        gamma=_number(document["gamma"], 0, 1),
        p=_number(document["p"], 0, 1),
        slip="sideways" if document["slip"] == "sideways" else "any",
        positions=document["positions"] and tuple((_number(x), _number(y)) for x, y in document["positions"]),
        hidden=bool(document["hidden"]),
        title=_text(document["title"]),
        source=_text(document["source"]),
        fixed_cap=_whole(document["fixed_cap"], limits.MAX_STEPS + 1) if document["fixed_cap"] else None,
        suggested={name: _text(text) for name, text in document["suggested"].items()},
    )
    _require(len(world.actions) == len(world.outcomes) == count)
    _require(world.positions is None or len(world.positions) == count)
    _require(sum(chance for _, chance in world.starts) > 0 and all(world.actions[state] for state, _ in world.starts))
    if document["grid"]:
        world = replace(world, grid=_grid(document["grid"], world))
    if document["script"]:
        world = replace(world, script=_script(document["script"], world))
    if world.script is None or any(world.outcomes):
        for actions, row in zip(world.actions, world.outcomes, strict=True):
            _require(len(actions) == len(row))
            _require(all(o.terminal or world.actions[o.next_state] for outcomes in row for o in outcomes))
    world.table()  # refuses an oversized one
    return world


def _outcomes(rows: list[list[Any]], count: int) -> Outcomes:
    outcomes = []
    for next_state, reward, terminal, probability, *noise in rows:
        reward_sd = _number(noise[0], 0) if noise else 0.0
        chance = _number(probability, 0, 1 + PROBABILITY_SLACK)
        outcomes.append(Outcome(_whole(next_state, count), _number(reward), bool(terminal), chance, False, reward_sd))
    _require(abs(math.fsum(outcome.probability for outcome in outcomes) - 1) <= PROBABILITY_SLACK)
    return tuple(outcomes)


def _grid(document: dict[str, Any], world: World) -> GridMap:
    rows, columns = (_whole(document[key], limits.STATES + 1) for key in ("rows", "columns"))
    limits.at_most(rows * columns, limits.STATES, "cells")
    count = len(world.states)

    def places(key: str) -> tuple[tuple[int, int], ...]:
        return tuple((_whole(row, rows), _whole(column, columns)) for row, column in document[key])

    def labels(key: str) -> dict[int, str]:
        return {_whole(int(state), count): _text(label) for state, label in document[key].items()}

    grid = GridMap(
        rows,
        columns,
        cells=places("cells"),
        directions=tuple(map(tuple, document["directions"])),
        cliffs=frozenset(places("cliffs")),
        labels=labels("labels"),
        goals=frozenset(_whole(state, count) for state in document["goals"]),
        bump_reward=_number(document["bump_reward"]),
        payments=labels("payments"),
        jumps={_whole(int(state), count): _whole(to, count) for state, to in document["jumps"].items()},
        wind=tuple(int(_number(push, -limits.STATES, limits.STATES)) for push in document["wind"]),
        walls=frozenset(_whole(state, count) for state in document["walls"]),
    )
    _require(len(grid.cells) == count and len(grid.wind) in (0, columns))
    _require(list(map(len, grid.directions)) == list(map(len, world.actions)))
    _require(all(name in MOVES or name == "exit" for names in grid.directions for name in names))
    return grid


def _script(rows: list[list[Any]], world: World) -> Script:
    for state, action, next_state, reward, terminal, truncated, epoch in rows:
        _whole(action, len(world.actions[_whole(state, len(world.states))]))
        _whole(next_state, len(world.states))
        _number(reward)
        _require(terminal in (0, 1) and truncated in (0, 1))
        _whole(epoch, len(rows) + 1)
    script = Script.from_rows(rows)
    _require(script[0, EPOCH] == 1)
    return script


def _names(values: list[Any], most: int) -> tuple[str, ...]:
    _require(isinstance(values, list) and len(set(values)) == len(values) <= most)
    return tuple(map(_text, values))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    value.encode()  # JSON can hold half of a character
    return value


def _number(value: Any, low: float = -limits.MAGNITUDE, high: float = limits.MAGNITUDE) -> float:
    _require(low <= value <= high)
    return float(value)


def _whole(value: Any, below: int) -> int:
    _require(0 <= value < below and value == int(value))
    return int(value)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
