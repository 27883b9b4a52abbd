"""Grid worlds: a map of symbols and a few rules become a World."""

from dataclasses import dataclass, replace
from typing import Literal

from qcore import limits
from qcore.errors import InputError
from qcore.numerals import short
from qcore.worlds.build import make_world
from qcore.worlds.world import MOVES, GridMap, Outcome, World

START, OPEN, WALL, CLIFF = "S", ".", "#", "C"
Cell = str | float  # a symbol, or a terminal cell's reward


@dataclass(frozen=True)
class Grid:
    """The contents of a grid file. docs/worlds.md explains each field."""

    map: tuple[tuple[Cell, ...], ...]
    step_reward: float = 0.0
    pay: Literal["entry", "exit"] = "entry"
    walls: Literal["bump", "block"] = "bump"
    slip: Literal["any", "sideways"] = "any"
    fall_reward: float = -100.0
    gamma: float = 0.9
    p: float = 0.0


def grid_world(grid: Grid, name: str, description: str = "") -> World:
    rows, columns = len(grid.map), len(grid.map[0])
    limits.at_most(rows * columns, limits.STATES, "cells")
    symbols = {(row, column): cell for row, line in enumerate(grid.map) for column, cell in enumerate(line)}
    cells = [place for place, cell in symbols.items() if cell not in (WALL, CLIFF)]
    numbers = {place: state for state, place in enumerate(cells)}
    start = numbers[_only_start(symbols)]

    def actions_at(place: tuple[int, int]) -> dict[str, list[Outcome]]:
        here = symbols[place]
        if not isinstance(here, str):
            return {"exit": [Outcome(numbers[place], here, terminal=True)]} if grid.pay == "exit" else {}
        actions = {}
        for direction, (down, right) in MOVES.items():
            target = (place[0] + down, place[1] + right)
            there = symbols.get(target, WALL)
            if there == CLIFF:
                actions[direction] = [Outcome(start, grid.fall_reward)]
            elif there != WALL:
                prize = there if grid.pay == "entry" and not isinstance(there, str) else 0.0
                actions[direction] = [Outcome(numbers[target], grid.step_reward + prize)]
            elif grid.walls == "bump":
                actions[direction] = [Outcome(numbers[place], grid.step_reward)]
        return actions

    dynamics = {str(row * columns + column): actions_at((row, column)) for row, column in cells}
    world = make_world(name, dynamics, [(start, 1.0)])
    grid_map = GridMap(
        rows,
        columns,
        cells=tuple(cells),
        directions=world.actions,
        cliffs=frozenset(place for place, cell in symbols.items() if cell == CLIFF),
        labels={numbers[at]: prize_label(cell) for at, cell in symbols.items() if not isinstance(cell, str)},
        bump_reward=grid.step_reward,
    )
    return replace(world, description=description, gamma=grid.gamma, p=grid.p, slip=grid.slip, grid=grid_map)


def prize_label(reward: float) -> str:
    return ("+" if reward > 0 else "") + short(reward)


def _only_start(symbols: dict[tuple[int, int], Cell]) -> tuple[int, int]:
    starts = [place for place, cell in symbols.items() if cell == START]
    if not starts:
        raise InputError("The map has no start. Mark one cell with S.")
    if len(starts) > 1:
        places = " and ".join(f"row {row + 1}, column {column + 1}" for row, column in starts[:2])
        raise InputError(f"The map has {len(starts)} starts, at {places}. Keep one S.")
    return starts[0]
