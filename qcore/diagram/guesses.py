"""Marks a guess at the shape by laying the graph on it, since one graph can have several names."""

import math
from dataclasses import replace

import networkx as nx

from qcore.diagram import lattices
from qcore.diagram.embed import Budget, cannot_lie_on, embed
from qcore.diagram.fit import MOST_DIMENSIONS, measured, puzzle_of
from qcore.diagram.infer import Diagram, Edge
from qcore.diagram.lattices import Lattice
from qcore.errors import listed
from qcore.text.numerals import counted

type Size = tuple[int, int]

TITLES = {
    "line": "a line",
    "ring": "a ring",
    "grid": "a square grid",
    "king": "a grid with diagonals",
    "triangular": "a lattice of triangles",
    "honeycomb": "a honeycomb",
    "cylinder": "a cylinder",
    "torus": "a torus",
    "hypercube": "a cube or hypercube",
    "tree": "a tree",
    "unknown": "no simple shape",
}
SIZED = ("grid", "king", "triangular", "cylinder", "torus")
_PLACEMENTS = 5000


def mark_guess(shape: str, size: Size, truth: Diagram) -> str:
    """The size is rows, and states in each; a 0 in it means that none was guessed.

    Against an incomplete diagram a guess can be ruled out, but never called right.
    """
    size = size if all(size) and shape in SIZED else (0, 0)
    guess = TITLES[shape] + (f", {size[0]} by {size[1]}" if all(size) else "")
    if not truth.is_complete:
        return _mark_so_far(shape, size, guess, truth)
    graph, ends = _shaped_part(truth, truth.edges)
    is_shape = shape == truth.shape or any(
        _flaws(shape, each, graph, ends) <= truth.flaws for each in _full_sizes(shape, graph)
    )
    other_name = "" if shape == truth.shape else f" It is the same graph as {TITLES[truth.shape]}."
    if all(size):
        flaws = 0 if shape == truth.shape and _is_size(size, truth) else _flaws(shape, size, graph, ends)
        if flaws <= truth.flaws:
            return f"✓ Right: {guess}.{other_name}"
        if is_shape:
            wraps = " Mind which way it wraps: each row is a ring." if shape == "cylinder" else ""
            return f"It is {TITLES[shape]}, but not {size[0]} by {size[1]}.{wraps}"
        if shape == "grid" and flaws <= len(graph):
            return f"It can be laid on {guess}, but only with walls or empty cells. Is there a simpler rule?"
    elif is_shape:
        next_question = " Now its size: how many rows, and how many in each?" if shape in SIZED else other_name
        return f"✓ Right: {guess}.{next_question}"
    elif (shape, truth.shape) == ("tree", "line"):
        return "It is a tree, but one so plain that it has a name of its own."
    return f"✗ It is not {TITLES[shape]}."


def _mark_so_far(shape: str, size: Size, guess: str, seen: Diagram) -> str:
    # A move seen one way only may yet prove a jump, and an absorbing state an END off the map.
    ways = {(move.state, move.next_state) for move in seen.usual}
    graph = _shaped_part(seen, [edge for edge in seen.edges if edge in ways and edge[::-1] in ways])[0]
    is_too_small = all(size) and math.prod(size) < len({move.state for move in seen.usual})
    if is_too_small or _is_ruled_out(shape, size, graph):
        return f"✗ The moves seen so far already rule out {guess}."
    if seen.unfinished:
        states = f"{'state' if len(seen.unfinished) == 1 else 'states'} {listed(seen.unfinished)}"
        lack = f"{states} may have moves that it has not shown, to states that it has not met"
    else:
        lack = f"{counted(len(seen.uncertain), 'link')} could still be mismoves"
    return f"? The log cannot show yet whether it is {guess}: {lack}. Log more epochs of random exploration."


