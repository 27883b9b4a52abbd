"""Tiles for a world of a few states, drawn as on a lecture slide."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.drawing import MUTED, SERIES, Part, Point
from qcore.figures.graph_board import CircleBoard
from qcore.kernel import Flags
from qcore.numerals import short
from qcore.worlds.grid import prize_label
from qcore.worlds.world import World


class SlideBoard(CircleBoard):
    """States left to right, and an arrow for each outcome with its action, probability and reward."""

    _STEP, _RADIUS = 270, 50

    def __init__(self, world: World) -> None:
        spots = _layered(world)
        self._curves = np.full(world.legal.shape, "", object)
        names = list(dict.fromkeys(name for actions in world.actions for name in actions))
        arrows = self._arrows(world, spots)
        reach = np.array([*spots, *(label_at for *_, label_at, _ in arrows)])
        corner = reach.min(axis=0) - (88, 58)
        centres = [(x - corner[0], y - corner[1]) for x, y in spots]
        width, height = reach.max(axis=0) - corner + (88, 58)
        super().__init__(world, centres, (width, height), self._RADIUS, 30)
        self.q_share = 0.55
        lines, heads, labels = dict.fromkeys(SERIES, ""), dict.fromkeys(SERIES, ""), []
        for state, action, line, head, label_at, label in self._arrows(world, centres):
            colour = SERIES[names.index(world.actions[state][action]) % len(SERIES)]
            lines[colour] += line
            heads[colour] += head
            self._curves[state, action] += line
            labels.append((label_at, label))
        for colour in SERIES[: len(names)]:
            self.v.shapes += [
                draw.shape("arrows", lines[colour], stroke=colour, width=3),
                draw.shape("heads", heads[colour], colour),
            ]
        self.v.traces += [
            draw.texts("outcomes", [at for at, _ in labels], [text for _, text in labels], 21, weight=400)
        ]

    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        known = (np.array(ink) != MUTED)[:, None]
        glow = draw.shape(
            "greedy arrows", "".join(self._curves[greedy & known]), stroke="rgba(128,134,148,0.4)", width=13
        )
        return [glow], [self._names(ink, 23)]

    def _arrows(self, world: World, centres: list[Point]) -> list[tuple[int, int, str, str, Point, str]]:
        """For each outcome: state, action, its line, its arrowhead, where its label goes, and the label."""
        arrows, drawn, radius = [], Counter[tuple[int, int]](), self._RADIUS
        for state, row in enumerate(world.outcomes):
            for action, outcomes in enumerate(row):
                for outcome in outcomes:
                    start, end = centres[state], centres[outcome.next_state]
                    rank = drawn[state, outcome.next_state]
                    drawn[state, outcome.next_state] += 1
                    if outcome.next_state == state:
                        line, tip, behind, label_at = _loop(start, radius, rank)
                    else:
                        far = math.dist(start, end) > 1.5 * self._STEP
                        bulge = (170 if far else 26) + 62 * rank
                        line, tip, behind = network.link(start, end, bulge, radius + 4)
                        label_at = draw.towards(start, end, math.dist(start, end) / 2, -bulge - 36)
                    chance = f"{short(outcome.probability, 3)}, " if len(outcomes) > 1 else ""
                    name = draw.plain(world.actions[state][action], 14)
                    ends = " end" if outcome.terminal and bool(world.actions[outcome.next_state]) else ""
                    label = f"<b>{name}</b><br>{chance}{prize_label(outcome.reward)}{ends}"
                    arrows.append((state, action, line, draw.arrowhead(tip, behind, 18, 16), label_at, label))
        return arrows


def _loop(centre: Point, radius: float, rank: int) -> tuple[str, Point, Point, Point]:
    """Loops go above, then below, then on the diagonals."""
    angle = math.radians((-90, 90, -145, 145, -35, 35)[rank % 6])

    def out(turn: float, distance: float) -> Point:
        return centre[0] + distance * math.cos(angle + turn), centre[1] + distance * math.sin(angle + turn)

    points = [out(-0.35, radius), out(-0.45, radius + 85), out(0.45, radius + 85), out(0.35, radius + 3)]
    first, *rest = (f"{x:.1f},{y:.1f}" for x, y in points)
    return f"M{first}C{' '.join(rest)}", points[3], points[2], out(0, radius + 86)


def _layered(world: World) -> list[Point]:
    """Columns by distance from the start."""
    depths = {world.starts[0][0]: 0}
    for state in (queue := list(depths)):
        for other in dict.fromkeys(outcome.next_state for outcomes in world.outcomes[state] for outcome in outcomes):
            if other not in depths:
                depths[other] = depths[state] + 1
                queue.append(other)
    columns = [depths.get(state, -1) for state in range(len(world.states))]
    return [
        (SlideBoard._STEP * column, 330 * (columns[:state].count(column) - (columns.count(column) - 1) / 2))
        for state, column in enumerate(columns)
    ]
