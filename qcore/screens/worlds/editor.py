"""Click cells to build a grid, with its exact values and policy redrawn at once."""

import functools
from dataclasses import replace
from typing import Any, NamedTuple

from qcore.errors import InputError
from qcore.figures.drawing import Figure
from qcore.figures.previews import cell_at, map_figure, picture_size, solution_figure, with_cell_marked
from qcore.planning.solve import solve
from qcore.runtime.watching import OnProgress, carry_on
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls, fields, notices
from qcore.screens.parts.fields import Steps
from qcore.screens.worlds import brushes, opening, options
from qcore.text.markup import Markup, tag
from qcore.text.numerals import exact, short
from qcore.text.typed_numbers import parse_number, parse_whole, require_whole
from qcore.worlds.formats.grid_file import format_grid, parse_grid
from qcore.worlds.grid import Grid, grid_world
from qcore.worlds.grid_edit import resized
from qcore.worlds.world import WorldFile

_FILE_NAME = "my-grid.toml"
_LONGEST_SIDE = 50
_QUICK_CELLS = 400
_ABOUT_TEXT = "A bare map can be pasted here too, such as S.#1 or FrozenLake's SFFG."
_NUMBERS = {
    "gamma": "Discount γ",
    "p": "Mismove p",
    "step_reward": "Reward for each move",
    "bump_reward": "Reward for a bump",
    "fall_reward": "Reward for a fall",
}
_CHOICES = {
    "pay": ("A terminal pays", {"entry": "on entry", "exit": "on exit"}),
    "walls": ("Moving into a wall", {"bump": "stays put", "block": "is not possible"}),
    "slip": ("A mismove goes", {"any": "to any neighbour", "sideways": "sideways"}),
    "names": ("States are named", {"numbers": "by number", "xy": "(x, y), from the bottom left"}),
}


class Preview(NamedTuple):
    """A grid may be half built."""

    figure: Figure | None
    verdict: str
    is_usable: bool  # a learner could run here


def view(workspace: Workspace, figures: Figures) -> View:
    text = workspace.get(options.GRID)
    preview = _preview(workspace)
    figure, origin = preview.figure, brushes.jump_origin(workspace)
    if figure and origin:
        figure = with_cell_marked(figure, origin)
    learn = controls.button("Learn here", "learn-in-grid", kind="primary", off=not preview.is_usable)
    label = "The grid; the text beside it is the same"
    screen = tag(
        "div.screen.lower",
        tag("div.toolbar", brushes.first_row(workspace), learn),
        brushes.second_row(workspace),
        notices.notice_line(workspace, brushes.hint(workspace)),
        tag("p.verdict" if preview.is_usable else "p.problem", preview.verdict),
        tag("div.maps", figure and figures.box("editor", figure, label, act="paint")),
    )
    as_text = fields.text(workspace, "grid-text", options.GRID.label, text, _ABOUT_TEXT, lines=15)
    return View(
        tag("div.editor", screen, tag("div.stack", as_text, controls.download_button("Download (TOML)", "save-grid")))
    )


def sidebar(workspace: Workspace) -> object:
    try:
        grid = _parsed(workspace.get(options.GRID))
    except InputError:
        return tag("p", "The grid's rules appear here once its text can be read.")
    sides = [
        fields.number(workspace, f"grid-size:{name}", name.title(), count, Steps(1, 1, max(count, _LONGEST_SIDE)))
        for name, count in _size(grid).items()
    ]
    more = [
        _number_field(workspace, grid, "bump_reward", placeholder="as for each move"),
        _number_field(workspace, grid, "fall_reward"),
        _choice_field(grid, "names"),
    ]
    return [
        fields.side_by_side(*sides),
        fields.side_by_side(_number_field(workspace, grid, "gamma"), _number_field(workspace, grid, "p")),
        _number_field(workspace, grid, "step_reward"),
        [_choice_field(grid, name) for name in ("pay", "walls", "slip")],
        fields.section("More rules", more),
    ]


def _number_field(workspace: Workspace, grid: Grid, name: str, placeholder: str | None = None) -> Markup:
    value = getattr(grid, name)
    text = "" if value is None else exact(value)
    return fields.text(workspace, f"grid-rule:{name}", _NUMBERS[name], text, placeholder=placeholder)


