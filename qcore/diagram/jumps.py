"""A lattice but for a few edges, such as a cliff's falls or a portal."""

from collections import Counter
from collections.abc import Iterable, Iterator

import networkx as nx

from qcore.diagram import clues
from qcore.diagram.clues import Pair, Sighting
from qcore.diagram.fit import Fit, best_fit

_MOST_JUMPS = 0.25  # of the edges
_CYCLES_A_JUMP = 3
_FILLED = 0.65


def fit_with_jumps(graph: nx.Graph, seen: Sighting) -> tuple[Fit | None, list[Pair]]:
    """The plainest fit of a connected graph, and the edges that it leaves out."""
    best = best_fit(graph, seen)
    best_jumps: list[Pair] = []
    if best and (best.flaws <= 1 or best.from_clues):
        return best, []
    tried: list[set[Pair]] = [set()]
    for suspects in _suspects(graph, seen, thorough=best is None or best.lattice.shape == "cylinder"):
        if suspects in tried or len(suspects) > _MOST_JUMPS * graph.number_of_edges():
            continue
        tried.append(suspects)
        fit, jumps = _fit_without(graph, seen, suspects)
        if fit and (best is None or _cost(fit, jumps) < _cost(best, best_jumps)):
            best, best_jumps = fit, jumps
            if fit.from_clues or not fit.flaws:
                break
    return best, best_jumps


def _suspects(graph: nx.Graph, seen: Sighting, thorough: bool) -> Iterator[set[Pair]]:
    """Sets of edges that may be jumps, the best founded first."""
    for cells in clues.rough_placements(seen.names, graph.edges):
        yield _pairs(edge for edge in graph.edges if not clues.are_beside(cells[edge[0]], cells[edge[1]]))
    leaving = Counter(state for state, _ in seen.one_way)
    two_way = Counter(state for edge in graph.edges for state in edge)
    two_way.subtract(state for edge in seen.one_way for state in edge)
    # Every move from a portal leads away, so the edges into it are one-way too, and are no jumps.
    portals = {state for state in leaving if leaving[state] == 1 and not two_way[state]}
    yield _pairs(edge for edge in seen.one_way if edge[1] not in portals)
    if thorough and not seen.thin:
        joined = [set(graph[state]) for state in range(len(graph))]
        bridges = _pairs(nx.bridges(graph))
        if max(map(len, joined)) <= 8:
            yield _pairs(edge for edge in graph.edges if not _is_in_a_square(joined, *edge)) - bridges


def _is_in_a_square(joined: list[set[int]], one: int, other: int) -> bool:
    return any(joined[beside] & joined[other] - {one} for beside in joined[one] - {other})


def _pairs(edges: Iterable[Pair]) -> set[Pair]:
    return {(min(edge), max(edge)) for edge in edges}


def _fit_without(graph: nx.Graph, seen: Sighting, suspects: set[Pair]) -> tuple[Fit | None, list[Pair]]:
    rest = graph.copy()
    rest.remove_edges_from(suspects)
    parts = nx.utils.UnionFind(rest)
    for edge in rest.edges:
        parts.union(*edge)
    for one, other in sorted(suspects):
        if parts[one] != parts[other]:  # without it, a part would be cut off
            parts.union(one, other)
            rest.add_edge(one, other)
    cycles = rest.number_of_edges() - len(rest) + 1
    fit = best_fit(rest, seen.on(rest)) if cycles else None
    if fit is None:
        return None, []
    jumps = [(a, b) for a, b in sorted(suspects) if fit.cells[b] not in fit.lattice.neighbours(fit.cells[a])]
    if any(not rest.has_edge(*edge) for edge in suspects.difference(jumps)):
        rest.add_edges_from(suspects.difference(jumps))
        fit = fit.measured_on(rest, seen)
    # Leaving edges out can make any graph fit, so each must be paid for by cycles that do close on the lattice.
    is_full = len(rest) >= _FILLED * (len(rest) + fit.holes)
    is_paid_for = is_full and cycles >= _CYCLES_A_JUMP * (_distinct(jumps) + 1) + fit.walls
    is_one_way = _pairs(seen.one_way).issuperset(jumps)
    return (fit, jumps) if fit.from_clues or is_paid_for or (is_one_way and is_full and not seen.thin) else (None, [])


def _distinct(jumps: list[Pair]) -> int:
    """Jumps to one state, as from all along a cliff, take one clause to say."""
    ends = Counter(state for jump in jumps for state in jump)
    return len({max(jump, key=ends.__getitem__) for jump in jumps})


def _cost(fit: Fit, jumps: list[Pair]) -> int:
    return fit.flaws + 2 * _distinct(jumps)
