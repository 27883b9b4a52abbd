"""Fixed places for a diagram that is still growing, so that nothing moves as states arrive."""

import math
from collections.abc import Mapping

import numpy as np

from qcore import limits
from qcore.diagram.infer import Diagram, infer_diagram
from qcore.runs.run import Run
from qcore.text.spelling import ordered_names
from qcore.worlds.shapes import Point, circle_point

_LEAST_LOOK_AHEAD = 20_000
_SMALL_WORLD = 100


class Seating:
    """Places come from the same learner's later steps. Only states already seen are drawn in them."""

    def __init__(self) -> None:
        self.later: Diagram | None = None
        self.arranged: dict[str, Point] = {}
        self.tangled: dict[str, Point] = {}
        self._edges: set[tuple[str, str]] = set()
        self._horizon = -1

    def make_room(self, run: Run, seen: Diagram) -> None:
        outgrown = run.steps > self._horizon and not self._edges.issuperset(seen.edges)
        if not outgrown and self.arranged.keys() >= set(seen.states):
            return
        self._horizon = min(run.length, limits.APP_STEPS, max(_LEAST_LOOK_AHEAD, 3 * run.steps))
        self.later = seen if seen.is_complete else infer_diagram(run.copy().seek(max(run.steps, self._horizon)))
        self._edges = set(self.later.edges)
        self.arranged = aligned(self.later.positions, self.arranged)
        # A small world seats all its states, so that a student's arrangement finds the others where it left them.
        is_small = len(run.world.states) <= _SMALL_WORLD
        states = ordered_names(run.world.states) if is_small else self.later.states
        radius = max(1.5, 0.72 * len(states) / math.tau)
        around = (circle_point(place / len(states), radius) for place in range(len(states)))
        self.tangled = {state: (1.35 * x, y) for state, (x, y) in zip(states, around, strict=True)}

    def arranged_like(self, own: Mapping[str, Point]) -> dict[str, Point]:
        """The arrangement, turned and moved to lie as near as it can to the states that a student has placed."""
        is_round = self.later is not None and self.later.shape in ("triangular", "honeycomb", "ring")
        places = aligned(self.arranged, own, 12 if is_round else 4)
        shared = [state for state in own if state in places]
        if shared:
            right, down = np.mean([np.subtract(own[state], places[state]) for state in shared], axis=0).tolist()
        else:
            right, down = (-np.mean(list(places.values()), axis=0)).tolist()
        return {state: (x + right, y + down) for state, (x, y) in places.items()}


def between(start: Mapping[str, Point], end: Mapping[str, Point], share: float) -> dict[str, Point]:
    """From `start` at 0 to `end` at 1, easing in and out."""
    eased = share * share * (3 - 2 * share)
    return {
        state: (x + (1 - eased) * (start[state][0] - x), y + (1 - eased) * (start[state][1] - y))
        for state, (x, y) in end.items()
    }


def aligned(positions: dict[str, Point], earlier: Mapping[str, Point], turns: int = 4) -> dict[str, Point]:
    """Turned by some of this many equal turns, or mirrored too, to leave the states nearest to where they were."""
    shared = [state for state in positions if state in earlier]
    if len(shared) < 2:
        return positions
    new, old = (np.array([complex(*places[state]) for state in shared]) for places in (positions, earlier))
    rotations = np.exp(1j * math.tau * np.arange(turns) / turns).round(12).tolist()
    ways = [(turn, mirror) for mirror in (False, True) for turn in rotations]
    turn, mirror = min(ways, key=lambda way: round(float(np.var((new.conj() if way[1] else new) * way[0] - old)), 9))
    moved = {state: complex(x, -y if mirror else y) * turn for state, (x, y) in positions.items()}
    return {state: (point.real, point.imag) for state, point in moved.items()}
