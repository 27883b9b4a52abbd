"""Check my answer; and the same beside the question alone, for students."""

from functools import partial

from qcore.linear import Problem, check_answer, worksheet
from qcore.linear.check import q_labels
from qcore.screens.base.screen import Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.cs444_weights import options, picture, setup
from qcore.screens.parts import answers, controls, handing_out, notices
from qcore.text.markup import Markup, tag

_CHECKED_TRIALS = 20


def view(workspace: Workspace, _: Figures) -> View:
    return View([notices.notice_line(workspace, answers.HINT), _boxes(workspace, setup.problem_of(workspace))])


def for_students(workspace: Workspace, _: Figures) -> View:
    problem = setup.problem_of(workspace)
    question = tag(
        "div",
        handing_out.on_screen(worksheet.TITLE, worksheet.question_blocks(problem)),
        controls.download_button("Sheet (HTML)", "save-paper", "sheet.html"),
    )
    answering = tag("div", notices.notice_line(workspace, answers.HINT), _boxes(workspace, problem))
    return View([picture.corridor(problem, problem.start, None), tag("div.columns", question, answering)])


def _boxes(workspace: Workspace, problem: Problem) -> list[Markup]:
    trials, sections = setup.trials_of(workspace, problem), []
    by_halves = len(q_labels(problem)) == 4
    order = "left half L, R, then right half L, R" if by_halves else "LEFT then RIGHT for each cell"
    for trial in setup.worked_of(workspace, problem)[:_CHECKED_TRIALS]:
        check = partial(check_answer, trial=trial.number, problem=problem, trials=trials)
        box, place = partial(answers.box, workspace, options.ANSWERS), 2 * (trial.number - 1)
        weights = box(place, f"Trial {trial.number} weights: w0 to w{len(problem.features.names) - 1}", check)
        values = box(place + 1, f"Trial {trial.number} Q values: {order}", partial(check, kind="q"))
        title = tag("h3", worksheet.trial_title(trial))
        sections.append(
            tag("section.answers", title, trial.note and tag("p", trial.note), tag("div.columns", weights, values))
        )
    return sections
