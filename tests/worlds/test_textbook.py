"""The built-in worlds against their books' numbers, and worlds that change."""

import numpy as np
import pytest
from scipy import sparse

from qcore import InputError, World, load_world, solve
from qcore.text.sheet import read_sheet
from qcore.worlds import CATALOGUE, world_from_file
from qcore.worlds.align import aligned
from qcore.worlds.sources import open_world, world_source
from qcore.worlds.world import WorldFile


def random_policy_values(world, sweeps):
    values = np.zeros(len(world.states))
    for _ in range(sweeps):
        worths = [[o.reward + world.gamma * values[o.next_state] for (o,) in row] or [0] for row in world.outcomes]
        values = np.array([sum(row) / len(row) for row in worths])
    return values.tolist()


def grid(rows, rules="", name="w.toml"):
    return world_from_file(WorldFile(name, f'map = """\n{rows}\n"""\n{rules}'))


def move(world, state, action):
    origin = world.state_number(state)
    (outcome,) = world.outcomes[origin][world.action_number(origin, action)]
    return world.states[outcome.next_state], outcome.reward, outcome.terminal


def test_every_listed_world_has_a_title_and_a_source():
    assert all(world.title and world.source and world.description for world in map(load_world, CATALOGUE))


def test_jumps():
    world = load_world("jumps")
    assert random_policy_values(world, 200)[:5] == pytest.approx([3.309, 8.789, 4.428, 5.322, 1.492], abs=5e-4)
    assert solve(world).values[:5] == pytest.approx([21.977, 24.419, 21.977, 19.419, 17.477], abs=5e-4)
    assert world.step_cap == 250


def test_corners():
    world = load_world("corners")
    assert random_policy_values(world, 2)[:4] == [0, -1.75, -2, -2]
    assert random_policy_values(world, 10)[:4] == pytest.approx([0, -6.138, -8.352, -8.967], abs=5e-4)
    assert random_policy_values(world, 500)[:4] == pytest.approx([0, -14, -20, -22])


def test_walks():
    short, long = load_world("walk"), load_world("walk19")
    assert random_policy_values(short, 200) == pytest.approx([0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0])
    assert random_policy_values(long, 1500)[1:-1] == pytest.approx([n / 10 for n in range(-9, 10)], abs=1e-6)
    assert [world.states[world.starts[0][0]] for world in (short, long)] == ["C", "10"]
    assert {*short.actions, *long.actions} == {(), ("left", "right")}


def test_windy():
    world = load_world("windy")
    assert solve(world).start_value == pytest.approx(-15)
    assert [move(world, *step)[0] for step in ((38, "left"), (63, "down"), (16, "right"))] == ["27", "63", "7"]


def test_crossroads():
    assert pytest.approx({"A": -10, "B": 8, "C": 9, "D": 10, "E": 8}) == solve(load_world("crossroads")).V


def test_bias():
    world = load_world("bias")
    assert solve(world).Q["A"] == pytest.approx({"left": -0.1, "right": 0})
    assert [(o.reward, o.reward_sd, o.terminal) for (o,) in world.outcomes[1]] == [(-0.1, 1, True)] * 10


def test_baird():
    world = load_world("baird")
    sheet = read_sheet(world.suggested["features"], ["state", "action"], [], others=True)
    features = np.array([sheet.numbers(name, 0) for name in sheet.others]).T
    first_q = features @ [float(weight) for weight in world.suggested["weights"].split(",")]
    assert first_q.tolist() == [1, 3] * 6 + [1, 12]
    assert [len(outcomes) for outcomes in world.outcomes[6]] == [6, 1]
    assert (len(world.starts), world.gamma, world.suggested["alpha"]) == (7, 0.99, "0.01")


@pytest.mark.parametrize(("name", "step", "before", "after"), [("blocking", 1000, 10, 16), ("shortcut", 3000, 16, 10)])
def test_mazes_that_change(name, step, before, after):
    world = load_world(name)
    ((when, later),) = world.changes
    assert (when, later.states, later.actions) == (step, world.states, world.actions)
    assert [solve(each).start_value for each in (world, later)] == pytest.approx(
        [0.95 ** (before - 1), 0.95 ** (after - 1)]
    )


def test_a_new_wall_cannot_be_entered_but_can_be_left():
    first, second = aligned([grid("S . 5\n. # .", "step_reward = -1"), grid("S # 5\n. . .", "step_reward = -2")])
    assert first.states == second.states == ("0", "1", "2", "3", "4", "5")
    assert (first.grid.walls, second.grid.walls) == ({4}, {1})
    assert move(second, 0, "right") == ("0", -2, False)
    assert [move(second, 1, way) for way in ("up", "down", "right")] == [
        ("1", -2, False),
        ("4", -2, False),
        ("2", 3, True),
    ]
    assert open_world(world_source(second)).behaves_like(second)


def test_a_goal_may_move():
    first, second = aligned([grid("S 1 ."), grid("S . 1")])
    assert first.actions == second.actions
    assert [solve(world).V["0"] for world in (first, second)] == pytest.approx([1, 0.9])


def test_worlds_that_do_not_fit_are_refused_by_name():
    maze = load_world("maze")
    assert aligned([maze, maze]) == [maze, maze]
    with pytest.raises(InputError, match="maze and starter do not fit together: their maps are 6×9 and 3×4"):
        aligned([maze, load_world("starter")])
    with pytest.raises(InputError, match=r"w.toml and x.toml .* state '0' has the actions"):
        aligned([grid("S . 1"), grid("S . 1", 'walls = "block"', "x.toml")])


def test_arrays_in_pymdptoolboxs_shapes():
    """Its forest example."""
    P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
    R = np.array([[0, 0], [0, 1], [4, 2]])
    in_full = np.repeat(R.T[:, :, None], 3, axis=2)
    for arrays in ((P, R), (P.tolist(), in_full), ([sparse.csr_matrix(each) for each in P], R)):
        assert solve(World.from_arrays(*arrays)).values == pytest.approx([26.244, 29.484, 33.484])
    world = World.from_arrays(P, [0, 0, 1], gamma=0.5, actions=["wait", "cut"], start=2)
    assert (solve(world).Q["2"]["cut"], world.starts) == (pytest.approx(1.2025), ((2, 1),))
    assert open_world(world_source(world)).behaves_like(world)
    for arrays, message in (((P[0], R), "P must"), ((P, R.T), "R must"), ((P / 2, R), "add up to 0.5")):
        with pytest.raises(InputError, match=message):
            World.from_arrays(*arrays)


def test_gymnasium_options():
    firm = load_world("gym:FrozenLake-v1,is_slippery=false")
    assert solve(firm).start_value == pytest.approx(0.9**5)
    assert open_world(world_source(firm)).behaves_like(firm)
    assert len(load_world("gym:FrozenLake-v1, map_name=8x8, success_rate=0.8").states) == 64
    assert len(load_world("gym:FrozenLake-v1,desc=[SF,HG],reward_schedule=(1,-1,0)").states) == 4
    rainy = load_world("gym:Taxi-v4,is_rainy=true")
    assert len(open_world(world_source(rainy)).starts) == 300
    for options, message in (("fickle_passenger=true", "fickle"), ("is_rainy=no", "true or false"), ("x=1", "'x'")):
        with pytest.raises(InputError, match=message):
            load_world(f"gym:Taxi-v4,{options}")
