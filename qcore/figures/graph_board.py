"""Tiles for a world drawn as a graph."""

from collections.abc import Sequence

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.board import Board, Panel
from qcore.figures.drawing import INK, LIGHT, MARK, MUTED, Part, Point
from qcore.figures.list_board import ListBoard
from qcore.runtime.arrays import Flags, Integers
from qcore.text.letters import state_label
from qcore.worlds.grid import prize_label
from qcore.worlds.world import World


class CircleBoard(Board):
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
        starts = [(centres[s][0] - radius * 1.05, centres[s][1] - radius * 1.05) for s, _ in world.starts]
        if len(starts) == len(centres) > 1:
            starts = []  # a mark on every state would say nothing
        self.v.traces = [
            draw.texts("scenery", list(labels), list(labels.values()), font * 0.64, weight=700),
            draw.texts("starts", starts, ["S"] * len(starts), font * 0.9, weight=700),
        ]

    def agent_marks(self, agent: int | None, path: Integers) -> list[Part]:
        ring = "" if agent is None else draw.circle(*self._centres[agent], self._radius)
        trail = "".join(draw.circle(*self._centres[s], self._radius) for s in sorted(set(path.ravel().tolist())))
        return [
            draw.shape("path", trail, stroke=MARK, width=2.5, dash="dot"),
            draw.shape("agent halo", ring, stroke=LIGHT, width=9),
            draw.shape("agent", ring, stroke=MARK, width=6),
        ]

    def _names(self, ink: Sequence[str], size: float) -> Part:
        labels = list(map(state_label, self.world.states))
        names = [draw.plain(label, 12) for label in labels]
        sizes = [min(size, 3.5 * self._radius / min(12, len(label))) for label in labels]
        points = [(x, y - self._radius * 0.38) for x, y in self._centres]
        return draw.texts("names", points, names, sizes, [INK if c == MUTED else c for c in ink], 400)


class NetworkBoard(CircleBoard):
    """Circles and plain lines; greedy actions get arrowheads."""

    def __init__(self, world: World, positions: Sequence[Point]) -> None:
        centres, width, height = network.to_pixels(positions)
        super().__init__(world, centres, (width, height), network.RADIUS + 3, 22)
        self._heads = np.full(world.legal.shape, "", object)
        lines, points = {}, np.array(centres)
        for state, row in enumerate(world.outcomes):
            for action, outcomes in enumerate(row):
                likeliest = max(outcome.probability for outcome in outcomes)
                aims = {outcome.next_state for outcome in outcomes if outcome.probability == likeliest}
                for other in {outcome.next_state for outcome in outcomes} - {state}:
                    low, high = sorted((state, other))
                    bulge = network.clear_bulge(centres[low], centres[high], points)
                    lines[low, high], _, control = network.link(centres[low], centres[high], bulge, self._radius)
                    if other in aims:
                        tip = draw.towards(centres[state], control, self._radius + 17)
                        self._heads[state, action] += draw.arrowhead(tip, centres[state], 16, 18)
        self.v.shapes.append(draw.shape("edges", "".join(lines.values()), stroke=MUTED, width=2))

    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        known = (np.array(ink) != MUTED)[:, None]
        shapes = [
            draw.shape("greedy arrows", "".join(self._heads[greedy & which]), colour)
            for which, colour in ((known, INK), (~known, draw.FAINT))
        ]
        return shapes, [self._names(ink, 18)]


def _entry_label(world: World, state: int) -> str:
    """What entering an absorbing state pays, if that is one amount."""
    rewards = {o.reward for row in world.outcomes for outcomes in row for o in outcomes if o.next_state == state}
    return f"pays {prize_label(*rewards)}" if len(rewards) == 1 and any(rewards) else "end"
