"""Streamlit widgets that show a value kept in the workspace, and report a change to it."""

import functools
import inspect
from collections.abc import Callable
from itertools import count
from typing import Any

import streamlit as st

from qcore.errors import InputError
from qcore.markup import tag
from qcore.textfile import decode, naming
from qcore.ui.option_types import Choice, Flag, Option, Real, Whole
from qcore.ui.workspace import Workspace

_serial_numbers = count()


def guarded(workspace: Workspace, action: Callable[[], object]) -> Callable[[], None]:
    """A callback whose bad input becomes a notice, and changes nothing."""

    def callback() -> None:
        try:
            action()
        except InputError as error:
            workspace.complain(str(error))

    return callback


def bound(
    workspace: Workspace,
    widget: Callable[..., object],
    label: str,
    key: str,
    value: object,
    change: Callable[[Any], object],
    /,
    **extras: Any,
) -> None:
    current, shown = workspace.widgets.get(key, ("", None))
    if not current or shown != value:
        # A new widget, not a new value: a message already on its way with the old one would pass for an edit.
        current = f"{key}-{next(_serial_numbers)}"
        workspace.widgets[key] = current, value

    def report() -> None:
        # After an interrupted run, Streamlit also calls back for widgets that did not change.
        latest, known = workspace.widgets[key]
        if latest == current and (edited := st.session_state[current]) != known:
            workspace.widgets[key] = current, edited
            change(edited)

    # The value is also the widget's default, which is what Streamlit shows after a change of page.
    name = _default_parameter(getattr(widget, "__func__", widget))
    default = extras["options"].index(value) if name == "index" else value
    widget(label, key=current, on_change=guarded(workspace, report), **extras | {name: default})


@functools.cache
def _default_parameter(widget: Callable[..., object]) -> str:
    return next(name for name in inspect.signature(widget).parameters if name in ("value", "index", "default"))


def option_widget(
    workspace: Workspace, option: Option[Any], label: str, widget: Callable[..., object] | None = None, **extras: object
) -> None:
    """The usual widget for this kind of option, unless another is given."""
    usual: Callable[..., object] = st.text_input
    if isinstance(option, Flag):
        usual = st.toggle
    elif isinstance(option, Choice):
        usual, extras = (st.selectbox, {"options": list(option.titles), "format_func": option.titles.get} | extras)
    elif isinstance(option, Whole | Real):
        usual, extras = st.number_input, {"min_value": option.low, "max_value": option.high} | extras
        if isinstance(option, Real):
            extras = {"format": "%g", "step": 0.05} | extras

    def change(value: object) -> None:
        workspace.set(option, option.default if value is None else value)

    bound(workspace, widget or usual, label, f"option-{option.name}", workspace.get(option), change, **extras)


def upload(workspace: Workspace, label: str, types: list[str], use: Callable[[str, str], object]) -> None:
    """Call `use(name, text)` once for each file. The box then empties, so the same file can come again."""
    key = f"upload-{label}-{workspace.scratch.get('uploads', 0)}"

    def receive() -> None:
        if file := st.session_state[key]:
            workspace.scratch["uploads"] = workspace.scratch.get("uploads", 0) + 1
            with naming(file.name):
                text = decode(file.getvalue())
            use(file.name, text)

    st.file_uploader(label, types, key=key, on_change=guarded(workspace, receive))


def download(label: str, name: str, content: Callable[[], str]) -> None:
    """The content is made when the button is pressed, so it is never stale and costs a step nothing."""
    kinds = {"csv": "text/csv", "html": "text/html", "json": "application/json"}
    st.download_button(label, content, name, kinds.get(name.rpartition(".")[2], "text/plain"), on_click="ignore")


def prose(*content: object, kind: str = "") -> None:
    """Text that is never read as Markdown."""
    st.html(str(tag(f"div.prose.{kind}", content)))


def view_switch(workspace: Workspace, option: Choice) -> str:
    """A row of tabs, of which only the chosen one is computed."""
    option_widget(workspace, option, "View", st.segmented_control, required=True, label_visibility="collapsed")
    return workspace.get(option)
