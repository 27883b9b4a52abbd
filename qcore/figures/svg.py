"""A picture of paths and texts as SVG. It shows several times sooner than Plotly can draw it, and needs no script."""

import re
from collections.abc import Sequence
from html import escape, unescape
from typing import Any, NamedTuple

from qcore.figures.drawing import CLEAR, INK, Figure, Part, Point
from qcore.text.markup import Markup, tag

_LINE_HEIGHT, _BASELINE = 1.3, 0.35  # in ems; the second is below a line's middle
# The few of Plotly's tags that pictures use. Anything else is text.
_TAGS = re.compile(r'(</?[bi]>|</span>|<span style="color:#[0-9a-f]{6}">)')
_OPENINGS = {"<b>": 'font-weight="700"', "<i>": 'font-style="italic"'}


class Focus(NamedTuple):
    """In a picture's own units. A figure holds it as its layout's `meta`."""

    at: Point
    smallest_type: float


def is_picture(figure: Figure) -> bool:
    """A chart has no size of its own."""
    return "width" in figure["layout"]


def kept_whole(figure: Figure) -> Figure:
    """Without its focus: it goes without numbers where they would be too small, and is never enlarged."""
    return figure | {"layout": {key: value for key, value in figure["layout"].items() if key != "meta"}}


def fitted(figure: Figure, kind: str, **attributes: object) -> Markup:
    layout = figure["layout"]
    size = layout["width"], layout["height"]
    drawn = tag("svg", contents(figure), viewBox=f"0 0 {size[0]} {size[1]}")
    return box(drawn, size, Focus(**layout["meta"]) if "meta" in layout else None, kind, **attributes)


def box(drawn: Markup, size: Point, focus: Focus | None, kind: str, **attributes: object) -> Markup:
    """The style sheet fits the SVG to this box, or enlarges it around the focus if its type would be too small."""
    style = f"--w:{size[0]:.0f};--h:{size[1]:.0f}"
    if focus:
        style += f";--x:{focus.at[0]:.0f};--y:{focus.at[1]:.0f};--per-type:{1 / focus.smallest_type:.5f}"
    return tag(f"div.picture.{kind}", drawn, focus and tag("span.enlarged", "enlarged part"), style=style, **attributes)


def contents(figure: Figure) -> Markup:
    """Ink takes the colour of the text around it. Built from plain strings, since this is on every step's path."""
    shapes = "".join(map(_path, figure["layout"]["shapes"]))
    texts = "".join(_texts(trace) for trace in figure["data"] if trace["mode"] == "text")
    return Markup(f'<g stroke-linejoin="round">{shapes}</g><g text-anchor="middle">{texts}</g>')


def paint(colour: str) -> str:
    return {INK: "currentColor", CLEAR: "none"}.get(colour, colour)


def smallest_type(trace: Part) -> float:
    size = trace["textfont"]["size"]
    return float(min(size, default=0) if isinstance(size, Sequence) else size)


def _path(shape: Part) -> str:
    """An empty shape keeps its place, so that the others need no change from one frame to the next."""
    if not shape["visible"]:
        return "<path></path>"
    line = shape["line"]
    style = f'fill="{paint(shape["fillcolor"])}"'
    if line["width"]:
        style += f' stroke="{paint(line["color"])}" stroke-width="{line["width"]:.3g}"'
    if line["dash"] == "dot":
        style += f' stroke-dasharray="{max(3, line["width"]):.3g}"'
    if "opacity" in shape:
        style += f' opacity="{shape["opacity"]:.2f}"'
    return f'<path data-part="{shape["name"]}" {style} d="{shape["path"]}"></path>'


def _texts(trace: Part) -> str:
    """Sizes are in ems of the smallest, so that a style sheet can hide the lot where that could not be read."""
    font, count, smallest = trace["textfont"], len(trace["text"]), smallest_type(trace)
    sizes, colours = _each(font["size"], count), _each(font["color"], count)
    texts = []
    for x, y, label, size, colour in zip(trace["x"], trace["y"], trace["text"], sizes, colours, strict=True):
        style = f'fill="{paint(colour)}"' + (f' font-size="{size / smallest:.3f}em"' if size != smallest else "")
        lines = label.split("<br>")
        top = y + size * (_BASELINE - _LINE_HEIGHT * (len(lines) - 1) / 2)
        for number, line in enumerate(lines):
            texts.append(f'<text x="{x}" y="{top + number * size * _LINE_HEIGHT:.1f}" {style}>{_spans(line)}</text>')
    anchor = ' text-anchor="start"' if trace["textposition"].endswith("right") else ""
    style = f'font-size="{smallest:.4g}" style="--size:{smallest:.4g}" font-weight="{font["weight"]}"{anchor}'
    return f'<g data-part="{trace["name"]}" {style}>{"".join(texts)}</g>'


def _each(one_or_many: Any, count: int) -> Sequence[Any]:
    return one_or_many if isinstance(one_or_many, list | tuple) else [one_or_many] * count


def _spans(line: str) -> str:
    if "<" not in line and "&" not in line:
        return line
    pieces = _TAGS.split(line)
    return "".join(_span(piece) if place % 2 else escape(unescape(piece)) for place, piece in enumerate(pieces))


def _span(plotly_tag: str) -> str:
    if plotly_tag.startswith("</"):
        return "</tspan>"
    style = _OPENINGS.get(plotly_tag) or f'fill="{plotly_tag[-9:-2]}"'
    return f"<tspan {style}>"
