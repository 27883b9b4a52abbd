"""The CS444 page's other views: the answer checker, the optimal policy and free training."""

from functools import partial
from typing import Any, Literal

import numpy as np
import streamlit as st

from qcore.errors import InputError
from qcore.figures.charts import Series, line_chart
from qcore.linear import Problem, can_represent, check_answer, train, worksheet
from qcore.linear.check import Checked, q_labels
from qcore.linear.problem import decimal
from qcore.markup import Markup, table, tag
from qcore.solve import nearly_best
from qcore.ui import controls, options
from qcore.ui import corridor_picture as picture
from qcore.ui.corridor_setup import trials_of, worked_of
from qcore.ui.stage import Stage
from qcore.ui.widgets import bound, option_widget, prose
from qcore.ui.workspace import Workspace

_CHECKED_TRIALS, _CHART_POINTS, _CHART_WEIGHTS = 20, 400, 24
_SIGNS = {"right": "✓", "last digit": "≈", "wrong": "✗"}


def checker(workspace: Workspace, problem: Problem) -> None:
    prose(
        "Type what you have after each trial, rounded as you like, and press Enter. "
        "The right numbers are not shown here."
    )
    answers = workspace.get(options.ANSWERS).split("\n")
    answers += [""] * (2 * _CHECKED_TRIALS - len(answers))

    def record(place: int, text: str) -> None:
        latest = [*workspace.get(options.ANSWERS).split("\n"), *[""] * place]
        latest[place] = text
        workspace.set(options.ANSWERS, "\n".join(latest).rstrip("\n"))

    labels = q_labels(problem)
    q_order = "left half L, R, then right half L, R" if len(labels) == 4 else "LEFT then RIGHT for each cell"
    kinds: dict[Literal["weights", "q"], str] = {
        "weights": f"weights: w0 to w{len(problem.features.names) - 1}",
        "q": f"Q values: {q_order}",
    }
    for trial in worked_of(workspace, problem)[:_CHECKED_TRIALS]:
        prose(tag("h3", worksheet.trial_title(trial)), trial.note)
        for offset, (column, (kind, label)) in enumerate(zip(st.columns(2), kinds.items(), strict=True)):
            place = 2 * (trial.number - 1) + offset
            with column:
                bound(
                    workspace,
                    st.text_input,
                    f"Trial {trial.number} {label}",
                    f"answer-{place}",
                    answers[place],
                    partial(record, place),
                )
                if answers[place].strip():
                    try:
                        prose(
                            _marked(
                                check_answer(answers[place], trial.number, kind, problem, trials_of(workspace, problem))
                            )
                        )
                    except InputError as error:
                        prose(str(error), kind="problem")


def policy_question(workspace: Workspace, problem: Problem) -> None:
    answer, solution = (workspace.memo("representable", problem, lambda: can_represent(problem)), problem.solution)
    marks = {(cell, action): "taken" for cell in answer.conflict for action in (0, 1)}
    lanes = [
        *picture.q_lanes(problem, "Exact Q, {}", solution.q, marks, 4),
        picture.policy_lane("Optimal", solution.optimal, answer.conflict),
    ]
    shown = answer.witness or answer.start_witness
    weights = None
    if shown is not None:
        greedy = nearly_best(problem.q_table(shown), problem.world.legal)
        lanes.append(picture.policy_lane("With these weights", greedy))
        title = "Weights that do it" if answer.witness else "Weights that are optimal from the start"
        used = ", ".join(f"w{number} = {decimal(weight, 6)}" for number, weight in enumerate(shown) if weight)
        weights = tag("p.large", f"{title}: ", tag("b", used or "any"), ", and 0 for the rest." if used else "")
    Stage(workspace, "policy").show(
        tag("h3", "Can these features express the optimal policy?"),
        tag("p.large.verdict", answer.verdict),
        picture.corridor(problem, problem.start, None, lanes),
        tag("p.large", answer.start_verdict),
        weights,
        tag(
            "p",
            "Only the order of a cell's two Q values matters for the policy, not their size. "
            "Where both actions are optimal, either will do.",
        ),
    )


def free_training(workspace: Workspace, problem: Problem) -> None:
    columns = st.columns(5, vertical_alignment="bottom")
    strategy = workspace.get(options.TRAIN_STRATEGY)
    option_widget(workspace, options.TRAIN_TRIALS, "Trials", columns[0].number_input, step=100)
    option_widget(workspace, options.TRAIN_STRATEGY, "Exploration", columns[1].selectbox)
    option_widget(workspace, options.TRAIN_SEED, "Seed", columns[3].number_input)
    option_widget(workspace, options.TRAIN_ANYWHERE, "Start anywhere", columns[4].toggle)
    settings: dict[str, Any] = {"strategy": strategy, "seed": workspace.get(options.TRAIN_SEED)}
    if strategy in ("weighted", "epsilon-greedy"):
        name, label, option = (
            ("k", "k", options.TRAIN_K) if strategy == "weighted" else ("epsilon", "ε", options.TRAIN_EPSILON)
        )
        option_widget(workspace, option, label, columns[2].number_input)
        settings[name] = workspace.get(option)
    arguments = (problem, workspace.get(options.TRAIN_TRIALS), workspace.get(options.TRAIN_ANYWHERE))
    result = workspace.memo("training", (arguments, settings), lambda: train(*arguments, **settings))

    stage = Stage(workspace, "training")
    trials = np.unique(np.linspace(0, len(result.history) - 1, _CHART_POINTS).astype(int))
    names = worksheet.weight_names(problem)
    series = [
        Series(name, trials, result.history[trials, n], markers=False) for n, name in enumerate(names[:_CHART_WEIGHTS])
    ]
    title = "Weights" + (f" (the first {_CHART_WEIGHTS})" if len(names) > _CHART_WEIGHTS else "")
    chart = stage.figure("weights", line_chart(series, "Trial", title), "The weights over the trials", "chart")
    lanes = [
        *picture.q_lanes(problem, "Q(s, {})", problem.q_table(result.weights), places=3),
        picture.policy_lane("Greedy", result.greedy, result.wrong_cells),
        picture.policy_lane("Optimal", problem.solution.optimal),
    ]
    rows = [
        [f"{trial:,}", *(decimal(w, 6) for w in result.history[trial])]
        for trial in np.unique([*trials[::20], trials[-1]])
    ]
    stage.show(
        tag("p.large.problem" if result.diverged else "p.large.verdict", result.summary),
        not result.diverged and picture.corridor(problem, problem.start, None, lanes),
        chart,
        controls.save_button("weights"),
        tag("div.scroll", table(["Trial", *names], rows, "The weights as a table"), tabindex=0),
    )


def _marked(checked: Checked) -> Markup:
    marks = [
        tag(
            f"span.chip.{mark.verdict.split()[0]}",
            f"{_SIGNS[mark.verdict]} {mark.label} = {decimal(mark.typed)}",
            title=mark.verdict,
        )
        for mark in checked.marks
    ]
    return tag(
        "div.checked",
        tag("div", marks),
        tag("p", tag("b", checked.summary) if checked.is_right else checked.summary),
        role="status",
    )
