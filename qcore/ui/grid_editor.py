"""Click cells to build a grid, with its exact values and policy redrawn at once."""

import functools
from dataclasses import replace
from typing import Any

import streamlit as st

from qcore.errors import InputError
from qcore.figures.drawing import Figure
from qcore.figures.previews import map_figure, solution_figure
from qcore.markup import tag
from qcore.numerals import exact, short
from qcore.solve import solve
from qcore.ui import controls, options
from qcore.ui.stage import Event, Stage
from qcore.ui.widgets import bound, download
from qcore.ui.workspace import Workspace
from qcore.worlds.grid import Grid, grid_world
from qcore.worlds.grid_edit import painted, resized
from qcore.worlds.grid_file import format_grid, parse_grid
from qcore.worlds.world import WorldFile

_FILE_NAME, _LONGEST_SIDE, _UNDO_DEPTH = "my-grid.toml", 50, 50
_CHOICES = {
    "pay": ("A terminal pays", {"entry": "on entry", "exit": "on exit"}),
    "walls": ("Moving into a wall", {"bump": "stays put", "block": "is not possible"}),
    "slip": ("A mismove goes", {"any": "to any neighbour", "sideways": "sideways"}),
}


def edit(workspace: Workspace, text: str) -> None:
    """Replace the grid in the editor, keeping the one before for Undo."""
    before = workspace.get(options.EDITED_GRID)
    workspace.set(options.EDITED_GRID, text.strip())
    workspace.scratch["edits"] = [*workspace.scratch.get("edits", []), before][-_UNDO_DEPTH:]
    workspace.notice, workspace.needs_full_rerun = None, True


def open_copy(workspace: Workspace, text: str) -> None:
    edit(workspace, text)
    workspace.set(options.WORLDS_VIEW, "editor")


def editor(workspace: Workspace) -> None:
    stage = Stage(workspace, "editor")
    stage.handle(functools.partial(_handle, workspace))
    text = workspace.get(options.EDITED_GRID)
    figure, verdict, usable = _preview(text)
    brush = workspace.get(options.BRUSH)
    brushes = [
        controls.button(title, f"set:{options.BRUSH.name}", str(key), name, pressed=name == brush)
        for key, (name, title) in enumerate(options.BRUSH.titles.items(), 1)
    ]
    reward = tag(
        "input",
        type="number",
        step="any",
        value=exact(workspace.get(options.BRUSH_REWARD)),
        data_act=f"set:{options.BRUSH_REWARD.name}",
    )
    toolbar = tag(
        "div.toolbar",
        brushes,
        tag("label", "pays ", reward),
        controls.button("Undo", "unedit", "Z", off=not workspace.scratch.get("edits")),
        controls.button("Learn here", "use", kind="primary", off=not usable),
    )
    with st.container(horizontal=True):
        with st.container():
            picture = figure and stage.figure("editor", figure, "The grid; the text beside it is the same", act="paint")
            hint = controls.notice_line(
                workspace, "Choose a brush and click cells. A second click clears one.", undo=False
            )
            stage.show(
                tag(
                    "div.screen.lower",
                    toolbar,
                    hint,
                    tag("p.verdict" if usable else "p.problem", verdict),
                    tag("div.maps", picture),
                )
            )
        with st.container(width=230):
            bound(
                workspace,
                st.text_area,
                "The same as text",
                "grid-text",
                text,
                functools.partial(edit, workspace),
                height=340,
            )
            download("Download (TOML)", _FILE_NAME, lambda: workspace.get(options.EDITED_GRID) + "\n")
    if figure:
        with st.sidebar:
            _rules(workspace, parse_grid(text))


def _rules(workspace: Workspace, grid: Grid) -> None:
    def change(name: str, value: Any) -> None:
        latest = parse_grid(workspace.get(options.EDITED_GRID))
        size = {"rows": len(latest.map), "columns": len(latest.map[0])}
        edit(
            workspace,
            format_grid(resized(latest, **size | {name: value}) if name in size else replace(latest, **{name: value})),
        )

    def widget(kind: Any, name: str, label: str, value: object, **extras: object) -> None:
        bound(workspace, kind, label, f"grid-{name}", value, functools.partial(change, name), **extras)

    for column, name, count in zip(st.columns(2), ("rows", "columns"), (len(grid.map), len(grid.map[0])), strict=True):
        widget(column.number_input, name, name.title(), count, min_value=1, max_value=max(count, _LONGEST_SIDE))
    for column, name, label in zip(st.columns(2), ("gamma", "p"), ("Discount γ", "Mismove p"), strict=True):
        widget(
            column.number_input, name, label, getattr(grid, name), min_value=0.0, max_value=1.0, step=0.05, format="%g"
        )
    widget(st.number_input, "step_reward", "Reward for each move", grid.step_reward, step=0.01, format="%g")
    for name, (label, titles) in _CHOICES.items():
        widget(st.selectbox, name, label, getattr(grid, name), options=list(titles), format_func=titles.get)


def _handle(workspace: Workspace, event: Event) -> None:
    text = workspace.get(options.EDITED_GRID)
    if event.act == "paint":
        grid, brush = parse_grid(text), workspace.get(options.BRUSH)
        rows, columns = len(grid.map), len(grid.map[0])
        column, row = event.point(columns, rows)
        if 0 <= row < rows and 0 <= column < columns:
            edit(
                workspace,
                format_grid(
                    painted(
                        grid, int(row), int(column), workspace.get(options.BRUSH_REWARD) if brush == "end" else brush
                    )
                ),
            )
    elif event.act == "unedit" and workspace.scratch.get("edits"):
        workspace.set(options.EDITED_GRID, workspace.scratch["edits"].pop())
    elif event.act == "use":
        workspace.open_file(WorldFile(_FILE_NAME, text + "\n"))


@functools.lru_cache(maxsize=16)
def _preview(text: str) -> tuple[Figure | None, str, bool]:
    """The picture, a sentence, and whether a learner could run here. A grid may be half built."""
    grid = world = None
    try:
        world = grid_world(grid := parse_grid(text), _FILE_NAME)
        solution = solve(world)
    except InputError as error:
        return map_figure(grid) if grid else None, str(error), world is not None
    return (
        solution_figure(solution),
        f"The exact values and the optimal policy. The start is worth {short(solution.start_value)}.",
        True,
    )
