"""Pictures of a world before any learning: its exact values, or a bare map that has none yet."""

from qcore.figures import drawing as draw
from qcore.figures.drawing import DARK, FAINT, LIGHT, MUTED, Figure
from qcore.figures.grid_board import CELL, CLIFF_COLOUR, EDGE, WALL_COLOUR, cell_centre, cell_square
from qcore.figures.heatmaps import board_for, v_heatmap
from qcore.figures.scenes import sweep_scene
from qcore.settings import Settings
from qcore.solve import Solution
from qcore.worlds.grid import CLIFF, OPEN, WALL, Grid, prize_label


def solution_figure(solution: Solution) -> Figure:
    world = solution.world
    return v_heatmap(board_for(world), sweep_scene(world, Settings.for_world(world), solution.q, True, None))


def map_figure(grid: Grid) -> Figure:
    cells = {cell_centre(r, c): cell for r, line in enumerate(grid.map) for c, cell in enumerate(line)}
    fills = {WALL: WALL_COLOUR, CLIFF: CLIFF_COLOUR, OPEN: FAINT}
    shapes = [
        draw.shape(
            "cells",
            "".join(cell_square(at) for at, cell in cells.items() if fills.get(str(cell), LIGHT) == colour),
            colour,
            MUTED,
            2,
        )
        for colour in (*fills.values(), LIGHT)
    ]
    labels = {
        at: cell if isinstance(cell, str) else prize_label(cell) for at, cell in cells.items() if cell not in fills
    }
    size = (len(grid.map[0]) * CELL + 2 * EDGE, len(grid.map) * CELL + 2 * EDGE)
    return draw.picture(*size, shapes, [draw.texts("scenery", list(labels), list(labels.values()), 30, DARK)])