def _shaped_part(diagram: Diagram, edges: list[Edge]) -> tuple[nx.Graph, frozenset[int]]:
    """The largest piece that is left without jumps and exits, numbered from 0, and its absorbing states."""
    graph = nx.empty_graph(diagram.states)
    graph.add_edges_from(edges)
    graph.remove_edges_from(diagram.exceptions)
    piece = max(nx.connected_components(graph), key=len)
    numbers = {state: number for number, state in enumerate(s for s in diagram.states if s in piece)}
    numbered = nx.empty_graph(len(numbers))
    numbered.add_edges_from((numbers[one], numbers[other]) for one, other in graph.edges if one in piece)
    return numbered, frozenset(numbers[state] for state in diagram.absorbing if state in piece)


def _is_size(size: Size, truth: Diagram) -> bool:
    can_be_turned = truth.shape in ("grid", "king", "torus")
    return size == truth.size or (can_be_turned and size[::-1] == truth.size)


def _full_sizes(shape: str, graph: nx.Graph) -> list[Size]:
    """The sizes of this shape that have as many cells and edges as the graph."""
    states = len(graph)
    if shape == "hypercube":
        return [(0, 0)] if states >= 8 else []
    sizes = []
    for rows in range(2, states // 2 + 1):
        columns, left_over = divmod(states, rows)
        edges = {"grid": 2 * states - rows - columns, "cylinder": 2 * states - columns, "torus": 2 * states}
        if not left_over and edges.get(shape) == graph.number_of_edges():
            sizes.append((rows, columns))
    return sizes


def _lattice(shape: str, size: Size, states: int) -> tuple[Lattice, float] | None:
    """The cells that a guess offers, and how many they are."""
    rows, columns = size
    # A ring of one or two adds no edge, so it does not wrap.
    if shape == "torus" and 0 < min(size) < 3:
        return _lattice("cylinder", (min(size), max(size)), states)
    if shape == "cylinder" and 0 < columns < 3:
        return _lattice("grid", size, states)
    if shape == "hypercube":
        dimensions = max(1, math.ceil(math.log2(states)))
        return lattices.hypercube(dimensions), 2**dimensions
    flat = {"grid": lattices.square, "king": lattices.king, "triangular": lattices.triangular}
    if shape == "honeycomb":
        return lattices.honeycomb(), math.inf
    if shape in flat:
        return replace(flat[shape](), box=tuple(sorted(size)) if rows else ()), rows * columns or math.inf
    if shape == "cylinder" and rows:
        return replace(lattices.square(0, columns), box=(rows,)), rows * columns
    if shape == "torus" and rows:
        return lattices.square(rows, columns), rows * columns
    return None


def _flaws(shape: str, size: Size, graph: nx.Graph, ends: frozenset[int]) -> float:
    """The walls and empty cells that the guess needs; infinite if the graph was not found to lie on it."""
    offer = _lattice(shape, size, len(graph))
    if offer is None or offer[1] < len(graph) or _highest_degree(graph) > MOST_DIMENSIONS:
        return math.inf
    puzzle = puzzle_of(graph, ends)[0]
    for walls in (False, True):
        if cells := embed(puzzle, offer[0], walls, Budget(10 * len(graph) + _PLACEMENTS), variation=walls):
            return measured(cells, puzzle, offer[0]).walls + offer[1] - len(graph)
    return math.inf


def _is_ruled_out(shape: str, size: Size, graph: nx.Graph) -> bool:
    """Whether no further states and edges could make the graph into the guess."""
    degree, has_cycle = _highest_degree(graph), graph.number_of_edges() >= len(graph)
    if shape in ("line", "ring", "tree"):
        return (degree > 2 and shape != "tree") or (has_cycle and shape != "ring")
    if shape in ("hypercube", "unknown"):
        return shape == "hypercube" and not nx.is_bipartite(graph)
    offer = _lattice(shape, size, len(graph))
    if offer is None:
        return degree > 4
    if offer[1] < len(graph) or degree > len(offer[0].neighbours((0, 0))):
        return True
    if shape in ("grid", "honeycomb") and not nx.is_bipartite(graph):
        return True
    return cannot_lie_on(puzzle_of(graph, frozenset())[0], offer[0], 10 * len(graph) + _PLACEMENTS)


def _highest_degree(graph: nx.Graph) -> int:
    return int(max(degree for _, degree in graph.degree))
