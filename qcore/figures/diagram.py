"""A state diagram as a Plotly figure, for reports and exports."""

from collections.abc import Mapping

from qcore.diagram.infer import Diagram
from qcore.figures import diagram_parts as parts
from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.diagram_parts import Label, Overlay
from qcore.figures.drawing import DARK, MUTED, Figure, Part, Point
from qcore.figures.network import RADIUS

__all__ = ["Overlay", "diagram_figure"]


def diagram_figure(
    diagram: Diagram, positions: Mapping[str, Point] | None = None, overlay: Overlay | None = None
) -> Figure:
    """`positions` may hold more states than are drawn; the frame leaves room for them all."""
    overlay, positions = overlay or Overlay(), positions or diagram.positions
    points, width, height = network.to_pixels(list(positions.values()), margin=parts.MARGIN)
    at, bold = dict(zip(positions, points, strict=True)), parts.boldness(width, height)
    shapes = [
        draw.shape(layer.name, "".join(layer.paths.values()), layer.fill, layer.stroke, layer.width, layer.dash)
        for layer in parts.layers(diagram, at, at, overlay, bold)
    ]
    traces = [_discs(diagram, at, overlay)]
    if len(at) <= parts.NAMED_STATES:
        names, values = parts.labels([*diagram.states, *overlay.unseen], at, overlay)
        traces += [_texts("state names", names, at, 700), _texts("numbers", values, at, 400)]
    away, size = parts.start_mark(diagram, bold)
    starts = [(max(size / 2, at[state][0] - away), max(size / 2, at[state][1] - away)) for state in diagram.starts]
    traces.append(draw.texts("starts", starts, ["S"] * len(starts), size, weight=700))
    return draw.picture(width, height, shapes, traces, hover=True)


def _discs(diagram: Diagram, at: Mapping[str, Point], overlay: Overlay) -> Part:
    states = diagram.states
    fills = [fill for fill, _ in parts.colours(states, overlay).values()]
    hovers = parts.hover_lines(diagram, states, overlay).values()
    return {
        "type": "scatter",
        "name": "states",
        "mode": "markers",
        "x": [round(at[state][0], 1) for state in states],
        "y": [round(at[state][1], 1) for state in states],
        "marker": {"size": 2 * RADIUS, "color": fills, "line": {"color": MUTED, "width": 1.5}},
        "hovertext": ["<br>".join(map(draw.plain, lines)) for lines in hovers],
        "hoverinfo": "text",
        "hoverlabel": {"bgcolor": "#ffffff", "font": {"color": DARK, "size": 18}},
    }


def _texts(name: str, labels: list[Label], at: Mapping[str, Point], weight: int) -> Part:
    points = [(at[label.state][0], at[label.state][1] + label.down) for label in labels]
    texts = [draw.plain(label.text) for label in labels]
    return draw.texts(name, points, texts, [label.size for label in labels], [label.colour for label in labels], weight)
