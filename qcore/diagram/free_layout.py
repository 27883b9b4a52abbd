"""Positions for a graph of no known shape, such that distances on paper follow those in the graph.

This is Kamada and Kawai's aim, met by stress majorisation: networkx's own takes seconds on a few
hundred states, where this stays bounded at any size.
"""

import math
from collections.abc import Iterable
from itertools import count

import networkx as nx
import numpy as np

from qcore.runtime.arrays import Floats
from qcore.worlds.shapes import Point

_REFINED_STATES, _PIVOTS, _ROUNDS = 300, 20, 60


def free_layout(states: Iterable[int], edges: Iterable[tuple[int, int]]) -> dict[int, Point]:
    graph = nx.Graph()
    graph.add_nodes_from(states)
    graph.add_edges_from(edges)
    positions: dict[int, Point] = {}
    left = top = bottom = 0.0
    shelf = 1.6 * math.sqrt(len(graph))
    for part in sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True):
        points = _connected_layout(graph, part)
        points -= points.min(axis=0)
        if left > shelf:
            left, top = 0.0, bottom + 1.3
        points += (left, top)
        left, bottom = points[:, 0].max() + 1.3, max(bottom, points[:, 1].max())
        shelf = max(shelf, 2 * np.ptp(points[:, 0]))
        positions |= {state: (x, y) for state, (x, y) in zip(part, points.round(3).tolist(), strict=True)}
    return positions


def _connected_layout(graph: nx.Graph, states: list[int]) -> Floats:
    size = len(states)
    if size <= 2:
        return np.array([(float(place), 0.0) for place in range(size)])
    pivots = states if size <= _REFINED_STATES else states[:: size // _PIVOTS]
    lengths = (nx.single_source_shortest_path_length(graph, pivot) for pivot in pivots)
    distances = np.array([[each[state] for state in states] for each in lengths], float).T
    squared = distances**2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1, keepdims=True) + squared.mean()
    axes, weights, _ = np.linalg.svd(centred, full_matrices=False)
    points = axes[:, :2] * np.sqrt(weights[:2])
    if size > _REFINED_STATES:
        return _spread(points * 0.7 * math.sqrt(size) / points[:, 0].std())
    # A fixed nudge parts states that are equally far from all others.
    spots = points @ (1, 1j) + 0.05 * np.exp(2.4j * np.arange(size))
    pull = np.divide(1, squared, out=np.zeros_like(squared), where=squared > 0)
    inverse = np.linalg.inv(np.diag(pull.sum(axis=1)) - pull + 1 / size)
    for _ in range(_ROUNDS):
        offsets = spots[:, None] - spots
        spots = inverse @ (pull * distances * offsets / np.maximum(np.abs(offsets), 1e-9)).sum(axis=1)
    nearest = np.sort(np.abs(spots[:, None] - spots), axis=1)[:, 1]
    spots *= max(1.0, min(4.0, 0.75 / max(nearest.min(), 1e-9)))
    points = np.column_stack([spots.real, spots.imag])
    return points if nearest.min() > 0.75 / 4 else _spread(points)


def _spread(points: Floats) -> Floats:
    """Move each point to a whole-number spot of its own, along a spiral from where it was."""
    taken: dict[Point, None] = {}
    tried: dict[Point, int] = {}
    for x, y in points.round().tolist():
        for turn in count(tried.get((x, y), 0)):
            reach = 0.55 * math.sqrt(turn)
            spot = round(x + reach * math.cos(2.4 * turn)), round(y + reach * math.sin(2.4 * turn))
            if spot not in taken:
                taken[spot], tried[x, y] = None, turn
                break
    return np.array(list(taken), float)
