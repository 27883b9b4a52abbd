"""The column beside the state diagram: the exercise, coverage by strategy, or the table."""

from dataclasses import replace
from functools import partial

import numpy as np

from qcore import limits
from qcore.diagram import Diagram, exercise
from qcore.diagram.guesses import SIZED, mark_guess
from qcore.errors import InputError
from qcore.experiments.statistics import estimate
from qcore.experiments.sweep import step_cap
from qcore.figures.charts import Series, line_chart
from qcore.figures.diagram_files import moves_table
from qcore.learning.settings import Settings
from qcore.runs.batch import Effort, run_batches
from qcore.runtime.watching import OnProgress
from qcore.screens.base.screen import Figures
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, notices
from qcore.screens.state_diagram import arranging, options
from qcore.screens.state_diagram.seen import truth_of
from qcore.text.markup import Markup, table, tag
from qcore.text.numerals import counted, percent
from qcore.worlds.world import World

_MARKS, _SEEDS = (1, 2, 5, 10, 20, 35, 50, 75, 100), 20


def aside(workspace: Workspace, figures: Figures, diagram: Diagram) -> Markup:
    chosen = workspace.get(options.ASIDE)
    if chosen == "try":
        content: object = _exercise(workspace, diagram)
    elif chosen == "coverage":
        content = _coverage(workspace, figures, diagram)
    else:
        content = moves_table(diagram, most=300)
    tabs = controls.tabs(workspace, options.ASIDE, "quiet")
    return tag("section.panel.aside", tabs, tag("div.scroll.fill", content, tabindex=0))


def _exercise(workspace: Workspace, diagram: Diagram) -> list[object]:
    shown, guess = workspace.get(options.HINTS), workspace.get(options.GUESS)
    size = workspace.get(options.GUESS_ROWS), workspace.get(options.GUESS_COLUMNS)
    has_truth = workspace.run.world.has_model
    hints = exercise.hints(diagram)[:shown] if shown else []
    verdict = guess != "none" and _verdict(workspace, guess, size, truth_of(workspace) or diagram)
    return [
        tag("div.diagram-tools", arranging.tools(workspace, diagram)),
        [tag("p.hint", f"Hint {number}. ", text) for number, text in enumerate(hints, 1)],
        shown < 3 and tag("p", controls.button(f"Hint {shown + 1} of 3", "hint", "H")),
        tag("p", "My guess: ", controls.option_select(workspace, options.GUESS)),
        guess in SIZED
        and tag(
            "p",
            controls.option_box(workspace, options.GUESS_ROWS),
            " rows of ",
            controls.option_box(workspace, options.GUESS_COLUMNS),
        ),
        verdict and tag("p.verdict", verdict, role="status"),
        has_truth and tag("p", controls.option_toggle(workspace, options.SHOW_TRUTH, "T")),
    ]


def _verdict(workspace: Workspace, guess: str, size: tuple[int, int], against: Diagram) -> str:
    return workspace.memo("guess", (guess, size, against), lambda: mark_guess(guess, size, against))


def _coverage(workspace: Workspace, figures: Figures, diagram: Diagram) -> list[object]:
    run = workspace.run
    if run.world.script is not None:
        return [
            tag(
                "p",
                f"This log shows {counted(len(diagram.states), 'state')}. "
                "Comparing strategies needs a world to run them in.",
            )
        ]
    own = tag(
        "p",
        "This run has tried ",
        tag("b", percent((run.visits > 0).sum() / run.world.legal.sum())),
        " of all actions.",
    )
    if run.method.learns == "V":
        return [own, tag("p", f"{run.method.title} learns no Q values, so it has no strategies to compare.")]
    settings = replace(run.settings, seed=0, strategy="weighted", max_steps=step_cap(run.world))
    job = workspace.jobs.want("coverage", (run.world, settings), partial(_coverage_series, run.world, settings))
    if not job.finished:
        return [own, controls.progress(job, "Comparing strategies")]
    try:
        series = job.result()
    except InputError as error:
        return [own, notices.problem(error)]
    chart = figures.box(
        "coverage",
        line_chart(series, "Episode", "% of actions tried", y_axis={"range": [0, 103]}),
        "Coverage by strategy",
        "chart",
    )
    finals = {each.name: float(np.asarray(each.y)[-1]) for each in series}
    greedy, wandering = finals["Max-first"], finals["Random"]
    why = (
        greedy < wandering - 10
        and run.world.table().rewards.max() > 0
        and tag(
            "p", "Once a route has any value, max-first takes it every time, so it never meets the rest of the map."
        )
    )
    rows = [[name, f"{share:.0f}%"] for name, share in finals.items()]
    return [own, chart, table([f"Mean of {_SEEDS} seeds", f"At episode {_MARKS[-1]}"], rows), why]


def _coverage_series(world: World, settings: Settings, progress: OnProgress) -> list[Series]:
    def compare() -> list[Series]:
        each = [replace(settings, strategy=strategy) for strategy in ("max-first", "random", "weighted")]
        effort = Effort(progress=progress, most_steps=limits.APP_SWEEP_STEPS, background=True)
        series = []
        for batch in run_batches(world, each, _SEEDS, _MARKS, effort=effort):
            share = estimate(100 * batch.tried / world.legal.sum())
            series.append(Series(batch.settings.exploration, _MARKS, share.mean, share.margin))
        return series

    return world.derived(("coverage", settings), compare)
