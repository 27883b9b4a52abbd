"""An experiment's plot as a chart."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from qcore.experiments.answer import Plot
from qcore.figures.charts import Series, line_chart
from qcore.figures.drawing import Figure, plain
from qcore.runtime.arrays import Floats
from qcore.text.numerals import short

_LABELLED_TICKS = 9


def plot_figure(plot: Plot) -> Figure:
    series = []
    for name, line in plot.lines.items():
        series.append(Series(name, plot.x, line.mean, line.margin, dashed=name in plot.dashed))
    if plot.reference:
        name, levels = plot.reference
        series.append(Series(name, plot.x, np.broadcast_to(levels, len(plot.x)), reference=True))
    names = plot.x_names
    x_axis: dict[str, Any] = {}
    if plot.log_x and len(plot.x) <= _LABELLED_TICKS:
        # Evenly spaced, since values of k crowd towards 1 even on a logarithmic axis.
        names = [short(x) for x in plot.x]
    elif plot.log_x:
        x_axis = {"type": "log"}
    if names:
        places = list(range(len(names)))
        series = [replace(each, x=places) for each in series]
        x_axis = {"tickvals": places, "ticktext": [plain(name) for name in names], "zeroline": False}
    y_axis = _log_axis(plot) if plot.log_y else {}
    if plot.y_range:
        y_axis["range"] = list(plot.y_range)
    return line_chart(series, plot.x_title, _y_title(plot), x_axis=x_axis, y_axis=y_axis, event=plot.event)


def _log_axis(plot: Plot) -> dict[str, Any]:
    """Labelled at powers of ten, if it spans enough of them."""
    means = _means(plot)
    means = means[means > 0]
    if len(means) == 0 or means.max() < 100 * means.min():
        return {"type": "log"}
    low, high = math.floor(math.log10(means.min())), math.ceil(math.log10(means.max()))
    ticks = [10.0**power for power in range(low, high + 1, math.ceil((high - low) / _LABELLED_TICKS))]
    return {"type": "log", "tickvals": ticks, "ticktext": [short(tick) for tick in ticks]}


def _means(plot: Plot) -> Floats:
    return np.concatenate([line.mean for line in plot.lines.values()])


def _y_title(plot: Plot) -> str:
    """A line that leaves the chart must not look like missing data."""
    if not plot.y_range:
        return plot.y_title
    low, high = plot.y_range
    means = _means(plot)
    cuts = [short(edge, 3) for edge, beyond in ((low, means < low), (high, means > high)) if beyond.any()]
    return f"{plot.y_title} (cut at {' and '.join(cuts)})" if cuts else plot.y_title
