"""Worlds and trajectories that a visitor uploads, pastes or downloads."""

from functools import partial

import streamlit as st

from qcore.markup import tag
from qcore.numerals import counted, short
from qcore.ui import grid_editor, options
from qcore.ui.widgets import download, guarded, option_widget, prose, upload
from qcore.ui.workspace import Workspace
from qcore.worlds import source_of, world_from_file
from qcore.worlds.builtin import GRID_FILES
from qcore.worlds.table_file import format_table
from qcore.worlds.world import WorldFile

_TABLE_EXAMPLE = """\
state,action,next_state,reward,probability
cool,slow,cool,1,1
cool,fast,cool,2,1/2
cool,fast,warm,2,1/2
warm,fast,overheated,-10,1"""
_LOG_EXAMPLE = """\
state,action,next_state,reward
hall,east,kitchen,-1
kitchen,north,garden,10
hall,east,kitchen,-1"""


def open_whole_log(workspace: Workspace, name: str, text: str) -> None:
    workspace.change_world(world_from_file(WorldFile(name, text, is_log=True)))
    workspace.run.seek(workspace.run.length)


def files(workspace: Workspace) -> None:
    world, p = workspace.run.world, workspace.run.settings.p
    left, right = st.columns(2, gap="large")
    with left:
        prose(tag("h3", "Bring your own world"))
        upload(
            workspace,
            "A grid (.toml) or a table (.csv)",
            ["toml", "csv", "tsv", "txt"],
            lambda *file: workspace.open_file(WorldFile(*file)),
        )
        prose(
            tag("p", "A grid:"),
            tag("pre", GRID_FILES["aima"].strip()),
            tag("p", "A table, whose first row is the start:"),
            tag("pre", _TABLE_EXAMPLE),
        )
    with right:
        prose(
            tag("h3", f"Download {world.name}"), tag("p", f"{counted(len(world.states), 'state')}. {world.description}")
        )
        file = world.file or (
            WorldFile(f"{world.name}.toml", GRID_FILES[world.name].lstrip()) if world.name in GRID_FILES else None
        )
        if file:
            # A log may bear any name, and must not come down as, say, a web page.
            safe_suffix = file.name.lower().endswith((".toml", ".csv", ".tsv", ".txt"))
            download("Its file", file.name if safe_suffix else f"{file.name}.csv", lambda: file.text)
        if file and file.name.lower().endswith(".toml"):
            st.button("Edit a copy", on_click=guarded(workspace, partial(grid_editor.open_copy, workspace, file.text)))
        if world.has_model and len(world.starts) == 1:
            download("As a table (CSV)", "world.csv", lambda: format_table(world, p))
            prose(f"The table writes out mismoves at the present p = {short(p)}. It does not hold γ.", kind="small")


def replay(workspace: Workspace) -> None:
    def begin(name: str, text: str) -> None:
        base = source_of(workspace.run.world) if workspace.get(options.REPLAY_HERE) else None
        workspace.open_file(WorldFile(name, text, True, base))

    left, right = st.columns(2, gap="large")
    with left:
        prose(tag("h3", "Paste a trajectory, and step through its updates"))
        option_widget(
            workspace,
            options.PASTED_LOG,
            "One transition a line, under a header",
            st.text_area,
            height=260,
            placeholder=_LOG_EXAMPLE,
        )
        st.button(
            "Replay it",
            type="primary",
            on_click=guarded(workspace, lambda: begin("trajectory.csv", workspace.get(options.PASTED_LOG))),
        )
    with right:
        prose(tag("h3", "Or upload it"))
        upload(workspace, "A log (.csv)", ["csv", "tsv", "txt"], begin)
        option_widget(workspace, options.REPLAY_HERE, "It took place in the current world")
        prose(
            tag(
                "p",
                f"The current world is {workspace.run.world.name}. With it, the updates are drawn on its map, "
                "and a maximum ranges over all of a state's actions. Without it, "
                "a state's actions are those in the trajectory.",
            ),
            tag(
                "p",
                "The columns are state, action and next_state, and optionally reward, terminal and epoch. "
                "Set α and γ on the next page.",
            ),
        )
