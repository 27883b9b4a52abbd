"""The column beside the state diagram: the exercise, coverage by strategy, or the table."""

from dataclasses import replace

import numpy as np

from qcore import limits
from qcore.batch import Effort, run_batches
from qcore.diagram import Diagram, exercise
from qcore.errors import InputError
from qcore.experiments.statistics import estimate
from qcore.experiments.sweep import step_cap
from qcore.figures.charts import Series, line_chart
from qcore.figures.diagram_files import moves_table
from qcore.markup import Markup, table, tag
from qcore.numerals import counted, percent
from qcore.settings import Settings
from qcore.ui import controls, options
from qcore.ui.diagram_view import truth_of
from qcore.ui.stage import Stage
from qcore.ui.workspace import Workspace
from qcore.worlds.world import World

_MARKS, _SEEDS = (1, 2, 5, 10, 20, 35, 50, 75, 100), 20


def aside(stage: Stage, workspace: Workspace, diagram: Diagram) -> Markup:
    option, chosen = options.DIAGRAM_ASIDE, workspace.get(options.DIAGRAM_ASIDE)
    tabs = [
        controls.button(title, f"set:{option.name}", value=name, kind="quiet", pressed=name == chosen)
        for name, title in option.titles.items()
    ]
    if chosen == "try":
        content: object = _exercise(workspace, diagram)
    else:
        content = _coverage(stage, workspace, diagram) if chosen == "coverage" else moves_table(diagram, most=300)
    return tag("section.panel.aside", tag("div.toolbar", tabs), tag("div.scroll.fill", content, tabindex=0))


def _exercise(workspace: Workspace, diagram: Diagram) -> list[object]:
    shown, guess = workspace.get(options.HINTS), workspace.get(options.GUESS)
    size = workspace.get(options.GUESS_ROWS), workspace.get(options.GUESS_COLUMNS)
    has_truth = workspace.run.world.has_model
    hints = exercise.hints(diagram)[:shown] if shown else []
    verdict = guess != "none" and exercise.mark_guess(guess, size, truth_of(workspace) or diagram)
    return [
        tag("p", "Sketch the states on paper. Which arrangement makes the rule simple?"),
        [tag("p.hint", f"Hint {number}. ", text) for number, text in enumerate(hints, 1)],
        shown < 3 and tag("p", controls.button(f"Hint {shown + 1} of 3", "hint", "H")),
        tag("p", "My guess: ", controls.option_select(workspace, options.GUESS, "The shape")),
        guess in ("grid", "king", "triangular", "cylinder", "torus")
        and tag(
            "p",
            controls.option_number(workspace, options.GUESS_ROWS, "Rows"),
            " rows of ",
            controls.option_number(workspace, options.GUESS_COLUMNS, "States in a row"),
        ),
        verdict and tag("p.verdict", verdict, role="status"),
        has_truth and tag("p", controls.option_toggle(workspace, options.SHOW_TRUTH, "Reveal the true world", "T")),
    ]


def _coverage(stage: Stage, workspace: Workspace, diagram: Diagram) -> list[object]:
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
    settings = replace(run.settings, seed=0, strategy="weighted", max_steps=step_cap(run.world))
    series = run.world.derived(("coverage", settings), lambda: _coverage_series(run.world, settings))
    if isinstance(series, str):
        return [own, tag("p.problem", series)]
    chart = stage.figure(
        "coverage",
        line_chart(series, "Epoch", "% of actions tried", y_axis={"range": [0, 103]}),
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
    return [own, chart, table([f"Mean of {_SEEDS} seeds", f"At epoch {_MARKS[-1]}"], rows), why]


def _coverage_series(world: World, settings: Settings) -> list[Series] | str:
    each = [replace(settings, strategy=strategy) for strategy in ("max-first", "random", "weighted")]
    try:
        batches = run_batches(
            world, each, _SEEDS, _MARKS, effort=Effort(most_steps=limits.APP_SWEEP_STEPS, background=True)
        )
    except InputError as error:
        return str(error)
    shares = [estimate(100 * batch.tried / world.legal.sum()) for batch in batches]
    return [Series(s.exploration, _MARKS, share.mean, share.margin) for s, share in zip(each, shares, strict=True)]
