"""Figures inside HTML files that work offline."""

import json
from importlib.resources import files
from pathlib import Path

from qcore.figures.drawing import Figure
from qcore.text.markup import Markup, tag

_DRAW_ALL = """
for (const box of document.querySelectorAll("[data-plot]")) {
  const { data, layout } = JSON.parse(box.dataset.plot);
  Plotly.newPlot(box, data, layout, { displayModeBar: false, responsive: !layout.width });
  if (layout.width) box.style.zoom = Math.min(1.2, box.parentElement.clientWidth / layout.width);
}
"""


def plotly_folder() -> Path:
    """Where the plotly package keeps plotly.min.js."""
    return Path(str(files("plotly") / "package_data"))


def embedded(figure: Figure) -> Markup:
    height = None if "height" in figure["layout"] else "height:22rem"
    return tag("div", tag("div", data_plot=json.dumps(figure), style=height), style="flex:1 1 24rem;min-width:0")


def plotting_script() -> Markup:
    """Goes once, after every `embedded` figure."""
    library = (plotly_folder() / "plotly.min.js").read_text(encoding="utf-8")
    return tag("script", Markup(library)) + tag("script", Markup(_DRAW_ALL))
