"""How the two learners have done so far: their curves overlaid, and their averages."""

import math

import numpy as np

from qcore.figures.charts import Series, line_chart
from qcore.figures.scenes import aimed_at
from qcore.runs.command_line import command_for
from qcore.runs.run import Run
from qcore.screens.base.screen import Figures
from qcore.screens.compare import names
from qcore.screens.compare.comparison import LETTERS
from qcore.screens.compare.options import CURVES
from qcore.screens.parts import controls, curves
from qcore.text.markup import Markup, joined, table, tag
from qcore.text.numerals import short

_AXES = {"reward": "Reward", "steps": "Steps", "start": "V", "total": "Reward"}
_MOST_MEANS = 50  # two noisy lines need more smoothing than one, to be told apart
_LONGEST_LEGEND = 40


def chart(figures: Figures, runs: list[Run], own_names: list[str], kind: str, panel_kind: str = "") -> Markup:
    title = CURVES[kind]
    if not any(run.epochs for run in runs):
        return controls.panel(title, tag("p.small", "The curves begin when an episode has ended."), kind=panel_kind)
    labels = list(LETTERS)
    if len("".join(own_names)) <= _LONGEST_LEGEND:
        labels = [f"{letter}: {name}" for letter, name in zip(LETTERS, own_names, strict=True)]
    span = max(run.epochs for run in runs) / _MOST_MEANS
    series = [_series(run, kind, label, span) for run, label in zip(runs, labels, strict=True)]
    if kind == "start":
        series += _exact_values(runs)
    elif kind != "total":
        groups = [f"{np.asarray(each.x)[0]:,.0f}" for each in series if np.size(each.x)]
        title += f" (means of {' and '.join(dict.fromkeys(groups))})" if set(groups) != {"1"} else ""
    figure = line_chart(series, "Step" if kind == "total" else "Episode", _AXES[kind])
    if figure["data"][0]["y"] == figure["data"][1]["y"]:
        figure["data"][0]["line"]["width"] *= 3  # or B's line would hide A's
    return controls.panel(title, figures.box(kind, figure, title, "chart", later=True), kind=panel_kind)


def averages(runs: list[Run], own_names: list[str]) -> Markup:
    header = ["Learner", "Steps", "Finished episodes", "Reward per episode", "Steps per episode", "Reward per step"]
    rows = []
    for place, run in enumerate(runs):
        cut = f", {run.truncated_epochs:,} cut short" if run.truncated_epochs else ""
        means = ["–" if mean is None else short(mean) for mean in run.averages]
        rows.append([[names.badge(place), " ", own_names[place]], f"{run.steps:,}", f"{run.epochs:,}{cut}", *means])
    return tag("div.scroll", table(header, rows, "One run of each, averaged from its first step"), tabindex=0)


def commands(runs: list[Run]) -> Markup:
    lines = [tag("p.command", names.badge(place), " ", tag("code", command_for(run))) for place, run in enumerate(runs)]
    given = ", given the world's file" if runs[0].world.file else ""
    return joined(tag("p", f"The same from the command line{given}:"), lines)


def _series(run: Run, kind: str, name: str, span: float) -> Series:
    """A mean is over at least `span` epochs."""
    if not run.epochs:
        return Series(name, [], [])
    thinned = curves.thinned(run)
    if kind == "start":
        return Series(name, thinned.epochs, thinned.start_values)
    epochs = np.append(0, thinned.epochs)
    rewards, steps = (np.append(0, np.cumsum(means * np.diff(epochs))) for means in (thinned.rewards, thinned.steps))
    if kind == "total":
        return Series(name, steps, rewards, markers=False)
    every = math.ceil(span / thinned.group)
    kept = [*range(0, len(thinned.epochs), every), len(thinned.epochs)]
    totals = rewards if kind == "reward" else steps
    return Series(name, epochs[kept[1:]], np.diff(totals[kept]) / np.diff(epochs[kept]))


def _exact_values(runs: list[Run]) -> list[Series]:
    """One level if both are after the same value."""
    levels: dict[float, str] = {}
    for run, letter in zip(runs, LETTERS, strict=True):
        solution = aimed_at(run.now.world, run.now.settings)
        if not isinstance(solution, str):
            word = "optimal" if run.method.learns == "Q" else "exact"
            levels[solution.start_value] = word if solution.start_value in levels else f"{word} for {letter}"
    span = [1, max(run.epochs for run in runs)]
    return [Series(name, span, [level] * 2, reference=True) for level, name in levels.items()]
