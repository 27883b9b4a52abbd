"""Gamma = 1: which actions are optimal, and which states have a value at all."""

import itertools
import math

import numpy as np
import pytest

from qcore import UnboundedError, load_world, solve
from qcore.worlds.build import make_world
from qcore.worlds.grid import Grid, grid_world
from qcore.worlds.world import Outcome
from tests.planning.by_table import greedy_actions, value_sweeps
from tests.planning.generated import rows_world

JAIL = "road,work,home,1 road,gamble,jail,5 jail,wait,jail,-2"


def test_bumps_and_detours_are_not_optimal():
    solution = solve("book", gamma=1, deterministic=True)
    assert solution.Q["0"] == {"up": 1, "down": 1, "left": 1, "right": 1}
    assert [solution.policy[state] for state in ("0", "2", "8", "11")] == [
        ["right"],
        ["right"],
        ["up", "right"],
        ["left"],
    ]


def test_a_longer_way_that_ties_is_optimal_too():
    world = rows_world("a,direct,end,-2 a,round,b,-1 a,back,a,-1 b,on,end,-1")
    assert solve(world, gamma=1).policy["a"] == ["direct", "round"]


def test_an_end_is_preferred_to_idling_only_on_a_tie():
    assert solve(rows_world("a,wait,a,0 a,leave,end,0"), gamma=1).policy["a"] == ["leave"]
    assert solve(rows_world("a,wait,a,0 a,leave,end,-1"), gamma=1).policy["a"] == ["wait"]
    prize_then_idle = rows_world("a,wait,a,0 a,take,b,1 b,wait,b,0 b,return,a,-1 b,leave,end,-1")
    assert solve(prize_then_idle, gamma=1).policy == {"a": ["take"], "b": ["wait"], "end": []}


def test_a_huge_reward_elsewhere_makes_no_ties():
    world = rows_world("a,good,end,0.002 a,bad,end,0.001 a,awful,end,-1e12 b,win,end,1e12")
    assert solve(world).policy["a"] == solve(world, sweeps=1).policy["a"] == ["good"]


def test_the_arrows_of_sweeps():
    world = load_world("book")
    arrows = [greedy_actions(world.table(), 1, q) for q in value_sweeps(world.table(), world.legal, 1)]
    assert arrows[1][world.state_number(8)].all()  # the news has not arrived
    assert np.array_equal(arrows[-1], solve(world, gamma=1, deterministic=True).optimal)


def test_paying_loops():
    solution = solve(rows_world(JAIL))
    assert pytest.approx({"road": 1, "jail": -20, "home": 0}) == solution.V
    assert solution.policy["road"] == ["work"]
    days = rows_world("day,go,night,2 night,go,day,0")
    assert pytest.approx({"day": 2.6667, "night": 1.3333}, abs=5e-5) == solve(days, gamma=0.5).V
    with pytest.raises(UnboundedError, match="are unbounded: from state day, night"):
        solve(days, gamma=1)


def test_continuing_worlds_with_bounded_values():
    assert solve(rows_world("a,go,b,3 b,go,c,0 c,go,b,0"), gamma=1).V == {"a": 3, "b": 0, "c": 0}
    fair_bet = {"a": {"bet": [Outcome(0, 9, False, 0.1), Outcome(0, -1, False, 0.9)]}}
    assert solve(make_world("bet", fair_bet), gamma=1).V == {"a": 0}
    with pytest.raises(UnboundedError, match="unbounded or undefined"):
        solve(rows_world("a,go,b,1 b,go,a,-1"), gamma=1)


def test_a_part_that_the_start_can_avoid_may_be_unbounded():
    with pytest.raises(UnboundedError, match=r"from state jail .* The start is still worth 1\."):
        solve(rows_world(JAIL), gamma=1)
    solution = solve(rows_world(JAIL), gamma=1, partial=True)
    assert pytest.approx({"road": 1, "jail": math.nan, "home": 0}, nan_ok=True) == solution.V
    assert solution.policy == {"road": ["work"], "jail": [], "home": []}
    for step_reward, value in ((-1, 0), (1, 2)):
        cut_off = grid_world(Grid((("S", 1.0, "#", ".", "."),), step_reward=step_reward, walls="block"), "cut off")
        assert solve(cut_off, gamma=1, partial=True).start_value == value
    with pytest.raises(UnboundedError, match="Use a gamma below 1"):
        solve(rows_world(JAIL.replace("-2", "2")), gamma=1, partial=True)


def test_a_policy_that_never_ends_is_named():
    with pytest.raises(UnboundedError, match="from state 36 the policy never ends"):
        solve("cliff", policy={36: "left"})
    assert solve("mitchell", gamma=1, policy={3: "up", 0: "down"}).start_value == 0


def tied_world(seed):
    """Few distinct rewards and chances, so that ties, idle loops and traps are common."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(2, 6))

    def outcomes():
        count = rng.choice([1, 1, 2])
        reward = float(rng.choice([0, 0, 0, 0, -1, -1, 1]))
        return [Outcome(int(rng.integers(size)), reward, rng.random() < 0.2, 1 / count) for _ in range(count)]

    dynamics = {str(state): {str(a): outcomes() for a in range(rng.integers(1, 4))} for state in range(size)}
    dynamics["0"]["quit"] = [Outcome(0, -3, True)]
    return make_world("tied", dynamics)


def earned(world, actions):
    """By 2^30 steps of the chain. Infinite where rewards go on, and NaN if they go on but cancel."""
    size = len(world.states)
    moves, rewards = np.zeros((size, size)), np.zeros(size)
    for state, action in enumerate(actions):
        for outcome in () if action is None else world.outcomes[state][action]:
            rewards[state] += outcome.probability * outcome.reward
            moves[state, outcome.next_state] += outcome.probability * (not outcome.terminal)
    sums = np.column_stack([rewards, np.abs(rewards)])
    for _ in range(30):
        sums, moves = sums + moves @ sums, moves @ moves
    total, activity = sums.T
    return np.select([total > 1e4, total < -1e4, activity > 1e4], [np.inf, -np.inf, np.nan], total)


def choices(actions):
    return itertools.product(*(np.flatnonzero(row).tolist() or [None] for row in actions))


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_against_every_policy_of_small_worlds(first):
    solved = 0
    for world in map(tied_world, range(first, first + 100)):
        totals = np.array([earned(world, actions) for actions in choices(world.legal)])
        best = np.where(np.isnan(totals), -np.inf, totals).max(axis=0)
        try:
            solution = solve(world, gamma=1, partial=True)
        except UnboundedError:
            # A trap that both pays and costs is refused even where it loses on the whole.
            assert not np.isfinite(best).all() or np.isnan(totals).any()
            continue
        solved += 1
        known = ~np.isnan(solution.values)
        assert solution.values[known] == pytest.approx(best[known], abs=1e-9)
        assert solution.optimal.any(axis=1)[known].tolist() == world.legal[known, 0].tolist()
        for actions in choices(solution.optimal):
            assert earned(world, actions)[known] == pytest.approx(best[known], abs=1e-9)
        if known.all():
            steps = solve(world, gamma=1, method="policy-iteration", policy=bounded_policy(world, totals)).steps
            assert steps[-1].values == pytest.approx(best, abs=1e-9)
    assert solved > 50


def bounded_policy(world, totals):
    """The worst one."""
    worths = np.where(np.isfinite(totals).all(axis=1), np.nan_to_num(totals, posinf=0, neginf=0).sum(axis=1), np.inf)
    actions = list(choices(world.legal))[worths.argmin()]
    return {world.states[s]: world.actions[s][action] for s, action in enumerate(actions) if action is not None}
