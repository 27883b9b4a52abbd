"""The Python half of component.js."""

import functools
import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

from qcore.figures.export import plotly_folder
from qcore.screens.session.visit import Frame, Message

_KEY = "stage"
_MODULES = Path(__file__).parent.parent / "browser"


def latest_message() -> Message | None:
    message: Message | None = (st.session_state.get(_KEY) or {}).get("message")
    return message


def send(frame: Frame | None, page_run: str) -> None:
    mount, addresses = _declared()
    # Streamlit would search a dictionary for data frames, and encode it twice.
    data = json.dumps({"frame": frame, "pageRun": page_run, **addresses}).encode()
    mount(key=_KEY, data=data, on_message_change=_nothing)


def _nothing() -> None:
    """Streamlit passes on only the state that has a callback."""


@functools.cache
def _declared() -> tuple[Callable[..., object], dict[str, str]]:
    # Browsers cache the modules, so their address changes with their content.
    sources = b"".join(path.read_bytes() for path in sorted(_MODULES.rglob("*.js")))
    version = hashlib.sha256(sources).hexdigest()[:12]
    # A version 1 component is the supported way to have Streamlit serve a folder.
    modules = declare_component(f"browser_{version}", path=_MODULES)
    plotly = declare_component("plotly", path=plotly_folder())
    script = Path(__file__).with_name("component.js").read_text(encoding="utf-8")
    mount = st.components.v2.component("qstep_stage", js=script, isolate_styles=False)
    return mount, {"modules": f"component/{modules.name}", "plotly": f"component/{plotly.name}/plotly.min.js"}
