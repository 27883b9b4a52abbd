"""The parts of the step-through page that look back: averages, curves and one state's history."""

import numpy as np

from qcore import kernel
from qcore.figures.charts import Series, line_chart
from qcore.figures.scenes import exact_solution
from qcore.history import NUMBER, StateHistory
from qcore.markup import Markup, table, tag
from qcore.numerals import counted, short
from qcore.run import Run
from qcore.saved import command_for
from qcore.ui import controls, options
from qcore.ui.heatmap_view import state_stepper
from qcore.ui.stage import Stage
from qcore.ui.workspace import Workspace
from qcore.worlds import LIBRARY_SUFFIXES

_CURVE_POINTS = 128


def averages(run: Run) -> Markup:
    titles = ("Average reward per epoch", "Average steps per epoch", "Average reward per step")
    values = ["–" if value is None else short(value) for value in run.averages]
    cut = f", {run.truncated_epochs:,} cut short" if run.truncated_epochs else ""
    pairs = [*zip(titles, values, strict=True), ("Finished epochs", f"{run.epochs:,}{cut}")]
    return tag("dl.figures", [tag("div", tag("dt", title), tag("dd", value)) for title, value in pairs])


def curves(stage: Stage, workspace: Workspace, run: Run) -> Markup:
    if run.epochs == 0:
        return tag("p.small", "Learning curves appear here once the first epoch has ended.")
    curve = run.curve
    # Neighbouring points are averaged until few enough remain to draw quickly; the last may hold fewer.
    group = -(-len(curve.epoch) // _CURVE_POINTS)
    firsts = np.arange(0, len(curve.epoch), group)
    lasts = np.append(firsts[1:], len(curve.epoch)) - 1
    epochs, start_values = curve.epoch[lasts], curve.start_value[lasts]
    rewards, steps = (np.add.reduceat(each, firsts) / (lasts - firsts + 1) for each in (curve.reward, curve.steps))
    mean = f" (means of {group * curve.stride:,})" if group * curve.stride > 1 else ""
    if workspace.get(options.PANELS) == "table":
        rows = [
            [f"{row[0]:,.0f}", *map(short, row[1:])] for row in zip(epochs, rewards, steps, start_values, strict=True)
        ]
        return tag("div.scroll", table(["Epoch", f"Reward{mean}", f"Steps{mean}", "V of the start"], rows), tabindex=0)
    start = [Series("learned", epochs, start_values)]
    solution = exact_solution(run.world, run.settings.gamma, run.settings.p)
    if not isinstance(solution, str):
        start.append(Series("exact", epochs[[0, -1]], [solution.start_value] * 2, reference=True))
    charts = {
        "reward": (f"Reward per epoch{mean}", [Series("reward", epochs, rewards)], "Reward"),
        "steps": (f"Steps per epoch{mean}", [Series("steps", epochs, steps)], "Steps"),
        "start": ("V of the start", start, "V"),
    }
    panels = [
        controls.panel(title, stage.figure(name, line_chart(series, "Epoch", axis), title, "chart", later=True))
        for name, (title, series, axis) in charts.items()
    ]
    return tag("div.row", panels)


def state_details(stage: Stage, workspace: Workspace, run: Run, state: int) -> Markup:
    """`run` may be a copy that stands one step before the workspace's."""
    world, names = run.world, run.world.actions[state]
    title = [f"State {world.states[state]}", state_stepper(workspace)]
    if not names:
        return controls.panel(
            title, tag("p", "It has no actions: entering it ends the epoch, and its V is 0."), kind="aside"
        )
    history = workspace.memo("history", (workspace.run, state), lambda: StateHistory(state, len(names)))
    history.catch_up(run)
    q, visits = run.q[state], run.visits[state]
    now = [[name, short(q[a], 6), f"{visits[a]:,}", f"{history.changes[a]:,}"] for a, name in enumerate(names)]
    series = [
        Series(name, [0, *rows[:, NUMBER], run.steps], [0, *rows[:, kernel.NEW_Q], q[a]], markers=False)
        for a, (name, rows) in enumerate(zip(names, history.sampled, strict=True))
    ]
    changes = [
        [
            controls.button(f"{row[NUMBER]:,.0f}", "seek", value=int(row[NUMBER]), kind="link"),
            names[int(row[kernel.ACTION])],
            short(row[kernel.OLD_Q]),
            short(row[kernel.NEW_Q]),
        ]
        for row in history.latest[::-1]
    ]
    total = sum(history.changes)
    caption = f"The last {len(changes)} of {total:,} changes" if total > len(changes) else counted(total, "change")
    chart = stage.figure("history", line_chart(series, "Step", "Q", steps=True), "Q over time", "chart", later=True)
    body = (
        table(["Action", "Q", "Visits", "Changes"], now),
        chart,
        table(["Step", "Action", "From", "To"], changes, caption),
    )
    return controls.panel(title, tag("div.scroll", body, tabindex=0), kind="aside")


def command_line(run: Run) -> Markup:
    opening = "The same from the command line"
    if run.world.name.lower().endswith(LIBRARY_SUFFIXES) and not run.settings.deterministic:
        opening = "From the command line, where the library makes its own mismoves, so that the numbers will differ"
    elif run.world.file:
        opening += ", given the world's file (the Worlds page downloads it)"
    return tag("p.command", f"{opening}: ", tag("code", command_for(run)))