def _choice_field(grid: Grid, name: str) -> Markup:
    label, titles = _CHOICES[name]
    return fields.choice(f"grid-rule:{name}", label, titles, getattr(grid, name))


def open_copy(workspace: Workspace, text: str) -> None:
    _replace_text(workspace, text, "my earlier grid")
    workspace.set(options.TAB, "editor")


def _replace_text(workspace: Workspace, text: str, label: str = "the last edit") -> None:
    if text.strip() != workspace.get(options.GRID):
        workspace.remember(options.PAGE, label, [options.GRID])
        workspace.set(options.GRID, text.strip())
    workspace.notice = None


def _replace_grid(workspace: Workspace, grid: Grid) -> None:
    text = format_grid(grid)
    _parsed(text)  # refuses a bad rule before anything is changed
    _replace_text(workspace, text)


def _size(grid: Grid) -> dict[str, int]:
    return {"rows": len(grid.map), "columns": len(grid.map[0])}


def _paint(workspace: Workspace, event: Event) -> None:
    workspace.require_no_refusals()
    grid = _parsed(workspace.get(options.GRID))
    place = cell_at(grid, *event.point(*picture_size(grid)))
    workspace.notice = None
    if place is None:
        return
    changed = brushes.applied(workspace, grid, place)
    if changed != grid:
        _replace_grid(workspace, changed)


def _resize(workspace: Workspace, event: Event) -> None:
    grid = _parsed(workspace.get(options.GRID))
    size, label = _size(grid), event.subject.title()
    count = parse_whole(event.value, label)
    require_whole(label, count, 1, max(size[event.subject], _LONGEST_SIDE))
    _replace_grid(workspace, resized(grid, **size | {event.subject: count}))


def _change_rule(workspace: Workspace, event: Event) -> None:
    name = event.subject
    value: Any = event.value
    if name == "bump_reward" and not value.strip():
        value = None
    elif name in _NUMBERS:
        value = parse_number(value, _NUMBERS[name])
    _replace_grid(workspace, replace(_parsed(workspace.get(options.GRID)), **{name: value}))


def _file_text(workspace: Workspace) -> str:
    """A bare map gains its key, so that the file is TOML."""
    text = workspace.get(options.GRID)
    return text + "\n" if "=" in text else format_grid(_parsed(text))


def _learn(workspace: Workspace, _: Event) -> None:
    workspace.require_no_refusals()
    opening.open_file(workspace, WorldFile(_FILE_NAME, _file_text(workspace)))


_parsed = functools.lru_cache(maxsize=16)(parse_grid)


def _preview(workspace: Workspace) -> Preview:
    """A large grid is solved as a job, and can be painted meanwhile."""
    text = workspace.get(options.GRID)
    try:
        grid = _parsed(text)
    except InputError as error:
        return Preview(None, str(error), False)
    if len(grid.map) * len(grid.map[0]) <= _QUICK_CELLS:
        return workspace.memo("grid", text, lambda: _solved(grid, carry_on))
    job = workspace.jobs.want("grid", text, lambda progress: _solved(grid, progress))
    if job.finished:
        return job.result()
    return workspace.memo("bare grid", text, lambda: Preview(map_figure(grid), "Working out the exact values…", True))


def _solved(grid: Grid, progress: OnProgress) -> Preview:
    world = None
    try:
        world = grid_world(grid, _FILE_NAME)
        solution = solve(world, progress=progress)
    except InputError as error:
        return Preview(map_figure(grid), str(error), world is not None)
    verdict = f"The exact values and the optimal policy. The start is worth {short(solution.start_value)}."
    return Preview(solution_figure(solution), verdict, True)


ACTIONS: dict[str, Action] = {
    "paint": _paint,
    "more-brushes": lambda workspace, _: brushes.flip_more(workspace),
    "grid-size": _resize,
    "grid-rule": _change_rule,
    "grid-text": lambda workspace, event: _replace_text(workspace, event.value),
    "learn-in-grid": _learn,
    "save-grid": controls.downloading(lambda workspace, _: Download(_FILE_NAME, _file_text(workspace))),
}
