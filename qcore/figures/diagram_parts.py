"""What a picture of a state diagram is made of, in pixels. Plotly and the app's own SVG both draw these."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from qcore.diagram.arrange import WRAPPING
from qcore.diagram.experience import Move
from qcore.diagram.infer import Diagram, Edge
from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.drawing import CLEAR, FAINT, INK, MARK, MUTED, Point
from qcore.figures.network import RADIUS
from qcore.figures.scale import Scale
from qcore.figures.short_names import short_names
from qcore.runtime.arrays import Floats
from qcore.text.numerals import compact, counted, short

MISSED = "#d55e00"
NAMED_STATES, DETAILED_EDGES = 260, 1500
MARGIN = 60
_HOVER_LINES, _FEW_STARTS = 12, 10


@dataclass(frozen=True)
class Overlay:
    """What a learner or the true world adds to the bare diagram."""

    values: Mapping[str, float] = field(default_factory=dict)
    scale: Scale | None = None
    policy: Sequence[Edge] = ()  # from, to
    agent: str | None = None
    large_names: bool = False  # they fill their circles, in place of the values
    mismoves: bool = False
    missed: Sequence[Edge] = ()
    unseen: Collection[str] = ()
    wraps: bool = True  # a wrapping edge may be drawn as two stubs, which gives the shape away


class Layer(NamedTuple):
    name: str
    paths: Mapping[Any, str]  # by the one or two states that each belongs to
    fill: str = CLEAR
    stroke: str = CLEAR
    width: float = 0
    dash: str = "solid"


class Label(NamedTuple):
    state: str
    text: str
    down: float  # from the state's centre
    size: float
    colour: str


def boldness(width: float, height: float) -> float:
    """How much thicker lines must be, for a picture of this size to be read once it is scaled to fit."""
    return max(1.0, width / 1000, height / 600)


def layers(
    diagram: Diagram, at: Mapping[str, Point], shown: Collection[str], overlay: Overlay, bold: float
) -> list[Layer]:
    """Everything that lies under the discs and touches a state that is `shown`."""

    def touching(edges: Iterable[Edge]) -> list[Edge]:
        return [(a, b) for a, b in edges if (a in shown or b in shown) and a != b and a in at and b in at]

    edges = touching(diagram.edges)
    is_detailed = len(edges) <= DETAILED_EDGES
    obstacles = np.array([at[state] for state in shown if is_detailed]).reshape(-1, 2)
    wraps = overlay.wraps and diagram.shape in WRAPPING

    def link(one: str, other: str) -> tuple[str, Point]:
        """The same line whichever way round, and a point that it leaves `one` towards."""
        start, end = sorted((at[one], at[other]))
        if wraps and network.spans_a_row(start, end):
            return network.stubs(start, end), draw.towards(at[one], at[other], -RADIUS)
        if not is_detailed:
            return f"M{start[0]:.0f},{start[1]:.0f}L{end[0]:.0f},{end[1]:.0f}", at[other]
        line, _, control = network.link(start, end, _bulge(start, end, obstacles))
        return line, control

    def lines(some: Iterable[Edge]) -> dict[tuple[str, ...], str]:
        return {edge: link(*edge)[0] for edge in some}

    def rings(states: Iterable[str], radius: float) -> dict[tuple[str, ...], str]:
        return {(state,): draw.circle(*at[state], radius) for state in states if state in shown}

    def head(near: str, far: str, tip: float, tail: float, size: float) -> str:
        control = link(near, far)[1]
        return draw.arrowhead(draw.towards(at[near], control, tip), draw.towards(at[near], control, tail), size, size)

    ways = dict.fromkeys(touching((move.state, move.next_state) for move in diagram.usual) if is_detailed else ())
    one_way = [way for way in ways if way[::-1] not in ways]
    strays = touching((move.state, move.next_state) for move in diagram.mismoves) if overlay.mismoves else []
    curves = {(a, b): network.link(at[a], at[b], 16)[0] for a, b in sorted(set(strays))[:DETAILED_EDGES]}
    policy = touching(overlay.policy) if is_detailed else []
    return [
        Layer("mismoves", curves, stroke="#cc79a7", width=1.5 * bold, dash="dot"),
        Layer("edges", lines(edges), stroke=MUTED, width=2.5 * bold if is_detailed else bold),
        Layer("uncertain edges", lines(touching(diagram.uncertain)), stroke=MUTED, width=2 * bold, dash="dot"),
        Layer("missed edges", lines(touching(overlay.missed)), stroke=MISSED, width=3 * bold, dash="dot"),
        Layer("one way", {(a, b): head(b, a, RADIUS + 5, RADIUS + 9, 12) for a, b in one_way}, MUTED),
        Layer("policy", {(a, b): head(a, b, RADIUS + 20, RADIUS, 17) for a, b in policy}, INK),
        Layer("absorbing", rings(diagram.absorbing, RADIUS + 4), stroke=INK, width=2.5 * bold),
        Layer(
            "unfinished",
            rings(diagram.unfinished if is_detailed else (), RADIUS + 4),
            stroke="#2b8fd6",
            width=3 * bold,
            dash="dot",
        ),
        Layer("unseen", rings(overlay.unseen, RADIUS), stroke=MISSED, width=3 * bold, dash="dot"),
        Layer("agent", rings([overlay.agent] if overlay.agent else [], RADIUS + 2), stroke=MARK, width=8 * bold),
    ]


def _bulge(start: Point, end: Point, obstacles: Floats) -> float:
    """Round the states that are in the way, on the side that has fewer of them."""
    amount = network.clear_bulge(start, end, obstacles)
    if not amount:
        return 0.0
    shares, spots = np.linspace(0.1, 0.9, 17)[:, None], obstacles @ (1, 1j)

    def touched(bulge: float) -> int:
        control = complex(*network.bend(start, end, bulge))
        curve = (1 - shares) ** 2 * complex(*start) + 2 * shares * (1 - shares) * control + shares**2 * complex(*end)
        return int((np.abs(curve - spots) < RADIUS).any(axis=0).sum())

    return min(amount, -amount, key=touched)


def colours(states: Iterable[str], overlay: Overlay) -> dict[str, tuple[str, str]]:
    """Each state's fill, and the ink that shows on it."""
    found, scale = dict.fromkeys(states, (FAINT, INK)), overlay.scale
    if scale:
        valued = [state for state in found if state in overlay.values]
        pairs = list(zip(scale.colours, scale.text_colours, strict=True))
        for state, number in zip(valued, scale.bins(np.array([overlay.values[s] for s in valued])), strict=True):
            found[state] = pairs[number]
    return found


