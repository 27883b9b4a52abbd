"""The features as a table to fill in, and whether they can express the optimal policy."""

from dataclasses import replace

import numpy as np

from qcore.errors import InputError
from qcore.exercises import printed
from qcore.exercises.expressible import QUESTION
from qcore.exercises.texts import SETTING_KEYS, log_under
from qcore.learning.features import columns_of, features_of, format_features
from qcore.learning.settings import TABLE, Settings
from qcore.runs.given import world_for
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import options, question
from qcore.screens.parts import controls, feature_editor, fields, notices
from qcore.screens.parts.feature_editor import Editable
from qcore.text.files import SHEET_SUFFIXES, naming
from qcore.text.markup import tag
from qcore.text.numerals import exact
from qcore.text.typed_lists import parse_weights
from qcore.worlds.world import World

_WITHOUT = (
    "This exercise learns a table, with a value for each entry. With features, each value is a weighted sum, and "
    "the weights are learned instead. Choose a ready set in the sidebar, or fill in a table of your own."
)


def view(workspace: Workspace, _: Figures) -> View:
    upload = tag("div.upload-row", fields.upload("upload-table:features", "Features from a file", SHEET_SUFFIXES))
    if _choice(workspace) == TABLE:
        begin = controls.button("Begin my own table", "choose-features", value=question.OWN_TABLE, kind="primary")
        return View([notices.notice_line(workspace), tag("p.large", _WITHOUT), tag("p", begin), upload])
    try:
        editor = feature_editor.editor(workspace, _editable(workspace), options.FIRST_SHOWN_STATE)
    except InputError as error:
        editor = notices.problem(error)
    # The verdict comes last, so that the boxes stay put while it changes.
    policy = tag("section.answers", tag("h3", QUESTION), _verdict(workspace))
    return View([notices.notice_line(workspace, feature_editor.HINT), editor, policy, upload])


def _verdict(workspace: Workspace) -> object:
    try:
        exercise = question.exercise_of(workspace)
        job = workspace.jobs.want("exercise policy", exercise, lambda _: exercise.expressibility)
        if not job.finished:
            return controls.progress(job, "Searching for weights")
        answer = job.result()
    except InputError as error:
        return notices.problem(error)
    return [tag("p.large.verdict", answer.verdict), tag("p.large", printed.witness_sentence(answer))]


def _choice(workspace: Workspace) -> str:
    return str(SETTING_KEYS["features"].parse(question.texts_of(workspace).get("features", TABLE)))


def _log(workspace: Workspace) -> tuple[World, str]:
    """And what the method learns. Neither needs the rest of the exercise to be in order."""
    texts, choice = question.texts_of(workspace), _choice(workspace)
    method = question.method_of(texts)

    def read() -> World:
        log = log_under(texts, "The episodes", texts["episodes"])
        return world_for(log, Settings.for_world(log, method=method.name, features=choice))

    return workspace.memo("exercise log", texts, read), method.learns


def _editable(workspace: Workspace) -> Editable:
    (log, learns), choice = _log(workspace), _choice(workspace)
    if choice == TABLE:
        raise InputError("There are no features to edit.")
    with naming("The features"):
        features = feature_editor.editable_in(log, choice, learns)
    weights = parse_weights(question.texts_of(workspace).get("weights", ""))
    return replace(features, weights=weights) if len(weights) == len(features.names) else features


def _keep(workspace: Workspace, edited: Editable) -> None:
    log, learns = _log(workspace)
    changes = {"features": format_features(log, edited.names, edited.table, learns)}
    features_of(log, changes["features"], learns)  # refuses a name that is used twice, before anything is changed
    if edited.weights:
        changes["weights"] = ", ".join(map(exact, edited.weights))
    question.change(workspace, changes, "the last edit")


def _choose(workspace: Workspace, event: Event) -> None:
    """A table of one's own begins as a copy of the features in use, or else with a bias."""
    if event.value != question.OWN_TABLE:
        question.edit(workspace, Event("edit:features", event.value))
        return
    if _choice(workspace) == TABLE:
        log, learns = _log(workspace)
        bias = np.asarray(columns_of(log, learns), float)[..., None]
        question.edit(workspace, Event("edit:features", format_features(log, ["bias"], bias, learns)))
    else:
        _keep(workspace, _editable(workspace))
    workspace.set(options.TAB, "features")


ACTIONS: dict[str, Action] = {"choose-features": _choose, **feature_editor.actions(_editable, _keep)}
