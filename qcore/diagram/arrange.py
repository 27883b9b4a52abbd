"""Names a connected graph's shape, places its states, and says its rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import networkx as nx

from qcore.diagram import clues
from qcore.diagram.fit import Fit, hexagons, neighbour_sets
from qcore.diagram.free_layout import free_layout
from qcore.diagram.jumps import fit_with_jumps
from qcore.diagram.lattices import Cell, Placement
from qcore.text.numerals import counted
from qcore.worlds import shapes
from qcore.worlds.shapes import Point

WRAPPING = ("cylinder", "torus")
_JOINS = {
    "grid": "each state joins those above, below, left and right",
    "king": "each state joins all eight around it, diagonals included",
    "triangular": "each state joins those left and right, two above and two below",
    "honeycomb": "each state joins the three around it",
    "cylinder": "each state joins those above, below, left and right, and each row wraps round",
    "torus": "each state joins those above, below, left and right, and both directions wrap round",
    "hypercube": "each state joins those that differ from it in one coordinate",
}


@dataclass(frozen=True)
class Arrangement:
    shape: str
    clauses: list[str]
    positions: dict[int, Point]  # y grows downwards; joined states are about 1 apart
    size: tuple[int, ...] = ()  # such as (rows, columns)
    flaws: int = 0  # walls and empty cells
    jumps: list[clues.Pair] = field(default_factory=list)  # edges that the shape leaves out


def arrange(graph: nx.Graph, seen: clues.Sighting) -> Arrangement:
    arrangement = None
    if nx.is_connected(graph):
        if graph.number_of_edges() < len(graph) or max(degree for _, degree in graph.degree) == 2:
            arrangement = _without_lattice(graph)
        else:
            fit, jumps = fit_with_jumps(graph, seen)
            if fit:
                graph = nx.restricted_view(graph, [], jumps) if jumps else graph
                arrangement = replace(_on_lattice(fit, neighbour_sets(graph), seen.final), jumps=jumps)
    if arrangement is None:
        sizes = f"{counted(len(graph), 'state')} and {counted(graph.number_of_edges(), 'edge')}"
        arrangement = Arrangement(
            "unknown", [f"unknown: no simple shape was found for these {sizes}"], free_layout(graph, graph.edges)
        )
    arrangement.clauses.extend(_number_pattern(graph, seen.names, arrangement))
    return arrangement


def _without_lattice(graph: nx.Graph) -> Arrangement:
    size, ends = len(graph), [state for state, degree in graph.degree if degree < 2]
    if len(ends) > 2:
        root = _middle(graph)
        tree = nx.bfs_tree(graph, root, sort_neighbors=sorted)
        rule = [
            f"a tree of {counted(size, 'state')} with {len(ends):,} leaves",
            "exactly one route joins any two states",
        ]
        return Arrangement(
            "tree", rule, shapes.tree_points({state: list(tree[state]) for state in tree}, root), (size,)
        )
    order = list(nx.dfs_preorder_nodes(graph, min(ends, default=0), sort_neighbors=sorted))
    if ends:
        positions: dict[int, Point] = {state: (place, 0) for place, state in enumerate(order)}
        return Arrangement(
            "line",
            [f"a line of {counted(size, 'state')}", "each joins the one before it and the one after"],
            positions,
            (size,),
        )
    positions = {state: shapes.cylinder_point(0, place, size) for place, state in enumerate(order)}
    return Arrangement(
        "ring", [f"a ring of {counted(size, 'state')}", "each joins the two beside it"], positions, (size,)
    )


def _middle(tree: nx.Graph) -> int:
    """Halfway along the longest path, which starts at the state furthest from any other."""
    far_end = list(nx.single_source_shortest_path_length(tree, 0))[-1]
    path = nx.shortest_path(tree, far_end, list(nx.single_source_shortest_path_length(tree, far_end))[-1])
    return int(path[len(path) // 2])


def _on_lattice(fit: Fit, joined: list[frozenset[int]], final: bool) -> Arrangement:
    shape, cells, holes = fit.lattice.shape, _upright(fit), fit.holes
    rows, columns = (max(cell[axis] for cell in cells.values()) + 1 for axis in (0, 1))
    rows, columns = fit.lattice.rows or rows, fit.lattice.columns or columns
    size: tuple[int, ...] = (rows, columns)
    point: Callable[[int, int], Point] = lambda row, column: (column, row)  # noqa: E731
    outline = f"{rows} rows of {columns}"
    if shape == "triangular":
        lengths, point = _row_lengths(cells), shapes.triangular_point
        holes, size = sum(lengths) - len(cells), (rows, max(lengths))
        outline = f"{rows} staggered rows of " + " to ".join(map(str, sorted({min(lengths), max(lengths)})))
    elif shape == "honeycomb":
        size, point = (hexagons(cells, joined),), shapes.honeycomb_point
        holes, outline = (0, f"a honeycomb of {counted(len(cells), 'state')} with {counted(size[0], 'whole hexagon')}")
    elif shape in WRAPPING:
        outline = f"a {shape} of {outline}"
    elif shape == "hypercube":
        size = (columns.bit_length() - 1,)
        outline, point = (
            f"the corners of a cube in {size[0]} dimensions",
            lambda _, corner: shapes.hypercube_point(corner, size[0]),
        )
    clauses = [outline, _JOINS[shape]]
    if holes > 0:
        clauses.append(f"{counted(holes, 'corner' if shape == 'hypercube' else 'cell')} not seen")
    if not final and fit.walls + fit.unknown_pairs:
        clauses.append(f"{counted(fit.walls + fit.unknown_pairs, 'neighbouring pair')} not seen joined")
    elif final:
        if fit.walls > 0:
            clauses.append(f"{counted(fit.walls, 'wall')} between neighbours")
        if fit.unknown_pairs > 0:
            clauses.append("absorbing states do not join each other")
    positions = {state: point(*cell) for state, cell in cells.items()}
    return Arrangement(shape, clauses, positions, size, fit.walls + max(0, holes))


def _upright(fit: Fit) -> Placement:
    """Of the ways to turn and mirror the shape, the widest, with the first states nearest the top left."""
    shape, turned = fit.lattice.shape, [fit.cells]
    if shape == "honeycomb":
        return _shifted(fit.cells, keep_parity=True)
    if shape in ("grid", "king", "triangular") and not fit.from_clues:
        triangles = shape == "triangular"
        for _ in range(5 if triangles else 3):
            turned.append({s: (r + c, -r) if triangles else (c, -r) for s, (r, c) in turned[-1].items()})
        turned += [{s: (r, -r - c if triangles else -c) for s, (r, c) in cells.items()} for cells in turned]

    def awkwardness(cells: Placement) -> tuple[int, int, list[Cell]]:
        lengths = _row_lengths(cells)
        return (
            len(lengths) * max(lengths) if shape == "triangular" else 0,
            len(lengths),
            [cells[s] for s in sorted(cells)],
        )

    return min(
        (cells if fit.lattice.rows else _shifted(cells, fit.lattice.columns > 0) for cells in turned), key=awkwardness
    )


def _shifted(cells: Placement, rows_only: bool = False, keep_parity: bool = False) -> Placement:
    top, left = (min(cell[axis] for cell in cells.values()) for axis in (0, 1))
    left = 0 if rows_only else left - (top + left) % 2 * keep_parity
    return {state: (row - top, column - left) for state, (row, column) in cells.items()}


def _row_lengths(cells: Placement) -> list[int]:
    rows: dict[int, list[int]] = {}
    for row, column in cells.values():
        rows.setdefault(row, []).append(column)
    return [max(columns) - min(columns) + 1 for columns in rows.values()]


def _number_pattern(graph: nx.Graph, names: Sequence[str], arrangement: Arrangement) -> list[str]:
    numbers, edges = clues.state_numbers(names), graph.number_of_edges()
    if numbers is None or edges < 3:
        return []
    if arrangement.shape == "hypercube" and all((numbers[a] ^ numbers[b]).bit_count() == 1 for a, b in graph.edges):
        return ["joined states' numbers differ in one binary digit"]
    gaps = clues.number_gaps(numbers, graph.edges)
    if len(gaps) > min(4, edges / 2.5):
        return []
    return ["joined states' numbers differ by " + ", ".join(f"±{gap}" for gap in gaps)]
