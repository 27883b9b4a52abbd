"""The built-in worlds as cards, grouped by where they come from."""

import contextlib
import functools
import re

from qcore.errors import InputError
from qcore.figures import svg
from qcore.figures.previews import solution_figure
from qcore.planning.solve import solve
from qcore.screens.base.offered import offered_names, open_named, world_names
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, notices, run_changes
from qcore.screens.worlds import editor
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted
from qcore.worlds.builtin import GRID_FILES
from qcore.worlds.world import World

_PICTURED_STATES = 400
_OFFERED, _OTHERS = "Your course's own", "From well-known books and courses"
_HEADINGS = {
    "Qstep": "To begin with",
    "CS444": "To begin with",
    "Sutton and Barto": "From Sutton and Barto's second edition",
    "Gymnasium": "From Gymnasium",
}


def view(workspace: Workspace, _: Figures) -> View:
    groups: dict[str, list[Markup]] = {}
    for name in sorted(world_names(), key=_place_in_the_book):
        world = open_named(name)
        heading = _OFFERED if name in offered_names() else _HEADINGS.get(world.source.partition(",")[0], _OTHERS)
        groups.setdefault(heading, []).append(_card(name, world))
    sections = [[tag("h2.shelf", heading), tag("div.cards.worlds", cards)] for heading, cards in groups.items()]
    return View(notices.notice_line(workspace), sections)


def _place_in_the_book(name: str) -> tuple[int, ...]:
    """Sutton and Barto's worlds go by their chapters. The rest keep their order, with Gymnasium's last."""
    source = open_named(name).source
    numbers = re.search(r"(\d+)\.(\d+)$", source)
    if numbers:
        return 1, int(numbers[1]), int(numbers[2])
    return (2,) if source == "Gymnasium" else (0,)


@functools.cache
def _card(name: str, world: World) -> Markup:
    def button(label: str, act: str, spoken: str) -> Markup:
        return controls.button(label, act, value=name, kind="quiet", aria_label=f"{spoken}: {name}")

    buttons = [
        button("Learn here", "learn-in", "Learn here"),
        world.has_model and not world.hidden and button("Plan", "plan-in", "Plan"),
        name in GRID_FILES and button("Edit a copy", "edit-built-in", "Edit a copy"),
    ]
    about = world.description
    if about.startswith(f"{world.source}: "):
        about = about.removeprefix(f"{world.source}: ")
        about = about[0].upper() + about[1:]
    return tag(
        "section.card",
        tag("h3", world.title or name),
        tag("div.small", tag("code", name), world.source and f" · {world.source}"),
        _picture(name, world),
        tag("p", about),
        tag("div.toolbar", buttons),
    )


def _picture(name: str, world: World) -> Markup:
    if not world.hidden and len(world.states) <= _PICTURED_STATES:
        with contextlib.suppress(InputError):
            return svg.fitted(
                svg.kept_whole(solution_figure(solve(world))),
                "world-picture",
                role="img",
                aria_label=f"The exact values of {name}",
            )
    return tag("div.world-picture.blank", "?" if world.hidden else counted(len(world.states), "state"))


def _going_to(page: str) -> Action:
    def open_there(workspace: Workspace, event: Event) -> None:
        run_changes.change_world(workspace, open_named(event.value))
        workspace.go_to(page)

    return open_there


def _edit_built_in(workspace: Workspace, event: Event) -> None:
    editor.open_copy(workspace, GRID_FILES[event.value])
    if open_named(event.value).changes:
        workspace.say(f"This is the first map of {event.value}. A copy's walls do not change on the way.")


ACTIONS: dict[str, Action] = {
    "learn-in": _going_to("step_through"),
    "plan-in": _going_to("value_iteration"),
    "edit-built-in": _edit_built_in,
}
