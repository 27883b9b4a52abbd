"""Finds the simplest lattice that a graph with cycles fits, if it fits one convincingly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product
from operator import contains
from statistics import fmean

import networkx as nx

from qcore.diagram import clues, lattices
from qcore.diagram.embed import Budget, Puzzle, embed
from qcore.diagram.lattices import Lattice, Placement

MOST_DIMENSIONS = 13
_FILLED = 0.7  # the least share of a shape's cells that must hold states
_RETRIED_SIZES = 400
_GUESSED_SIZES = 120  # up to this many states, any plausible size of cylinder or torus is tried


@dataclass(frozen=True)
class Fit:
    lattice: Lattice
    cells: Placement
    walls: int  # neighbouring states that would have shown an edge, had there been one
    unknown_pairs: int  # neighbouring states that could not have
    holes: int  # empty cells inside the shape
    from_clues: bool = False

    @property
    def flaws(self) -> int:
        """How much must be added to the shape's name to describe it. Wrapping round counts as one."""
        return self.walls + self.holes + bool(self.lattice.columns)

    def measured_on(self, graph: nx.Graph, seen: clues.Sighting) -> Fit:
        """The same cells, for a graph with other edges."""
        return measured(self.cells, Puzzle(neighbour_sets(graph), seen.loose, []), self.lattice, self.from_clues)


def neighbour_sets(graph: nx.Graph) -> list[frozenset[int]]:
    return [frozenset(graph[state]) for state in range(len(graph))]


def puzzle_of(graph: nx.Graph, loose: frozenset[int]) -> tuple[Puzzle, clues.Across]:
    joined = neighbour_sets(graph)
    across = clues.squares_by_edge(joined) if max(map(len, joined)) <= 4 or nx.is_bipartite(graph) else {}
    core = nx.k_core(graph, 2)
    firmness = [
        (state in core)
        * (1 + sum(len(others & joined[other]) + len(across.get((state, other), ())) for other in others))
        for state, others in enumerate(joined)
    ]
    return Puzzle(joined, loose, firmness), across


def best_fit(graph: nx.Graph, seen: clues.Sighting) -> Fit | None:
    """The nodes are 0, 1, 2 and so on."""
    if max(degree for _, degree in graph.degree) > MOST_DIMENSIONS:
        return None
    joined, thin = neighbour_sets(graph), seen.thin
    numbered = list(clues.by_numbers(clues.state_numbers(seen.names), graph.edges))
    guesses = _guesses(seen, joined, [cells for cells, _ in numbered])
    if len(graph) > _RETRIED_SIZES:
        # Most large worlds are plain grids that their names give away, and need no search.
        plain = _from_guesses(Puzzle(joined, seen.loose, []), lattices.square(), guesses)
        if plain and 10 * plain.walls <= graph.number_of_edges():
            return plain
    puzzle, across = puzzle_of(graph, seen.loose)
    budget = Budget(10 * len(graph) + 5000)
    candidates = list(_candidates(graph, joined, across, [width for _, width in numbered], thin))

    fits: list[Fit] = []
    for walls in (False, True):
        for lattice in candidates:
            if any(fit.flaws <= _fewest_holes(lattice, len(graph)) + bool(lattice.columns) for fit in fits):
                continue
            fit = _tidiest(puzzle, lattice, walls, budget, guesses)
            if fit and not thin:
                fit = _squeezed(fit, puzzle)
            if fit and _is_convincing(fit, joined, thin):
                fits.append(fit)
                # Without walls, a flat or a large fit is no accident, so the search can end.
                large_and_full = len(graph) > max(_RETRIED_SIZES, 10 * fit.holes)
                if fit.walls == 0 and (large_and_full or not lattice.columns):
                    return min(fits, key=lambda fit: fit.flaws)
    return min(fits, key=lambda fit: fit.flaws, default=None)


def _guesses(seen: clues.Sighting, joined: list[frozenset[int]], numbered: list[Placement]) -> list[Placement]:
    steps = dict(seen.steps)
    guesses = [clues.facing(cells, steps) for cells in clues.by_coordinates(seen.names)]
    guesses += numbered + list(clues.by_actions(steps, joined))
    return guesses + [{state: (row, -column) for state, (row, column) in cells.items()} for cells in numbered]


