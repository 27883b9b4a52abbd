"""Where the circles, arrows and labels of a small world go, so that no label covers another."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.drawing import Point
from qcore.runtime.arrays import Floats

RADIUS = 50
type Link = tuple[int, int]  # from one state to another, or to itself

_STEP, _LANE, _GAP = 270, 13, 9
_STRETCHES = (1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.4, 3.0)
_TIMES = np.linspace(0, 1, 41)[:, None]


class Bundle(NamedTuple):
    """The arrows of one link, side by side under one label."""

    lanes: int
    label_size: Point | None  # None if the link that goes the other way has a label for both


class Layout(NamedTuple):
    centres: list[Point]
    curves: dict[Link, list[Floats]]  # the points of each lane
    labels: dict[Link, Point]
    size: Point


def lay_out(spots: Sequence[Point], bundles: Mapping[Link, Bundle]) -> Layout:
    """`spots` are at least 1 apart. They are spread out until every label has room."""
    for stretch in _STRETCHES:
        centres = [(x * _STEP * stretch, y * _STEP * stretch) for x, y in spots]
        curves = {link: _curves(link, centres, bundles) for link in bundles}
        labels, crowded = _place_labels(centres, curves, bundles)
        if not crowded:
            break
    reach = [np.array(centres) + side * (RADIUS + 16) for side in (-1, 1)]
    reach += [lane for lanes in curves.values() for lane in lanes]
    reach += [np.outer((-0.5, 0.5), size) + labels[link] for link, (_, size) in bundles.items() if size]
    points = np.vstack(reach)
    left, top = (points.min(axis=0) - 10).tolist()
    right, bottom = (points.max(axis=0) + 10).tolist()
    return Layout(
        [(x - left, y - top) for x, y in centres],
        {link: [lane - (left, top) for lane in lanes] for link, lanes in curves.items()},
        {link: (x - left, y - top) for link, (x, y) in labels.items()},
        (right - left, bottom - top),
    )


def spots_for(count: int, start: int, links: Sequence[Link]) -> list[Point]:
    """Columns by distance from the start; or a ring, if a line would then pass over a circle."""
    depths, order = {start: 0}, [start]
    for state in order:
        for origin, landing in links:
            if origin == state and landing not in depths:
                depths[landing] = depths[state] + 1
                order.append(landing)
    columns = [depths.get(state, -1) for state in range(count)]
    spots: list[Point] = []
    for state, column in enumerate(columns):
        spots.append((column, columns[:state].count(column) - (columns.count(column) - 1) / 2))
    pixels = [(x * _STEP, y * _STEP) for x, y in spots]
    if not any(_is_in_the_way(link, pixels) for link in links):
        return spots
    # Following each path to its end keeps neighbours side by side on the ring.
    order, waiting = [], [*reversed(range(count)), start]
    while waiting:
        state = waiting.pop()
        if state not in order:
            order.append(state)
            waiting += [landing for origin, landing in reversed(links) if origin == state]
    radius = 0.5 / math.sin(math.pi / count)
    angles = [math.tau * order.index(state) / count for state in range(count)]
    return [(-radius * math.cos(angle), -radius * math.sin(angle)) for angle in angles]


def _is_in_the_way(link: Link, centres: list[Point]) -> bool:
    return network.clear_bulge(centres[link[0]], centres[link[1]], np.array(centres), RADIUS + 10) > 0


def _curves(link: Link, centres: list[Point], bundles: Mapping[Link, Bundle]) -> list[Floats]:
    origin, landing = link
    start, end = centres[origin], centres[landing]
    if origin == landing:
        others = [centres[a + b - origin] for a, b in bundles if a != b and origin in (a, b)]
        return [_loop(start, _freest_angle(start, others), lane) for lane in range(bundles[link].lanes)]
    bulge = 130 if _is_in_the_way(link, centres) else 18 if (landing, origin) in bundles else 0
    lanes = []
    for lane in range(bundles[link].lanes):
        control = network.bend(start, end, bulge + 1.5 * _LANE * lane)
        tail, tip = draw.towards(start, control, RADIUS + 2), draw.towards(end, control, RADIUS + 4)
        lanes.append((1 - _TIMES) ** 2 * tail + 2 * _TIMES * (1 - _TIMES) * control + _TIMES**2 * tip)
    return lanes


def _freest_angle(centre: Point, neighbours: list[Point]) -> float:
    """Up, if that is free of lines. Up and to the left is where the start's mark stands."""

    def room(angle: float) -> float:
        ways = [math.atan2(y - centre[1], x - centre[0]) for x, y in neighbours]
        return round(min([1.5, *(abs(math.remainder(angle - way, math.tau)) for way in ways)]), 3)

    return max(map(math.radians, (-90, 90, 180, 0, -45, 45, 135)), key=room)


def _loop(centre: Point, angle: float, lane: int) -> Floats:
    def out(turn: float, distance: float) -> Floats:
        return np.array([centre[0] + distance * math.cos(angle + turn), centre[1] + distance * math.sin(angle + turn)])

    spread, reach = 0.3 + 0.2 * lane, RADIUS + 72 + 2.4 * _LANE * lane
    first, last = out(-spread, RADIUS), out(spread, RADIUS + 3)
    rising, falling = out(-0.42 - 0.11 * lane, reach), out(0.42 + 0.11 * lane, reach)
    rest = 1 - _TIMES
    return rest**3 * first + 3 * rest**2 * _TIMES * rising + 3 * rest * _TIMES**2 * falling + _TIMES**3 * last


def _place_labels(
    centres: list[Point], curves: dict[Link, list[Floats]], bundles: Mapping[Link, Bundle]
) -> tuple[dict[Link, Point], bool]:
    """Each label beside its own arrows, where it covers least; and whether any still covers something."""
    lines = np.vstack([lane for lanes in curves.values() for lane in lanes])
    boxes = [(np.array(centre), np.full(2, RADIUS * 0.9)) for centre in centres]
    labels, crowded = {}, False
    for link, bundle in bundles.items():
        if bundle.label_size is None:
            continue
        half, back = np.array(bundle.label_size) / 2, (link[1], link[0])
        is_shared = back in bundles and bundles[back].label_size is None
        places = _places_beside([curves[link][-1], curves[back][-1] if is_shared else curves[link][0][::-1]], half)
        costs = (np.abs(lines - places[:, None]) < half + 3).all(axis=2).sum(axis=1)
        for middle, other_half in boxes:
            costs += 1000 * (np.abs(places - middle) < half + other_half + _GAP).all(axis=1)
        best = places[costs.argmin()]
        crowded = crowded or costs.min() > 0
        boxes.append((best, half))
        labels[link] = float(best[0]), float(best[1])
    return labels, crowded


def _places_beside(lanes: list[Floats], half: Floats) -> Floats:
    """From the middle outwards, on the left of each lane in turn."""
    places = []
    for lane in lanes:
        for index in (20, 17, 23, 14, 26, 11, 29, 8, 32):
            along = lane[index + 1] - lane[index - 1]
            outwards = np.array([along[1], -along[0]]) / np.hypot(*along)
            places.append(lane[index] + outwards * (np.abs(outwards) @ half + _GAP))
    return np.array(places)


def evenly_scaled(positions: Sequence[Point]) -> list[Point]:
    """The same picture, with the two closest places 1 apart."""
    closest = min((math.dist(a, b) for a, b in combinations(positions, 2)), default=1) or 1
    return [(x / closest, y / closest) for x, y in positions]
