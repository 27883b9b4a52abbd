"""Tiles for a world drawn as a graph: at its own positions, or as on a lecture slide."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.board import Board, Panel
from qcore.figures.drawing import INK, LIGHT, MARK, MUTED, SERIES, Part, Point
from qcore.figures.list_board import ListBoard
from qcore.kernel import Flags, Integers
from qcore.numerals import short
from qcore.worlds.grid import prize_label
from qcore.worlds.world import World

_SLIDE_STATES, _SLIDE_ARROWS, _GRAPH_STATES = 7, 20, 60


def graph_board(world: World) -> Board | None:
    """None if the world is too large to make a readable graph."""
    arrows = sum(len(outcomes) for row in world.outcomes for outcomes in row)
    if world.positions is not None:
        return NetworkBoard(world, world.positions)
    if not world.has_model or len(world.states) > _GRAPH_STATES or arrows > 10 * _GRAPH_STATES:
        return None
    if len(world.states) <= _SLIDE_STATES and arrows <= _SLIDE_ARROWS:
        return SlideBoard(world)
    from qcore.diagram.free_layout import free_layout

    edges = {(s, o.next_state) for s, row in enumerate(world.outcomes) for outcomes in row for o in outcomes}
    placed = free_layout(range(len(world.states)), edges)
    return NetworkBoard(world, [placed[state] for state in range(len(world.states))])


class _CircleBoard(Board):
    def __init__(self, world: World, centres: list[Point], size: Point, radius: float, font: float) -> None:
        self.world, self._centres, self._radius = world, centres, radius
        self.q = ListBoard(world).q
        self.v = Panel(*size, font, True, centres=dict(enumerate(centres)))
        ends = [state for state, actions in enumerate(world.actions) if not actions]
        for state, (x, y) in enumerate(centres):
            if world.actions[state]:
                self.v.add(state, draw.circle(x, y, radius), (x, y + radius * 0.27))
        rings = "".join(draw.circle(*centres[state], radius - inset) for state in ends for inset in (-2, 3))
        self.v.shapes = [
            draw.shape("rims", "".join(self.v.paths), stroke=MUTED, width=2),
            draw.shape("ends", rings, stroke=INK, width=2),
        ]
        labels = {(centres[s][0], centres[s][1] + radius * 0.27): _entry_label(world, s) for s in ends}
        labels |= {(centres[s][0] - radius * 1.05, centres[s][1] - radius * 1.05): "S" for s, _ in world.starts}
        self.v.traces = [draw.texts("scenery", list(labels), list(labels.values()), font * 0.9, weight=700)]

    def agent_marks(self, agent: int | None, path: Integers) -> list[Part]:
        ring = "" if agent is None else draw.circle(*self._centres[agent], self._radius)
        trail = "".join(draw.circle(*self._centres[s], self._radius) for s in sorted(set(path.ravel().tolist())))
        return [
            draw.shape("path", trail, stroke=MARK, width=2.5, dash="dot"),
            draw.shape("agent halo", ring, stroke=LIGHT, width=9),
            draw.shape("agent", ring, stroke=MARK, width=6),
        ]

    def _names(self, ink: Sequence[str], size: float) -> Part:
        names = [draw.plain(name, 12) for name in self.world.states]
        sizes = [min(size, 3.5 * self._radius / min(12, len(name))) for name in self.world.states]
        points = [(x, y - self._radius * 0.38) for x, y in self._centres]
        return draw.texts("state names", points, names, sizes, [INK if c == MUTED else c for c in ink], 400)


class NetworkBoard(_CircleBoard):
    """Circles and plain lines; greedy actions get arrowheads."""

    def __init__(self, world: World, positions: Sequence[Point]) -> None:
        centres, width, height = network.to_pixels(positions)
        super().__init__(world, centres, (width, height), network.RADIUS + 3, 22)
        self._heads = np.full(world.legal.shape, "", object)
        lines, points = {}, np.array(centres)
        for state, row in enumerate(world.outcomes):
            for action, outcomes in enumerate(row):
                likeliest = max(outcomes, key=lambda outcome: outcome.probability).next_state
                for other in {outcome.next_state for outcome in outcomes} - {state}:
                    low, high = sorted((state, other))
                    bulge = network.clear_bulge(centres[low], centres[high], points)
                    lines[low, high], _, control = network.link(centres[low], centres[high], bulge, self._radius)
                    if other == likeliest:
                        tip = draw.towards(centres[state], control, self._radius + 17)
                        self._heads[state, action] = draw.arrowhead(tip, centres[state], 16, 18)
        self.v.shapes.append(draw.shape("edges", "".join(lines.values()), stroke=MUTED, width=2))

    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        known = (np.array(ink) != MUTED)[:, None]
        shapes = [
            draw.shape("greedy arrows", "".join(self._heads[greedy & which]), colour)
            for which, colour in ((known, INK), (~known, draw.FAINT))
        ]
        return shapes, [self._names(ink, 18)]


class SlideBoard(_CircleBoard):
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


def _entry_label(world: World, state: int) -> str:
    """What entering an absorbing state pays, if that is one amount."""
    rewards = {o.reward for row in world.outcomes for outcomes in row for o in outcomes if o.next_state == state}
    return prize_label(*rewards) if len(rewards) == 1 and any(rewards) else "end"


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
