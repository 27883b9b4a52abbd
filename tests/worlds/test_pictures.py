"""What the boards show of a world."""

from itertools import combinations

import numpy as np
import pytest

from qcore import World, load_world, solve
from qcore.figures.grid_board import GridBoard
from qcore.figures.previews import map_figure, solution_figure
from qcore.figures.slide_board import SlideBoard, fits_a_slide, text_size
from qcore.worlds.builtin import GRID_FILES
from qcore.worlds.formats.grid_file import parse_grid
from tests.worlds.test_textbook import grid


def words(figure):
    return [text for trace in figure["data"] for text in trace["text"]]


@pytest.mark.parametrize(("actions", "states"), [(2, 3), (3, 3), (2, 2), (1, 4)])
def test_no_label_of_a_dense_table_covers_another(actions, states):
    chances = np.random.default_rng(1).dirichlet(np.ones(states), (actions, states))
    world = World.from_arrays(chances, np.arange(chances.size).reshape(chances.shape))
    assert fits_a_slide(world)
    panel = SlideBoard(world).v
    (trace,) = (trace for trace in panel.traces if trace["name"] == "outcomes")
    assert "".join(trace["text"]).count("<b>") == chances.size
    boxes = [
        (np.array(at), np.array(text_size(text)))
        for *at, text in zip(trace["x"], trace["y"], trace["text"], strict=True)
    ]
    boxes += [(np.array(centre), np.full(2, 90)) for centre in panel.centres.values()]
    for (one, size), (other, other_size) in combinations(boxes, 2):
        assert (abs(one - other) >= (size + other_size) / 2).any()


def test_actions_that_do_the_same_share_an_arrow():
    assert "<b>all 10 actions</b><br>−0.1 ± 1" in words(solution_figure(solve(load_world("bias"))))


def test_a_grid_shows_names_payments_jumps_and_wind():
    rules = 'names = "xy"\nwind = [0, 2, 0]\n[cells]\n"<i>" = { reward = -2 }\nA = { to = "S" }'
    figure = solution_figure(solve(grid("S <i> A\n. . 1", rules)))
    assert {"(1,2)", "&lt;i&gt;", "<b>A</b>", "<b>−2</b>", "↑ 2"} <= set(words(figure))
    for drawn in (figure, map_figure(parse_grid(GRID_FILES["jumps"]))):
        assert any(shape["name"] == "jumps" and shape["visible"] for shape in drawn["layout"]["shapes"])


def test_a_cell_that_is_a_wall_for_now_has_no_tile():
    world = load_world("blocking")
    later = world.changes[0][1]
    tiled = [{each.states[state] for state in GridBoard(each, each.grid).v.entries} for each in (world, later)]
    assert (tiled[0] - tiled[1], tiled[1] - tiled[0]) == ({"35"}, {"27"})


def test_bairds_actions_are_each_drawn_once():
    labels = {"<b>dashed</b>, from any state<br>1/6 each, pays 0", "<b>solid</b>, from any state<br>pays 0"}
    assert labels <= set(words(solution_figure(solve(load_world("baird")))))


def test_an_undiscounted_preview_has_no_arrow_into_a_wall():
    shapes = solution_figure(solve(grid("S . 1", "gamma = 1")))["layout"]["shapes"]
    assert sum(shape["path"].count("Z") for shape in shapes if shape["name"] == "greedy arrows") == 2
