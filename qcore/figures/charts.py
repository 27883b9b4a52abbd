"""Line charts with labelled axes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qcore.figures.drawing import CLEAR, FAINT, FONT, INK, MUTED, SERIES, Figure, Part, plain

_DASHES = ("solid", "dot", "dash", "dashdot")
_LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}
_LEGEND_BESIDE = {"traceorder": "normal"}
_FEW_POINTS, _FEW_LINES, _SHORT_NAME = 25, 6, 15
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "pentagon")


@dataclass(frozen=True)
class Series:
    name: str
    x: ArrayLike
    y: ArrayLike
    margin: ArrayLike | None = None  # half the width of an interval around y
    reference: bool = False  # a level to compare with, not a measurement
    markers: bool = True
    dashed: bool = False


def line_chart(
    series: Sequence[Series],
    x_title: str,
    y_title: str,
    *,
    steps: bool = False,
    x_axis: dict[str, Any] | None = None,
    y_axis: dict[str, Any] | None = None,
    event: tuple[str, float] | None = None,
) -> Figure:
    """Few points get markers and error bars; many get a band. `steps` holds each value until the next.

    `event` names something that happens at one x.
    """
    traces: list[Part] = []
    bands: list[Part] = []  # they go under every line
    measured = sum(not each.reference for each in series)
    for number, each in enumerate(series):
        x, y = np.asarray(each.x), np.asarray(each.y, float)
        colour = MUTED if each.reference else SERIES[number % len(SERIES)]
        has_markers = len(x) <= _FEW_POINTS and each.markers and not each.reference
        trace: Part = {"type": "scatter", "name": plain(each.name, 60), "x": x.tolist(), "y": _numbers(y)}
        trace["mode"] = "lines+markers" if has_markers else "lines"
        trace["line"] = {
            "color": colour,
            "width": 2.5,
            "dash": _dash(each, number),
            "shape": "hv" if steps else "linear",
        }
        trace["marker"] = {"size": 8, "symbol": _SYMBOLS[number % len(_SYMBOLS)]}
        if each.margin is not None and len(x) <= _FEW_POINTS and (measured <= _FEW_LINES or len(x) == 1):
            trace["error_y"] = {"array": _numbers(each.margin), "thickness": 1.5, "width": 5}
        elif each.margin is not None:
            bands.append(_band(x, y, np.asarray(each.margin, float), colour, measured))
        traces.append(trace)
    layout = {
        "xaxis": _axis(x_title) | _whole_ticks(series) | (x_axis or {}),
        "yaxis": _axis(y_title) | (y_axis or {}),
        "showlegend": len(series) > 1,
        "legend": _LEGEND_BESIDE if _needs_column([each.name for each in series]) else _LEGEND_ABOVE,
        "margin": {"l": 64, "r": 26, "t": 14, "b": 52},
        "font": {"family": FONT, "size": 16, "color": INK},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
    }
    return {"data": bands + traces, "layout": layout | (_event_line(*event) if event else {})}


def is_crowded(names: Iterable[str]) -> bool:
    """Whether a legend takes so much room that its chart needs the page's whole width."""
    names = list(names)
    return _needs_column(names) and max(map(len, names)) > _SHORT_NAME


def _needs_column(names: Sequence[str]) -> bool:
    return len(names) > _FEW_LINES or sum(map(len, names)) > 70


def _dash(series: Series, number: int) -> str:
    """Colours come round again after eight lines, and then the dashes tell them apart."""
    if series.reference:
        return "dash"
    return _DASHES[(number // len(SERIES) + series.dashed) % len(_DASHES)]


def _event_line(name: str, x: float) -> dict[str, Any]:
    line = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    label = {"text": plain(name), "x": x, "xanchor": "left", "xshift": 4, "yref": "paper", "y": 1, "yanchor": "top"}
    return {
        "shapes": [line | {"line": {"color": MUTED, "width": 2, "dash": "dash"}}],
        "annotations": [label | {"showarrow": False}],
    }


def _axis(title: str) -> dict[str, Any]:
    lines = {"gridcolor": FAINT, "zerolinecolor": MUTED, "zerolinewidth": 1}
    numbers = {"exponentformat": "e", "minexponent": 5, "separatethousands": True}
    return {"title": {"text": title, "standoff": 8}, "automargin": True, "fixedrange": True, **lines, **numbers}


def _whole_ticks(series: Sequence[Series]) -> dict[str, Any]:
    """There is no epoch 1.5."""
    xs = np.concatenate([np.asarray(each.x) for each in series] or [np.zeros(0)])
    few_whole = xs.dtype.kind in "if" and len(xs) > 0 and np.ptp(xs) <= 6 and (xs % 1 == 0).all()
    return {"dtick": 1} if few_whole else {}


def _band(x: Any, y: Any, margin: Any, colour: str, lines: int) -> Part:
    """Paler where many may overlap."""
    kept = np.isfinite(y + margin)
    x, y, margin = x[kept], y[kept], margin[kept]
    outline = {"x": [*x.tolist(), *x[::-1].tolist()], "y": _numbers(np.concatenate([y + margin, (y - margin)[::-1]]))}
    style = {"fill": "toself", "fillcolor": colour, "opacity": min(0.22, 1.2 / lines), "mode": "none"}
    return {"type": "scatter", **outline, **style, "hoverinfo": "skip", "showlegend": False}


def _numbers(values: ArrayLike) -> list[float | None]:
    """Seven digits are more than a screen shows. A gap stands for what is not finite."""
    return [float(f"{v:.7g}") if abs(v) < float("inf") else None for v in np.asarray(values, float).tolist()]
