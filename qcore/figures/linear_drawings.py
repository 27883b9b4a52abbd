"""Weights as bars, and the corridor as rows of cells, for saved pictures. On screens they are animated HTML."""

from collections.abc import Mapping, Sequence

import numpy as np

from qcore.exercises.paper import decimal
from qcore.figures import drawing as draw
from qcore.figures.drawing import CLEAR, INK, MARK, MUTED, SERIES, Part, Point
from qcore.figures.picture import Drawing, Picture
from qcore.figures.scale import value_scale
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem
from qcore.runtime.arrays import Flags, Floats
from qcore.text.numerals import compact
from qcore.worlds.grid import prize_label

_TYPE = 17
_CELL, _LANE, _LANE_TITLE, _CELLS_IN_A_ROW = 84, 46, 170, 20
_ROW, _NAME, _BAR, _AMOUNT = 32, 300, 360, 190
_MOST_BARS, _LONGEST_NAME, _PLACES = 25, 32, 8
_ARROWS = {(True, False): "←", (False, True): "→", (True, True): "either", (False, False): ""}


def weights_picture(title: str, names: Sequence[str], weights: Sequence[float]) -> Picture:
    """Of many, the largest."""
    shown = sorted(np.argsort(-np.abs(weights), kind="stable")[:_MOST_BARS].tolist())
    low, high = min(0, *weights), max(0, *weights)
    unit = _BAR / (high - low or 1)
    zero, middles = _NAME - low * unit, [(row + 0.5) * _ROW for row in range(len(shown))]
    bars = {True: "", False: ""}  # by whether they are negative
    for number, middle in zip(shown, middles, strict=True):
        bars[weights[number] < 0] += draw.rectangle(zero, middle - 10, weights[number] * unit, 20)
    height = len(shown) * _ROW
    shapes = [
        draw.shape("gains", bars[False], SERIES[0]),
        draw.shape("losses", bars[True], SERIES[4]),
        draw.shape("zero", draw.line_path([(zero, 0), (zero, height)]), stroke=MUTED, width=1.5),
    ]
    columns = {
        0: [draw.plain(names[number], _LONGEST_NAME) for number in shown],
        _NAME + _BAR + 16: [f"w{number} = {decimal(weights[number], _PLACES)}" for number in shown],
    }
    texts = [_from_left([(x, middle) for middle in middles], labels) for x, labels in columns.items()]
    note = f"The {len(shown)} largest of {len(names):,} weights." if len(shown) < len(names) else ""
    return Picture(title, [Drawing.of("", draw.picture(_NAME + _BAR + _AMOUNT, height, shapes, texts))], note=note)


def corridor_picture(
    title: str, problem: Problem, q: Floats, policies: Mapping[str, Flags] | None = None, robot: int | None = None
) -> Picture:
    """A row of Q for each action, and a row of arrows for each named policy. A long corridor goes on below."""
    scale, q = value_scale(np.array(problem.rewards), q, unknown=""), q.round(12)
    bins = scale.bins(q)
    marks = {problem.start: "S", 0: f"A {prize_label(problem.rewards[0])}"}
    marks[problem.cells - 1] = f"B {prize_label(problem.rewards[1])}"
    lanes = {"Cell": [(f"{cell}: {marks[cell]}" if cell in marks else str(cell), CLEAR, INK) for cell in range(len(q))]}
    for action, name in enumerate(ACTIONS):
        lanes[f"Q(s, {name})"] = [
            (_amount(value), scale.colours[shade], scale.text_colours[shade])
            for value, shade in zip(q[:, action].tolist(), bins[:, action], strict=True)
        ]
    for name, chosen in (policies or {}).items():
        lanes[name] = [(_ARROWS[left, right], CLEAR, INK) for left, right in chosen.tolist()]
    firsts = range(0, problem.cells, _CELLS_IN_A_ROW)
    drawings = [_stretch(lanes, range(problem.cells)[first : first + _CELLS_IN_A_ROW], robot) for first in firsts]
    note = "S: the start. A and B: the exits." + ("" if robot is None else " Pink marks the robot's cell.")
    return Picture(title, drawings, scale, note, stacked=True)


def _amount(value: float) -> str:
    return decimal(value, 5) if abs(value) < 100 else compact(value)


def _stretch(lanes: Mapping[str, list[tuple[str, str, str]]], cells: range, robot: int | None) -> Drawing:
    """Each cell of a lane has its text, its colour and its ink."""
    shapes, points, labels, inks = [], [], [], []
    for row, lane in enumerate(lanes.values()):
        for column, cell in enumerate(cells):
            label, colour, ink = lane[cell]
            x, y = _LANE_TITLE + column * _CELL, 2 + row * _LANE
            shapes.append(draw.shape("cell", draw.rectangle(x, y, _CELL, _LANE), colour, MUTED, 1))
            points.append((x + _CELL / 2, y + _LANE / 2))
            labels.append(label)
            inks.append(ink)
    if robot is not None and robot in cells:
        frame = draw.rectangle(_LANE_TITLE + cells.index(robot) * _CELL, 2, _CELL, _LANE)
        shapes.append(draw.shape("robot", frame, stroke=MARK, width=4))
    titles = _from_left([(0, 2 + (row + 0.5) * _LANE) for row in range(len(lanes))], list(lanes))
    size = _LANE_TITLE + len(cells) * _CELL + 2, len(lanes) * _LANE + 4
    return Drawing.of("", draw.picture(*size, shapes, [titles, draw.texts("cells", points, labels, _TYPE, inks)]))


def _from_left(points: Sequence[Point], labels: Sequence[str]) -> Part:
    return draw.texts("names", points, labels, _TYPE, weight=400, anchor="middle right")