def _from_guesses(puzzle: Puzzle, lattice: Lattice, guesses: list[Placement]) -> Fit | None:
    for cells in guesses:
        if _holds(cells, puzzle, lattice):
            return measured(cells, puzzle, lattice, from_clues=True)
    return None


def _candidates(
    graph: nx.Graph, joined: list[frozenset[int]], across: clues.Across, widths: list[int], thin: bool
) -> Iterator[Lattice]:
    """The lattices whose small faces the graph has, simplest first."""
    size, degree, two_coloured = len(joined), max(map(len, joined)), nx.is_bipartite(graph)
    triangles = [len(joined[a] & joined[b]) for a, b in graph.edges]
    squares = [len(opposite) for opposite in across.values()] or [0]
    if two_coloured and degree <= 4 and max(squares) <= 2 and (max(squares) or not thin):
        yield lattices.square()
    if two_coloured and degree <= 3 and not max(squares):
        yield lattices.honeycomb()
    if fmean(map(bool, triangles)) >= (0.5 if thin else 0.75):
        if max(triangles) <= 2 and degree <= 6:
            yield lattices.triangular()
        if max(triangles) <= 4 and degree <= 8:
            yield lattices.king()
    dimensions = max(3, degree, math.ceil(math.log2(size)))
    if two_coloured and size >= _FILLED * 2**dimensions and fmean(squares) >= (dimensions - 1) / 2:
        yield lattices.hypercube(dimensions)
    if degree > 4 or max(triangles) > 1 or fmean(map(bool, squares)) < 0.6:
        return
    # Rings of three are triangles and rings of four are squares, which hides them from `periods`.
    rounds = [*clues.periods(across), *widths, 3, 4, *range(5, 13 if size <= _GUESSED_SIZES else 0)]
    rounds = [n for n in dict.fromkeys(rounds) if n > 4 or (n == 3 and max(triangles)) or (n == 4 and max(squares) > 1)]
    for columns in rounds:
        if (columns % 2 == 0) == two_coloured and (columns == 3) == bool(max(triangles)):
            yield lattices.square(0, columns)
    rounds += [math.ceil(size / n) + extra for n in rounds if n <= 4 for extra in range(3)]
    for rows, columns in sorted(combinations_with_replacement(sorted(set(rounds)), 2), key=math.prod):
        parity_fits = (rows % 2 == columns % 2 == 0) == two_coloured and (rows == 3) == bool(max(triangles))
        if rows > 2 and size <= rows * columns <= size / _FILLED and parity_fits:
            yield lattices.square(rows, columns)


def _fewest_holes(lattice: Lattice, size: int) -> int:
    if lattice.rows:
        return lattice.rows * lattice.columns - size
    return -size % lattice.columns if lattice.columns else 0


def _tidiest(puzzle: Puzzle, lattice: Lattice, walls: bool, budget: Budget, guesses: list[Placement]) -> Fit | None:
    if guessed := _from_guesses(puzzle, lattice, guesses):
        return guessed
    fits: list[Fit] = []
    # Dead ends and hinges can lie in several ways, so a flawed fit is tried again in another way.
    for variation in range(1 if len(puzzle.joined) > _RETRIED_SIZES or lattice.rows else 2 if lattice.columns else 4):
        found = embed(puzzle, lattice, walls, budget, variation)
        if found is None:
            break
        fits.append(measured(found, puzzle, lattice))
        if fits[-1].walls == fits[-1].holes == 0:
            break
    return min(fits, key=lambda fit: 2 * fit.walls + fit.holes, default=None)


