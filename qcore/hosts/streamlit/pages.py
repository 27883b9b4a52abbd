"""Streamlit's part: the navigation, and on each page one component that carries messages and frames."""

import uuid
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from qcore.hosts.streamlit import component, server, turns
from qcore.screens.catalogue import HOME, SCREENS
from qcore.screens.session.session import Session


def navigation() -> StreamlitPage:
    st.set_page_config("Qstep", layout="wide")
    st.session_state["navigated"] = True
    pages = [st.Page(_page_file(name), title=screen.title, default=name == HOME) for name, screen in SCREENS.items()]
    return st.navigation(pages, position="top")


def show(page: str) -> None:
    """The whole of a file in pages/."""
    if "navigated" not in st.session_state:
        # A deep link as the server's first visit skips app.py.
        navigation()
        st.rerun()
    server.prepare()
    if "session" not in st.session_state:
        st.session_state["session"] = Session(server.start_job)
    st.html(Path(__file__).with_name("host.css"))
    _exchange(page, uuid.uuid4().hex)


@st.fragment
def _exchange(page: str, page_run: str) -> None:
    """An event reruns only this. `page_run` tells the browser when the whole page ran instead."""
    session: Session = st.session_state["session"]
    with turns.making_a_frame():
        frame = session.answer(component.latest_message(), page)
        if frame and frame.get("page", page) != page:
            st.switch_page(_page_file(frame["page"]))
        component.send(frame, page_run)


def _page_file(name: str) -> str:
    return f"pages/{name}.py"
