"""The editor's brushes: their buttons, and what a click with each does to the grid."""

from qcore.errors import InputError
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls
from qcore.screens.worlds import options
from qcore.text.markup import Markup, tag
from qcore.worlds import grid_edit
from qcore.worlds.grid import Grid, Place

_FIRST = ("#", ".", "S", "C", "end")
_ORIGIN = "jump origin"
_HINTS = {
    "pays": "Click cells that pay on entering, without ending the episode. A second click clears one.",
    "name": "Type a name, and click its cell. A second click takes the name away.",
    "jump": "Click the cell to jump from. Every action there will lead to the cell that you click next.",
    "wind": "Click a column. A move from there is pushed up this many cells, or down if it is negative.",
}


def first_row(workspace: Workspace) -> list[object]:
    is_open = _shows_more(workspace)
    more = controls.button("More", "more-brushes", "M", aria_expanded=str(is_open).lower())
    return [_buttons(workspace, first=True), workspace.get(options.BRUSH) in _FIRST and _value_box(workspace), more]


def second_row(workspace: Workspace) -> Markup:
    """Hidden rather than left out, so that its keys always work."""
    box = workspace.get(options.BRUSH) not in _FIRST and _value_box(workspace)
    return tag("div.toolbar", _buttons(workspace, first=False), box, hidden=not _shows_more(workspace))


def hint(workspace: Workspace) -> str:
    if jump_origin(workspace):
        return "Now click where the jump lands, or the same cell to cancel."
    return _HINTS.get(workspace.get(options.BRUSH), "Choose a brush and click cells. A second click clears one.")


def jump_origin(workspace: Workspace) -> Place | None:
    """The first of a jump's two clicks, until the brush or the grid changes."""
    text, place = workspace.scratch.get(_ORIGIN, ("", None))
    if text == workspace.get(options.GRID) and workspace.get(options.BRUSH) == "jump":
        origin: Place = place
        return origin
    workspace.scratch.pop(_ORIGIN, None)
    return None


def applied(workspace: Workspace, grid: Grid, place: Place) -> Grid:
    brush, reward = workspace.get(options.BRUSH), workspace.get(options.BRUSH_REWARD)
    row, column = place
    if brush == "pays":
        return grid_edit.paying(grid, row, column, reward)
    if brush == "name":
        name = workspace.get(options.BRUSH_NAME).strip()
        if grid.map[row][column] == name and name in dict(grid.cells):
            return grid_edit.unnamed(grid, row, column)
        return grid_edit.named(grid, row, column, name)
    if brush == "wind":
        push = workspace.get(options.BRUSH_WIND)
        return grid_edit.with_wind(grid, column, 0 if grid.wind[column : column + 1] == (push,) else push)
    if brush == "jump":
        return _jumped(workspace, grid, place, reward)
    return grid_edit.painted(grid, row, column, reward if brush == "end" else brush)


def flip_more(workspace: Workspace) -> None:
    workspace.set(options.MORE_BRUSHES, not _shows_more(workspace))
    if not workspace.get(options.MORE_BRUSHES) and workspace.get(options.BRUSH) not in _FIRST:
        workspace.clear([options.BRUSH])
        workspace.refusals.clear()


def _jumped(workspace: Workspace, grid: Grid, place: Place, reward: float) -> Grid:
    meaning, origin = grid.meanings()[place], jump_origin(workspace)
    if meaning.wall or meaning.cliff:
        raise InputError("A jump cannot begin or land on a wall or a cliff.")
    if origin is None:
        workspace.scratch[_ORIGIN] = workspace.get(options.GRID), place
        return grid
    del workspace.scratch[_ORIGIN]
    return grid if origin == place else grid_edit.jumping(grid, origin, place, reward)


def _shows_more(workspace: Workspace) -> bool:
    return workspace.get(options.MORE_BRUSHES) or workspace.get(options.BRUSH) not in _FIRST


def _buttons(workspace: Workspace, first: bool) -> list[Markup]:
    chosen = workspace.get(options.BRUSH)
    return [
        controls.button(title, controls.setting(options.BRUSH), str(key), name, pressed=name == chosen)
        for key, (name, title) in enumerate(options.BRUSH.titles.items(), 1)
        if (name in _FIRST) == first
    ]


def _value_box(workspace: Workspace) -> Markup:
    brush = workspace.get(options.BRUSH)
    if brush == "name":
        return tag("label", "name ", controls.option_box(workspace, options.BRUSH_NAME))
    if brush == "wind":
        return tag("label", "pushes up by ", controls.option_box(workspace, options.BRUSH_WIND))
    return tag("label", "pays ", controls.option_box(workspace, options.BRUSH_REWARD))
