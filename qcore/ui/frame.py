"""What surrounds every page: navigation, the style sheet, the workspace and the large-type switch."""

import functools
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit import net_util
from streamlit.navigation.page import StreamlitPage

from qcore import engine
from qcore.batch import exercise_compiled_loops
from qcore.errors import InputError
from qcore.markup import tag
from qcore.ui import controls, options
from qcore.ui.offered import offered_names
from qcore.ui.stage import Stage
from qcore.ui.widgets import prose
from qcore.ui.workspace import Workspace

PAGES = {
    "step_through": "Step through",
    "value_iteration": "Value iteration",
    "cs444_weights": "CS444 weights",
    "state_diagram": "State diagram",
    "experiments": "Experiments",
    "worlds": "Worlds",
    "lessons": "Lessons",
}


def navigation() -> StreamlitPage:
    st.set_page_config("Qstep", layout="wide", initial_sidebar_state=250)
    st.session_state["navigated"] = True
    return st.navigation([st.Page(page_file(name), title=title) for name, title in PAGES.items()], position="top")


def page_file(name: str) -> str:
    return f"pages/{name}.py"


@contextmanager
def page(name: str) -> Iterator[Workspace]:
    """Wraps a page's body. An InputError ends the body with its message."""
    if "navigated" not in st.session_state:
        # A deep link as the server's first visit skips app.py.
        navigation()
        st.rerun()
    _prepare_server()
    if first_visit := "workspace" not in st.session_state:
        first_world = {"world": offered_names()[0]} if offered_names() else {}
        st.session_state["workspace"] = Workspace(st.query_params.to_dict() or first_world)
    workspace: Workspace = st.session_state["workspace"]
    destination, workspace.destination, workspace.needs_full_rerun = workspace.destination, None, False
    if destination and destination != name:
        st.switch_page(page_file(destination))
    if workspace.page != name:
        workspace.page, workspace.playing = name, False
        workspace.notice = workspace.notice if first_visit else None
    stage = Stage(workspace, "frame")
    stage.handle()
    st.html(_style("style.css", "corridor.css", *(["large_type.css"] if workspace.get(options.LARGE_TYPE) else [])))
    stage.show(tag("div.corner", controls.option_toggle(workspace, options.LARGE_TYPE, "Large type", "L")))
    try:
        yield workspace
    except InputError as error:
        prose(str(error), kind="problem")


def notices(workspace: Workspace) -> None:
    """The notice line, for pages that have no player to hold it."""
    stage = Stage(workspace, "notices")
    stage.handle()
    if workspace.notice or controls.lesson_text(workspace):
        stage.show(controls.notice_line(workspace, undo=bool(workspace.notice)))


@functools.cache
def _style(*names: str) -> str:
    return (
        "<style>" + "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names) + "</style>"
    )


def stay_offline() -> None:
    """Streamlit asks an outside service for this machine's address, and has no setting against it."""
    net_util.get_external_ip = functools.cache(lambda: None)


@functools.cache
def _prepare_server() -> None:
    stay_offline()
    engine.warm_up(exercise_compiled_loops)
    # The libraries' objects never die; spare the collector from walking them in the middle of a step.
    gc.freeze()
