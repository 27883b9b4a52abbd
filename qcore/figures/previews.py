"""Pictures of a world before any learning: its exact values, or a bare map that has none yet."""

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures.drawing import DARK, FAINT, LIGHT, MUTED, Figure, Point
from qcore.figures.grid_board import (
    CELL,
    CLIFF_COLOUR,
    EDGE,
    JUMP_COLOUR,
    WALL_COLOUR,
    WIND_STRIP,
    cell_centre,
    cell_square,
    jump_arrows,
    wind_labels,
)
from qcore.figures.heatmaps import Scene, board_for, v_heatmap
from qcore.figures.scale import value_scale
from qcore.planning.solve import Solution
from qcore.worlds.grid import OPEN, Cell, Grid, Meaning, Place, prize_label


def solution_figure(solution: Solution) -> Figure:
    world = solution.world
    table = world.table(world.p)
    scale = value_scale(np.concatenate([solution.values, table.rewards[table.terminals]]), table.rewards)
    return v_heatmap(board_for(world), Scene(solution.values, solution.q, world.legal, solution.optimal, scale))


def picture_size(grid: Grid) -> Point:
    return len(grid.map[0]) * CELL + 2 * EDGE, len(grid.map) * CELL + 2 * EDGE + WIND_STRIP * any(grid.wind)


def cell_at(grid: Grid, x: float, y: float) -> Place | None:
    row, column = int((y - EDGE) // CELL), int((x - EDGE) // CELL)
    return (row, column) if 0 <= row < len(grid.map) and 0 <= column < len(grid.map[0]) else None


def with_cell_marked(figure: Figure, place: Place) -> Figure:
    mark = draw.shape("marked", cell_square(cell_centre(*place), 4), stroke=JUMP_COLOUR, width=8)
    return figure | {"layout": figure["layout"] | {"shapes": [*figure["layout"]["shapes"], mark]}}


def map_figure(grid: Grid) -> Figure:
    tokens, meanings = grid.tokens(), grid.meanings()
    squares = dict.fromkeys((WALL_COLOUR, CLIFF_COLOUR, FAINT, LIGHT), "")
    labels: dict[Point, str] = {}
    for place, token in tokens.items():
        meaning, centre = meanings[place], cell_centre(*place)
        colour = _fill(token, meaning)
        squares[colour] += cell_square(centre)
        if colour == LIGHT:
            name = [draw.plain(token, 6)] if isinstance(token, str) else []
            paid = [prize_label(meaning.reward)] if meaning.reward or meaning.end else []
            labels[centre] = "<br>".join(name + paid)
    shapes = [draw.shape("cells", path, colour, MUTED, 2) for colour, path in squares.items()]
    centres = {token: cell_centre(*place) for place, token in tokens.items()}
    jumps = [(cell_centre(*place), centres[each.to]) for place, each in meanings.items() if each.to in centres]
    winds = wind_labels(grid.wind, len(grid.map))
    traces = [
        draw.texts("scenery", list(labels), list(labels.values()), 30, DARK),
        draw.texts("wind", list(winds), list(winds.values()), 28),
    ]
    return draw.picture(*picture_size(grid), shapes + jump_arrows(jumps), traces)


def _fill(token: Cell, meaning: Meaning) -> str:
    if meaning.wall:
        return WALL_COLOUR
    if meaning.cliff:
        return CLIFF_COLOUR
    return FAINT if token == OPEN else LIGHT
