import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run, Settings, load_world
from qcore.learning.settings import METHODS, PARAMETERS
from qcore.runs.saved import run_to_json

SAMPLES = {
    "method": list(METHODS),
    "strategy": ["max-first", "random", "weighted", "epsilon-greedy", "ucb", "policy"],
    "k": [0.5, 3],
    "epsilon": [0, 0.3],
    "deterministic": [True, False],
    "p": [0, 0.3],
    "alpha": [0.5, "1/n", "1/(1+n)"],
    "ucb": [1],
    "policy": ["random", "optimal"],
    "n_step": [1, 4],
    "lambda_": [0, 0.5],
    "traces": ["replacing"],
    "planning": [0, 9],
    "epsilon_decay": [0.9],
    "q0": [1.5],
    "features": ["table", "regions"],
}
EDITS = st.lists(st.sampled_from([(name, value) for name, values in SAMPLES.items() for value in values]), max_size=8)


@given(st.sampled_from(["starter", "aima", "baird"]), EDITS)
def test_any_settings_that_can_be_reached_can_be_told_in_few_words(name, edits):
    world = load_world(name)
    settings = Settings.for_world(world, seed=1)
    for key, value in edits:
        try:
            settings = settings.changed(world, **{key: value})
        except InputError:
            assert key != "method"  # whatever the old method had, another can be chosen
    texts = {key: PARAMETERS[key].format(value) for key, value in settings.as_given(world).items()}
    assert Settings.for_world(world, **{key: PARAMETERS[key].parse(text) for key, text in texts.items()}) == settings
    assert Settings.for_world(world, **settings.to_json(world)) == settings


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"n_step": 2}, "--n-step has no meaning for q-learning. It goes with sarsa, td"),
        ({"method": "expected-sarsa", "lambda_": 0.5}, "--lambda has no meaning for expected-sarsa"),
        ({"method": "dyna-q", "kappa": 0.1}, "It goes with dyna-q-plus"),
        ({"method": "td", "every_visit": True}, "--every-visit has no meaning for td"),
        ({"method": "model-based", "alpha": 0.5}, "--alpha has no meaning for model-based"),
        ({"method": "double-q", "features": "one-hot"}, "--features has no meaning for double-q"),
        ({"method": "td", "epsilon": 0.1}, "TD learns V, so it has no Q values"),
        ({"method": "sarsa", "n_step": 2, "lambda_": 0.5}, "Choose one"),
        ({"features": "regions", "q0": 1}, "start from their weights"),
        ({"weights": [1, 2]}, "need features"),
        ({"features": "distance", "weights": [1]}, "There are 2 features, but 1 first weights"),
        ({"alpha": 2}, "at most 1,"),
    ],
)
def test_a_combination_without_meaning_is_refused_by_name(given, cause):
    with pytest.raises(InputError, match=cause):
        Run("starter", **given)


def test_a_methods_parameters_are_on_offer_only_with_it():
    world = load_world("starter")

    def shown(**given):
        groups = Settings.for_world(world, **given).on_offer(world)
        return [parameter.name for parameter in groups["learner"] + groups["method"]]

    assert shown() == ["strategy", "k", "method", "alpha"]
    assert shown(method="dyna-q-plus", ucb=1) == ["strategy", "ucb", "method", "alpha", "planning", "kappa"]
    assert shown(method="model-based", strategy="random") == ["strategy", "method"]


def test_a_world_that_never_ends_has_a_short_cap():
    assert (Run("jumps").settings.max_steps, Run("maze").settings.max_steps) == (250, 1_000_000)
    assert Run("jumps", seed=1).train(3).truncated_epochs == 3


def halfway(q, step):
    ahead = 0 if step.terminal else max(q[step.next_state].values())
    return (q[step.state][step.action] + step.reward + step.gamma * ahead) / 2


def test_a_rule_of_ones_own_steps_and_seeks_like_ours():
    own, ours = Run("aima", method=halfway, seed=1, engine="compiled"), Run("aima", alpha=0.5, seed=1)
    assert own.train(30).seek(100).q == pytest.approx(ours.seek(100).q)
    assert "← halfway(q, step)" in str(own.step())
    with pytest.raises(InputError, match="cannot be saved or linked"):
        run_to_json(own)
    with pytest.raises(InputError, match="must return the new Q value, a finite number, not 'None'"):
        Run(method=lambda q, step: None).step()


def test_weights_that_grow_without_bound_are_reported_and_never_nan():
    run = Run("baird", seed=1)
    assert 100 < max(run.seek(5000).weights) < 400
    assert 15_000 < max(run.seek(20_000).weights) < 100_000
    assert "diverging" in run.warning
    assert (run.train(10**6).has_diverged, run.length) == (True, run.steps)
    assert 1e29 < max(run.weights) < 1e31
    with pytest.raises(InputError, match="The values diverged, so learning stopped"):
        run.step()
    assert not run.back().has_diverged


def test_the_usual_method_can_be_replaced_by_any_other():
    usual = Settings(strategy="random")
    assert [dataclasses.replace(usual, method=name).learner.name for name in METHODS] == list(METHODS)


def test_first_weights_may_come_as_an_iterator():
    given = [0.5] * len(Run("corridor", features="one-hot").weights)
    assert list(Run("corridor", features="one-hot", weights=iter(given)).weights) == given
