"""How tangled a drawing is, with its edges taken as straight lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qcore.diagram.infer import Edge
from qcore.diagram.sketch import TOUCHING, Places

_GRAZING = 0.1  # an edge this near to a state's centre runs through it


@dataclass(frozen=True)
class Tangle:
    crossings: int  # pairs of edges
    covered: list[Edge]  # edges that run through a third state; they count among no crossings
    overlaps: int  # pairs of states


def tangle_of(places: Places, edges: Sequence[Edge]) -> Tangle:
    spots = np.array([complex(*place) for place in places.values()])
    overlaps = (np.count_nonzero(np.abs(spots[:, None] - spots) < TOUCHING - 0.02) - len(spots)) // 2
    if not edges:
        return Tangle(0, [], int(overlaps))
    starts, ends = (np.array([complex(*places[edge[end]]) for edge in edges]) for end in (0, 1))
    seen_from_edges = _along_and_across(starts, ends, spots)
    along, lengths = seen_from_edges.real, np.abs(ends - starts)[:, None]
    is_between = (along > _GRAZING) & (along < lengths - _GRAZING)
    is_covered = (is_between & (np.abs(seen_from_edges.imag) < _GRAZING)).any(axis=1)

    starts, ends = starts[~is_covered], ends[~is_covered]
    sides = [_along_and_across(starts, ends, points).imag.round(9) for points in (starts, ends)]
    straddles = sides[0] * sides[1] < 0
    crossings = np.count_nonzero(straddles & straddles.T) // 2
    return Tangle(int(crossings), [edges[number] for number in np.flatnonzero(is_covered).tolist()], int(overlaps))


def _along_and_across(starts: Any, ends: Any, points: Any) -> Any:
    """Each point as seen from each edge: how far along it, and, as the imaginary part, how far to one side."""
    turns = np.exp(-1j * np.angle(ends - starts))
    return (points - starts[:, None]) * turns[:, None]
