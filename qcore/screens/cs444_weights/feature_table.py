"""The corridor's features in the feature editor."""

from contextlib import suppress

from qcore.errors import InputError
from qcore.linear import parse_features
from qcore.linear.features import ACTIONS as MOVES
from qcore.linear.features import Features, format_features, named_features
from qcore.screens.base.screen import Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.cs444_weights import options, setup
from qcore.screens.parts import feature_editor, notices
from qcore.screens.parts.feature_editor import Editable
from qcore.text.numerals import exact
from qcore.text.typed_lists import parse_weights


def view(workspace: Workspace, _: Figures) -> View:
    """Works even when the rest of the problem is in error, since this may be where to mend it."""
    trouble = _features(workspace)[1]
    return View(
        [
            notices.notice_line(workspace, feature_editor.HINT),
            trouble and notices.problem(f"{trouble} Set the length back, or edit the table below to begin again."),
            feature_editor.editor(workspace, _editable(workspace), options.FIRST_SHOWN_CELL),
        ]
    )


def _features(workspace: Workspace) -> tuple[Features, str | None]:
    """The features in use; or else the usual ones, and why."""
    try:
        return setup.features_of(workspace), None
    except InputError as error:
        return named_features("halves", workspace.get(options.CELLS)), str(error)


def _editable(workspace: Workspace) -> Editable:
    features = _features(workspace)[0]
    cells = [str(cell) for cell in range(len(features.table))]
    return Editable(features.names, features.table, cells, [MOVES] * len(cells), _first_weights(workspace), "cell")


def _first_weights(workspace: Workspace) -> tuple[float, ...]:
    """None, unless there is one for each feature."""
    with suppress(InputError):
        weights = parse_weights(workspace.get(options.FIRST_WEIGHTS))
        if len(weights) == len(_features(workspace)[0].names):
            return weights
    return ()


def _keep(workspace: Workspace, edited: Editable) -> None:
    text = format_features(parse_features(format_features(Features(edited.names, edited.table)), len(edited.table)))
    own = workspace.get(options.OWN_FEATURES)
    replaces_own = own and (workspace.get(options.FEATURE_KIND) != options.OWN or _features(workspace)[1])
    label = "my earlier table" if replaces_own else "the last edit"
    workspace.remember(options.PAGE, label, [options.OWN_FEATURES, options.FEATURE_KIND, options.FIRST_WEIGHTS])
    if edited.weights != _first_weights(workspace):
        workspace.set(options.FIRST_WEIGHTS, ", ".join(map(exact, edited.weights)))
    workspace.set(options.OWN_FEATURES, text)
    workspace.set(options.FEATURE_KIND, options.OWN)
    workspace.say("This edited copy has replaced your own table." if replaces_own else "")


ACTIONS = feature_editor.actions(_editable, _keep)
