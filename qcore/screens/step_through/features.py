"""For a run with features: whether they can express the optimal policy, and their table."""

from qcore import limits
from qcore.errors import InputError
from qcore.exercises.expressible import QUESTION, expressibility
from qcore.learning.features import format_features
from qcore.screens.base.options import Flag, Whole
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls, feature_editor, notices
from qcore.screens.parts.feature_editor import Editable
from qcore.screens.parts.run_changes import change_settings
from qcore.text.markup import Markup, tag
from qcore.text.numerals import short

ASKED = Flag("express", QUESTION, False, about="run")
EDITING = Flag("edit_features", "Edit the features", False, about="run")
FIRST_SHOWN = Whole("features_from", "The first state shown", 0, 0, limits.LOG_STATES, about="world")
OPTIONS = (ASKED, EDITING, FIRST_SHOWN)

_MOST_WEIGHTS = 12


def section(workspace: Workspace) -> Markup | None:
    if not workspace.run.features:
        return None
    download = controls.download_button("These features (CSV)", "download-features")
    buttons = tag("div.toolbar", [controls.option_toggle(workspace, each) for each in (EDITING, ASKED)], download)
    answer = workspace.get(ASKED) and _answer(workspace)
    return tag("section.feature-question", buttons, tag("div", answer), workspace.get(EDITING) and _editor(workspace))


def _editor(workspace: Workspace) -> object:
    try:
        editor = feature_editor.editor(workspace, _editable(workspace), FIRST_SHOWN)
    except InputError as error:
        return notices.problem(error)
    return [tag("p", feature_editor.HINT, " An edit starts the run again."), editor]


def _editable(workspace: Workspace) -> Editable:
    run = workspace.run
    if not run.features:
        raise InputError("This run has no features to edit.")
    return feature_editor.editable_in(run.course.world, run.settings.features, run.method.learns, run.settings.weights)


def _keep(workspace: Workspace, edited: Editable) -> None:
    run = workspace.run
    text = format_features(run.course.world, edited.names, edited.table, run.method.learns)
    change_settings(workspace, features=text, weights=edited.weights)


def _answer(workspace: Workspace) -> list[object]:
    _, world, settings, _ = workspace.run.now
    p = None if settings.why_idle("p", world) and not settings.deterministic else settings.p
    key = (world, settings.features, settings.learner.learns, settings.gamma, p)
    job = workspace.jobs.want("express", key, lambda _: expressibility(world, settings, p))
    if not job.finished:
        return [controls.progress(job, "Searching for weights")]
    answer, features = job.result(), workspace.run.features
    pairs = zip(features.names if features else (), answer.witness or (), strict=False)
    used = [f"{name} = {short(weight)}" for name, weight in pairs if weight]
    more = f"; and {len(used) - _MOST_WEIGHTS:,} more" if len(used) > _MOST_WEIGHTS else ""
    weights = bool(used) and tag("p", f"The weights: {'; '.join(used[:_MOST_WEIGHTS])}{more}. Any others are 0.")
    return [tag("p.verdict", answer.verdict), weights]


def _file(workspace: Workspace, _: Event) -> Download:
    run = workspace.run
    table = run.features
    text = format_features(run.world, table.names, table.dense(), run.method.learns) if table else ""
    return Download("features.csv", text)


ACTIONS: dict[str, Action] = {
    "download-features": controls.downloading(_file),
    **feature_editor.actions(_editable, _keep),
}
