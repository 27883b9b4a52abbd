"""Draws a screen, with what surrounds every screen, as named regions of HTML."""

import functools
from pathlib import Path
from typing import NamedTuple

from qcore.errors import InputError
from qcore.screens.base.jobs import JOB_TICK_MS
from qcore.screens.base.options import LARGE_TYPE
from qcore.screens.base.screen import Figures, Screen, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, notices, saving
from qcore.text.markup import Markup, joined, tag


class Drawing(NamedTuple):
    regions: dict[str, str]
    figures: dict[str, str]
    tick_ms: int | None


def draw(workspace: Workspace, screen: Screen) -> Drawing:
    figures = Figures()
    workspace.jobs.awaited = False
    try:
        view = screen.view(workspace, figures)
    except InputError as error:
        view, figures = notices.failed_view(workspace, error), Figures()
    tick_ms = view.tick_ms or (JOB_TICK_MS if workspace.jobs.awaited else None)
    regions = _regions(workspace, view, screen.sidebar(workspace), saving.menu(figures))
    return Drawing(regions, figures.charts_as_json(), tick_ms)


def draw_fault(workspace: Workspace, text: str) -> Drawing:
    """For when the screen itself cannot be drawn."""
    view = notices.failed_view(workspace, text)
    return Drawing(_regions(workspace, view, None), {}, None)


def _regions(workspace: Workspace, view: View, sidebar: object, menu: object = None) -> dict[str, str]:
    """`shell` comes first: it holds an empty slot for each of the others."""
    regions = {
        "shell": _shell(workspace, has_sidebar=bool(sidebar)),
        "style": _style_sheet(),
        "saving": menu,
        "sidebar": sidebar,
        "main": view.main,
        "below": view.below,
    }
    return {name: str(joined(content)) for name, content in regions.items()}


def _shell(workspace: Workspace, has_sidebar: bool) -> Markup:
    large = "large-type" if workspace.get(LARGE_TYPE) else ""
    switch = tag("button.sidebar-switch", "Settings", type="button", data_sidebar_switch=True, hidden=not has_sidebar)
    return tag(
        f"div.shell.{large}",
        tag("div", data_region="style", hidden=True),
        switch,
        tag("div.corner", tag("div", data_region="saving"), controls.option_toggle(workspace, LARGE_TYPE, "L")),
        tag("aside.sidebar", data_region="sidebar", aria_label="Settings", hidden=not has_sidebar),
        tag("div.content", tag("div", data_region="main"), tag("div", data_region="below")),
    )


@functools.cache
def _style_sheet() -> Markup:
    """The shared sheets, and then each screen's own."""
    screens = Path(__file__).parent.parent
    sheets = [*sorted(screens.glob("parts/styles/*.css")), *sorted(screens.glob("*/style.css"))]
    return tag("style", [Markup(sheet.read_text(encoding="utf-8")) for sheet in sheets])
