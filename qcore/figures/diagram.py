"""A state diagram as a picture."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from qcore.diagram.arrange import WRAPPING
from qcore.diagram.experience import Move
from qcore.diagram.infer import Diagram, Edge
from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.drawing import DARK, FAINT, INK, MARK, MUTED, Figure, Part, Point
from qcore.figures.network import RADIUS
from qcore.figures.scale import Scale
from qcore.numerals import compact, counted, short

MISSED = "#d55e00"
_NAMED_STATES, _DETAILED_EDGES, _HOVER_LINES = 260, 1500, 12


@dataclass(frozen=True)
class Overlay:
    """What a learner or the true world adds to the bare diagram."""

    values: Mapping[str, float] = field(default_factory=dict)
    scale: Scale | None = None
    policy: Sequence[Edge] = ()  # from, to
    agent: str | None = None
    mismoves: bool = False
    missed: Sequence[Edge] = ()
    unseen: Collection[str] = ()


def diagram_figure(
    diagram: Diagram, positions: Mapping[str, Point] | None = None, overlay: Overlay | None = None
) -> Figure:
    """`positions` may hold more states than are drawn; the frame leaves room for them all."""
    overlay, positions = overlay or Overlay(), positions or diagram.positions
    points, width, height = network.to_pixels(list(positions.values()), margin=60)
    at, obstacles = dict(zip(positions, points, strict=True)), np.array(points)
    detailed, bold = len(diagram.edges) <= _DETAILED_EDGES, max(1.0, width / 1000, height / 600)

    def link(one: str, other: str) -> tuple[str, Point]:
        """The same line whichever way round, and a point that it leaves `one` towards."""
        start, end = sorted((at[one], at[other]))
        if diagram.shape in WRAPPING and network.spans_a_row(start, end):
            return network.stubs(start, end), draw.towards(at[one], at[other], -RADIUS)
        line, _, control = network.link(start, end, network.clear_bulge(start, end, obstacles) if detailed else 0)
        return line, control

    def lines(edges: Iterable[Edge]) -> str:
        return "".join(link(*edge)[0] for edge in edges if edge[0] in at and edge[1] in at)

    def rings(states: Iterable[str], radius: float) -> str:
        return "".join(draw.circle(*at[state], radius) for state in states)

    def head(near: str, far: str, tip: float, tail: float, size: float) -> str:
        control = link(near, far)[1]
        return draw.arrowhead(draw.towards(at[near], control, tip), draw.towards(at[near], control, tail), size, size)

    ways = {(move.state, move.next_state) for move in diagram.usual if move.state != move.next_state}
    one_way = "".join(
        head(to, origin, RADIUS + 5, RADIUS + 9, 12) for origin, to in ways if detailed and (to, origin) not in ways
    )
    strays = {
        (move.state, move.next_state) for move in diagram.mismoves if overlay.mismoves and move.state != move.next_state
    }
    stray_curves = "".join(network.link(at[one], at[other], 16)[0] for one, other in sorted(strays)[:_DETAILED_EDGES])
    shapes = [
        draw.shape("mismoves", stray_curves, stroke="#cc79a7", width=1.5 * bold, dash="dot"),
        draw.shape("edges", lines(diagram.edges), stroke=MUTED, width=2.5 * bold),
        draw.shape("uncertain edges", lines(diagram.uncertain), stroke=MUTED, width=2 * bold, dash="dot"),
        draw.shape("missed edges", lines(overlay.missed), stroke=MISSED, width=3 * bold, dash="dot"),
        draw.shape("one way", one_way, MUTED),
        draw.shape("policy", "".join(head(origin, to, RADIUS + 20, RADIUS, 17) for origin, to in overlay.policy), INK),
        draw.shape("absorbing", rings(diagram.absorbing, RADIUS + 4), stroke=INK, width=2.5 * bold),
        draw.shape("unfinished", rings(diagram.unfinished, RADIUS + 4), stroke="#2b8fd6", width=3 * bold, dash="dot"),
        draw.shape("unseen", rings(overlay.unseen, RADIUS), stroke=MISSED, width=3 * bold, dash="dot"),
        draw.shape("agent", rings([overlay.agent] if overlay.agent else [], RADIUS + 2), stroke=MARK, width=8 * bold),
    ]
    return draw.picture(width, height, shapes, _state_traces(diagram, at, overlay), hover=True)


def _state_traces(diagram: Diagram, at: Mapping[str, Point], overlay: Overlay) -> list[Part]:
    states, scale = diagram.states, overlay.scale
    fills, inks = dict.fromkeys(states, FAINT), dict.fromkeys([*states, *overlay.unseen], INK)
    valued = [state for state in states if state in overlay.values] if scale else []
    if scale:
        for state, number in zip(valued, scale.bins(np.array([overlay.values[s] for s in valued])), strict=True):
            fills[state], inks[state] = scale.colours[number], scale.text_colours[number]
    discs = {
        "type": "scatter",
        "name": "states",
        "mode": "markers",
        "x": [round(at[state][0], 1) for state in states],
        "y": [round(at[state][1], 1) for state in states],
        "marker": {"size": 2 * RADIUS, "color": list(fills.values()), "line": {"color": MUTED, "width": 1.5}},
        "hovertext": _hover_texts(diagram, overlay),
        "hoverinfo": "text",
        "hoverlabel": {"bgcolor": "#ffffff", "font": {"color": DARK, "size": 18}},
    }
    if len(at) > _NAMED_STATES:
        return [discs]
    lifted = set(valued)
    names = [draw.plain(state, 9) for state in inks]
    sizes = [min(23 if state in lifted else 28, 105 / min(9, len(state))) for state in inks]
    name_points = [(at[state][0], at[state][1] - 9 * (state in lifted)) for state in inks]
    starts = [(at[state][0] - 33, at[state][1] - 33) for state in diagram.starts]
    values = [compact(overlay.values[state]) for state in valued]
    return [
        discs,
        draw.texts("state names", name_points, names, sizes, list(inks.values()), 700),
        draw.texts("numbers", [(at[s][0], at[s][1] + 14) for s in valued], values, 18, [inks[s] for s in valued], 400),
        draw.texts("starts", starts, ["S"] * len(starts), 22, weight=700),
    ]


def _hover_texts(diagram: Diagram, overlay: Overlay) -> list[str]:
    lines: dict[str, list[str]] = {state: [] for state in diagram.states}
    for moves, remark in ((diagram.usual, ""), (diagram.mismoves, " (mismove)")):
        for move in moves:
            lines[move.state].append(_move_text(move) + remark)
    texts = []
    for state, own in lines.items():
        value = f", V = {short(overlay.values[state])}" if state in overlay.values else ""
        untried = [f"untried: {', '.join(diagram.untried[state])}"] if state in diagram.untried else []
        more = [f"and {len(own) - _HOVER_LINES} more"] if len(own) > _HOVER_LINES else []
        texts.append("<br>".join(map(draw.plain, [f"State {state}{value}", *own[:_HOVER_LINES], *more, *untried])))
    return texts


def _move_text(move: Move) -> str:
    reward = f", reward {short(move.reward)}" if move.reward else ""
    return f"action {move.action} → {move.next_state}: {counted(move.times, 'time')}{reward}"
