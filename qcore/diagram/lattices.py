"""The regular shapes that a graph may be laid on. A cell is (row, column)."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

type Cell = tuple[int, int]
type Placement = dict[int, Cell]

_SQUARE = ((0, 1), (1, 0), (0, -1), (-1, 0))


@dataclass(frozen=True)
class Lattice:
    shape: str
    neighbours: Callable[[Cell], tuple[Cell, ...]]
    distance: Callable[[Cell, Cell], int]  # never more than the true number of moves
    first_moves: tuple[Cell, ...]  # from (0, 0); all others are these turned or mirrored
    extent: Callable[[Cell], tuple[int, ...]] = lambda cell: cell  # coordinates to keep in narrow bounds
    rows: int = 0  # after how many the lattice wraps round; 0 if it does not
    columns: int = 0
    box: tuple[int, ...] = ()  # the sides that all cells must fit in, the shortest first


def _stepping(*steps: Cell, rows: int = 0, columns: int = 0) -> Callable[[Cell], tuple[Cell, ...]]:
    @functools.cache
    def neighbours(cell: Cell) -> tuple[Cell, ...]:
        moved = ((cell[0] + down, cell[1] + right) for down, right in steps)
        return tuple((row % rows if rows else row, column % columns if columns else column) for row, column in moved)

    return neighbours


def _apart(one: int, other: int, period: int) -> int:
    gap = abs(one - other)
    return min(gap, period - gap) if period else gap


def square(rows: int = 0, columns: int = 0) -> Lattice:
    """A grid; a cylinder if its columns wrap; a torus if its rows do too."""
    return Lattice(
        "torus" if rows else "cylinder" if columns else "grid",
        _stepping(*_SQUARE, rows=rows, columns=columns),
        lambda a, b: _apart(a[0], b[0], rows) + _apart(a[1], b[1], columns),
        _SQUARE[: 1 + (rows != columns)],
        lambda cell: () if rows else cell[:1] if columns else cell,
        rows,
        columns,
    )


def king() -> Lattice:
    steps = _stepping(*_SQUARE, (1, 1), (1, -1), (-1, 1), (-1, -1))
    return Lattice("king", steps, lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1])), ((0, 1), (1, 1)))


def triangular() -> Lattice:
    return Lattice(
        "triangular",
        _stepping(*_SQUARE, (1, -1), (-1, 1)),
        lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[0] + a[1] - b[0] - b[1])),
        ((0, 1),),
        lambda cell: (*cell, cell[0] + cell[1]),
    )


def honeycomb() -> Lattice:
    """As a brick wall: cells whose row and column add up to an even number link down, the others up."""

    def neighbours(cell: Cell) -> tuple[Cell, ...]:
        row, column = cell
        return (row, column + 1), (row, column - 1), (row + 1 - (row + column) % 2 * 2, column)

    def extent(cell: Cell) -> tuple[int, ...]:
        return cell[0], (cell[0] + cell[1] + 1) // 2, (cell[1] - cell[0]) // 2

    return Lattice("honeycomb", neighbours, square().distance, ((0, 1),), extent)


def hypercube(dimensions: int) -> Lattice:
    """The column is the corner's number, one bit for each dimension."""
    return Lattice(
        "hypercube",
        functools.cache(lambda cell: tuple((0, cell[1] ^ 1 << bit) for bit in range(dimensions))),
        lambda a, b: (a[1] ^ b[1]).bit_count(),
        ((0, 1),),
        lambda cell: (),
        1,
        2**dimensions,
    )
