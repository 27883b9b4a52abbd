"""Train freely: the learner chooses its own actions, over many trials."""

from typing import Any

import numpy as np

from qcore.errors import InputError
from qcore.figures.charts import Series, line_chart
from qcore.figures.linear_drawings import corridor_picture
from qcore.linear import train, worksheet
from qcore.linear.problem import decimal
from qcore.screens.base.options import Option
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.cs444_weights import options, picture, setup
from qcore.screens.parts import controls, fields, notices
from qcore.text.markup import table, tag
from qcore.text.numerals import counted

_CHART_POINTS, _CHART_WEIGHTS, _POINTS_PER_ROW = 400, 24, 20
_JOB, _WANTED, _CANCELLED = "training", "wanted training", "cancelled training"
_STRATEGY_OPTIONS = {"weighted": ("k", options.TRAIN_K), "epsilon-greedy": ("epsilon", options.TRAIN_EPSILON)}


def view(workspace: Workspace, figures: Figures) -> View:
    strategy = workspace.get(options.TRAIN_STRATEGY)
    settings: dict[str, Any] = {"strategy": strategy, "seed": workspace.get(options.TRAIN_SEED)}
    shown: list[Option[Any]] = [options.TRAIN_TRIALS, options.TRAIN_STRATEGY]
    if strategy in _STRATEGY_OPTIONS:
        name, option = _STRATEGY_OPTIONS[strategy]
        settings[name] = workspace.get(option)
        shown.append(option)
    shown += [options.TRAIN_SEED, options.TRAIN_ANYWHERE]
    form = [tag("div.form-row", [fields.option(workspace, each) for each in shown]), notices.notice_line(workspace)]
    try:
        return View(form, _results(workspace, figures, settings))
    except InputError as error:
        return View(form, notices.problem(error))


def _results(workspace: Workspace, figures: Figures, settings: dict[str, Any]) -> object:
    if workspace.refusals:
        return tag("p", "Nothing is trained until the marked box is mended.")
    problem = setup.problem_of(workspace)
    arguments = (problem, workspace.get(options.TRAIN_TRIALS), workspace.get(options.TRAIN_ANYWHERE))
    key = (arguments, tuple(settings.items()))
    if workspace.scratch.get(_CANCELLED) == key:
        return tag("p", "Cancelled. ", controls.button("Train", "train"))
    workspace.scratch.update({_WANTED: key, _CANCELLED: None})
    job = workspace.jobs.want(_JOB, key, lambda progress: train(*arguments, progress=progress, **settings))
    if not job.finished:
        return controls.progress(job, "Training", "cancel-training")
    result = job.result()

    trials = np.unique(np.linspace(0, len(result.history) - 1, _CHART_POINTS).astype(int))
    names = worksheet.weight_names(problem)
    series = [
        Series(name, trials, result.history[trials, number], markers=False)
        for number, name in enumerate(names[:_CHART_WEIGHTS])
    ]
    title = "Weights" + (f" (the first {_CHART_WEIGHTS})" if len(names) > _CHART_WEIGHTS else "")
    lanes = [
        *picture.q_lanes(problem, "Q(s, {})", problem.q_table(result.weights), places=3),
        picture.policy_lane("Greedy", result.greedy, result.wrong_cells),
        picture.policy_lane("Optimal", problem.solution.optimal),
    ]
    rows = [
        [f"{trial:,}", *(decimal(weight, 6) for weight in result.history[trial])]
        for trial in np.unique([*trials[::_POINTS_PER_ROW], trials[-1]])
    ]
    if not result.diverged:
        learned = problem.q_table(result.weights)
        policies = {"Greedy": result.greedy, "Optimal": problem.solution.optimal}
        heading = f"The corridor after {counted(len(result.history) - 1, 'trial')}"
        figures.offers.picture("The corridor", lambda: corridor_picture(heading, problem, learned, policies))
    return [
        tag("p.large.problem" if result.diverged else "p.large.verdict", result.summary),
        not result.diverged and picture.corridor(problem, problem.start, None, lanes),
        figures.box("weights", line_chart(series, "Trial", title), "The weights over the trials", "chart"),
        tag("div.scroll", table(["Trial", *names], rows, "The weights as a table"), tabindex=0),
    ]


def _cancel(workspace: Workspace, _: Event) -> None:
    workspace.jobs.cancel(_JOB)
    workspace.scratch[_CANCELLED] = workspace.scratch.get(_WANTED)


ACTIONS: dict[str, Action] = {
    "cancel-training": _cancel,
    "train": lambda workspace, _: workspace.scratch.pop(_CANCELLED, None),
}
