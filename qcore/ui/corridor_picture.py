"""The corridor and the weights as HTML, which the style sheet animates from frame to frame."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from qcore.figures.scale import value_scale
from qcore.kernel import Flags, Floats
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem, decimal
from qcore.linear.trials import Update
from qcore.markup import Markup, tag
from qcore.numerals import compact
from qcore.worlds.grid import prize_label

PLACES = 8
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


def robot(cell: float, exited: bool, jumps: bool) -> Markup:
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


def weight_bars(problem: Problem, weights: Sequence[float], update: Update | None, low: float, high: float) -> Markup:
    """A change gets the same badge whatever its size, so that a tiny one is as plain as a large one."""
    span = high - low or 1.0
    rows = []
    for number, (name, weight) in enumerate(zip(problem.features.names, weights, strict=True)):
        feature = float(problem.features.table[update.cell, update.action, number]) if update else 0.0
        change = round(weight - update.before[number], 12) if update else 0.0
        direction = "up" if change > 0 else "down" if change < 0 else ""
        edge = f"left:{-low / span:.2%}" if weight >= 0 else f"right:{high / span:.2%}"
        bar = tag(
            "i.negative" if weight < 0 else "i",
            style=f"{edge};width:{abs(weight) / span:.2%};min-width:{3 * bool(weight)}px",
        )
        badge = (
            f"{'▲ +' if change > 0 else '▼ '}{decimal(change, PLACES if abs(change) > 1e-8 else 12)}" if change else ""
        )
        rows.append(
            tag(
                "div.weight.active" if feature else "div.weight",
                tag("span.lamp", f"f{number} = {decimal(feature, 3)}" if update else f"f{number}"),
                tag("span.name", name),
                tag("span.bar", bar, style=f"--zero:{-low / span:.2%}"),
                tag("span", f"w{number} = ", tag("b.amount", decimal(weight, PLACES))),
                tag(f"span.change.{direction}", badge),
            )
        )
    return tag("div.weights.scroll", rows, tabindex=0)
