"""Grid worlds: a map of symbols and a few rules become a World."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.text.numerals import short
from qcore.worlds.build import make_world
from qcore.worlds.world import MOVES, GridMap, Outcome, World

START, OPEN, WALL, CLIFF = "S", ".", "#", "C"
type Cell = str | float  # a symbol, a token of `Grid.cells`, or a terminal cell's reward
type Place = tuple[int, int]  # row and column


class Meaning(NamedTuple):
    """What a cell does."""

    reward: float = 0.0  # for entering it; with `to`, for leaving it
    end: bool = False
    start: bool = False
    to: str | None = None  # the token of the cell to which every action leads
    wall: bool = False
    cliff: bool = False


USUAL_MEANINGS = {START: Meaning(start=True), OPEN: Meaning(), WALL: Meaning(wall=True), CLIFF: Meaning(cliff=True)}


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
    bump_reward: float | None = None  # None: the step reward
    wind: tuple[int, ...] = ()
    names: Literal["numbers", "xy"] = "numbers"
    cells: tuple[tuple[str, Meaning], ...] = ()

    def tokens(self) -> dict[Place, Cell]:
        return {(row, column): cell for row, line in enumerate(self.map) for column, cell in enumerate(line)}

    def meanings(self) -> dict[Place, Meaning]:
        known = USUAL_MEANINGS | dict(self.cells)
        return {
            place: known[cell] if isinstance(cell, str) else Meaning(cell, end=True)
            for place, cell in self.tokens().items()
        }


def grid_world(grid: Grid, name: str) -> World:
    rows, columns = len(grid.map), len(grid.map[0])
    limits.at_most(rows * columns, limits.STATES, "cells")
    if grid.wind and len(grid.wind) != columns:
        raise InputError(f"wind has {len(grid.wind)} numbers, but the map has {columns} columns. Give one for each.")
    rules = _Rules(grid)
    numbers, meanings = rules.numbers, rules.meanings
    dynamics = {state: rules.actions_at(place) for state, place in _state_names(grid, list(numbers)).items()}
    world = make_world(name, dynamics, [(rules.start, 1.0)])
    paid = {state: meanings[place] for place, state in numbers.items()}
    grid_map = GridMap(
        rows,
        columns,
        cells=tuple(numbers),
        directions=world.actions,
        cliffs=frozenset(place for place, meaning in meanings.items() if meaning.cliff),
        labels={state: prize_label(meaning.reward) for state, meaning in paid.items() if meaning.end},
        bump_reward=rules.bump_reward,
        payments={state: prize_label(each.reward) for state, each in paid.items() if each.reward and not each.end},
        jumps={numbers[place]: target for place, target in rules.jumps.items()},
        wind=grid.wind,
    )
    return replace(world, gamma=grid.gamma, p=grid.p, slip=grid.slip, grid=grid_map)


def prize_label(reward: float) -> str:
    return ("+" if reward > 0 else "") + short(reward)


class _Rules:
    """Where each move leads, and what it pays."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.meanings = grid, grid.meanings()
        places = [place for place, meaning in self.meanings.items() if not (meaning.wall or meaning.cliff)]
        self.numbers = {place: state for state, place in enumerate(places)}
        self.start = self.numbers[_only_start(self.meanings)]
        self.bump_reward = grid.step_reward if grid.bump_reward is None else grid.bump_reward
        self._places: dict[Cell, list[Place]] = {}
        for place, token in grid.tokens().items():
            self._places.setdefault(token, []).append(place)
        self.jumps = {place: self._target(each.to) for place, each in self.meanings.items() if each.to is not None}

    def actions_at(self, place: Place) -> dict[str, list[Outcome]]:
        here = self.meanings[place]
        if here.end:
            leave = Outcome(self.numbers[place], here.reward, terminal=True)
            return {"exit": [leave]} if self.grid.pay == "exit" else {}
        if place in self.jumps:
            return {direction: [Outcome(self.jumps[place], here.reward)] for direction in MOVES}
        actions = {}
        for direction, (down, right) in MOVES.items():
            bumps = self._is_wall((place[0] + down, place[1] + right))
            if not bumps or self.grid.walls == "bump":
                actions[direction] = [self._outcome(place, self._landing(place, down, right), bumps)]
        return actions

    def _landing(self, place: Place, down: int, right: int) -> Place:
        """The wind of the column that is left adds to the move. Walls and edges stop both."""
        row, column = place
        down -= self.grid.wind[column] if self.grid.wind else 0
        if not self._is_wall((row, column + right)):
            column += right
        step = 1 if down > 0 else -1
        for _ in range(abs(down)):
            if self._is_wall((row + step, column)):
                break
            row += step
        return row, column

    def _outcome(self, place: Place, landing: Place, bumps: bool) -> Outcome:
        there = self.meanings[landing]
        if there.cliff:
            return Outcome(self.start, self.grid.fall_reward)
        pays_on_leaving = there.to is not None or (there.end and self.grid.pay == "exit")
        prize = 0.0 if pays_on_leaving or landing == place else there.reward
        return Outcome(self.numbers[landing], (self.bump_reward if bumps else self.grid.step_reward) + prize)

    def _is_wall(self, place: Place) -> bool:
        return place not in self.meanings or self.meanings[place].wall

    def _target(self, token: str) -> int:
        places = self._places.get(token, [])
        if len(places) != 1:
            raise InputError(
                f"A jump leads to {quoted(token)}, which must stand once on the map, not {len(places)} times."
            )
        if places[0] not in self.numbers:
            raise InputError(f"A jump leads to {quoted(token)}, which is a wall or a cliff.")
        return self.numbers[places[0]]


def _state_names(grid: Grid, places: list[Place]) -> dict[str, Place]:
    tokens, listed = grid.tokens(), dict(grid.cells)
    counts = Counter(tokens.values())
    names: dict[str, Place] = {}
    for row, column in places:
        token = tokens[row, column]
        if token in listed and counts[token] == 1:
            name = str(token)
        elif grid.names == "xy":
            name = f"({column + 1},{len(grid.map) - row})"
        else:
            name = str(row * len(grid.map[0]) + column)
        if name in names:
            raise InputError(f"Two cells would be named {quoted(name)}, one of them by its place. Use another token.")
        names[name] = row, column
    return names


def _only_start(meanings: dict[Place, Meaning]) -> Place:
    starts = [place for place, meaning in meanings.items() if meaning.start]
    if not starts:
        raise InputError("The map has no start. Mark one cell with S.")
    if len(starts) > 1:
        places = " and ".join(f"row {row + 1}, column {column + 1}" for row, column in starts[:2])
        raise InputError(f"The map has {len(starts)} starts, at {places}. Keep one S.")
    return starts[0]
