"""Policy evaluation, sweeps and policy iteration: from Python, as frames, and by the command."""

import gc

import numpy as np
import pytest

from qcore import InputError, load_world, solve
from qcore.planning.planner import METHODS, Frame, Planner
from qcore.planning.policies import mapping_chances
from qcore.worlds.build import make_world
from qcore.worlds.world import MOVES, Outcome
from tests.planning.generated import line, random_table, rows_world


def textbook_grid(rows, columns, rule, ends=(), start=1):
    """`rule(cell, target)` gives where a move lands, before the edges stop it, and what it pays."""
    dynamics = {str(state): {} for state in range(rows * columns)}
    for state in set(range(rows * columns)) - set(ends):
        row, column = divmod(state, columns)
        for name, (down, right) in MOVES.items():
            (to_row, to_column), reward = rule((row, column), (row + down, column + right))
            landing = min(max(to_row, 0), rows - 1) * columns + min(max(to_column, 0), columns - 1)
            dynamics[str(state)][name] = [Outcome(landing, reward)]
    return make_world("grid", dynamics, [(start, 1.0)])


def jump(cell, target):
    usual = (target, 0 if min(target) >= 0 and max(target) < 5 else -1)
    return {(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}.get(cell, usual)


def blow(cell, target):
    return (target[0] - [0, 0, 0, 1, 1, 1, 2, 2, 1, 0][cell[1]], target[1]), -1


JUMPS = textbook_grid(5, 5, jump)
CORNERS = textbook_grid(4, 4, lambda _cell, target: (target, -1), ends=(0, 15))
WINDY = textbook_grid(7, 10, blow, ends=(37,), start=30)
PIT = rows_world("a,wait,a,0 a,jump,end,-1")


def test_jumps():
    assert solve(JUMPS, policy="random").values[:5] == pytest.approx([3.309, 8.789, 4.428, 5.322, 1.492], abs=5e-4)
    for options in ({}, {"policy": "optimal"}, {"sweeps": 200}):
        assert solve(JUMPS, **options).values[:5] == pytest.approx([21.977, 24.419, 21.977, 19.419, 17.477], abs=5e-4)


@pytest.mark.parametrize(
    ("sweeps", "top_row"),
    [(0, [0, 0, 0, 0]), (2, [0, -1.75, -2, -2]), (10, [0, -6.138, -8.352, -8.967]), (None, [0, -14, -20, -22])],
)
def test_corners(sweeps, top_row):
    assert solve(CORNERS, gamma=1, policy="random", sweeps=sweeps).values[:4] == pytest.approx(top_row, abs=5e-4)
    frame = Planner(CORNERS, "policy-evaluation", 1, 0)[-1 if sweeps is None else sweeps]
    assert frame.values[:4] == pytest.approx(top_row, abs=5e-4)


def test_walk_and_windy():
    assert solve(line(5), gamma=1, policy="random").values[1:6] == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6])
    assert solve(WINDY, gamma=1).start_value == -15


def test_policy_iteration_lists_each_policy():
    first, second = solve(CORNERS, gamma=1, method="policy-iteration").steps
    assert (first.V["3"], second.V["3"]) == pytest.approx((-22, -3))
    assert first.followed["1"] == {"up": 0.25, "down": 0.25, "left": 0.25, "right": 0.25}
    assert (second.followed["1"], second.followed["3"]) == ({"left": 1}, {"down": 0.5, "left": 0.5})


def test_policy_iteration_keeps_an_action_on_a_tie():
    way = {3: "right", 4: "right", 5: "up", 0: "right", 1: "right"}
    (only,) = solve("mitchell", method="policy-iteration", policy=way).steps
    assert only.followed["3"] == {"right": 1}


def test_policy_iteration_finds_that_idling_is_best():
    assert [step.V["a"] for step in solve(PIT, gamma=1, method="policy-iteration").steps] == [-1, 0]
    planner = Planner(PIT, "policy-iteration", 1, 0)
    assert (planner[-2].values[0], planner[-1].values[0], planner.warning) == (0, 0, "")


@pytest.mark.parametrize("seed", range(8))
def test_each_policy_is_better_and_the_last_is_optimal(seed):
    world = random_table(30, seed=seed, ending=0.1)
    solution = solve(world, method="policy-iteration")
    assert (np.diff([step.values for step in solution.steps], axis=0) > -1e-12).all()
    assert solution.steps[-1].values == pytest.approx(solution.values, rel=1e-10)
    planner = Planner(world, "policy-iteration", 0.9, 0, sweeps_per_policy=3)
    for step, index in zip(solution.steps, planner.improvements, strict=True):
        assert np.array_equal(planner[index].values, step.values)


