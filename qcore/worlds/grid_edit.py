"""Changes to a grid's map that always leave it with exactly one start."""

from dataclasses import replace

from qcore.errors import InputError
from qcore.worlds.grid import OPEN, START, Cell, Grid


def painted(grid: Grid, row: int, column: int, cell: Cell) -> Grid:
    """Painting a cell with what it already holds clears it. Painting the start moves it."""
    there = grid.map[row][column]
    if there == START:
        if cell == START:
            return grid
        raise InputError("That cell is the start. Move the start first.")
    rows = [[OPEN if old == START == cell else old for old in line] for line in grid.map]
    rows[row][column] = OPEN if there == cell else cell
    return replace(grid, map=tuple(map(tuple, rows)))


def resized(grid: Grid, rows: int, columns: int) -> Grid:
    """Grows or shrinks at the bottom and on the right. A start that is cut off moves to the bottom left."""
    lines = [[*line, *[OPEN] * columns][:columns] for line in [*grid.map, *[()] * rows][:rows]]
    if not any(START in line for line in lines):
        lines[-1][0] = START
    return replace(grid, map=tuple(map(tuple, lines)))
