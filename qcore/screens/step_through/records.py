"""The parts of the step-through page that look back: averages, curves and one state's history."""

from collections.abc import Sequence

from qcore.figures.charts import Series, line_chart
from qcore.figures.drawing import Figure
from qcore.figures.scenes import aimed_at
from qcore.runs.command_line import command_for
from qcore.runs.course import describe
from qcore.runs.history import PAGE, StateHistory
from qcore.runs.run import Run
from qcore.screens.base.screen import Event, Figures
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, heatmaps
from qcore.screens.parts.curves import thinned
from qcore.text.markup import Markup, table, tag
from qcore.text.numerals import counted, short
from qcore.text.typed_numbers import parse_whole
from qcore.worlds import LIBRARY_SUFFIXES

_PAGE = "page of changes"


def averages(run: Run) -> Markup:
    titles = ("Average reward per episode", "Average steps per episode", "Average reward per step")
    values = ["–" if value is None else short(value) for value in run.averages]
    cut = f", {run.truncated_epochs:,} cut short" if run.truncated_epochs else ""
    pairs = [*zip(titles, values, strict=True), ("Finished episodes (epochs)", f"{run.epochs:,}{cut}")]
    return tag("dl.figures", [tag("div", tag("dt", title), tag("dd", value)) for title, value in pairs])


def curves(workspace: Workspace, figures: Figures, run: Run) -> Markup:
    if run.epochs == 0:
        return tag("p.small", "Learning curves appear here once the first episode has ended.")
    if workspace.get(heatmaps.PANELS) == "table":
        points = thinned(run)
        (epochs, rewards, steps, start_values, _), mean = points, points.averaging
        rows = [
            [f"{row[0]:,.0f}", *map(short, row[1:])] for row in zip(epochs, rewards, steps, start_values, strict=True)
        ]
        return tag(
            "div.scroll", table(["Episode", f"Reward{mean}", f"Steps{mean}", "V of the start"], rows), tabindex=0
        )
    solution = aimed_at(run.now.world, run.now.settings)
    exact = None if isinstance(solution, str) else solution.start_value
    charts = workspace.memo("curves", (run.course, run.epochs, exact), lambda: _charts(run, exact))
    panels = [
        controls.panel(title, figures.box(name, chart, title, "chart", later=True)) for name, title, chart in charts
    ]
    return tag("div.row", panels)


def _charts(run: Run, exact_start_value: float | None) -> list[tuple[str, str, Figure]]:
    """Each with its name and its title."""
    points = thinned(run)
    (epochs, rewards, steps, start_values, _), mean = points, points.averaging
    start = [Series("learned", epochs, start_values)]
    if exact_start_value is not None:
        start.append(Series("exact", epochs[[0, -1]], [exact_start_value] * 2, reference=True))
    charts = {
        "reward": (f"Reward per episode{mean}", [Series("reward", epochs, rewards)], "Reward"),
        "steps": (f"Steps per episode{mean}", [Series("steps", epochs, steps)], "Steps"),
        "start": ("V of the start", start, "V"),
    }
    return [(name, title, line_chart(series, "Episode", axis)) for name, (title, series, axis) in charts.items()]


def state_details(workspace: Workspace, figures: Figures, run: Run, state: int) -> Markup:
    """`run` may be a copy that stands one step before the workspace's."""
    world, names = run.world, run.world.actions[state]
    title = [f"State {world.states[state]}", heatmaps.state_stepper(workspace)]
    if not names:
        return controls.panel(
            title, tag("p", "It has no actions: entering it ends the episode, and its V is 0."), kind="aside"
        )
    symbol, visits = run.method.learns, run.visits[state]
    if symbol == "V":
        names, visits = ("any",), visits.sum(keepdims=True)
    history = workspace.memo("history", (workspace.run, state), lambda: StateHistory(state, len(names)))
    history.catch_up(run)
    firsts = workspace.memo("first values", workspace.run, lambda: run.copy().seek(0).values)[state]
    values = run.values[state]
    now, series = [], []
    for place, name in enumerate(names):
        now.append([name, short(values[place], 6), f"{visits[place]:,}", f"{history.changes[place]:,}"])
        steps, changed_to = history.line(place)
        series.append(Series(name, [0, *steps, run.steps], [firsts[place], *changed_to, values[place]], markers=False))
    chart = figures.box(
        "history", line_chart(series, "Step", symbol, steps=True), f"{symbol} over time", "chart", later=True
    )
    body = (
        table(["Action", symbol, "Visits", "Changes"], now),
        _changes_table(workspace, history, run, names),
        chart,
    )
    return controls.panel(title, tag("div.scroll", body, tabindex=0), kind="aside")


def _changes_table(workspace: Workspace, history: StateHistory, run: Run, names: Sequence[str]) -> list[object]:
    total = sum(history.changes)
    pages = max(1, -(-total // PAGE))
    key, page = workspace.scratch.get(_PAGE, (None, 0))
    page = min(page, pages - 1) if key == _page_key(workspace) else 0
    rows = [
        [
            controls.button(f"{change.step:,}", "seek", value=change.step, kind="link"),
            names[change.action],
            short(change.old),
            short(change.new),
        ]
        for change in history.page(run, page)
    ]
    last = total - page * PAGE
    caption = f"Changes {last - len(rows) + 1:,} to {last:,} of {total:,}" if pages > 1 else counted(total, "change")
    turns = {"Newer": max(0, page - 1), "Older": min(pages - 1, page + 1), "First": pages - 1}
    buttons = [
        controls.button(word, "older-changes", value=to, kind="quiet", off=to == page) for word, to in turns.items()
    ]
    return [pages > 1 and tag("div.toolbar", buttons), table(["Step", "Action", "From", "To"], rows, caption)]


def turn_page(workspace: Workspace, event: Event) -> None:
    workspace.scratch[_PAGE] = _page_key(workspace), max(0, parse_whole(event.value, "The page"))


def _page_key(workspace: Workspace) -> tuple[int | None, int]:
    """Another state, or another step, starts from the latest changes again."""
    return heatmaps.selected_state(workspace), workspace.run.steps


def changes(run: Run) -> Markup | None:
    if not run.course.changes:
        return None
    items = [
        [
            controls.button(f"step {change.before + 1:,}", "seek", value=change.before, kind="link"),
            f", {describe(change)}. ",
        ]
        for change in run.course.changes
    ]
    return tag(
        "p",
        "Changes on the way: from ",
        items,
        controls.button("Start again without them", "drop-changes", kind="quiet"),
    )


def drop_changes(workspace: Workspace, _: Event) -> None:
    run = workspace.run
    workspace.replace_run(Run(run.course.world, run.settings), "The run started again, without its changes.")


def command_line(run: Run) -> Markup | None:
    if not isinstance(run.settings.method, str):
        return None  # a rule written in a notebook
    opening, command = "The same from the command line", command_for(run)
    if run.world.name.lower().endswith(LIBRARY_SUFFIXES) and not run.settings.deterministic:
        opening = "From the command line, where the library makes its own mismoves, so that the numbers will differ"
    elif run.world.file:
        opening += ", given the world's file (the Worlds page downloads it)"
    elif ".csv" in command or ".toml" in command:
        opening += ", given the files that it names"
    code = tag("code", command)
    return tag("p.command", f"{opening}: ", code, " It rounds to one decimal; --json does not.")
