"""The CS444 screen's sidebar, and the problem that it describes."""

import functools
from typing import Any

from qcore.errors import InputError
from qcore.exercises.paper import Paper
from qcore.linear import Problem, Trial, parse_features, worksheet
from qcore.linear.features import Features, named_features
from qcore.linear.trials import WorkedTrial, parse_trials, work, worksheet_trials
from qcore.screens.base.options import Option
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.cs444_weights import options
from qcore.screens.parts import controls, fields, handing_out
from qcore.screens.parts.fields import Steps
from qcore.text.markup import Markup
from qcore.text.typed_lists import parse_weights
from qcore.text.typed_numbers import parse_whole, require_whole

_NUMBERS = (options.REWARD_A, options.REWARD_B, options.ALPHA, options.GAMMA)
_TYPED_LISTS = {
    options.TRIALS.name: (options.TRIALS, "the trials"),
    options.FIRST_WEIGHTS.name: (options.FIRST_WEIGHTS, "the first weights"),
}
_ABOUT_TRIALS = (
    "A start cell and the actions: 3:LRL, or 8: right, left, or ⟨LEFT, RIGHT⟩ to start from S. "
    "Empty restores the worksheet's."
)


def features_of(workspace: Workspace) -> Features:
    get = workspace.get
    return _features(get(options.CELLS), get(options.FEATURE_KIND), _split(workspace), get(options.OWN_FEATURES))


def problem_of(workspace: Workspace) -> Problem:
    numbers = map(workspace.get, _NUMBERS)
    return _problem(features_of(workspace), workspace.get(options.FIRST_WEIGHTS), _start(workspace), *numbers)


def trials_of(workspace: Workspace, problem: Problem) -> list[Trial]:
    return parse_trials(workspace.get(options.TRIALS).splitlines(), problem.start) or worksheet_trials(problem)


def worked_of(workspace: Workspace, problem: Problem) -> list[WorkedTrial]:
    key = (problem, workspace.get(options.TRIALS))
    return workspace.memo("worked", key, lambda: work(problem, trials_of(workspace, problem)))


def sidebar(workspace: Workspace) -> object:
    def field(option: Option[Any]) -> Markup:
        return fields.option(workspace, option)

    trials = options.TRIALS
    start = fields.text(workspace, "start-cell", options.START_CELL.label, str(_start(workspace)))
    split = None
    if workspace.get(options.FEATURE_KIND) in ("halves", "position"):
        steps = Steps(1, 1, workspace.get(options.CELLS) - 1)
        split = fields.number(workspace, "split", options.SPLIT.label, _split(workspace), steps)
    return [
        fields.text(workspace, f"retype:{trials.name}", trials.label, _trials_text(workspace), _ABOUT_TRIALS, lines=4),
        fields.side_by_side(field(options.CELLS), start),
        fields.side_by_side(field(options.REWARD_A), field(options.REWARD_B)),
        fields.side_by_side(field(options.ALPHA), field(options.GAMMA)),
        field(options.FEATURE_KIND),
        split,
        fields.text(
            workspace,
            f"retype:{options.FIRST_WEIGHTS.name}",
            options.FIRST_WEIGHTS.label,
            workspace.get(options.FIRST_WEIGHTS),
            placeholder="all 0",
        ),
        controls.download_button("All updates (CSV)", "save-updates"),
        controls.download_button("Worksheet and key", "save-worksheet"),
        fields.section(
            "Hand out",
            handing_out.paper_buttons(),
            handing_out.student_link(workspace, options.FOR_STUDENTS, question_options(workspace)),
        ),
    ]


def question_options(workspace: Workspace) -> list[Option[Any]]:
    is_own = workspace.get(options.FEATURE_KIND) == options.OWN
    return [*options.PROBLEM, options.OWN_FEATURES] if is_own else [*options.PROBLEM]


def _trials_text(workspace: Workspace) -> str:
    try:
        return workspace.get(options.TRIALS) or "\n".join(map(str, worksheet_trials(problem_of(workspace))))
    except InputError:
        return ""


def _start(workspace: Workspace) -> int:
    """S moves in when the corridor shrinks."""
    return min(workspace.get(options.START_CELL), workspace.get(options.CELLS) - 2)


def _split(workspace: Workspace) -> int:
    cells = workspace.get(options.CELLS)
    return min(workspace.get(options.SPLIT), cells - 1) or cells // 2


@functools.lru_cache(maxsize=32)
def _features(cells: int, kind: str, split: int, own: str) -> Features:
    if kind == options.OWN and own:
        return parse_features(own, cells)
    return named_features("halves" if kind == options.OWN else kind, cells, split)


@functools.lru_cache(maxsize=32)
def _problem(features: Features, weights: str, start: int, a: float, b: float, alpha: float, gamma: float) -> Problem:
    return Problem(features, (a, b), alpha, gamma, parse_weights(weights), start)


def _retype(workspace: Workspace, event: Event) -> None:
    option, label = _TYPED_LISTS[event.subject]
    if event.value != workspace.get(option):
        workspace.remember(options.PAGE, label, [option])
        workspace.set(option, event.value)


def _move_start(workspace: Workspace, event: Event) -> None:
    cell = parse_whole(event.value, options.START_CELL.label)
    require_whole(options.START_CELL.label, cell, 0, workspace.get(options.CELLS) - 2)
    workspace.set(options.START_CELL, cell)


def _move_split(workspace: Workspace, event: Event) -> None:
    cells = workspace.get(options.CELLS)
    cell = parse_whole(event.value, "The right half's first cell")
    require_whole("The right half's first cell", cell, 1, cells - 1)
    workspace.set(options.SPLIT, 0 if cell == cells // 2 else cell)


def _updates(workspace: Workspace, _: Event) -> Download:
    problem = problem_of(workspace)
    return Download("updates.csv", worksheet.updates_csv(problem, worked_of(workspace, problem)))


def _worksheet(workspace: Workspace, _: Event) -> Download:
    problem = problem_of(workspace)
    return Download("worksheet.html", worksheet.worksheet_html(problem, worked_of(workspace, problem)))


def _paper(workspace: Workspace, is_key: bool) -> tuple[str, Paper]:
    problem = problem_of(workspace)
    return "cs444", (worksheet.key if is_key else worksheet.sheet)(problem, worked_of(workspace, problem))


ACTIONS: dict[str, Action] = {
    **handing_out.paper_action(_paper),
    "retype": _retype,
    "start-cell": _move_start,
    "split": _move_split,
    "save-updates": controls.downloading(_updates),
    "save-worksheet": controls.downloading(_worksheet),
}
