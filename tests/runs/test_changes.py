"""Going on from here with other settings, or another world."""

import numpy as np
import pytest

from qcore import InputError, Run
from qcore.runs import links
from qcore.runs.saved import run_from_json, run_to_json
from qcore.worlds import world_from_file
from qcore.worlds.transitions import NEXT_STATE
from qcore.worlds.world import WorldFile


def grid(text):
    return world_from_file(WorldFile("grid.toml", f'map = """\n{text}\n"""\n'))


def landings(run, first):
    return {run.world.states[int(state)] for state in np.concatenate(list(run.rows(first)))[:, NEXT_STATE]}


def test_training_and_then_switching_exploration_off_shows_the_result():
    run = Run("cliff", epsilon=0.1, alpha=0.5, seed=1).train(500)
    learned, trained = run.Q, run.steps
    run.change(epsilon=0)
    assert (run.Q, run.now.settings.epsilon, run.settings.epsilon) == (learned, 0, 0.1)
    assert sorted(option.probability for option in run.options) == [0, 0, 0, 1]
    assert run.train(20).steps == trained + 20 * 13
    assert run.seek(trained - 1).now.settings.epsilon == 0.1


def test_the_step_named_is_the_first_to_use_the_change():
    run = Run("maze", seed=1, alpha=0.5, change="300:alpha=0.25")
    assert [run.seek(step).last.alpha for step in (299, 300, 5000, 299)] == [0.5, 0.25, 0.25, 0.5]
    assert Run("maze", seed=1, alpha=0.5).seek(299).change(alpha=0.25).seek(5000).Q == run.seek(5000).Q


def test_a_new_value_is_not_worn_down_by_earlier_decay():
    run = Run("starter", seed=1, alpha=0.8, alpha_decay=0.5, epsilon=0.4, epsilon_decay=0.5).train(2)
    assert (run.copy().step().alpha, run.copy().step().epsilon) == (0.2, 0.1)
    step = run.change(alpha=0.6, epsilon=0.3).step()
    assert (step.alpha, step.epsilon, run.epoch().step().alpha) == (0.6, 0.3, 0.3)


def test_a_change_replaces_the_steps_after_it_but_not_changes_still_to_come():
    run = Run("maze", seed=1, change=["50:k=3", "900:k=5"]).seek(100).seek(20).change(k=4)
    assert run.furthest == 20
    assert [run.seek(step).last.settings.k for step in (20, 21, 60, 900)] == [2, 4, 4, 5]


def test_a_change_made_twice_at_one_step_leaves_no_trace_of_the_first():
    def trained():
        return Run("starter", seed=1, alpha=0.8, alpha_decay=0.5).train(2)

    twice = trained().change(alpha=0.3)
    twice.step()
    assert twice.back().change(alpha=0.1).train(3).Q == trained().change(alpha=0.1).train(3).Q


@pytest.mark.parametrize("method", ["q-learning", "dyna-q"])
def test_a_wall_can_move_without_losing_what_was_learned(method):
    run = Run(grid("S # +1\n. . ."), method=method, strategy="random", seed=1).train(20)
    learned, step = run.Q, run.steps
    run.change(world=grid("S . +1\n. # ."))
    assert {state: run.Q[state] for state in learned} == learned
    run.train(30)
    assert ("1" in landings(run, step), "4" in landings(run, step)) == (True, False)
    assert run.Q["0"]["right"] == 0.9
    assert run_from_json(run_to_json(run)).Q == links.run_from_parameters(links.run_parameters(run)).Q == run.Q
    assert "1" not in landings(run.seek(step), 0)


def test_a_world_may_bring_a_change_of_its_own():
    run = Run("blocking", strategy="random", seed=1).seek(1000)
    assert ("35" in landings(run, 0), "27" in landings(run, 0)) == (True, False)
    assert ("35" in landings(run.seek(30_000), 1001), "27" in landings(run, 1001)) == (False, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("300:method=sarsa", "method cannot change in mid-run"),
        ("300:speed=2", "There is no setting 'speed'"),
        ("epsilon=0", "STEP:SETTING=VALUE"),
        ("3:epsilon=2", "epsilon must be a finite number from 0 to 1"),
        ("3:planning=2", "--planning has no meaning for q-learning"),
        ("3:world=cliff", "do not fit together"),
        (["3:k=2", "3:k=4"], "changed twice"),
    ],
)
def test_a_bad_change_is_refused_before_any_work(change, cause):
    with pytest.raises(InputError, match=cause):
        Run("maze", change=change)


def test_a_refused_change_loses_nothing():
    run = Run("maze", seed=1).seek(90).seek(50)
    with pytest.raises(InputError):
        run.change(policy="state,action\nnowhere,up\n")
    assert (run.steps, run.furthest, run.course.events) == (50, 90, ())


@pytest.mark.parametrize("change", ["1:policy=examples/racing.csv", "1:world=examples/racing.csv"])
def test_a_link_never_names_a_file(change):
    with pytest.raises(InputError, match=r"policy must be random|There is no world"):
        links.run_from_parameters({"change": change})
    with pytest.raises(InputError, match="q0 must be a finite number"):
        links.run_from_parameters({"q0": "examples/racing.csv"})
