"""Sizes at which each of the three ways to solve a chain is used."""

import subprocess
import sys

import numpy as np
import pytest

from qcore import InputError, solve
from qcore.planning.solve import best_values
from qcore.worlds.build import make_world
from qcore.worlds.world import Outcome
from tests.planning.by_table import backup
from tests.planning.generated import line, random_table, square


@pytest.mark.parametrize(
    ("build", "gamma", "p"),
    [
        (lambda: random_table(6000, actions=2), 0.999, 0),
        (lambda: random_table(1300, actions=2, outcomes=40, scale=1e11, ending=0.001), 0.99999, 0),
        (lambda: random_table(300, actions=100, outcomes=2), 0.99, 0),
        (lambda: square(30), 1, 0.2),
        (lambda: square(30, step_reward=0, pits=0.05), 1, 0.2),
    ],
)
def test_bellman_s_equation_holds(build, gamma, p):
    world = build()
    solution = solve(world, gamma=gamma, p=p)
    swept = best_values(backup(world.table(p), gamma, solution.values), world.legal)
    assert np.abs(swept - solution.values).max() < 1e-13 * np.abs(swept).max()
    assert solve(world, gamma=gamma, p=p, policy="optimal").values == pytest.approx(solution.values, rel=1e-9)


def test_long_walks_keep_their_digits():
    # From state n of 1 to 4,999, a fair walk takes n (5,000 − n) steps, and ends on the right n times in 5,000.
    n = np.arange(1, 5000)
    values = solve(line(4999, step_reward=-1), gamma=1, policy="random").values[1:-1]
    assert values == pytest.approx(n / 5000 - n * (5000 - n), rel=1e-12)
    far = solve(line(1000), gamma=0.9)
    assert far.V["1"] == pytest.approx(0.9**999, rel=1e-11, abs=0)
    assert far.policy["2"] == ["1"]


def test_a_wide_slow_walk_agrees_with_a_full_matrix():
    world = line(1300, strides=range(-20, 21), step_reward=-1)
    moves, rewards = np.eye(1302), np.zeros(1302)
    for state, actions in enumerate(world.outcomes):
        for (outcome,) in actions:
            moves[state, outcome.next_state] -= 1 / 41
            rewards[state] += outcome.reward / 41
    assert solve(world, gamma=1, policy="random").values == pytest.approx(np.linalg.solve(moves, rewards), rel=1e-10)


def test_a_drift_away_from_the_end_is_avoided_or_refused():
    dynamics = {"3000": {}}
    for state in range(3000):
        onward, back = Outcome(state, -1), Outcome(min(state + 2, 3000), -1)
        dynamics[str(2999 - state)] = {
            "rush": [onward._replace(probability=0.3), back._replace(probability=0.7)],
            "creep": [onward._replace(probability=0.1), Outcome(state + 1, -1, probability=0.9)],
        }
    world = make_world("uphill", dynamics, [(3000, 1.0)])
    assert solve(world, gamma=1).V["2000"] == pytest.approx(-10_000)
    with pytest.raises(InputError, match="too long"):
        solve(world, gamma=1, policy={str(state): "rush" for state in range(3000)})


def test_a_policy_that_ends_only_by_a_long_run_of_slips():
    world = square(100, step_reward=0, slip="any")
    away = {state: "down" for state, actions in zip(world.states, world.actions, strict=True) if actions}
    assert solve(world, gamma=1, p=0.2, policy=away).start_value == pytest.approx(1, rel=1e-9)


@pytest.mark.parametrize("slip", ["any", "sideways"])
def test_any_listed_action_earns_the_value_where_ties_are_close(slip):
    world = square(40, step_reward=0, slip=slip, pits=0.003)
    best = solve(world, gamma=1, p=0.2)
    for choose in (min, max):
        policy = {state: choose(actions) for state, actions in best.policy.items() if actions}
        assert solve(world, gamma=1, p=0.2, policy=policy).values == pytest.approx(best.values, abs=1e-8)


def test_walking_away_and_waiting_to_slip_is_not_optimal():
    assert solve(square(12, step_reward=0), gamma=1, p=0.2).policy["78"] == ["up", "right"]


def test_progress_rises_and_can_cancel():
    shares = []
    solve(square(20), gamma=1, p=0.2, progress=shares.append)
    assert len(shares) > 20 and shares == sorted(shares) and 0 < shares[-1] < 1

    def cancel(_share):
        raise TimeoutError

    for options in ({}, {"policy": "random"}, {"sweeps": 5}, {"method": "policy-iteration"}):
        with pytest.raises(TimeoutError):
            solve(square(20), progress=cancel, **options)


def test_scipy_is_never_imported():
    script = (
        "import sys, qcore; from tests.planning.generated import square;"
        "qcore.solve('aima'); qcore.solve(square(30), gamma=1); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
