"""The page to beat: few vectorised traces, `st.plotly_chart`, a fragment, and Streamlit's defaults."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.colors import sample_colorscale

from qcore import Run
from qcore.worlds.world import MOVES

COLOURS = sample_colorscale("YlGnBu", 9)


def figures(run: Run) -> tuple[go.Figure, go.Figure]:
    grid, q = run.world.grid, run.q
    assert grid is not None
    numbered = grid.rows <= 8
    v = q.max(axis=1).reshape(grid.rows, grid.columns)
    row, column = grid.cells[run.position]
    v_map = go.Figure(go.Heatmap(z=v, zmin=0, zmax=1, texttemplate="%{z:.2f}" if numbered else None))
    v_map.add_scatter(x=[column], y=[row], mode="markers")
    centres = np.array(grid.cells)[:, None, ::-1]
    out = np.array(list(MOVES.values()))[:, ::-1] / 2
    corners = [centres + 0 * out, centres + out + out[:, ::-1], centres + out - out[:, ::-1]]
    triangles = np.stack([*corners, corners[0], corners[0] * np.nan], axis=2)
    bins = np.clip((q * 8).astype(int), 0, 8)
    q_map = go.Figure()
    for number in np.unique(bins):
        x, y = triangles[bins == number].reshape(-1, 2).T
        q_map.add_scatter(x=x, y=y, mode="lines", fill="toself", fillcolor=COLOURS[number], hoverinfo="skip")
    if numbered:
        x, y = (centres + out * 0.6).reshape(-1, 2).T
        q_map.add_scatter(x=x, y=y, mode="text", text=[f"{value:.2f}" for value in q.ravel()])
    for figure in (v_map, q_map):
        figure.update_layout(meta=run.steps, showlegend=False, yaxis_autorange="reversed", height=400)
    return v_map, q_map


@st.fragment
def player(run: Run) -> None:
    if st.button("Step", shortcut="Right"):
        run.step()
    for column, figure, key in zip(st.columns(2), figures(run), "vq", strict=True):
        column.plotly_chart(figure, key=key)


st.set_page_config(layout="wide")
if "run" not in st.session_state:
    query = st.query_params
    st.session_state.run = Run(query["world"], seed=1, p=0.1).seek(int(query["step"]))
player(st.session_state.run)
