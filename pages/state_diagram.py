"""Watch the state diagram emerge from the shared run's transitions."""

from functools import partial

import streamlit as st

from qcore.diagram import infer_diagram
from qcore.figures.diagram_files import WRITERS
from qcore.markup import tag
from qcore.ui import controls, diagram_aside, diagram_view, frame, options, run_player, run_sidebar, world_files
from qcore.ui.stage import Stage
from qcore.ui.widgets import download, upload
from qcore.ui.workspace import Workspace


@st.fragment
def player(workspace: Workspace) -> None:
    stage = Stage(workspace, "diagram")
    stage.handle(partial(diagram_view.handle, workspace))
    diagram = diagram_view.current_diagram(workspace)
    can_steer = workspace.run.world.script is None
    screen = tag(
        "div.screen",
        run_player.transport(workspace, can_steer and controls.button("Explore until all is tried", "explore", "X")),
        tag(
            "div.toolbar",
            run_player.run_timeline(workspace),
            controls.option_toggle(workspace, options.ARRANGED, "Arrange, and state the rule", "A"),
        ),
        controls.notice_line(workspace, diagram_view.hint(workspace)),
        tag(
            "div.maps", diagram_view.picture(stage, workspace, diagram), diagram_aside.aside(stage, workspace, diagram)
        ),
        diagram_view.display_bar(workspace, diagram),
    )
    stage.show(screen, tick_ms=diagram_view.tick_ms(workspace))


def export(workspace: Workspace, suffix: str) -> str:
    return WRITERS[suffix](infer_diagram(workspace.run.copy()))


with frame.page("state_diagram") as workspace:
    with st.sidebar:
        run_sidebar.world_settings(workspace)
        run_sidebar.learner_settings(workspace)
        with st.expander("Your log, and exports", key="exports"):
            upload(
                workspace,
                "A log from your own program",
                ["csv", "tsv", "txt"],
                partial(world_files.open_whole_log, workspace),
            )
            for suffix, title in ((".html", "HTML"), (".graphml", "GraphML"), (".dot", "DOT")):
                download(f"Save as {title}", f"diagram{suffix}", partial(export, workspace, suffix))
        run_sidebar.save_and_open(workspace)
    player(workspace)
