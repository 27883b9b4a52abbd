"""What the sidebar does to a comparison."""

from contextlib import suppress
from typing import Any

from qcore.errors import InputError
from qcore.learning.settings import PARAMETERS, Settings, parameter_named
from qcore.runs.run import Run
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare import comparison
from qcore.screens.compare.comparison import Comparison
from qcore.screens.parts import run_changes, run_sidebar, setting_fields
from qcore.worlds.world import World

SHARED_VERB, OWN_VERBS = "both", ("a", "b")

_RESTARTED = "The settings changed, so both learners started again."


def _change_both(workspace: Workspace, **changes: Any) -> None:
    now = comparison.current(workspace)
    first, second = (side.changed(now.world, **changes) for side in now.sides)
    _go_on_with(workspace, now._replace(sides=(first, second)))


def _change_one(place: int) -> Action:
    def change(workspace: Workspace, **changes: Any) -> None:
        now = comparison.current(workspace)
        # What was just edited keeps its two controls, even if the sides now agree.
        apart = now.apart | {name for name in changes if all(now.uses(name))}
        _go_on_with(workspace, _with_side(now._replace(apart=apart), place, changes))

    return setting_fields.action(change)


def _with_side(before: Comparison, place: int, changes: dict[str, Any]) -> Comparison:
    """A side that comes to use one of the other's settings takes its value, so that no difference creeps in."""
    old, other = before.sides[place], before.sides[1 - place]
    side = old.changed(before.world, **changes)
    for name in PARAMETERS:
        is_new = not before.uses(name)[place] or (name == "strategy" and side.learner.learns != old.learner.learns)
        is_open = name not in changes and name not in before.apart
        if is_new and is_open and before._replace(sides=(side, other)).differs(name):
            with suppress(InputError):
                side = side.changed(before.world, **{name: getattr(other, name)})
    return before._replace(sides=(other, side) if place else (side, other))


def _set_apart(workspace: Workspace, event: Event) -> None:
    if event.value:
        now = comparison.current(workspace)
        _go_on_with(workspace, now._replace(apart=now.apart | {parameter_named(event.value).name}))


def _share(workspace: Workspace, event: Event) -> None:
    """B takes A's value."""
    now, name = comparison.current(workspace), parameter_named(event.subject).name
    shared = now._replace(apart=now.apart - {name})
    _go_on_with(workspace, _with_side(shared, 1, {name: getattr(now.sides[0], name)}))


def _go_on_with(workspace: Workspace, changed: Comparison) -> None:
    if changed.sides == comparison.current(workspace).sides:
        comparison.rearrange(workspace, changed)
    else:
        comparison.replace(workspace, changed, _RESTARTED)


def _choose_world(workspace: Workspace, event: Event) -> None:
    now = comparison.current(workspace)
    alone = Workspace(Run(now.world, now.sides[0]))
    run_sidebar.ACTIONS[event.verb](alone, event)
    if alone.run.course.world is not now.world:
        _move_to(workspace, alone.run.course.world)
        workspace.refusals.clear()


def _move_to(workspace: Workspace, world: World) -> None:
    """Each side's settings carry over as they do in Step through."""
    now = comparison.current(workspace)
    sides: list[Settings] = []
    news = []
    for side in now.sides:
        alone = Workspace(Run(now.world, side))
        run_changes.change_world(alone, world)
        sides.append(alone.run.settings)
        news.append(alone.notice.text if alone.notice else "")
    said = news[0] if news[0] == news[1] else f"A: {news[0]} B: {news[1]}"
    comparison.replace(workspace, Comparison(world, (sides[0], sides[1]), now.apart), said)


def _take_the_run(workspace: Workspace, _: Event) -> None:
    run = workspace.run
    news = "Both learners are now set up as Step through's run began. Change one of them."
    comparison.replace(
        workspace, Comparison(run.course.world, (run.settings, run.settings), frozenset({"method"})), news
    )


ACTIONS: dict[str, Action] = {
    SHARED_VERB: setting_fields.action(_change_both),
    **{verb: _change_one(place) for place, verb in enumerate(OWN_VERBS)},
    "set-apart": _set_apart,
    "share": _share,
    "world": _choose_world,
    "variant": _choose_world,
    "take-run": _take_the_run,
    "afresh": lambda workspace, _: comparison.start_afresh(workspace),
}
