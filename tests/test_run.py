import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run, Settings, kernel, load_world
from qcore.batch import run_batches
from qcore.history import NUMBER, StateHistory
from qcore.settings import METHODS, STRATEGIES
from qcore.worlds.build import make_world
from qcore.worlds.world import Outcome


def snapshot(run):
    return run.Q, run.visits.tolist(), run.steps, run.epochs, run.state, run.averages, run.last


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("p", [None, 0.2])
def test_step_epoch_bulk_seek_batch_and_command_agree(qlearn, method, p):
    def new():
        return Run(seed=7, p=p, method=method)

    bulk, by_epoch, by_step = new().train(120), new(), new()
    for _ in range(120):
        by_epoch.epoch()
    while by_step.epochs < 120:
        by_step.step()
    sought = new().seek(5 * bulk.steps).seek(bulk.steps)
    assert snapshot(bulk) == snapshot(by_epoch) == snapshot(by_step) == snapshot(sought)
    printed = qlearn("--seed", 7, "-e", 120, "--method", method, "--json", *(["-p", p] if p else [])).json
    assert (printed["Q"], printed["steps"], printed["reward_per_step"]) == (bulk.Q, bulk.steps, bulk.averages[2])
    [batch] = run_batches(bulk.world, [Settings(**vars(bulk.settings) | {"seed": 5})], 4, [3, 120], keep_q=True)
    assert (batch.q[2, 1] == bulk.q).all()
    assert batch.reward_per_epoch[2, 1] == bulk.averages.reward_per_epoch


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_record_matches_arithmetic_done_on_paper(strategy, method):
    run = Run("book", strategy=strategy, method=method, k=5, seed=3, max_steps=25)
    q = {state: dict.fromkeys(row, 0.0) for state, row in run.Q.items()}
    visits = {state: dict.fromkeys(row, 0) for state, row in q.items()}

    def policy(state):
        row = q[state]
        if strategy in ("random", "weighted"):
            odds = {action: 5**value if strategy == "weighted" else 1 for action, value in row.items()}
            return {action: each / sum(odds.values()) for action, each in odds.items()}
        best = [action for action in row if row[action] == max(row.values())]
        best = [action for action in best if not visits[state][action]] or best
        epsilon = 0.1 * (strategy == "epsilon-greedy")
        return {action: epsilon / len(row) + (1 - epsilon) * (action in best) / len(best) for action in row}

    planned = None
    for _ in range(500):
        step = run.step()
        chances, action = planned or (policy(step.state), step.action)
        assert {option.action: option.probability for option in step.options} == pytest.approx(chances)
        assert step.action == action
        ahead, onward = q[step.next_state], policy(step.next_state)
        next_value = {
            "q-learning": max(ahead.values()),
            "sarsa": ahead.get(step.next_action, 0),
            "expected-sarsa": sum(onward[action] * ahead[action] for action in ahead),
        }[method]
        planned = (onward, step.next_action) if step.next_action and not step.truncated else None
        visits[step.state][action] += 1
        alpha, target = 1 / (1 + visits[step.state][action]), step.reward + 0.9 * next_value * (not step.terminal)
        new = (1 - alpha) * q[step.state][action] + alpha * target
        assert (step.alpha, step.target, step.new_q) == pytest.approx((alpha, target, new))
        q[step.state][action] = step.new_q
    assert q == run.Q


def test_a_truncated_epoch_still_bootstraps_and_is_counted():
    ladder = {"a": {"on": [Outcome(1, -1)], "skip": [Outcome(1, -1)]}, "b": {"out": [Outcome(2, 10)]}, "end": {}}
    ladder["a"]["stay"] = [Outcome(0)]
    run = Run(make_world("ladder", ladder), max_steps=2, seed=0)
    steps = [run.step(action) for action in ("on", "out", "stay", "skip")]
    assert (steps[1].terminal, steps[1].truncated) == (True, False)
    assert (steps[3].truncated, steps[3].target) == (True, 8)
    assert (run.epochs, run.truncated_epochs, run.state) == (2, 1, "a")


