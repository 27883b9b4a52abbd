"""A student's own arrangement: where they have put each state, and the moves that change it."""

import math
import re
from collections.abc import Mapping, Sequence

from qcore.errors import InputError, quoted
from qcore.worlds.shapes import Point

type Places = Mapping[str, Point]

SNAPS = {"square": "Snap to squares", "triangular": "Snap to triangles", "none": "No snapping"}
ROW_HEIGHT = math.sqrt(3) / 2  # of the triangular lattice
TOUCHING = 0.58  # two states nearer than this overlap
_FURTHEST = 999
_FREE_STEP = 0.25
_PLACE = re.compile(r"([0-9]{1,6}):(-?[0-9]{1,5}),(-?[0-9]{1,5})")


def format_sketch(places: Places, states: Sequence[str]) -> str:
    """`3:100,-50_7:0,0`: each moved state's position in `states`, and its place in hundredths."""
    numbers = {state: number for number, state in enumerate(states)}
    return "_".join(f"{numbers[state]}:{round(100 * x)},{round(100 * y)}" for state, (x, y) in places.items())


def parse_sketch(text: str, called: str = "The arrangement") -> dict[int, Point]:
    places = {}
    for part in text.split("_") if text else []:
        match = _PLACE.fullmatch(part)
        if match is None:
            raise InputError(f"{called} is damaged at {quoted(part)}. Each place reads like 3:100,-50.")
        places[int(match[1])] = int(match[2]) / 100, int(match[3]) / 100
    return places


def snapped(point: Point, snap: str) -> Point:
    """The nearest point of the lattice."""
    x, y = (max(-_FURTHEST, min(_FURTHEST, each)) for each in point)
    if snap == "square":
        return round(x), round(y)
    if snap == "triangular":
        above = math.floor(y / ROW_HEIGHT)
        near = [(round(x - row / 2) + row / 2, row * ROW_HEIGHT) for row in (above, above + 1)]
        return min(near, key=lambda each: math.dist(each, (x, y)))
    return x, y


def dropped(shown: Places, state: str, point: Point) -> dict[str, Point]:
    """The places that change. A state that lay there takes the place that this one left."""
    other = _occupant(shown, state, point)
    return {state: point} if other is None else {other: shown[state], state: point}


def nudged(shown: Places, state: str, direction: Point, snap: str) -> Point:
    """The next free place in a direction such as (0, -1). Passing over other states leaves them as they are."""
    across, down = direction
    x, y = snapped(shown[state], snap)
    for _ in range(len(shown) * round(2 / _FREE_STEP)):
        if snap == "triangular" and down:
            row = round(y / ROW_HEIGHT) + down
            x, y = math.floor(x + 0.25) + row % 2 / 2, row * ROW_HEIGHT  # a zigzag, which the other key retraces
        else:
            step = _FREE_STEP if snap == "none" else 1
            x, y = x + step * across, y + step * down
        if _occupant(shown, state, (x, y)) is None:
            break
    return snapped((x, y), snap)


def _occupant(shown: Places, state: str, point: Point) -> str | None:
    distances = {other: math.dist(place, point) for other, place in shown.items() if other != state}
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest is not None and distances[nearest] < TOUCHING else None