def test_sweeps_that_settle_on_a_wrong_value_say_so():
    world = rows_world("a,wait,a,0 a,borrow,b,1 b,repay,end,-2")
    solution = solve(world, gamma=1, method="value-iteration")
    assert (solution.V["a"], solution.steps[-1].V["a"]) == (0, 1)
    assert "up to 1 away" in solution.note
    assert Planner(world, "value-iteration", 1, 0).warning == solution.note


@pytest.mark.parametrize("method", METHODS)
def test_frames_are_the_same_in_any_order_and_their_sums_add_up(method):
    planner = Planner(load_world("aima"), method, 1, 0.2)
    assert planner.settled and not planner.warning
    forwards = list(planner)
    assert [frame.index for frame in forwards] == list(range(len(planner)))
    for index in np.random.default_rng(0).permutation(len(planner))[:60].tolist():
        frame = planner[index]
        assert np.array_equal(frame.q, forwards[index].q)
        sums = planner.sums(index, 2)
        for each in sums:
            total = sum(term.outcome.probability * (term.outcome.reward + term.next_value) for term in each.terms)
            assert total == pytest.approx(each.q)
        if frame.kind == "sweep" and method == "value-iteration":
            assert max(each.q for each in sums) == frame.values[2]
        elif frame.kind == "sweep":
            assert sum(each.chance * each.q for each in sums) == pytest.approx(frame.values[2])


def test_what_a_frame_changed():
    planner = Planner(CORNERS, "policy-iteration", 1, 0)
    assert planner[2].changes[:3].tolist() == [0, -0.75, -1]
    assert [int(planner[index].switched.sum()) for index in planner.improvements] == [14, 0]
    assert planner[planner.improvements[0]].greedy[1].tolist() == [False, False, True, False]


def test_a_planner_that_never_settles_keeps_few_frames():
    planner = Planner(JUMPS, "value-iteration", 1, 0, most=3000)
    assert (len(planner), planner.settled) == (3001, False)
    assert "unbounded" in planner.warning
    assert planner[2500].values[1] == 5000
    gc.collect()
    assert sum(type(each) is Frame for each in gc.get_objects()) < 140
    cliff = load_world("cliff")
    stuck = Planner(cliff, "policy-iteration", 1, 0, mapping_chances(cliff, {36: "left"}, 0), sweeps_per_policy=5)
    assert (len(stuck), stuck.settled) == (6, False)
    assert "the policy never ends" in stuck.warning


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "value-iteration", "policy": "random"}, "value-iteration follows no policy"),
        ({"method": "policy-iteration", "sweeps": 2}, "takes no sweeps"),
        ({"method": "sarsa"}, "no method 'sarsa'"),
        ({"method": "value-iteration", "sweeps": 60_000}, "at most 50,000 steps"),
        ({"sweeps": -1}, "sweeps must be a whole number"),
        ({"policy": "best"}, "no policy 'best'"),
        ({"policy": "absent.csv"}, "absent.csv: No such file"),
        ({"policy": 3}, "A policy is random"),
    ],
)
def test_senseless_requests_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        solve("mitchell", **options)


def test_the_command(qlearn, tmp_path):
    path = tmp_path / "way.csv"
    path.write_text("state,action\n3,up\n0,right\n1,down\n4,right\n5,up\n")
    assert solve("mitchell", policy=path).start_value == pytest.approx(65.61)
    mitchell = ("solve", "--world", "mitchell")
    assert "state: 3 V: 65.6100\n" in qlearn(*mitchell, "--policy", path).out
    assert qlearn(*mitchell, "--policy", path, "--json").json["followed"]["1"] == {"down": 1}
    assert list(qlearn(*mitchell, "--sweeps", 2, "--json").json["V"].values()) == [90, 100, 0, 0, 90, 100]
    listing = qlearn(*mitchell, "--policy", path, "--method", "policy-iteration").out.split("\n\n")
    assert listing[0].startswith("policy 1\nstate: 0 V: 72.9000 action: right\n")
    assert "state: 1 V: 100.0000 action: right\n" in listing[1]
    steps = qlearn(*mitchell, "--method", "value-iteration", "--json").json["steps"]
    assert [step["V"]["3"] for step in steps] == [0, 0, 81, 81]
    assert qlearn(*mitchell, "--method", "value-iteration", "--sweeps", 2).out.count("sweep ") == 2


def test_the_command_gives_the_values_that_exist(qlearn, tmp_path):
    path = tmp_path / "jail.csv"
    path.write_text("state,action,next_state,reward\nroad,work,home,1\nroad,gamble,jail,5\njail,wait,jail,-2\n")
    result = qlearn("solve", "--world", path, "--gamma", 1)
    assert "state: road V: 1.0000\n" in result.out and "state: jail V: none\n" in result.out
    assert "unbounded: from state jail" in result.err
    assert qlearn("solve", "--world", path, "--gamma", 1, "--json").json["Q"]["road"] == {"work": 1, "gamble": None}
