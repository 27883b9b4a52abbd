"""Figures as Plotly objects, which a notebook displays."""

from typing import Any

import plotly.graph_objects as go

from qcore.figures.heatmaps import board_for, q_heatmap, v_heatmap
from qcore.figures.scenes import run_scene
from qcore.runs.run import Run


def heatmaps(run: Run, view: str = "values", reveal_map: bool = False) -> tuple[Any, Any]:
    """The V and Q heatmaps of a run where it stands. `view` may also be "visits" or "error"."""
    board, scene = board_for(run.now.world, reveal_map), run_scene(run, run, view)
    # A white ground of their own keeps them readable in a dark notebook.
    v, q = (go.Figure(draw(board, scene)).update_layout(paper_bgcolor="white") for draw in (v_heatmap, q_heatmap))
    return v, q