def _squeezed(fit: Fit, puzzle: Puzzle) -> Fit:
    """A dead end may stick out of a rectangle merely to avoid a wall. Try the smaller rectangles."""
    size = len(fit.cells)
    if fit.from_clues or fit.lattice.shape not in ("grid", "king") or size > _RETRIED_SIZES:
        return fit
    boxes = [(rows, columns) for rows in range(2, size) for columns in range(rows, (size + fit.holes - 1) // rows + 1)]
    budget = Budget(10 * size + 1000)
    for box in sorted((box for box in boxes if size <= math.prod(box)), key=math.prod)[:12]:
        if cells := embed(puzzle, replace(fit.lattice, box=box), True, budget, variation=1):
            fit = min(measured(cells, puzzle, fit.lattice), fit, key=lambda each: each.flaws)
            break
    return fit


def _holds(cells: Placement, puzzle: Puzzle, lattice: Lattice) -> bool:
    """Each state has a cell of its own, and every edge joins two neighbouring cells."""
    return len(set(cells.values())) == len(cells) and all(
        cells[other] in lattice.neighbours(cells[state])
        for state, others in enumerate(puzzle.joined)
        for other in others
    )


def measured(cells: Placement, puzzle: Puzzle, lattice: Lattice, from_clues: bool = False) -> Fit:
    occupants = {cell: state for state, cell in cells.items()}
    unjoined = [
        {state, other} <= puzzle.loose
        for state, cell in cells.items()
        for other in map(occupants.get, lattice.neighbours(cell))
        if other is not None and other > state and other not in puzzle.joined[state]
    ]
    rows: dict[int, list[int]] = {}
    for row, column in occupants:
        rows.setdefault(row, []).append(column)
    if lattice.shape in ("triangular", "honeycomb"):
        area = sum(max(columns) - min(columns) + 1 for columns in rows.values())
    else:
        width = max(map(max, rows.values())) - min(map(min, rows.values())) + 1
        area = (lattice.rows or len(rows)) * (lattice.columns or width)
    return Fit(lattice, cells, len(unjoined) - sum(unjoined), sum(unjoined), area - len(cells), from_clues)


def _is_convincing(fit: Fit, joined: list[frozenset[int]], thin: bool) -> bool:
    """Almost any sparse graph can be bent onto some lattice. A true one is compact, and has few walls."""
    shape, edges = fit.lattice.shape, sum(map(len, joined)) // 2
    cycles, filled = edges - len(joined) + 1, len(joined) / (len(joined) + fit.holes)
    wall_share = fit.walls / (edges + fit.walls)
    # A small graph fits by luck more easily, so it is allowed fewer walls.
    few_walls = wall_share <= max(0, 0.2 - 0.5 / math.sqrt(edges))
    if shape == "grid":
        compact = filled >= 0.75 or (filled >= 0.55 and cycles >= 3)
        # Each cycle that closes on the lattice is evidence, which pays for a flaw or two.
        paid_for = fit.walls < 2 * cycles if cycles >= 4 else fit.walls == 0 or fit.flaws <= cycles
        enough = thin or cycles >= 7 or (compact and paid_for)
        return fit.from_clues or (wall_share <= 0.35 and enough)
    if shape == "honeycomb":
        faces = hexagons(fit.cells, joined)
        return faces >= max(cycles / 2, 1 if thin else max(2, len(joined) / 10)) and wall_share <= 0.2
    if shape in ("triangular", "king"):
        if thin:
            return wall_share <= 0.3
        # Luck seldom fills a whole outline, so that earns a small lattice a few more walls.
        is_whole = fit.walls <= 3 and fit.flaws <= cycles / 2 and _outline_gaps(fit) <= 1
        return cycles >= max(4, len(joined) / 2) and (few_walls or is_whole) and filled >= _FILLED
    sound = wall_share <= 0.2 if shape == "hypercube" else few_walls and _wraps(fit, joined)
    return sound and filled >= _FILLED and cycles >= 4


def _outline_gaps(fit: Fit) -> int:
    """Empty cells within the narrowest bounds that hold all states, along each of the lattice's directions."""
    extent = fit.lattice.extent
    spans = [range(min(values), max(values) + 1) for values in zip(*map(extent, fit.cells.values()), strict=True)]
    inside = [cell for cell in product(spans[0], spans[1]) if all(map(contains, spans, extent(cell), strict=True))]
    return len(inside) - len(fit.cells)


def _wraps(fit: Fit, joined: list[frozenset[int]]) -> bool:
    """A flat patch also lies on a cylinder. The edges must go all the way round."""
    links = [(fit.cells[state], fit.cells[other]) for state, others in enumerate(joined) for other in others]
    return all(
        len({frozenset((a[axis], b[axis])) for a, b in links if a[axis] != b[axis]}) == period
        for axis, period in enumerate((fit.lattice.rows, fit.lattice.columns))
        if period
    )


def hexagons(cells: Placement, joined: Sequence[frozenset[int]]) -> int:
    """The whole bricks of a honeycomb."""
    occupants = {cell: state for state, cell in cells.items()}
    count = 0
    for row, column in occupants:
        rim = [
            occupants.get((row + down, column + right), -1)
            for down, right in ((0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0))
        ]
        count += -1 not in rim and all(rim[side - 1] in joined[rim[side]] for side in range(6))
    return count
