"""Line charts with labelled axes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qcore.figures.drawing import CLEAR, FAINT, FONT, INK, MUTED, SERIES, Figure, Part, plain

_DASHES = ("solid", "dash", "dot", "dashdot")
_LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "pentagon")


@dataclass(frozen=True)
class Series:
    name: str
    x: ArrayLike
    y: ArrayLike
    margin: ArrayLike | None = None  # half the width of an interval around y
    reference: bool = False  # a level to compare with, not a measurement
    markers: bool = True


def line_chart(
    series: Sequence[Series],
    x_title: str,
    y_title: str,
    *,
    steps: bool = False,
    x_axis: dict[str, Any] | None = None,
    y_axis: dict[str, Any] | None = None,
) -> Figure:
    """Few points get markers and error bars; many get a band. `steps` holds each value until the next."""
    traces: list[Part] = []
    for number, each in enumerate(series):
        x, y = np.asarray(each.x), np.asarray(each.y, float)
        colour, few = MUTED if each.reference else SERIES[number % len(SERIES)], len(x) <= 25
        dash = "dash" if each.reference else _DASHES[number // len(SERIES) % len(_DASHES)]
        trace: Part = {"type": "scatter", "name": plain(each.name, 60), "x": x.tolist(), "y": _numbers(y)}
        trace["mode"] = "lines+markers" if few and each.markers and not each.reference else "lines"
        trace["line"] = {"color": colour, "width": 2.5, "dash": dash, "shape": "hv" if steps else "linear"}
        trace["marker"] = {"size": 8, "symbol": _SYMBOLS[number % len(_SYMBOLS)]}
        if each.margin is not None and few:
            trace["error_y"] = {"array": _numbers(each.margin), "thickness": 1.5, "width": 5}
        elif each.margin is not None:
            traces.append(_band(x, y, np.asarray(each.margin, float), colour))
        traces.append(trace)
    layout = {
        "xaxis": _axis(x_title) | _whole_ticks(series) | (x_axis or {}),
        "yaxis": _axis(y_title) | (y_axis or {}),
        "showlegend": len(series) > 1,
        "legend": {} if is_crowded(each.name for each in series) else _LEGEND_ABOVE,
        "margin": {"l": 64, "r": 14, "t": 14, "b": 52},
        "font": {"family": FONT, "size": 15, "color": INK},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
    }
    return {"data": traces, "layout": layout}


def is_crowded(names: Iterable[str]) -> bool:
    """Whether a legend needs a column of its own, beside a wide chart."""
    return sum(map(len, names)) > 70


def _axis(title: str) -> dict[str, Any]:
    lines = {"gridcolor": FAINT, "zerolinecolor": MUTED, "zerolinewidth": 1, "exponentformat": "e", "minexponent": 5}
    return {"title": {"text": title, "standoff": 8}, "automargin": True, "fixedrange": True, **lines}


def _whole_ticks(series: Sequence[Series]) -> dict[str, Any]:
    """There is no epoch 1.5."""
    xs = np.concatenate([np.asarray(each.x) for each in series] or [np.zeros(0)])
    few_whole = xs.dtype.kind in "if" and len(xs) > 0 and np.ptp(xs) <= 6 and (xs % 1 == 0).all()
    return {"dtick": 1} if few_whole else {}


def _band(x: Any, y: Any, margin: Any, colour: str) -> Part:
    kept = np.isfinite(y + margin)
    x, y, margin = x[kept], y[kept], margin[kept]
    outline = {"x": [*x.tolist(), *x[::-1].tolist()], "y": _numbers(np.concatenate([y + margin, (y - margin)[::-1]]))}
    style = {"fill": "toself", "fillcolor": colour, "opacity": 0.22, "mode": "none"}
    return {"type": "scatter", **outline, **style, "hoverinfo": "skip", "showlegend": False}


def _numbers(values: ArrayLike) -> list[float | None]:
    """Seven digits are more than a screen shows. A gap stands for what is not finite."""
    return [float(f"{v:.7g}") if abs(v) < float("inf") else None for v in np.asarray(values, float).tolist()]
