"""The corridor as HTML, which the style sheet animates from frame to frame."""

from collections.abc import Collection, Mapping

import numpy as np

from qcore.figures.scale import value_scale
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem, decimal
from qcore.linear.trials import Update
from qcore.runtime.arrays import Flags, Floats
from qcore.text.markup import Markup, tag
from qcore.text.numerals import compact
from qcore.worlds.grid import prize_label

_ROOMY_CELLS = 12


def corridor(problem: Problem, start: int, robot: Markup | None, *rows: object) -> Markup:
    prizes = [prize_label(reward) if problem.cells <= _ROOMY_CELLS else "" for reward in problem.rewards]
    ends = {0: f"A {prizes[0]}", problem.cells - 1: f"B {prizes[1]}"}
    firsts = (
        {group[0] for group in problem.features.groups[1:]} if len(problem.features.groups) < problem.cells else set()
    )
    cells = [
        tag(
            "div.cell.cut" if cell in firsts else "div.cell",
            tag("small", cell),
            tag("b", ends.get(cell, "S" if cell == start else "")),
        )
        for cell in range(problem.cells)
    ]
    track = tag("div.lane.track" if robot else "div.lane.track.low", tag("span", "Cell"), tag("div", cells, robot))
    return tag("div.corridor", track, rows, style=f"--cells:{problem.cells}", tabindex=0)


def cell_after(update: Update) -> int:
    """Where the robot is drawn. One that has exited stays in its last cell."""
    return update.cell if update.next_cell is None else update.next_cell


def robot(cell: float, exited: bool = False, jumps: bool = False) -> Markup:
    return tag(
        "div.robot.exited" if exited else "div.robot.jumps" if jumps else "div.robot",
        tag("i"),
        style=f"--cell:{cell}",
        role="img",
        aria_label="The robot",
    )


def q_lanes(
    problem: Problem, title: str, q: Floats, marks: Mapping[tuple[int, int], str] | None = None, places: int = 6
) -> list[Markup]:
    """A row for each action. `marks` gives extra classes by (cell, action)."""
    scale = value_scale(np.array(problem.rewards), q)
    bins, marks = scale.bins(q.round(12)), marks or {}
    lanes = []
    for action, name in enumerate(ACTIONS):
        cells = [
            tag(
                f"div.value.{marks.get((cell, action), '')}",
                decimal(value, places)
                if problem.cells <= _ROOMY_CELLS and abs(value) < 100
                else compact(round(value, 12)),
                data_brief=compact(round(value, 12)),
                style=f"background:{scale.colours[bins[cell, action]]};color:{scale.text_colours[bins[cell, action]]}",
            )
            for cell, value in enumerate(q[:, action].tolist())
        ]
        lanes.append(tag("div.lane", tag("span", title.format(name)), tag("div", cells)))
    return lanes


def policy_lane(title: str, chosen: Flags, faults: Collection[int] = ()) -> Markup:
    arrows = {
        (True, False): "←",
        (False, True): "→",
        (True, True): tag("small", "either") if len(chosen) <= _ROOMY_CELLS else "↔",
    }
    cells = [
        tag(
            "div.value.arrow.fault" if cell in faults else "div.value.arrow",
            arrows[left, right],
            " ✗" if cell in faults else "",
        )
        for cell, (left, right) in enumerate(chosen.tolist())
    ]
    return tag("div.lane", tag("span", title), tag("div", cells))
