import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import Run, UnboundedError, load_world, solve
from qcore.planning.solve import best_values, greedy_worth
from qcore.worlds.build import make_world
from qcore.worlds.grid import Grid, grid_world
from qcore.worlds.world import Outcome
from tests.planning.by_table import value_sweeps


@pytest.mark.parametrize(
    ("world", "values", "tolerance"),
    [
        ("mitchell", [90, 100, 0, 81, 90, 100], 1e-12),
        ("aima", [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388], 5e-4),
        ("book", [0.6450, 0.7444, 0.8478, 1, 0.5663, 0.5719, -1, 0.4907, 0.4308, 0.4755, 0.2773], 5e-5),
    ],
)
def test_textbook_values(world, values, tolerance):
    assert list(solve(world).V.values()) == pytest.approx(values, abs=tolerance)


def test_single_reference_values():
    assert solve("mitchell").Q["0"]["down"] == pytest.approx(72.9)
    assert solve("cliff").V["36"] == pytest.approx(-13)
    assert solve("cliff").Q["36"]["right"] == pytest.approx(-113)
    assert solve("maze").V["18"] == pytest.approx(0.95**13)
    assert solve("gym:FrozenLake-v1", gamma=0.99).V["0"] == pytest.approx(0.542026, abs=5e-7)
    assert solve("gym:CliffWalking-v1", gamma=0.9).V["36"] == pytest.approx(-7.458134, abs=5e-7)
    corridor = solve("corridor").Q
    assert [*corridor["3"].values(), *corridor["4"].values()] == pytest.approx(
        [0.5468, 0.5314, 0.4921, 0.5905], abs=6e-5
    )
    assert solve("mitchell").policy["3"] == ["up", "right"]


def test_value_iteration_stops_on_aima():
    world = load_world("aima")
    sweeps = list(value_sweeps(world.table(0.2), world.legal, 1))
    assert len(sweeps) < 100
    assert sweeps[-1] == pytest.approx(solve(world).q, abs=1e-7)
    assert best_values(sweeps[1], world.legal)[2] == pytest.approx(0.752)


def test_unbounded_values_are_reported(examples):
    with pytest.raises(UnboundedError, match=r"from state cool.* can collect reward for ever"):
        solve(examples / "racing.csv", gamma=1)
    with pytest.raises(UnboundedError, match="from state 3, 4 the agent can never reach the end"):
        solve(grid_world(Grid((("S", 1.0, "#", ".", "."),), step_reward=-1, gamma=1), "cut off"))


def test_a_loop_whose_rewards_cancel_has_no_undiscounted_value():
    dynamics = {"a": {"stop": [Outcome(2)], "bet": [Outcome(1, 1)]}, "b": {"pay": [Outcome(0, -1)]}, "end": {}}
    with pytest.raises(UnboundedError, match="undefined: from state b"):
        solve(make_world("seesaw", dynamics), gamma=1)
    toll = {"a": {"pay": [Outcome(1, -1)]}, "b": {"wait": [Outcome(1)], "leave": [Outcome(2, -1)]}, "end": {}}
    assert solve(make_world("toll", toll), gamma=1).V == {"a": -1, "b": 0, "end": 0}


def test_undiscounted_idling_is_worth_zero():
    assert solve(grid_world(Grid((("S", ".", -1.0),), gamma=1), "only a pit")).V == {"0": 0, "1": 0, "2": 0}
    assert solve("book", gamma=1).V["8"] == pytest.approx(1)


@given(st.integers(0, 10_000), st.sampled_from([0, 0.5, 0.97, 1]))
def test_policy_iteration_agrees_with_value_iteration_on_random_worlds(seed, gamma):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(2, 9))

    def outcomes():
        *chances, ending = rng.dirichlet(np.ones(3)) * 0.9 + 0.1 / 3
        onward = [Outcome(int(rng.integers(size)), rng.normal(), False, chance) for chance in chances]
        return [*onward, Outcome(0, rng.normal(), True, ending)]

    world = make_world("random", {str(s): {str(a): outcomes() for a in range(rng.integers(1, 4))} for s in range(size)})
    *_, swept = value_sweeps(world.table(), world.legal, gamma)
    assert solve(world, gamma=gamma).q == pytest.approx(swept, abs=1e-5)


def test_a_large_grid_is_solved_exactly():
    rows = [["."] * 40 for _ in range(40)]
    rows[0][0], rows[-1][-1] = "S", 1.0
    assert solve(grid_world(Grid(tuple(map(tuple, rows))), "large")).V["0"] == pytest.approx(0.9**77, rel=1e-9)


def test_learning_reaches_the_exact_values():
    assert Run(strategy="random", seed=1).train(2000).q == pytest.approx(solve().q)
    assert Run("book", strategy="random", alpha=0.001, seed=1).train(200_000).q == pytest.approx(
        solve("book").q, abs=0.06
    )


def test_the_worth_of_greedy_policies():
    cliff = load_world("cliff")
    into_the_wall = np.tile([0.0, 0, 1, 0], (len(cliff.states), 1))
    qs = np.array([solve(cliff).q, into_the_wall, solve(cliff).q])
    assert greedy_worth(cliff.table(), cliff.legal, 1, qs) == pytest.approx([-13, np.nan, -13], nan_ok=True)
    assert greedy_worth(cliff.table(), cliff.legal, 0.9, qs[1:2]) == pytest.approx([-10])
    # With all actions tied, a walk from cell 3 of 0 to 9 leaves by B one time in three.
    corridor = load_world("corridor")
    assert greedy_worth(corridor.table(), corridor.legal, 1, np.zeros((1, 10, 2))) == pytest.approx(
        [0.75 * 2 / 3 + 1 / 3]
    )
