import sys
from itertools import product
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import Run, load_world, solve
from qcore.exercises import Exercise, can_express, inequalities
from qcore.learning.features import features_of, format_features
from qcore.linear import can_represent
from qcore.worlds import builtin, world_from_file
from qcore.worlds.world import WorldFile


def choices(rewards):
    """A world in which each action ends at once, and pays as given."""
    rows = [f"s{s},a{a},end,{reward}" for s, row in enumerate(rewards) for a, reward in enumerate(row)]
    return world_from_file(WorldFile("choices.csv", "state,action,next_state,reward\n" + "\n".join(rows)))


def without_scipy():
    return mock.patch.dict(sys.modules, {"scipy.optimize": None})


def with_table(world, table):
    full = np.zeros((*world.legal.shape, table.shape[2]))
    full[[world.state_number(f"s{state}") for state in range(len(table))]] = table
    return can_express(world, format_features(world, [f"f{n}" for n in range(table.shape[2])], full))


@pytest.mark.parametrize("name", [name for name in builtin.DESCRIPTIONS if name != "mystery"] + ["gym:Taxi-v4"])
def test_one_hot_weights_act_optimally_in_every_world(name):
    world = load_world(name)
    q = features_of(world, "one-hot", "Q").values(np.array(can_express(world, "one-hot").witness))
    q = np.where(world.legal, q, -np.inf)
    greedy = world.legal & (q == q.max(axis=1, keepdims=True))
    assert not (greedy & ~solve(world).optimal).any()


def test_the_corridors_regions_give_the_worksheets_answer():
    answer = can_express("corridor", "regions")
    assert (answer.representable, answer.conflict) == (False, (3, 4))
    assert "State 3 should take left (0.5468 against 0.5314) and state 4 should take right" in answer.verdict


def test_it_is_enough_that_one_optimal_action_leads():
    # s0 needs w > 0. In s1 the first optimal action would need w < 0, but the second does not.
    table = np.array([[[1], [0], [0]], [[-1], [1], [0]]], float)
    assert with_table(choices([[1, 0, 0], [1, 1, 0]]), table).witness == (1,)
    table[1, 1] = -2
    assert with_table(choices([[1, 0, 0], [1, 1, 0]]), table).representable is False


@given(st.integers(0, 10_000))
def test_the_verdict_agrees_with_a_search_over_all_directions(seed):
    rng = np.random.default_rng(seed)
    rewards, table = rng.integers(1, 3, (4, 3)), rng.integers(-1, 2, (4, 3, 2)).astype(float)
    optimal = rewards == rewards.max(axis=1, keepdims=True)

    def serves(weights):
        q = table @ weights
        return not ((q >= q.max(axis=1, keepdims=True) - 1e-9) & ~optimal).any()

    answer = with_table(choices(rewards), table)
    assert answer.representable == any(serves(np.array(weights)) for weights in product(range(-5, 6), repeat=2))
    assert answer.witness is None or serves(np.array(answer.witness))
    with without_scipy():
        other = with_table(choices(rewards), table)
    assert other.representable == answer.representable
    assert other.witness is None or serves(np.array(other.witness))


def test_a_log_is_judged_in_its_world_or_by_its_counts():
    rows = "s,a,s',r,done\nA,l,T,1,yes\nA,r,T,0,yes\nB,l,T,0,yes\nB,r,T,1,yes\n"
    same = Exercise(rows, features="state,action,f\nA,l,1\nB,l,1\n", actions="l,r,never").expressibility
    assert same.representable is False
    assert "the model that the episodes' counts make" in same.verdict
    assert Exercise(rows, features="state,action,f\nA,l,1\nB,r,1\n").expressibility.witness == (1,)
    in_world = Exercise("s,a,s',r\n3, left, 2, 0", world="corridor", features="regions").expressibility
    assert (in_world.conflict, "counts" in in_world.verdict) == ((3, 4), False)


def test_features_for_v_are_judged_one_step_ahead():
    assert can_express("corridor", "one-hot", learns="V").representable
    assert can_express("corridor", "regions", learns="V").representable is False
    assert Run("corridor", method="td", features="regions", seed=1).features.names[0] == "bias"


def test_only_a_proof_is_a_no(monkeypatch):
    monkeypatch.setattr(inequalities, "MOST_PROGRAMS", 1)
    assert can_express("corridor", "regions").verdict == "Qstep could not decide: the search grew too long."
    monkeypatch.undo()
    monkeypatch.setattr("scipy.optimize.linprog", lambda *_, **__: SimpleNamespace(status=4, x=None))
    answer = can_represent()
    assert (answer.representable, answer.representable_from_start, answer.conflict) == (None, None, ())
    assert "could not decide" in answer.verdict
    assert "could not decide" in answer.start_verdict


def test_features_that_differ_by_a_hair_are_never_a_no():
    table = np.array([[[1, 1], [0, 0]], [[1, 1 + 1e-10], [0, 0]]])
    assert with_table(choices([[1, 0], [0, 1]]), table).representable is not False


@pytest.mark.parametrize("name", ["corridor", "starter", "aima", "cliff", "windy", "maze"])
@pytest.mark.parametrize("learns", ["Q", "V"])
def test_the_verdict_is_the_same_without_scipy(name, learns):
    features = "regions" if name == "corridor" else "coordinates"
    expected = can_express(name, features, learns=learns).representable
    with without_scipy():
        assert can_express(name, features, learns=learns).representable is expected is not None


def test_what_takes_too_long_without_scipy_names_the_app(monkeypatch):
    monkeypatch.setattr(inequalities, "_SECONDS", -1)
    with without_scipy():
        assert can_express("corridor", "regions").verdict.endswith("needs SciPy, which the Qstep app has.")