def test_the_first_step_after_a_reset_leaves_the_last_epochs_final_q_alone():
    run = Run("mitchell", seed=1).epoch()
    final = run.last
    assert run.step().state == "3"
    assert run.Q[final.state][final.action] == final.new_q == 100


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3000)), max_size=8), st.sampled_from(list(METHODS)))
def test_any_mix_of_seeking_and_forcing_equals_a_straight_run(moves, method):
    run = Run("maze", p=0.1, seed=1, method=method, engine="compiled")
    for force, number in moves:
        run.step(run.world.actions[run.position][number % 4]) if force else run.seek(number)
    straight = Run("maze", run.settings, engine="compiled")
    for before, action in run.forced_before(run.steps).items():
        straight.seek(before).step(straight.world.actions[straight.position][action])
    assert snapshot(straight.seek(run.steps)) == snapshot(run)


def test_forcing_after_going_back_replaces_the_future():
    run = Run("starter", seed=1)
    run.step("up"), run.step("up"), run.seek(5000), run.seek(1)
    assert (run.furthest, run.step().forced) == (5000, True)
    assert (run.back().step("down").next_state, run.furthest, run.forced) == ("8", 2, {0: 0, 1: 1})
    with pytest.raises(InputError, match=r"State 8 has no action 'jump'. It has up, down, left, right"):
        run.step("jump")


def test_a_long_run_keeps_little_and_seeks_exactly():
    run = Run("maze", p=0.1, seed=1).seek(4_000_000)
    kept = sum(array.nbytes for memory in run._timeline._checkpoints for array in memory)
    assert kept < 10_000_000
    assert snapshot(run.seek(1_234_567)) == snapshot(Run("maze", run.settings).seek(1_234_567))


@pytest.mark.parametrize("epochs", [40, 1024, 1025, 1026, 5003])
def test_the_curve_holds_the_means_of_the_epochs(epochs):
    run = Run("prizes", strategy="random", seed=1).train(epochs)
    rows, curve = np.concatenate(list(run.rows())), run.curve
    rewards = np.bincount(rows[:, kernel.EPOCH].astype(int), rows[:, kernel.REWARD])[1:]
    assert curve.epoch.tolist() == list(range(curve.stride, epochs + 1, curve.stride))
    assert curve.reward == pytest.approx(rewards[: int(curve.epoch[-1])].reshape(-1, curve.stride).mean(axis=1))
    assert len(curve.epoch) <= 1024


def test_until_start_valued_stops_on_the_very_step():
    run = Run(strategy="max-first", seed=1)
    assert run.until_start_valued()
    assert run.start_valued == (run.steps, run.last.epoch)
    assert any(run.Q[run.last.state].values())
    start = run.last.state
    assert not any(run.back().Q[start].values())
    assert not Run("maze", gamma=0, seed=1).until_start_valued(5000)


def test_a_states_history_follows_the_run_forwards_and_backwards():
    run, history = Run("starter", p=0.1, seed=1), StateHistory(0, 4)
    for step in (100, 101, 40_000, 700):
        history.catch_up(run.seek(step))
        rows = np.concatenate(list(run.rows()))
        changed = np.flatnonzero((rows[:, kernel.STATE] == 0) & (rows[:, kernel.OLD_Q] != rows[:, kernel.NEW_Q])) + 1
        assert (sum(history.changes), history.latest[:, NUMBER].tolist()) == (len(changed), changed[-12:].tolist())
    assert len(changed) > 0


@pytest.mark.parametrize(
    ("world", "given", "expected"),
    [
        ("mystery", {}, ("weighted", 2, True, 0, 0.9)),
        ("mystery", {"deterministic": False}, ("weighted", 2, False, 0.1, 0.9)),
        ("mystery", {"p": 0}, ("weighted", 2, False, 0, 0.9)),
        ("aima", {}, ("weighted", 2, False, 0.2, 1)),
        ("aima", {"deterministic": True, "p": 0.3}, ("weighted", 2, True, 0, 1)),
        ("gym:FrozenLake-v1", {"epsilon": 0.2}, ("epsilon-greedy", 2, False, 0, 0.9)),
    ],
)
def test_defaults(world, given, expected):
    settings = Settings.for_world(load_world(world), **given)
    assert (settings.strategy, settings.k, settings.deterministic, settings.p, settings.gamma) == expected


@pytest.mark.parametrize(
    "given",
    [
        {"k": 0},
        {"k": float("inf")},
        {"p": 1.5},
        {"gamma": float("nan")},
        {"alpha": 0},
        {"seed": -1},
        {"seed": 1.5},
        {"k": "2"},
        {"strategy": "best"},
        {"speed": 1},
    ],
)
def test_bad_settings_are_named(given):
    with pytest.raises(InputError, match=next(iter(given))):
        Run(**given)
