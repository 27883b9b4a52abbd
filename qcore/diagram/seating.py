"""Fixed places for a diagram that is still growing, so that nothing moves as states arrive."""

import math

import numpy as np

from qcore import limits
from qcore.diagram.infer import Diagram, infer_diagram
from qcore.run import Run
from qcore.worlds.shapes import Point, circle_point

_LEAST_LOOK_AHEAD = 20_000
_TURNS = (1, 1j, -1, -1j)


class Seating:
    """Places come from the same learner's later steps. Only states already seen are drawn in them."""

    def __init__(self) -> None:
        self.arranged: dict[str, Point] = {}
        self.tangled: dict[str, Point] = {}
        self._edges: set[tuple[str, str]] = set()
        self._horizon = -1

    def make_room(self, run: Run, seen: Diagram) -> None:
        outgrown = run.steps > self._horizon and not self._edges >= set(seen.edges)
        if not outgrown and self.arranged.keys() >= set(seen.states):
            return
        self._horizon = min(run.length, limits.APP_STEPS, max(_LEAST_LOOK_AHEAD, 3 * run.steps))
        later = seen if seen.is_complete else infer_diagram(run.copy().seek(max(run.steps, self._horizon)))
        self._edges = set(later.edges)
        self.arranged = aligned(later.positions, self.arranged)
        radius = max(1.5, 0.72 * len(later.states) / math.tau)
        around = (circle_point(place / len(later.states), radius) for place in range(len(later.states)))
        self.tangled = {state: (1.35 * x, y) for state, (x, y) in zip(later.states, around, strict=True)}

    def between(self, share: float) -> dict[str, Point]:
        """From the tangle at 0 to the arrangement at 1, easing in and out."""
        eased = share * share * (3 - 2 * share)
        start, end = (
            np.array([places[state] for state in self.tangled], float) for places in (self.tangled, self.arranged)
        )
        points = (1 - eased) * start + eased * (end - end.mean(axis=0))
        return {state: (x, y) for state, (x, y) in zip(self.tangled, points.tolist(), strict=True)}


def aligned(positions: dict[str, Point], earlier: dict[str, Point]) -> dict[str, Point]:
    """Turned by quarters or mirrored, whichever leaves the states nearest to where they were."""
    shared = [state for state in positions if state in earlier]
    if len(shared) < 2:
        return positions
    new, old = (np.array([complex(*places[state]) for state in shared]) for places in (positions, earlier))
    ways = [(turn, mirror) for mirror in (False, True) for turn in _TURNS]
    turn, mirror = min(ways, key=lambda way: round(float(np.var((new.conj() if way[1] else new) * way[0] - old)), 9))
    moved = {state: complex(x, -y if mirror else y) * turn for state, (x, y) in positions.items()}
    return {state: (point.real, point.imag) for state, point in moved.items()}
