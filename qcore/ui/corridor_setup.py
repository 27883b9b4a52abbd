"""The CS444 page's sidebar and feature table, and the problem that they describe."""

import functools
import hashlib
from collections.abc import Sequence

import streamlit as st

from qcore.errors import InputError
from qcore.linear import Problem, Trial, parse_features
from qcore.linear.features import ACTIONS, Features, format_features, named_features
from qcore.linear.trials import WorkedTrial, parse_trials, work, worksheet_trials
from qcore.linear.typed import parse_weights
from qcore.numerals import exact
from qcore.ui import options
from qcore.ui.widgets import bound, option_widget, prose
from qcore.ui.workspace import Workspace

_NUMBER_OPTIONS = (options.REWARD_A, options.REWARD_B, options.LINEAR_ALPHA, options.LINEAR_GAMMA)


def features_of(workspace: Workspace) -> Features:
    get = workspace.get
    return _features(get(options.CELLS), get(options.FEATURE_KIND), get(options.SPLIT), get(options.OWN_FEATURES))


def problem_of(workspace: Workspace) -> Problem:
    features = features_of(workspace)
    start = _start(workspace)
    return _problem(features, workspace.get(options.FIRST_WEIGHTS), start, *map(workspace.get, _NUMBER_OPTIONS))


def trials_of(workspace: Workspace, problem: Problem) -> list[Trial]:
    return parse_trials(workspace.get(options.TRIALS).splitlines(), problem.start) or worksheet_trials(problem)


def worked_of(workspace: Workspace, problem: Problem) -> list[WorkedTrial]:
    return workspace.memo(
        "worked", (problem, workspace.get(options.TRIALS)), lambda: work(problem, trials_of(workspace, problem))
    )


def set_trials(workspace: Workspace, trials: Sequence[Trial]) -> None:
    workspace.set(options.TRIALS, "\n".join(map(str, trials)))


def sidebar(workspace: Workspace) -> None:
    try:
        shown = workspace.get(options.TRIALS) or "\n".join(map(str, worksheet_trials(problem_of(workspace))))
    except InputError:
        shown = workspace.get(options.TRIALS)
    bound(
        workspace,
        st.text_area,
        "Trials, one a line",
        "trials",
        shown,
        functools.partial(workspace.set, options.TRIALS),
        height=100,
        help="A start cell and the actions: `3:LRL`, `8: right, left`, or `⟨LEFT, RIGHT⟩` to start from S. "
        "Empty restores the worksheet's.",
    )
    left, right = st.columns(2)
    option_widget(workspace, options.CELLS, "Cells", left.number_input)
    move_start, last = functools.partial(workspace.set, options.START_CELL), workspace.get(options.CELLS) - 2
    bound(
        workspace,
        right.number_input,
        "Start cell S",
        "start",
        _start(workspace),
        move_start,
        min_value=0,
        max_value=last,
    )
    pairs = [
        (options.REWARD_A, "Reward at A", options.REWARD_B, "Reward at B"),
        (options.LINEAR_ALPHA, "Rate α", options.LINEAR_GAMMA, "Discount γ"),
    ]
    for first, first_label, second, second_label in pairs:
        left, right = st.columns(2)
        option_widget(workspace, first, first_label, left.number_input)
        option_widget(workspace, second, second_label, right.number_input)
    option_widget(workspace, options.FEATURE_KIND, "Features")
    if workspace.get(options.FEATURE_KIND) in ("halves", "position"):
        cells = workspace.get(options.CELLS)
        split = min(workspace.get(options.SPLIT), cells - 1) or cells // 2

        def move_split(cell: int) -> None:
            workspace.set(options.SPLIT, 0 if cell == cells // 2 else cell)

        bound(
            workspace,
            st.number_input,
            "The right half begins at cell",
            "split",
            split,
            move_split,
            min_value=1,
            max_value=cells - 1,
        )
    option_widget(workspace, options.FIRST_WEIGHTS, "First weights", placeholder="all 0")


def feature_editor(workspace: Workspace) -> None:
    """Works even when the rest of the problem is in error, since this may be where to mend it."""
    cells = workspace.get(options.CELLS)
    prose("Each row is a feature, and each column a cell and an action. Edit any value, or add a row at the bottom.")
    try:
        features = features_of(workspace)
    except InputError as error:
        prose(f"{error} Set the length back, or edit the table below to begin again.", kind="problem")
        features = named_features("halves", cells)
    headings = [f"{cell} {action[0]}" for cell in range(cells) for action in ACTIONS]
    shown = {"name": list(features.names)} | dict(
        zip(headings, features.table.reshape(2 * cells, -1).tolist(), strict=True)
    )
    key = hashlib.sha256(format_features(features).encode()).hexdigest()
    narrow = {heading: st.column_config.NumberColumn(width=60) for heading in headings}
    edited = st.data_editor(shown, num_rows="dynamic", column_config=narrow, key=f"features-{key}")
    if edited != shown:
        rows = zip(*edited.values(), strict=True)
        # A new row arrives with empty cells, which are None or NaN.
        lines = [
            f"{' '.join(name.split()) if isinstance(name, str) else ''}: "
            + " ".join(exact(v if v and v == v else 0) for v in values)
            for name, *values in rows
        ]
        text = "\n".join(lines)
        if format_features(parse_features(text, cells)) != format_features(features):
            workspace.set(options.OWN_FEATURES, text)
            workspace.set(options.FEATURE_KIND, "own")
            st.rerun()


def _start(workspace: Workspace) -> int:
    """S moves in when the corridor shrinks."""
    return min(workspace.get(options.START_CELL), workspace.get(options.CELLS) - 2)


@functools.lru_cache(maxsize=32)
def _features(cells: int, kind: str, split: int, own: str) -> Features:
    if kind == "own" and own:
        return parse_features(own, cells)
    return named_features("halves" if kind == "own" else kind, cells, min(split, cells - 1) or None)


@functools.lru_cache(maxsize=32)
def _problem(features: Features, weights: str, start: int, a: float, b: float, alpha: float, gamma: float) -> Problem:
    return Problem(features, (a, b), alpha, gamma, parse_weights(weights), start)