def labels(states: Iterable[str], among: Collection[str], overlay: Overlay) -> tuple[list[Label], list[Label]]:
    """The names, kept distinct `among` these, and the values under them."""
    texts, names, values = short_names(among), [], []
    for state, (_, ink) in colours(states, overlay).items():
        has_value = overlay.scale is not None and state in overlay.values and not overlay.large_names
        size = min(37 if overlay.large_names else 23 if has_value else 28, 105 / len(texts[state]))
        names.append(Label(state, texts[state], -9 if has_value else 0, size, ink))
        if has_value:
            values.append(Label(state, compact(overlay.values[state]), 14, 18, ink))
    return names, values


def start_mark(diagram: Diagram, bold: float) -> tuple[float, float]:
    """How far up and left of a start its S stands, and its size, which stays readable in any picture."""
    size = 22 * max(1.0, bold / 1.5 if len(diagram.starts) <= _FEW_STARTS else 1)
    return 22 + size / 2, size


def hover_lines(diagram: Diagram, states: Iterable[str], overlay: Overlay) -> dict[str, list[str]]:
    moves: dict[str, list[str]] = {state: [] for state in states}
    for some, remark in ((diagram.usual, ""), (diagram.mismoves, " (mismove)")):
        for move in some:
            if move.state in moves:
                moves[move.state].append(_move_text(move) + remark)
    lines = {}
    for state, own in moves.items():
        value = f", V = {short(overlay.values[state])}" if state in overlay.values else ""
        untried = [f"untried: {', '.join(diagram.untried[state])}"] if state in diagram.untried else []
        more = [f"and {len(own) - _HOVER_LINES} more"] if len(own) > _HOVER_LINES else []
        lines[state] = [f"State {state}{value}", *own[:_HOVER_LINES], *more, *untried]
    return lines


def _move_text(move: Move) -> str:
    reward = f", reward {short(move.reward)}" if move.reward else ""
    return f"action {move.action} → {move.next_state}: {counted(move.times, 'time')}{reward}"
