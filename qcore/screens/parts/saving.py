"""The Save menu: every picture on a screen as SVG or PNG, and its worked updates as LaTeX."""

import json
import re
from collections.abc import Callable
from functools import partial

from qcore.errors import InputError
from qcore.figures import svg
from qcore.figures.drawing import LIGHT, Figure, plain
from qcore.figures.heatmap_pictures import marks_note
from qcore.figures.latex import update_latex
from qcore.figures.picture import FONT, Drawing, Picture
from qcore.screens.base.options import LARGE_TYPE
from qcore.screens.base.screen import Action, Event, Figures, Screen
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls
from qcore.text.markup import Markup, tag

_FORMATS = ("svg", "png")
_CHART_SIZE = {"width": 1100, "height": 620}

type _Maker = Callable[[], Picture | Figure]


def menu(figures: Figures) -> Markup | None:
    rows = [_row(label, [_save_button(label, kind) for kind in _FORMATS]) for label in _on_offer(figures)]
    rows += [
        _row(label, _copy_button(label, update_latex(*update))) for label, update in figures.offers.updates.items()
    ]
    if not rows:
        return None
    summary = tag("summary", "Save", title="Save a picture, or copy the update, for slides")
    return tag("details.saving", summary, tag("div", rows), data_menu=True)


def actions(screen: Screen) -> dict[str, Action]:
    """Each draws the screen afresh, so that what is saved follows every event before it."""

    def figures_of(workspace: Workspace) -> Figures:
        """In the usual type, since large type leaves out the numbers that are off the screen."""
        was_large = workspace.get(LARGE_TYPE)
        workspace.set(LARGE_TYPE, False)
        try:
            screen.view(workspace, figures := Figures())
        finally:
            workspace.set(LARGE_TYPE, was_large)
        return figures

    def save(workspace: Workspace, event: Event) -> None:
        make = _on_offer(figures_of(workspace)).get(event.value)
        if make is None or event.subject not in _FORMATS:
            raise InputError("That picture is no longer on the screen.")
        workspace.downloads.append(_file(event.value, make(), event.subject))

    def copied(workspace: Workspace, event: Event) -> None:
        if event.subject != "failed":
            workspace.say("The update is on the clipboard, as LaTeX.")
        elif update := figures_of(workspace).offers.updates.get(event.value):
            workspace.downloads.append(Download("update.tex", update_latex(*update)))
            workspace.say("The browser would not copy the update, so it was saved as update.tex.")

    return {"save-figure": save, "copied": copied}


def _row(label: str, buttons: object) -> Markup:
    return tag("p", tag("span", label), buttons)


def _save_button(label: str, kind: str) -> Markup:
    spoken = f"Save as {kind.upper()}: {label}"
    return controls.button(kind.upper(), f"save-figure:{kind}", value=label, kind="quiet", aria_label=spoken)


def _copy_button(label: str, latex: str) -> Markup:
    """It holds the text, since a browser lets a page copy only during the click itself."""
    spoken = f"Copy as LaTeX: {label}"
    return controls.button("Copy as LaTeX", "copied", value=label, kind="quiet", aria_label=spoken, data_copy=latex)


def _on_offer(figures: Figures) -> dict[str, _Maker]:
    """By label: the heatmaps first, and the charts last."""
    headings = {name: _heading(label) for name, label in figures.offers.labels.items()}
    drawn = {headings[name]: each for name, each in figures.by_name.items() if svg.is_picture(each)}
    offered: dict[str, _Maker] = {}
    if figures.offers.caption and len(drawn) > 1:
        offered["Heatmaps"] = partial(_picture, figures, drawn)
    for heading, figure in drawn.items():
        offered[heading] = partial(_picture, figures, {heading: figure})
    offered |= figures.offers.pictures
    for number, (name, figure) in enumerate(figures.by_name.items(), 1):
        if not svg.is_picture(figure):
            heading = headings[name]
            label = f"{heading} ({number})" if heading in offered else heading
            offered[label] = partial(_chart, figures, heading, figure)
    return offered


def _heading(label: str) -> str:
    """A box's label is for those who cannot see it, and may go on to say where else to look."""
    heading = re.sub(r"^Heatmap: |; the [^;]*$", "", label)
    return heading[:1].upper() + heading[1:] if heading[:1].isascii() else heading


def _picture(figures: Figures, drawn: dict[str, Figure]) -> Picture:
    if figures.offers.caption is None:
        return Picture(", ".join(drawn), [Drawing.of("", figure) for figure in drawn.values()])
    title, scene, board = figures.offers.caption
    drawings = [Drawing.of(heading, figure) for heading, figure in drawn.items()]
    return Picture(title, drawings, scene.scale, marks_note(scene, board.note), board.stacked)


def _chart(figures: Figures, title: str, figure: Figure) -> Figure:
    layout = figure["layout"]
    heading = {"text": plain(title), "font": {"size": 26, "weight": 700}, "y": 0.94, "yref": "container"}
    top = 110 if layout["showlegend"] else 70
    if figures.offers.caption:
        heading["subtitle"] = {"text": plain(figures.offers.caption.title, 100), "font": {"size": 19}}
        top += 60
    on_paper = {
        "title": heading,
        "font": layout["font"] | {"family": FONT, "size": 19},
        "margin": {"l": 110, "r": 40, "t": top, "b": 85},
        "paper_bgcolor": LIGHT,
    }
    return {"data": figure["data"], "layout": layout | _CHART_SIZE | on_paper}


def _file(label: str, made: Picture | Figure, kind: str) -> Download:
    """What Python cannot draw everywhere, the browser finishes: files.js takes off the name's last part."""
    name = "-".join(re.findall(r"\w+", label.lower())) + f".{kind}"
    if not isinstance(made, Picture):
        return Download(f"{name}.from-chart", json.dumps(made))
    return Download(name if kind == "svg" else f"{name}.from-svg", made.to_svg())
