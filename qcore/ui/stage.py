"""A stage shows HTML and Plotly figures that change in place, and reports every click and key.

`st.plotly_chart` rebuilds itself whenever its figure changes, and Streamlit's buttons drop quick
presses. A stage does neither. Its browser half is stage.js.
"""

import functools
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.components.v1 import declare_component

from qcore.errors import InputError
from qcore.figures.drawing import Figure
from qcore.figures.export import plotly_folder
from qcore.markup import Markup, joined, tag
from qcore.ui import options
from qcore.ui.option_types import OPTIONS
from qcore.ui.workspace import Workspace


class Event(NamedTuple):
    act: str
    value: str

    def point(self, width: float, height: float) -> tuple[float, float]:
        """Where a figure of this size was clicked."""
        across, down = map(float, self.value.split(","))
        return across * width, down * height


class Stage:
    def __init__(self, workspace: Workspace, key: str) -> None:
        self._workspace, self._key = workspace, f"stage-{key}"
        self._figures: dict[str, str] = {}

    def handle(self, *handlers: Callable[[Event], object]) -> None:
        """Pass each new event, once and in order, to every handler. Notices and options need none."""
        workspace = self._workspace
        events: list[Mapping[str, Any]] = (st.session_state.get(self._key) or {}).get("events") or []
        # After a restart of the server, the browser still holds events meant for the old one.
        workspace.handled.setdefault(self._key, events[-1]["id"] if events else 0)
        run = workspace.run
        for each in events:
            if each["id"] > workspace.handled[self._key]:
                workspace.handled[self._key] = each["id"]
                event = Event(str(each["act"]), str(each["value"]))
                try:
                    for handler in (self._handle_notice, self._handle_option, *handlers):
                        handler(event)
                except InputError as error:
                    workspace.complain(str(error))
        if workspace.run is not run or workspace.needs_full_rerun:
            workspace.needs_full_rerun = False
            st.rerun()

    def figure(
        self, name: str, figure: Figure, label: str, kind: str = "", act: str | None = None, later: bool = False
    ) -> Markup:
        """A box for a figure. One marked `later` is drawn a moment after the rest, off a step's path."""
        self._figures[name] = json.dumps(figure, separators=(",", ":"))
        layout = figure["layout"]
        ratio = f"--ratio:{layout['width'] / layout['height']:.3f}" if "width" in layout else None
        return tag(
            f"div.figure.{kind}",
            data_figure=name,
            data_act=act,
            data_later=later,
            role="img",
            aria_label=label,
            style=ratio,
        )

    def show(self, *content: object, tick_ms: int | None = None) -> None:
        """With `tick_ms`, the browser sends a "tick" that long after the last event, once it has drawn."""
        mount, plotly_url = _component()
        data = {
            "html": str(joined(content)),
            "figures": self._figures,
            "handled": self._workspace.handled.setdefault(self._key, 0),
            "tick": tick_ms,
            "query": self._workspace.query(),
            "plotly": plotly_url,
        }
        mount(key=self._key, data=data, on_events_change=_nothing)

    def _handle_notice(self, event: Event) -> None:
        if event.act == "undo":
            self._workspace.undo()
        elif event.act == "dismiss":
            if self._workspace.notice is None:
                self._workspace.set(options.LESSON, "")
            self._workspace.notice = None

    def _handle_option(self, event: Event) -> None:
        verb, _, name = event.act.partition(":")
        if verb in ("set", "flip") and name in OPTIONS:
            option = OPTIONS[name]
            self._workspace.set(option, event.value if verb == "set" else not self._workspace.get(option))


def _nothing() -> None:
    """Streamlit passes on only the state that has a callback."""


@functools.cache
def _component() -> tuple[Callable[..., object], str]:
    # A version 1 component is the supported way to have Streamlit serve a folder: here, Plotly's own.
    folder = declare_component("plotly", path=plotly_folder())
    script = Path(__file__).with_name("stage.js").read_text(encoding="utf-8")
    mount = st.components.v2.component("qstep_stage", js=script, isolate_styles=False)
    return mount, f"component/{folder.name}/plotly.min.js"
