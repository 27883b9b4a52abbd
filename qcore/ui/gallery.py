"""The built-in worlds as cards."""

import contextlib
import functools

from qcore.errors import InputError
from qcore.figures.drawing import Figure
from qcore.figures.previews import solution_figure
from qcore.markup import tag
from qcore.numerals import counted
from qcore.solve import solve
from qcore.ui import controls, grid_editor
from qcore.ui.offered import open_named, world_names
from qcore.ui.stage import Event, Stage
from qcore.ui.workspace import Workspace
from qcore.worlds import CATALOGUE
from qcore.worlds.builtin import GRID_FILES

_PICTURED_STATES = 400


def gallery(workspace: Workspace) -> None:
    def handle(event: Event) -> None:
        if event.act == "use":
            workspace.change_world(open_named(event.value))
            workspace.go_to("step_through")
        elif event.act == "edit" and event.value in GRID_FILES:
            grid_editor.open_copy(workspace, GRID_FILES[event.value])

    stage = Stage(workspace, "gallery")
    stage.handle(handle)
    cards = []
    for number, name in enumerate(world_names()):
        preview, about, usable = _card(name)
        picture = (
            tag("div.figure.blank", preview)
            if isinstance(preview, str)
            else stage.figure(f"world-{number}", preview, f"The exact values of {name}")
        )
        buttons = usable and [
            controls.button("Learn here", "use", value=name),
            name in GRID_FILES and controls.button("Edit a copy", "edit", value=name),
        ]
        cards.append(tag("section.card", tag("h3", name), picture, tag("p", about), tag("div.toolbar", buttons)))
    stage.show(tag("div.cards", cards))


@functools.cache
def _card(name: str) -> tuple[Figure | str, str, bool]:
    """A picture or words in its place, a description, and whether the world can be used."""
    try:
        world = open_named(name)
    except InputError as error:
        return "not installed", f"{CATALOGUE[name]} {error}", False
    preview: Figure | str = "?" if world.hidden else counted(len(world.states), "state")
    if not world.hidden and len(world.states) <= _PICTURED_STATES:
        with contextlib.suppress(InputError):
            preview = solution_figure(solve(world))
    return preview, world.description, True
