"""A state diagram as SVG whose states can be dragged. hosts/browser/dragging.js reads its `data-` attributes."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from qcore.diagram.infer import Diagram
from qcore.figures import diagram_parts as parts
from qcore.figures.diagram_parts import Label, Layer, Overlay
from qcore.figures.drawing import DARK, FONT, LIGHT, MUTED, Point
from qcore.figures.network import RADIUS, SPACING
from qcore.figures.svg import paint
from qcore.text.markup import Markup, joined, tag

_SMALLEST_VIEW = 400  # so that a lone state does not fill the page


class View(NamedTuple):
    """The part of a picture that is shown, in pixels."""

    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def box(self) -> str:
        return " ".join(f"{side:.0f}" for side in self)

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.left <= self.width and 0 <= point[1] - self.top <= self.height


def view_around(centre: Point, width: float, height: float) -> View:
    return View(centre[0] - width / 2, centre[1] - height / 2, width, height)


def in_pixels(positions: Mapping[str, Point]) -> dict[str, Point]:
    return {state: (SPACING * x, SPACING * y) for state, (x, y) in positions.items()}


def whole_view(at: Mapping[str, Point]) -> View:
    xs, ys = zip(*at.values(), strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    margin = max(parts.MARGIN, 30 * parts.boldness(width, height))  # room for the start's mark
    centre = min(xs) + width / 2, min(ys) + height / 2
    return view_around(centre, *(max(_SMALLEST_VIEW, side + 2 * margin) for side in (width, height)))


def contents(
    diagram: Diagram, at: Mapping[str, Point], overlay: Overlay, view: View, handles: Mapping[str, int] | None = None
) -> Markup:
    """All that lies in the view. A state with a handle can be dragged, and reports that number."""
    bold, handles = parts.boldness(view.width, view.height), handles or {}
    near = view_around(view.centre, view.width + 2 * RADIUS, view.height + 2 * RADIUS)
    shown = dict.fromkeys(state for state in (*diagram.states, *overlay.unseen) if near.holds(at[state]))
    under = [_layer(layer, handles) for layer in parts.layers(diagram, at, shown, overlay, bold) if layer.paths]
    if len(shown) <= parts.NAMED_STATES:
        states = _named_states(diagram, at, list(shown), overlay, handles)
    else:
        states = _dots(at, list(shown), overlay, max(2 * RADIUS, 3 * bold))
    away, size = parts.start_mark(diagram, bold)
    starts = [
        tag("text", "S", x=round(at[state][0] - away), y=round(at[state][1] - away), data_ends=handles.get(state))
        for state in diagram.starts
        if state in shown
    ]
    over = tag("g.starts", starts, font_size=round(size), font_weight=700, fill="currentColor")
    return tag("g", under, states, over, text_anchor="middle", dominant_baseline="central")


def svg_file(diagram: Diagram, positions: Mapping[str, Point] | None = None, overlay: Overlay | None = None) -> str:
    """A picture that stands alone, on white."""
    at = in_pixels(positions or diagram.positions)
    view = whole_view(at)
    paper = tag("rect", x=view.left, y=view.top, width=view.width, height=view.height, fill=LIGHT)
    drawing = joined(paper, contents(diagram, at, overlay or Overlay(), view))
    return str(tag("svg", drawing, xmlns="http://www.w3.org/2000/svg", viewBox=view.box, color=DARK, font_family=FONT))


def _layer(layer: Layer, handles: Mapping[str, int]) -> Markup:
    if handles:
        paths = [
            tag("path", d=path, data_ends=" ".join(str(handles[state]) for state in states))
            for states, path in layer.paths.items()
        ]
    else:
        paths = [tag("path", d="".join(layer.paths.values()))]
    return tag(
        f"g.{layer.name.replace(' ', '-')}",
        paths,
        fill=paint(layer.fill),
        stroke=paint(layer.stroke),
        stroke_width=f"{layer.width:.1f}",
        stroke_dasharray=layer.dash == "dot" and f"{layer.width:.1f}",
    )


def _named_states(
    diagram: Diagram, at: Mapping[str, Point], states: list[str], overlay: Overlay, handles: Mapping[str, int]
) -> list[Markup]:
    names, values = parts.labels(states, at, overlay)
    texts = {label.state: [_text("name", label, 700)] for label in names}
    for label in values:
        texts[label.state].append(_text("value", label, 400))
    hovers, groups = parts.hover_lines(diagram, states, overlay), []
    for state, (fill, _) in parts.colours(states, overlay).items():
        disc = state not in overlay.unseen and tag("circle", r=RADIUS, fill=fill, stroke=MUTED, stroke_width=1.5)
        x, y = map(round, at[state])
        attributes: dict[str, object] = {"transform": f"translate({x} {y})", "data_key": f"state {state}"}
        if state in handles:
            attributes |= {"data_drag": f"move:{handles[state]}", "data_end": handles[state], "data_at": f"{x} {y}"}
            attributes |= {"tabindex": 0, "role": "img", "aria_label": f"State {state}. The arrow keys move it."}
        groups.append(tag("g.state", tag("title", "\n".join(hovers[state])), disc, texts[state], **attributes))
    return groups


def _text(kind: str, label: Label, weight: int) -> Markup:
    size = f"{label.size:.3g}"
    style = {"font_size": size, "style": f"--size:{size}", "font_weight": weight, "fill": paint(label.colour)}
    return tag(f"text.{kind}", label.text, y=label.down, **style)


def _dots(at: Mapping[str, Point], states: list[str], overlay: Overlay, size: float) -> list[Markup]:
    """Too many to name: one path for each colour, of lines with no length and round ends."""
    dots = defaultdict(list)
    for state, (fill, _) in parts.colours(states, overlay).items():
        dots[fill].append(f"M{at[state][0]:.0f},{at[state][1]:.0f}h0")
    groups = []
    for number, (fill, some) in enumerate(dots.items()):
        rims = tag("use", href=f"#dots{number}", stroke=MUTED, stroke_width=round(1.2 * size))
        discs = tag("path", id=f"dots{number}", d="".join(some))
        groups.append(tag("g.dots", rims, discs, stroke=fill, stroke_width=round(size), stroke_linecap="round"))
    return groups
