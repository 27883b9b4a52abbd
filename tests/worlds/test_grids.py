"""A grid's keys, maps as people have them, and the editor's operations."""

import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, load_world, solve
from qcore.worlds import grid_edit, world_from_file
from qcore.worlds.builtin import GRID_FILES
from qcore.worlds.formats.grid_file import format_grid, parse_grid
from qcore.worlds.grid import grid_world
from qcore.worlds.world import WorldFile
from tests.worlds.test_textbook import grid, move


def test_a_cell_that_pays_without_ending():
    world = grid("S m +10", "[cells]\nm = { reward = -2 }")
    assert pytest.approx({"0": 7, "m": 10, "2": 0}) == solve(world).V
    costly = grid("S m m 1", "step_reward = -1\nbump_reward = -5\n[cells]\nm = { reward = -2 }")
    assert [move(costly, 1, way) for way in ("left", "right", "up")] == [
        ("0", -1, False),
        ("2", -3, False),
        ("1", -5, False),
    ]


def test_tokens_override_the_usual_ones_and_name_their_cells():
    cells = '[cells]\nC = { start = true }\nS = { to = "home", reward = 3 }\n'
    cells += "G = { end = true, reward = 7 }\nX = { wall = true }"
    world = grid("C S X\nhome . G", 'names = "xy"\nstep_reward = -1\n' + cells)
    assert world.states == ("C", "S", "home", "(2,1)", "G")
    assert [move(world, "C", "right"), move(world, "S", "right")] == [("S", -1, False), ("home", 3, False)]
    assert move(world, "(2,1)", "right") == ("G", 6, True)


@pytest.mark.parametrize(
    "text",
    [
        "SFFF\nFHFH\nFFFH\nHFFG\n",
        '["SFFF",\n "FHFH",\n "FFFH",\n "HFFG"]',
        "S___\n_0_0\n___0\n0__1",
        "S...\n.H.H\n...0\n0..+1",
    ],
)
def test_bare_maps(text):
    world = world_from_file(WorldFile("lake.txt", text))
    assert (solve(world).start_value, world.p) == (pytest.approx(0.9**5), 0)
    assert [state for state, actions in enumerate(world.actions) if not actions] == [5, 7, 11, 12, 15]


def test_a_txt_file_may_be_a_table_or_a_grid_with_keys():
    assert world_from_file(WorldFile("w.txt", "s a s' r\nS go G 1")).states == ("S", "G")
    assert world_from_file(WorldFile("w.txt", GRID_FILES["aima"])).behaves_like(load_world("aima"))


@pytest.mark.parametrize(
    ("rows", "rules", "message"),
    [
        ("S . 1", "wind = [0, 1]", "wind has 2 numbers, but the map has 3 columns"),
        ("S . 1", "wind = [0, 0.5, 0]", "whole number"),
        ("S.10", "", "'S.10' is not a cell"),
        ("S m 1", "[cells]\nm = { rewrd = 1 }", "Cell 'm': Unknown key 'rewrd'. Did you mean reward"),
        ("S m 1", "[cells]\nm = {}\ngamma = 1", "'gamma' is not a cell's meaning. Move it above"),
        ("S m 1", '[cells]\nm = { to = "z" }', "must stand once on the map, not 0 times"),
        ("S m 1", '[cells]\nm = { to = "S", end = true }', "end and to do not go together"),
        ("S m 1", "[cells]\nm = { start = true }", "2 starts"),
        ("S 2 .", "[cells]\n2 = {}", "Two cells would be named '2'"),
    ],
)
def test_bad_grids_get_their_cause(rows, rules, message):
    with pytest.raises(InputError, match=message):
        grid(rows, rules)


@pytest.mark.parametrize("name", GRID_FILES)
def test_built_in_grids_survive_a_round_trip(name):
    original = parse_grid(GRID_FILES[name])
    assert parse_grid(format_grid(original)) == original


def test_editing_operations():
    edited = grid_edit.paying(parse_grid("S . . . 9"), 0, 1, -2)
    edited = grid_edit.named(grid_edit.jumping(edited, (0, 2), (0, 3), 4), 0, 3, "far")
    assert format_grid(grid_edit.with_wind(edited, 1, 2)) == (
        'map = """\nS m p far +9\n"""\nwind = [0, 2, 0, 0, 0]\n\n'
        '[cells]\nm = { reward = -2 }\np = { reward = 4, to = "far" }\nfar = {}\n'
    )
    assert grid_edit.paying(edited, 0, 1, -2).map[0][1] == "."
    assert grid_world(grid_edit.painted(edited, 0, 3, "#"), "w").grid.jumps == {}


def test_a_worlds_grid_can_be_changed_and_made_a_world_again():
    costly = grid_edit.world_of(replace(grid_edit.grid_of(load_world("mitchell")), step_reward=-10), "mitchell")
    assert (solve(costly).V["0"], grid_edit.grid_of(costly).step_reward) == (pytest.approx(71), -10)
    assert [grid_edit.grid_of(load_world(name)) for name in ("corridor", "blocking", "mystery")] == [None] * 3


PLACES = st.tuples(st.integers(0, 2), st.integers(0, 2))


@given(
    st.sampled_from(["crossroads", "starter", "jumps"]),
    st.lists(st.tuples(st.integers(0, 8), PLACES, PLACES), max_size=25),
)
def test_any_edits_leave_one_start_and_a_grid_that_reads_back(name, edits):
    edited = parse_grid(GRID_FILES[name])
    for kind, place, other in edits:
        with contextlib.suppress(InputError):
            if kind < 5:
                edited = grid_edit.painted(edited, *place, ["S", ".", "#", "C", 2.0][kind])
            elif kind == 5:
                edited = grid_edit.paying(edited, *place, -1.0)
            elif kind == 6:
                edited = grid_edit.named(edited, *place, "ASC"[other[0]])
            elif kind == 7:
                edited = grid_edit.jumping(edited, place, other, 1.0)
            else:
                edited = grid_edit.resized(edited, 3 + other[0], 3 + other[1])
        assert sum(meaning.start for meaning in edited.meanings().values()) == 1
        assert parse_grid(format_grid(edited)) == edited
        grid_world(replace(edited, step_reward=-1.0), "w")
