import csv
import io
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run
from qcore.linear import (
    Problem,
    Trial,
    halves,
    one_hot,
    parse_features,
    parse_trial,
    train,
    with_position,
    work,
    worksheet,
)
from qcore.linear.features import format_features


def test_the_worksheets_key():
    first, second = work()
    assert first.td_errors == pytest.approx([0, 0, 0, 0, 0, 0.75], abs=1e-12)
    assert first.weights == pytest.approx([0.075, 0.075, 0, 0, 0], abs=1e-12)
    assert second.td_errors == pytest.approx([-0.0075, 0.92575], abs=1e-12)
    assert second.weights == pytest.approx([0.166825, 0.075, 0, 0.092575, -0.00075], abs=1e-12)
    assert Problem().q_table(first.weights) == pytest.approx(
        np.array([[0.15, 0.075]] * 5 + [[0.075, 0.075]] * 5), abs=1e-12
    )
    halves_q = np.array([[0.241825, 0.166825]] * 5 + [[0.2594, 0.166075]] * 5)
    assert Problem().q_table(second.weights) == pytest.approx(halves_q, abs=1e-12)


def fractions(low, high):
    return st.integers(low, high).map(lambda hundredths: Fraction(hundredths, 100))


@given(
    st.integers(3, 14),
    fractions(1, 50),
    fractions(0, 100),
    st.lists(fractions(-200, 200), min_size=7, max_size=7),
    st.data(),
)
def test_random_corridors_match_exact_fractions(cells, alpha, gamma, numbers, data):
    rewards, weights, split = numbers[:2], numbers[2:], data.draw(st.integers(1, cells - 1))
    trial = st.builds(Trial, st.integers(0, cells - 1), st.lists(st.integers(0, 1), max_size=25).map(tuple))
    trials = data.draw(st.lists(trial, min_size=1, max_size=4))
    problem = Problem(
        halves(cells, split), tuple(map(float, rewards)), float(alpha), float(gamma), tuple(map(float, weights)), 1
    )

    def own(cell, action):
        return 1 + 2 * (cell >= split) + action

    for (cell, actions), worked in zip(trials, work(problem, trials), strict=True):
        for action in actions:
            exits, landing = cell in (0, cells - 1), cell + 2 * action - 1
            target = rewards[cell > 0] if exits else gamma * max(weights[0] + weights[own(landing, a)] for a in (0, 1))
            change = alpha * (target - weights[0] - weights[own(cell, action)])
            weights[0] += change
            weights[own(cell, action)] += change
            if exits:
                break
            cell = landing
        assert worked.weights == pytest.approx(list(map(float, weights)), abs=1e-12)


def test_the_exit_does_not_bootstrap():
    [trial] = work(Problem(first_weights=(5, 0, 0, 0, 0)), [Trial(9, (0,))])
    assert trial.td_errors == [1 - 5]


@pytest.mark.parametrize(
    "text",
    [
        "3:LRL",
        "LRL",
        "l r l",
        "left, Right; LEFT",
        "⟨LEFT, RIGHT, LEFT⟩",
        "<left,right,left>",
        "cell 3: ←→←",
        "Trial 2: 3 L-R-L",
    ],
)
def test_actions_as_people_type_them(text):
    assert parse_trial(text) == Trial(3, (0, 1, 0))


def test_sequences_that_do_not_end_at_an_exit_are_explained():
    long, brief = work(trials=[parse_trial("1:LLRR"), parse_trial("8:R")])
    assert "action 2 is taken in cell 0 and ends it, so the last 2 actions cannot be taken" in long.note
    assert "stops short of an exit, in cell 9; one more action there would be paid" in brief.note
    with pytest.raises(InputError, match="'up' is not an action"):
        parse_trial("left, up")
    with pytest.raises(InputError, match="start of trial 1 must be a whole number from 0 to 9"):
        work(trials=[parse_trial("10:L")])


@pytest.mark.parametrize("strategy", ["max-first", "random", "weighted", "epsilon-greedy"])
def test_one_hot_features_equal_the_tabular_learner(strategy):
    problem = Problem(one_hot())
    linear = train(problem, 150, strategy=strategy, seed=4)
    tabular = Run("corridor", strategy=strategy, seed=4, alpha=0.1, max_steps=1000).train(150)
    assert linear.steps == tabular.steps
    assert problem.q_table(linear.weights) == pytest.approx(tabular.q, abs=1e-12)


def test_training_finds_the_optimum_only_if_the_features_allow_it():
    assert train(Problem(one_hot(), alpha=0.5), 600, strategy="random", seed=1).wrong_cells == []
    assert train(Problem(), 600, strategy="random", seed=1).wrong_cells


def test_divergence_is_reported_and_never_shown_as_nan():
    result = train(Problem(alpha=3), 1000, seed=1)
    assert result.diverged
    assert "diverged" in result.summary
    assert np.isfinite(result.history).all()
    *_, last = work(Problem(alpha=10), [Trial(0, (0,))] * 50)
    assert "diverges" in last.note
    assert np.isfinite(last.weights).all()


def test_feature_tables_are_numbers_not_code():
    features = with_position(halves(4))
    assert (parse_features(format_features(features), 4).table == features.table).all()
    with pytest.raises(InputError, match="must be a finite number"):
        parse_features("x: __import__ 1 1 1 1 1", 3)
    with pytest.raises(InputError, match=r"has 2 values. 3 cells need 6"):
        parse_features("x: 1 0", 3)


def test_exports_have_short_decimals_and_keep_the_key_apart():
    rows = list(csv.reader(io.StringIO(worksheet.updates_csv(Problem(), work()))))
    assert rows[-1] == [
        "2",
        "2",
        "9",
        "LEFT",
        "1",
        "exit",
        "0",
        "0.07425",
        "0.92575",
        "0.166825",
        "0.075",
        "0",
        "0.092575",
        "-0.00075",
    ]
    questions, key = worksheet.worksheet_html(Problem(), work()).split(">Key<")
    assert "0.166825" not in questions
    assert ">0.166825<" in key
    named = Problem(parse_features("<script>: 1 1 1 1 1 1", 3), start=1)
    assert "<script>" not in worksheet.worksheet_html(named, work(named))


@pytest.mark.parametrize("setting", [{"method": "sarsa"}, {"alpha": 0.3}, {"gamma": 0.5}, {"p": 0.3}], ids=str)
def test_training_honours_its_settings(setting):
    problem, usual = Problem(one_hot()), {"strategy": "random", "seed": 2}
    trained = train(problem, 40, **usual | setting)
    table = Run("corridor", **usual | {"alpha": 0.1, "max_steps": 1000} | setting).train(40)
    assert problem.q_table(trained.weights) == pytest.approx(table.q, abs=1e-12)
    assert trained.weights != pytest.approx(train(problem, 40, **usual).weights, abs=1e-4)


def test_trials_without_actions_change_nothing():
    assert [trial.weights for trial in work(trials=[Trial(3, ())])] == [(0,) * 5]
    assert [len(trial.updates) for trial in work(trials=[Trial(0, (0,)), Trial(3, ()), Trial(9, (0,))])] == [1, 0, 1]


def test_the_key_shows_the_weights_that_it_speaks_of():
    problem = Problem(halves(10, 4))
    key = worksheet.key(problem, work(problem)).html()
    assert "With the weights shown" in key
    assert re.search(r"Weights that do it: w[12] = −?1, w[34] = −?1, and 0 for the rest", key)
    assert "Weights that do it" not in worksheet.sheet(problem, work(problem)).html()
