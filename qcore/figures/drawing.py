"""Paths and texts, in pixels from the top left, for pictures that either svg.py or Plotly can draw."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

type Figure = dict[str, Any]
type Part = dict[str, Any]
type Point = tuple[float, float]

# Almost black. Exactly this colour becomes the theme's text colour: by svg.py, or in charts by the style sheet.
INK = "#010203"
DARK, LIGHT = "#14161c", "#ffffff"
CLEAR = "rgba(0,0,0,0)"
FAINT = "rgba(128,134,148,0.22)"
MUTED = "#808694"
MARK = "#de0085"
# From Okabe and Ito's colour-blind-safe set: those that show on both light and dark pages.
SERIES = ("#2b8fd6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999999", "#b8ad1c")
FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'


def plain(text: str, longest: int = 200) -> str:
    """Plotly and svg.py read tags in text; users' names must stay text."""
    return escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def line_path(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)


def polygon(points: Iterable[Point]) -> str:
    return line_path(points) + "Z"


def rectangle(x: float, y: float, width: float, height: float) -> str:
    return polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def circle(x: float, y: float, radius: float) -> str:
    """Four Bézier curves, since Plotly's paths have no arcs."""
    bulge = 0.5523
    half: list[list[Point]] = [[(1, bulge), (bulge, 1), (0, 1)], [(-bulge, 1), (-1, bulge), (-1, 0)]]
    quarters = half + [[(-a, -b) for a, b in quarter] for quarter in half]
    curves = ("C" + " ".join(f"{x + a * radius:.1f},{y + b * radius:.1f}" for a, b in quarter) for quarter in quarters)
    return f"M{x + radius:.1f},{y:.1f}{''.join(curves)}Z"


def arrowhead(tip: Point, behind: Point, length: float, width: float) -> str:
    along_x, along_y = direction(behind, tip)
    x, y = tip[0] - along_x * length, tip[1] - along_y * length
    side_x, side_y = -along_y * width / 2, along_x * width / 2
    return polygon([tip, (x + side_x, y + side_y), (x - side_x, y - side_y)])


def direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def towards(start: Point, end: Point, distance: float, sideways: float = 0) -> Point:
    x, y = direction(start, end)
    return start[0] + x * distance - y * sideways, start[1] + y * distance + x * sideways


def shape(name: str, path: str, fill: str = CLEAR, stroke: str = CLEAR, width: float = 0, dash: str = "solid") -> Part:
    """An empty shape stays in the list, hidden, so that the others keep their places from one frame to the next."""
    line = {"color": stroke, "width": width, "dash": dash}
    part = {"type": "path", "name": name, "path": path or "M0,0", "layer": "below", "visible": bool(path)}
    return part | {"fillcolor": fill, "fillrule": "nonzero", "line": line}


def texts(
    name: str,
    points: Sequence[Point],
    labels: Sequence[str],
    size: float | Sequence[float],
    colour: str | Sequence[str] = INK,
    weight: int = 600,
    anchor: str = "middle center",
) -> Part:
    """`labels` must have passed through `plain` if a user wrote them."""
    return {
        "type": "scatter",
        "name": name,
        "uid": name.replace(" ", "-"),
        "mode": "text",
        "x": [round(x, 1) for x, _ in points],
        "y": [round(y, 1) for _, y in points],
        "text": list(labels),
        "textposition": anchor,
        "textfont": {"size": size, "color": colour, "weight": weight},
        "hoverinfo": "skip",
    }


def picture(width: float, height: float, shapes: list[Part], traces: list[Part], hover: bool = False) -> Figure:
    hidden = {"visible": False, "fixedrange": True}
    layout = {
        "width": round(width),
        "height": round(height),
        "margin": dict.fromkeys("lrtb", 0),
        "xaxis": hidden | {"range": [0, round(width)]},
        "yaxis": hidden | {"range": [round(height), 0]},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"family": FONT, "color": INK},
        "showlegend": False,
        "hovermode": "closest" if hover else False,
        "shapes": shapes,
    }
    return {"data": traces, "layout": layout}
