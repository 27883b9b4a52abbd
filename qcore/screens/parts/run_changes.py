"""Other settings or another world for the shared run, which then starts again or goes on."""

from typing import Any

from qcore.errors import InputError, listed
from qcore.learning.parameters import Numbers, TableOrName
from qcore.learning.settings import DEFAULT_P, PARAMETERS, Settings
from qcore.runs.course import describe
from qcore.runs.run import Run
from qcore.screens.base.options import Flag, Text
from qcore.screens.base.workspace import Workspace
from qcore.text.numerals import counted
from qcore.worlds.summary import called
from qcore.worlds.world import World

# A deterministic run has p = 0, so the visitor's own p is kept here, for when there are mismoves again.
CHOSEN_P = Text("chosen_p", "The chosen p", "")
GO_ON = Flag("go_on", "Go on from here", False, about="run")


def change_settings(workspace: Workspace, **changes: Any) -> None:
    run = workspace.run
    _, world, settings, _ = run.now
    chosen_p = _chosen_p(workspace)
    if changes.get("deterministic") is False and chosen_p is not None:
        changes["p"] = chosen_p
    changed = settings.changed(world, **changes)
    if changed == settings:
        return
    fixed = [PARAMETERS[name].label for name in changes if PARAMETERS[name].is_fixed]
    goes_on = workspace.get(GO_ON) and run.steps > 0
    if goes_on and not fixed:
        go_on(workspace, **changes)
        return
    news = "The settings changed, so the run started again"
    if goes_on:
        news = f"{fixed[0]} cannot change in mid-run, so the run started again"
    if run.course.changes:
        news += ", without its changes on the way"
    workspace.replace_run(Run(run.course.chosen_world_at(run.steps), changed), f"{news}.")


def go_on(workspace: Workspace, **changes: Any) -> None:
    """Keep what has been learned. The changes are values, or the text of tables; never paths."""
    before, run = workspace.run, workspace.run.copy()
    run.change(**changes)
    words = ", ".join(describe(event) for event in run.course.events_at(run.steps) if event.name in changes)
    news = f"From step {run.steps + 1:,} on: {words}. Learning goes on."
    if before.furthest > before.steps:
        news += f" This replaced the {counted(before.furthest - before.steps, 'step')} that came next."
    workspace.replace_run(run, news)


def change_world(workspace: Workspace, world: World) -> None:
    workspace.replace_run(*run_in(workspace, world))


def run_in(workspace: Workspace, world: World) -> tuple[Run, str]:
    """A new run, and the news of it.

    What the visitor chose carries over. What was only the old world's default gives way to the new one's.
    """
    chosen = _chosen_settings(workspace, world)
    fitting = {name: value for name, value in chosen.items() if not _is_about_states(name, value)}
    try:
        run = _new_run(world, fitting)
    except InputError:
        fitting = _those_that_work(world, fitting)
        run = _new_run(world, fitting)
    kept = [PARAMETERS[name].phrase(fitting[name]) for name in ("gamma", "p") if name in fitting]
    left = [PARAMETERS[name].label for name in chosen if name not in fitting]
    news = f"A new run began in {called(world)}"
    news += f", still with {' and '.join(kept)}." if kept else "."
    if left:
        news += f" These do not fit it, and went back to their defaults: {listed(left)}."
    return run, news


def _chosen_settings(workspace: Workspace, new_world: World) -> dict[str, Any]:
    old_world, settings = workspace.run.world, workspace.run.now.settings
    chosen = {name: value for name, value in settings.as_given(old_world).items() if PARAMETERS[name].is_offered}
    chosen.pop("p", None)
    chosen_p = _chosen_p(workspace)
    if settings.deterministic == Settings.for_world(old_world).deterministic:
        chosen.pop("deterministic", None)

    if new_world.script is not None:
        # A log has no γ of its own, and whether it was deterministic is not the visitor's to carry in.
        chosen.pop("deterministic", None)
        return chosen | {"gamma": settings.gamma}
    if new_world.file and new_world.file.name.lower().endswith(".toml"):
        # The visitor has just written this grid's γ and p.
        return {name: value for name, value in chosen.items() if PARAMETERS[name].group != "world"}
    if new_world.is_random:
        chosen.pop("deterministic", None)
    elif chosen_p is not None and not chosen.get("deterministic", new_world.p == 0):
        chosen["p"] = chosen_p
    return chosen


def _chosen_p(workspace: Workspace) -> float | None:
    """Also notes the present p, if it is the visitor's own."""
    world, settings = workspace.run.now.world, workspace.run.now.settings
    parameter = PARAMETERS["p"]
    if not settings.why_idle("p", world) and parameter.format(settings.p) != workspace.get(CHOSEN_P):
        is_default = settings.p == (world.p or DEFAULT_P)
        workspace.set(CHOSEN_P, "" if is_default else parameter.format(settings.p))
    text = workspace.get(CHOSEN_P)
    return parameter.parse(text) if text else None


def _is_about_states(name: str, value: object) -> bool:
    """A table or a list of weights belongs to the world that it was written for."""
    kind = PARAMETERS[name].kind
    return isinstance(kind, Numbers) or (isinstance(kind, TableOrName) and kind.is_table(value))


def _new_run(world: World, given: dict[str, Any]) -> Run:
    """Not by Run's own keywords, which take a text for the path of a file."""
    return Run(world, Settings.for_world(world, **given))


def _those_that_work(world: World, settings: dict[str, Any]) -> dict[str, Any]:
    working: dict[str, Any] = {}
    for name, value in settings.items():
        try:
            _new_run(world, working | {name: value})
        except InputError:
            continue
        working[name] = value
    return working
