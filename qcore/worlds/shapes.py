"""The graphs that hidden worlds are built on: a position for each place, and pairs of places."""

import math
from collections.abc import Callable, Hashable, Iterable
from itertools import combinations, product
from typing import NamedTuple

type Point = tuple[float, float]


class Shape(NamedTuple):
    positions: list[Point]
    edges: list[tuple[int, int]]


def _lattice(
    rows: int, columns: int, position: Callable[[int, int], Point], reach: Callable[[int, int], Iterable[Hashable]]
) -> Shape:
    cells = list(product(range(rows), range(columns)))
    numbers: dict[Hashable, int] = {cell: number for number, cell in enumerate(cells)}
    edges = [(numbers[cell], numbers[other]) for cell in cells for other in reach(*cell) if other in numbers]
    return Shape([position(*cell) for cell in cells], edges)


def _square(row: int, column: int) -> Point:
    return column, row


def circle_point(turn: float, radius: float) -> Point:
    """Clockwise from the top, with y growing downwards."""
    return radius * math.sin(math.tau * turn), -radius * math.cos(math.tau * turn)


def triangular_point(row: int, column: int) -> Point:
    """Each row sits half a place to the right of the one above."""
    return column + row / 2, row * math.sqrt(3) / 2


def honeycomb_point(row: int, column: int) -> Point:
    """A brick wall bent into hexagons. Places whose row and column add up to an even number link down."""
    return column * math.sqrt(3) / 2, 1.5 * row + (0.5 if (row + column) % 2 == 0 else 0)


def cylinder_point(row: int, column: int, columns: int) -> Point:
    """Seen from one end: rings inside one another."""
    return circle_point(column / columns, max(1.0, columns / math.tau) + row)


def hypercube_point(corner: int, dimensions: int) -> Point:
    """Each dimension is a step in its own direction; unequal lengths keep the corners apart."""
    steps = [(4.0, 0.0), (0.0, 4.0), (1.5, -1.1), (7.6, 1.3), (-0.7, 7.4)]
    steps += [(15.3 * 2**i, 0.4) if even else (0.4, 15.3 * 2**i) for i in range(5) for even in (True, False)]
    chosen = [steps[bit] for bit in range(dimensions) if corner >> bit & 1]
    return sum(x for x, _ in chosen) / 2, sum(y for _, y in chosen) / 2


def tree_points(children: dict[int, list[int]], root: int) -> dict[int, Point]:
    """Leaves side by side, and each parent centred above its children."""
    depths, order, stack = {root: 0}, [], [root]
    while stack:
        order.append(place := stack.pop())
        depths |= dict.fromkeys(children[place], depths[place] + 1)
        stack += reversed(children[place])
    across = {leaf: float(rank) for rank, leaf in enumerate(place for place in order if not children[place])}
    for place in reversed(order):
        if children[place]:
            across[place] = (across[children[place][0]] + across[children[place][-1]]) / 2
    return {place: (across[place], 1.2 * depths[place]) for place in order}


def grid(rows: int, columns: int) -> Shape:
    return _lattice(rows, columns, _square, lambda r, c: [(r, c + 1), (r + 1, c)])


def king(rows: int, columns: int) -> Shape:
    return _lattice(rows, columns, _square, lambda r, c: [(r, c + 1), (r + 1, c - 1), (r + 1, c), (r + 1, c + 1)])


def triangular(rows: int, columns: int) -> Shape:
    return _lattice(rows, columns, triangular_point, lambda r, c: [(r, c + 1), (r + 1, c - 1), (r + 1, c)])


def honeycomb(rows: int, columns: int) -> Shape:
    return _lattice(rows, columns, honeycomb_point, lambda r, c: [(r, c + 1), (r + 1, c)][: 2 - (r + c) % 2])


def cylinder(rows: int, columns: int) -> Shape:
    return _lattice(
        rows, columns, lambda r, c: cylinder_point(r, c, columns), lambda r, c: [(r, (c + 1) % columns), (r + 1, c)]
    )


def torus(rows: int, columns: int) -> Shape:
    return _lattice(rows, columns, _square, lambda r, c: [(r, (c + 1) % columns), ((r + 1) % rows, c)])


def hypercube(dimensions: int) -> Shape:
    corners = range(2**dimensions)
    edges = [(a, b) for a, b in combinations(corners, 2) if (a ^ b).bit_count() == 1]
    return Shape([hypercube_point(corner, dimensions) for corner in corners], edges)


def tree(parents: list[int]) -> Shape:
    """Place 0 is the root, and place i + 1 hangs from `parents[i]`."""
    edges = [(parent, child) for child, parent in enumerate(parents, 1)]
    children: dict[int, list[int]] = {place: [] for place in range(len(parents) + 1)}
    for parent, child in edges:
        children[parent].append(child)
    points = tree_points(children, 0)
    return Shape([points[place] for place in children], edges)
