"""Geometry shared by pictures of states as circles joined by lines."""

import math
from collections.abc import Sequence

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures.drawing import Point

SPACING, RADIUS = 100, 29


def to_pixels(positions: Sequence[Point], margin: float = 62) -> tuple[list[Point], float, float]:
    """Positions one unit apart become SPACING pixels apart. Also the picture's width and height."""
    points = np.array(positions, float).reshape(-1, 2) * SPACING
    points += margin - points.min(axis=0)
    width, height = points.max(axis=0) + margin
    return [(x, y) for x, y in points.tolist()], float(width), float(height)


def bend(start: Point, end: Point, amount: float) -> Point:
    """The control point of a curve that bulges `amount` pixels to the left of the way."""
    return draw.towards(start, end, math.dist(start, end) / 2, -2 * amount)


def curve(start: Point, control: Point, end: Point) -> str:
    return f"M{start[0]:.1f},{start[1]:.1f}Q{control[0]:.1f},{control[1]:.1f} {end[0]:.1f},{end[1]:.1f}"


def link(start: Point, end: Point, bulge: float = 0, radius: float = RADIUS) -> tuple[str, Point, Point]:
    """A line from one circle's rim to another's, with its tip and a point behind the tip."""
    control = bend(start, end, bulge)
    tail, tip = draw.towards(start, control, radius), draw.towards(end, control, radius)
    return (curve(tail, control, tip) if bulge else draw.line_path([tail, tip])), tip, control


def spans_a_row(start: Point, end: Point) -> bool:
    across, down = sorted((abs(end[0] - start[0]), abs(end[1] - start[1])))
    return across < 1e-6 and down > 1.5 * SPACING


def stubs(start: Point, end: Point) -> str:
    """An edge that wraps round, shown as leaving the picture on one side and returning on the other."""
    ends = ((start, end), (end, start))
    return "".join(draw.line_path([draw.towards(a, b, -RADIUS), draw.towards(a, b, -2 * RADIUS)]) for a, b in ends)


def clear_bulge(start: Point, end: Point, others: np.ndarray, radius: float = RADIUS) -> float:
    """How far a line must bulge so as not to run through other circles."""
    length = math.dist(start, end)
    if length < 1.6 * SPACING:
        return 0.0
    along_x, along_y = draw.direction(start, end)
    offsets = others - start
    along, across = offsets @ (along_x, along_y), offsets @ (-along_y, along_x)
    crossed = (along > radius) & (along < length - radius) & (np.abs(across) < radius)
    return 1.6 * radius if crossed.any() else 0.0
