"""The sidebar that sets up the shared run."""

from collections.abc import Collection

from qcore.learning.parameters import Parameter
from qcore.learning.settings import PARAMETERS
from qcore.screens.base.offered import open_named
from qcore.screens.base.options import LESSON
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.lessons.catalogue import LESSONS
from qcore.screens.parts import fields, setting_fields
from qcore.screens.parts.fields import Steps
from qcore.screens.parts.run_changes import GO_ON, change_settings, change_world
from qcore.screens.parts.world_list import world_choice
from qcore.text.markup import Markup, joined, tag
from qcore.text.typed_numbers import parse_whole, require_whole

_LAST_VARIANT = 999_999_999


def world_fields(workspace: Workspace, only: Collection[str] | None = None) -> Markup:
    """The world and its own settings, or only those named."""
    world = workspace.run.world
    family, _, variant = world.name.partition(":") if world.hidden else (world.name, "", "")
    shown = [world_choice("world", family)]
    if world.hidden:
        about = "Each number is a different hidden world, the same for everyone who types it."
        steps = Steps(1, 0, _LAST_VARIANT)
        shown.append(fields.number(workspace, "variant", "Variant", int(variant or 0), steps, about))
    for parameter in workspace.run.now.settings.on_offer(workspace.run.now.world)["world"]:
        if only is None or parameter.name in only:
            shown.append(_field(workspace, parameter))
    return joined(shown)


def all_fields(workspace: Workspace, extra: object = None) -> Markup:
    """Remembered, since a step seldom changes any of them. `extra` goes with the switch for going on."""
    _, world, settings, _ = workspace.run.now
    # A newcomer has nothing to go on from.
    goes_on = workspace.get(GO_ON) if workspace.run.furthest or workspace.get(GO_ON) else None

    def draw() -> Markup:
        groups = settings.on_offer(world)
        learner = [_field(workspace, parameter) for parameter in groups["learner"] + groups["method"]]
        more = [_field(workspace, parameter) for parameter in groups["more"]]
        about = (
            "A changed setting keeps what has been learned, and is marked on the timeline. Otherwise the run restarts."
        )
        going_on = goes_on is not None and [fields.option(workspace, GO_ON, about), goes_on and extra]
        return joined(world_fields(workspace), learner, going_on, bool(more) and fields.section("More settings", more))

    return workspace.memo("run sidebar", (world, settings, goes_on, extra, dict(workspace.refusals)), draw)


def lesson_fields(workspace: Workspace) -> Markup | None:
    """While the sidebar is closed, the settings that a lesson mentions stand under its text."""
    lesson = LESSONS.get(workspace.get(LESSON))
    if not (lesson and lesson.settings):
        return None
    return tag("div.lesson-fields", [_field(workspace, PARAMETERS[name]) for name in lesson.settings])


def _field(workspace: Workspace, parameter: Parameter) -> Markup:
    return setting_fields.field(workspace, "setting", workspace.run.now.settings, parameter)


def _choose_world(workspace: Workspace, event: Event) -> None:
    if event.value != workspace.run.world.name:
        change_world(workspace, open_named(event.value))
        workspace.refusals.clear()


def _choose_variant(workspace: Workspace, event: Event) -> None:
    number = parse_whole(event.value, "Variant")
    require_whole("Variant", number, 0, _LAST_VARIANT)
    world = open_named(f"mystery:{number}")
    if world.name != workspace.run.world.name:
        change_world(workspace, world)


ACTIONS: dict[str, Action] = {
    "world": _choose_world,
    "variant": _choose_variant,
    "setting": setting_fields.action(change_settings),
}
