import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run, Settings, load_world
from qcore.runs.history import StateHistory
from qcore.runs.timeline import Timeline
from qcore.runtime.memory import Memory
from qcore.worlds.build import make_world
from qcore.worlds.transitions import EPOCH, REWARD
from qcore.worlds.world import Outcome

METHODS = ("q-learning", "sarsa", "expected-sarsa")
STRATEGIES = ("max-first", "random", "weighted", "epsilon-greedy")


def snapshot(run):
    return run.Q, run.visits.tolist(), run.steps, run.epochs, run.state, run.averages, run.last


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_record_matches_arithmetic_done_on_paper(strategy, method):
    run = Run("book", Settings(strategy, k=5, method=method, deterministic=False, p=0.2, seed=3, max_steps=25))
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
    kept = sum(memory.size for memory in run._playback._timeline._checkpoints)
    assert kept < 10_000_000
    assert snapshot(run.seek(1_234_567)) == snapshot(Run("maze", run.settings).seek(1_234_567))


@pytest.mark.parametrize(("megabytes", "most"), [(0.01, 64), (10, 4), (20, 2)])
def test_a_large_table_has_few_checkpoints_and_each_is_of_its_own_step(megabytes, most):
    memory = Memory()
    numbers = memory.integers("numbers", int(megabytes * 1e6 / 8))
    timeline = Timeline(memory, work=1)
    for _ in range(10 + most):
        numbers[-1] = step = timeline.next_due
        timeline.offer(step, memory)
        assert len(timeline._checkpoints) <= most
    for wanted in (0, step // 3, step - 1, step):
        found, checkpoint = timeline.latest(wanted)
        assert wanted - timeline.interval < checkpoint.arrays["numbers"][-1] == found <= wanted


def test_training_by_epoch_is_watched_at_the_end_of_each():
    ends, run = {}, Run(seed=1)
    Run(seed=1).train(150, progress=lambda run: ends.setdefault(run.epochs, run.steps), by_epoch=True)
    assert ends == {epoch: run.epoch().steps for epoch in range(1, 151)}


def test_a_history_that_resumes_from_an_earlier_self_is_the_one_gathered_afresh():
    run, history = Run("starter", p=0.1, seed=1), StateHistory(0, 4)
    for step in (3000, 2999, 2500, 2999, 5500, 4600, 4400):
        history.catch_up(run.seek(step))
        afresh = StateHistory(0, 4)
        afresh.catch_up(run)
        assert (history.changes, history.page(run), history.page(run, 3)) == (
            afresh.changes,
            afresh.page(run),
            afresh.page(run, 3),
        )
        assert np.array_equal(history.line(0), afresh.line(0))


@pytest.mark.parametrize("epochs", [40, 1024, 1025, 1026, 5003])
def test_the_curve_holds_the_means_of_the_epochs(epochs):
    run = Run("prizes", strategy="random", seed=1).train(epochs)
    rows, curve = np.concatenate(list(run.rows())), run.curve
    rewards = np.bincount(rows[:, EPOCH].astype(int), rows[:, REWARD])[1:]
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


@pytest.mark.parametrize("method", ["q-learning", "dyna-q", "double-q"])
def test_a_states_history_follows_the_run_forwards_and_backwards(method):
    run, history = Run("starter", p=0.1, seed=1, method=method), StateHistory(0, 4)
    stepped = run.copy()
    steps = [stepped.step() for _ in range(1500)]
    changes = [
        (step.number, update.new)
        for step in steps
        for update in step.updates
        if update.state == "0" and update.symbol == "Q" and update.new != update.old
    ]
    for last in (100, 101, 1500, 700):
        history.catch_up(run.seek(last))
        so_far = [change for change in changes if change[0] <= last]
        assert sum(history.changes) == len(so_far)
        pages = [history.page(run, number) for number in range(-(-len(so_far) // 12))]
        assert [(change.step, change.new) for page in pages for change in page] == so_far[::-1]
    assert len(so_far) > 12


def test_the_arrays_are_copies_and_say_so():
    run = Run("starter", seed=1)
    for array in (run.q, run.v, run.visits):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_a_setting_without_effect_is_named():
    with pytest.warns(UserWarning, match="k has no effect: only Weighted exploration uses it"):
        Run(strategy="random", k=3)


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
