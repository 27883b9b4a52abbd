"""The dual simplex method, for where there is no SciPy, as in a browser. It suits small programs."""

import time
from typing import NamedTuple

import numpy as np

from qcore.runtime.arrays import Floats

SOLVED, OUT_OF_TIME, INFEASIBLE = 0, 1, 2  # as SciPy numbers them
_ROUNDING = 1e-9


class Result(NamedTuple):
    status: int
    x: Floats


def least_cost(costs: Floats, rows: Floats, bounds: Floats, seconds: float) -> Result:
    """The x ≥ 0 with `rows @ x <= bounds` that costs least. No cost may be negative, so x = 0 is where to start."""
    height, width = rows.shape
    # Each row gives one basic variable as its last cell, less the others times the variables that are at 0.
    table = np.block([[rows, bounds[:, None]], [costs, np.zeros(1)]])
    # The slack variables are numbered after those of x.
    at_zero, basic = np.arange(width), np.arange(width, width + height)
    deadline, pivots = time.monotonic() + seconds, 0
    while (negative := np.flatnonzero(table[:-1, -1] < -_ROUNDING)).size:
        if time.monotonic() > deadline:
            return Result(OUT_OF_TIME, np.zeros(width))
        # Bland's rule, the lowest number first, is slower but cannot go round in circles.
        is_careful = pivots > height + width
        row = negative[(basic[negative] if is_careful else table[negative, -1]).argmin()]
        helpful = np.flatnonzero(table[row, :-1] < -_ROUNDING)
        if not helpful.size:
            return Result(INFEASIBLE, np.zeros(width))
        prices = table[-1, helpful] / -table[row, helpful]
        cheapest = helpful[prices <= prices.min() + _ROUNDING]
        column = cheapest[(at_zero[cheapest] if is_careful else table[row, cheapest]).argmin()]
        _exchange(table, row, column)
        basic[row], at_zero[column] = at_zero[column], basic[row]
        pivots += 1
    values = np.zeros(width + height)
    values[basic] = table[:-1, -1]
    return Result(SOLVED, values[:width])


def _exchange(table: Floats, row: int, column: int) -> None:
    """The row's variable goes to 0, and the column's takes its place."""
    pivot = table[row, column]
    new_row, old_column = table[row] / pivot, table[:, column].copy()
    table -= np.outer(old_column, new_row)
    table[row] = new_row
    table[:, column] = -old_column / pivot
    table[row, column] = 1 / pivot
