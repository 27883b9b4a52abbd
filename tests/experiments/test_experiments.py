import csv
import io
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy import stats

from qcore import InputError, Run, Settings, load_world, solve
from qcore.experiments import reasons
from qcore.experiments.homework import QUESTIONS
from qcore.experiments.statistics import compare, estimate
from qcore.experiments.sweep import DISTANCE, WORTH, combinations, sweep
from qcore.figures.plots import plot_figure
from qcore.runs.batch import Effort, run_batches

MYSTERY = load_world("mystery")


def test_results_depend_on_neither_threads_nor_engine():
    settings = [Settings(seed=3), Settings(seed=3, deterministic=False, p=0.2, method="sarsa")]
    efforts = [Effort(1, engine="compiled"), Effort(5, engine="compiled"), Effort(2, engine="interpreted")]
    first, *others = (run_batches(MYSTERY, settings, 23, [1, 7, 60], True, effort) for effort in efforts)
    for other in others:
        for one, same in zip(first, other, strict=True):
            assert all(np.array_equal(value, vars(same)[name]) for name, value in vars(one).items())


def test_a_batch_can_be_cancelled_and_refuses_too_much():
    def cancel(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batches(MYSTERY, [Settings()], 100, [10**9], effort=Effort(progress=cancel))
    with pytest.raises(KeyboardInterrupt):  # during the trial run, which would end in a refusal
        run_batches(MYSTERY, [Settings()], 100, [10**9], effort=Effort(progress=cancel, most_steps=1e13))
    with pytest.raises(InputError, match="would take more than"):
        run_batches(MYSTERY, [Settings()], 100, [10**9], effort=Effort(most_steps=1e8))


def test_intervals_and_tests_match_scipy():
    one, other = np.random.default_rng(1).normal(size=(2, 12))
    low, high = stats.ttest_1samp(one, 0).confidence_interval()
    assert estimate(one) == pytest.approx(((low + high) / 2, (high - low) / 2))
    for shift in np.linspace(-2, 2, 41):
        test = stats.ttest_rel(one + shift, other)
        assert compare(one + shift, other) == np.sign(test.statistic) * (test.pvalue < 0.05)
    assert compare(one, one) == compare(one[:1] + 9, other[:1]) == 0


def test_the_mystery_world_gives_the_homework_instructive_answers():
    answers = {key: question.answer(MYSTERY) for key, question in QUESTIONS.items()}
    firsts = sorted(Run(strategy="max-first", seed=seed).train(40).start_valued[1] for seed in range(200))
    assert f"in epoch {firsts[99]} (the median; the earliest was {firsts[0]})" in answers["d1"].finding
    assert 5 < firsts[99] < 15
    assert "4 moves from the start" in answers["d1"].why
    assert "non-zero is higher under random" in answers["d2"].finding
    assert "Reward per epoch does not differ significantly" in answers["d2"].finding
    assert "identical to the random strategy's" in answers["d3"].finding
    assert "highest in between" in answers["d3"].finding
    assert "100 epochs, max-first > weighted > random" in answers["n1"].finding
    assert "under random it does not change significantly" in answers["n2"].finding
    assert all(answer.why for answer in answers.values())
    assert all(go.Figure(plot_figure(plot)).data[0].error_y.array for each in answers.values() for plot in each.plots)


def test_a_table_cell_is_the_mean_of_ordinary_runs():
    answer = QUESTIONS["n1"].answer(MYSTERY, runs=5, seed=40, epochs=[7], p=[0.3])
    runs = [Run(strategy="random", p=0.3, seed=seed).train(7) for seed in range(40, 45)]
    row = list(csv.DictReader(io.StringIO(answer.table.csv())))[1]
    assert (row["Setting"], row["Epochs"]) == ("Random", "7")
    assert float(row["Reward per step"]) == pytest.approx(np.mean([run.averages.reward_per_step for run in runs]))


@pytest.mark.parametrize("name", ["cliff", "gym:FrozenLake-v1", "corridor", "mystery:5"])
def test_any_world_can_stand_in(name):
    for key, question in QUESTIONS.items():
        answer = question.answer(load_world(name), runs=4, max_steps=300)
        assert answer.plots or (key == "n2" and "no p to vary" in answer.finding)
        assert "nan" not in answer.finding


def test_explanations_are_left_out_where_they_do_not_hold():
    for name in ("cliff", "aima", "starter", "gym:FrozenLake-v1"):
        assert reasons.why_greed_learns_less(load_world(name)) == ""
    assert reasons.why_the_start_waits(replace(MYSTERY, gamma=0)) == ""
    assert reasons.why_reward_peaks(load_world("mitchell")) == ""
    # Two moves bump in a corner, so there a mismove does change a random walk.
    assert reasons.why_random_ignores_p(load_world("maze"), 0.5) == ""


def test_a_free_sweep_measures_against_the_exact_values():
    settings = combinations(MYSTERY, strategy=["random", "weighted"], k=[2, 50], seed=1)
    assert list(settings) == ["Random", "Weighted, k = 2", "Weighted, k = 50"]
    answer = sweep(MYSTERY, settings, 10, [1500])
    random, _, greedy = (dict(zip(answer.table.header, row, strict=True)) for row in answer.table.rows)
    assert (random[DISTANCE].mean, random[WORTH].mean) == pytest.approx((0, solve().start_value))
    assert greedy[DISTANCE].mean > 1
    assert greedy[WORTH].mean < solve().start_value
