"""Moving a grid's walls under a learner that goes on."""

from qcore.errors import InputError
from qcore.screens.base.options import Flag
from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import fields, heatmaps
from qcore.screens.parts.run_changes import GO_ON, go_on
from qcore.text.markup import Markup
from qcore.worlds.grid import WALL, Grid
from qcore.worlds.grid_edit import grid_of, painted, world_of

MOVES_WALLS = Flag("walls", "Clicks move walls", False, about="world")


def switch(workspace: Workspace) -> Markup | None:
    about = "A click on a heatmap builds a wall there, or takes one down."
    return fields.option(workspace, MOVES_WALLS, about) if workspace.get(GO_ON) and _grid(workspace) else None


def is_on(workspace: Workspace) -> bool:
    return workspace.get(GO_ON) and workspace.get(MOVES_WALLS) and _grid(workspace) is not None


def click(workspace: Workspace, event: Event) -> None:
    grid = _grid(workspace)
    if grid is None or not is_on(workspace):
        heatmaps.ACTIONS["click-state"](workspace, event)
        return
    rows, columns = len(grid.map), len(grid.map[0])
    across, down = event.point(columns, rows)
    if not (0 <= down < rows and 0 <= across < columns):
        return
    place = int(down), int(across)
    meaning = grid.meanings()[place]
    if meaning.end or meaning.start:
        raise InputError("The start and the ends stay where they are. Click an open cell or a wall.")
    go_on(workspace, world=world_of(painted(grid, *place, WALL), workspace.run.world.name))


def _grid(workspace: Workspace) -> Grid | None:
    world = workspace.run.course.chosen_world_at(workspace.run.steps)
    return world.derived("grid", lambda: [grid_of(world)])[0]
