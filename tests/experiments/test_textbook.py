"""Sutton and Barto's results. The published means come from few runs, so most of each tolerance is theirs."""

import math
import re

import numpy as np
import plotly.graph_objects as go
import pytest

from qcore import InputError, Run, load_world, solve
from qcore.experiments.statistics import student_quantile
from qcore.experiments.sweep import combinations, run_all
from qcore.experiments.textbook import TEXTBOOK
from qcore.experiments.textbook.baird import weights_of
from qcore.figures.plots import plot_figure


def point(answer, line, x, plot=0):
    shown = answer.plots[plot]
    place = list(shown.x).index(x)
    return shown.lines[line].mean[place], shown.lines[line].margin[place]


def cell(answer, row, column):
    return next(cells[column] for cells in answer.table.rows if cells[0] == row)


def assert_agrees(answer, ours, published, published_runs, rounding):
    """Within three standard errors of the difference, and what the published figure was rounded by."""
    mean, margin = ours
    deviation = margin / student_quantile(answer.runs - 1, 0.05) * math.sqrt(answer.runs)
    tolerance = 3 * deviation * math.sqrt(1 / answer.runs + 1 / published_runs) + rounding
    assert mean == pytest.approx(published, abs=tolerance)


def test_exact_values():
    random_jumps = solve("jumps", policy="random").values[:5]
    assert random_jumps == pytest.approx([3.309, 8.789, 4.428, 5.322, 1.492], abs=5e-4)
    assert solve("jumps").values[:5] == pytest.approx([21.977, 24.419, 21.977, 19.419, 17.477], abs=5e-4)
    for sweeps, row in ((2, [0, -1.75, -2, -2]), (10, [0, -6.138, -8.352, -8.967]), (None, [0, -14, -20, -22])):
        assert solve("corners", policy="random", sweeps=sweeps).values[:4] == pytest.approx(row, abs=5e-4)
    walk = solve("walk", policy="random").V
    assert [walk[state] for state in "ABCDE"] == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6])
    assert solve("windy").start_value == pytest.approx(-15)


def test_walk():
    answer = TEXTBOOK["walk"].answer(runs=1000)
    assert_agrees(answer, point(answer, "TD, α = 0.05", 100, plot=1), 0.035, 100, 0.0005)
    assert_agrees(answer, point(answer, "MC, α = 0.02", 100, plot=1), 0.08, 100, 0.005)
    assert point(answer, "MC, α = 0.02", 0, plot=1)[0] == pytest.approx(math.sqrt(1 / 18))
    values = answer.plots[0]
    assert (values.x_names, list(values.lines)) == (
        list("ABCDE"),
        ["0 episodes", "1 episode", "10 episodes", "100 episodes"],
    )
    assert values.reference[1] == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6])
    # The first epoch moves only the state beside the end that it reaches, by α · 0.5, and each end has half the runs.
    assert values.lines["1 episode"].mean == pytest.approx([0.475, 0.5, 0.5, 0.5, 0.525], abs=0.0025)
    assert "TD is closer" in answer.finding


def test_windy():
    answer = TEXTBOOK["windy"].answer(runs=4, seed=3)
    runs = [Run("windy", method="sarsa", alpha=0.5, epsilon=0.1, seed=seed).seek(8000) for seed in range(3, 7)]
    assert point(answer, "SARSA", 8000)[0] == np.mean([run.epochs for run in runs])
    assert "the curve steepens" in answer.finding
    assert "the shortest way takes 15." in answer.finding


def test_cliff():
    answer = TEXTBOOK["cliff"].answer(runs=200)
    assert_agrees(answer, cell(answer, "SARSA", 2), -27, 50, 0.5)
    assert_agrees(answer, cell(answer, "Q-learning", 2), -50, 50, 0.5)
    assert (cell(answer, "Q-learning", 3).mean, cell(answer, "SARSA", 3).mean) == (100, 0)
    assert point(answer, "SARSA", 1)[0] < -1000
    axis = plot_figure(answer.plots[0])["layout"]["yaxis"]
    assert (axis["range"], axis["title"]["text"]) == ([-100, 0], "Reward per episode (cut at −100)")


def test_bias():
    answer = TEXTBOOK["bias"].answer(runs=4000)
    assert 15 <= int(re.search(r"peaks at \S+ in episode (\d+)", answer.finding)[1]) <= 25
    for line, x, percent in (("Q-learning", 20, 95), ("Double Q", 1, 50)):
        assert_agrees(answer, point(answer, line, x), percent, 1000, 0.5)
    for line, percent in (("Q-learning", 11), ("Double Q", 6)):
        assert_agrees(answer, point(answer, line, 295.5), percent, 1000, 0.5)


def test_an_epochs_length_tells_which_way_it_went():
    answer = TEXTBOOK["bias"].answer(runs=1, epochs=20)
    run, lefts = Run("bias", answer.settings["Double Q"]), []
    while run.epochs < 20:
        if (step := run.step()).state == "A":
            lefts.append(100 * (step.action == "left"))
    assert answer.plots[0].lines["Double Q"].mean.tolist() == lefts


def test_walk19():
    answer = TEXTBOOK["walk19"].answer(runs=1000, n_step=[1, 2, 4, 16])
    for n, alpha, error in ((1, 0.8, 0.34), (2, 0.6, 0.28), (4, 0.4, 0.27), (16, 0.1, 0.33)):
        assert_agrees(answer, point(answer, f"n = {n}", alpha), error, 100, 0.005)
        # The valleys are flat, so the published α need only be as good as the best, within its own sampling.
        line = answer.plots[0].lines[f"n = {n}"]
        assert_agrees(answer, (line.mean.min(), line.margin[line.mean.argmin()]), error, 100, 0.005)
    assert "is at n = 4, α = 0.4" in answer.finding


def test_maze():
    answer = TEXTBOOK["maze"].answer(runs=300)
    for planning, epoch in ((0, 25), (5, 10), (50, 3)):
        line = f"{planning} planning updates"
        assert_agrees(answer, point(answer, line, epoch), 17, 10, 0.5)
        assert_agrees(answer, cell(answer, line, 2), 17, 10, 0.5)
        assert point(answer, line, epoch * 2 // 5 + 1)[0] > 18
    # Until the goal has paid there is nothing to plan with.
    assert len({line.mean[0] for line in answer.plots[0].lines.values()}) == 1


@pytest.mark.parametrize(
    ("name", "steps", "runs", "plain", "plus"), [("blocking", 3000, 20, 75, 130), ("shortcut", 6000, 5, 315, 365)]
)
def test_mazes_that_change(name, steps, runs, plain, plus):
    answer = TEXTBOOK[name].answer(runs=100)
    assert_agrees(answer, point(answer, "Dyna-Q", steps), plain, runs, 2.5)
    assert_agrees(answer, point(answer, "Dyna-Q+", steps), plus, runs, 2.5)
    assert "Dyna-Q+ earns more" in answer.finding


def test_baird():
    answer = TEXTBOOK["baird"].answer()
    assert_agrees(answer, point(answer, "Q-learning", 5000, plot=1), 200, 1, 5)
    assert_agrees(answer, point(answer, "Q-learning", 20_000, plot=1), 40_000, 1, 500)
    assert "Q-learning diverges" in answer.finding
    assert "SARSA shows no sign of diverging" in answer.finding


def test_weights_are_recovered_from_q():
    world = load_world("baird")
    [batch] = run_all(world, combinations(world, seed=5), 2, [0, 7, 20_000], by_steps=True, keep_q=True).values()
    for place, step in enumerate(batch.marks):
        assert weights_of(world, batch)[1, place] == pytest.approx(Run(world, seed=6).seek(step).weights, rel=1e-9)


def test_weights_past_all_bounds_are_reported_as_divergence():
    answer = TEXTBOOK["baird"].answer(runs=3, alpha=0.3)
    assert "The values diverged in 3 runs (Q-learning)" in answer.finding
    assert not re.search(r"\b(nan|inf)\b", f"{answer.finding} {answer.table.texts()} {answer.table.csv()}".lower())


@pytest.mark.parametrize("name", TEXTBOOK)
def test_each_explains_itself_and_is_drawn_with_intervals(name):
    answer = TEXTBOOK[name].answer()
    assert answer.why
    assert f"World {name}, " in answer.method
    for plot in answer.plots:
        traces = go.Figure(plot_figure(plot)).data
        assert sum(bool(trace.error_y.array or trace.fill) for trace in traces) == len(plot.lines)
        assert plot.x[0] <= 1


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("walk", {"alpha": 0.9}, "Monte Carlo is closer"),
        ("windy", {"steps": 40}, "does not change significantly"),
        ("cliff", {"epsilon": 0}, "Q-learning earns −13 ± 0 per episode"),
        ("bias", {"epsilon": 1}, "do not differ significantly"),
        ("walk19", {"n_step": [4, 64]}, "is at n = 4"),
        ("maze", {"planning": 0, "epochs": 5}, "never with 0 planning updates"),
        ("blocking", {"steps": 900}, "too soon to judge the change"),
        ("shortcut", {"kappa": 0, "runs": 3}, "and Dyna-Q+ in 0%"),
        ("baird", {"gamma": 0.5}, "Q-learning shows no sign of diverging"),
    ],
)
def test_other_values_give_other_findings_and_no_stale_reason(name, values, words):
    answer = TEXTBOOK[name].answer(**values)
    assert words in answer.finding
    assert answer.why == ""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TEXTBOOK)
@pytest.mark.parametrize(("runs", "length"), [(1, 1), (2, 2), (3, 7), (2, 1203)])
def test_any_size_gives_an_answer(name, runs, length):
    question = TEXTBOOK[name]
    values = {"steps" if "steps" in question.defaults else "epochs": length}
    answer = question.answer(runs=runs, **values | ({"n_step": [1, 3]} if name == "walk19" else {}))
    assert (answer.runs, answer.epochs) == (runs, length)
    assert not re.search(r"\b(nan|inf|none)\b", answer.finding)
    assert all(go.Figure(plot_figure(plot)).data for plot in answer.plots)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("cliff", {"world": "maze"}, "takes no other"),
        ("cliff", {"kappa": 1}, "has no list 'kappa'"),
        ("cliff", {"alpha": [0.1, 0.2]}, "one value of alpha"),
        ("cliff", {"epochs": []}, "is empty"),
        ("cliff", {"runs": 0}, "number of runs"),
        ("windy", {"steps": 2.5}, "steps"),
        ("bias", {"max_steps": 1}, "at least 2"),
        ("walk19", {"alpha": ["1/n", 0.5]}, "must be numbers"),
        ("walk19", {"epochs": 10**9}, "Too many"),
        ("walk19", {"runs": 2000}, "Too many"),
    ],
)
def test_bad_values_are_refused_by_name(name, arguments, cause):
    with pytest.raises(InputError, match=cause):
        TEXTBOOK[name].answer(**arguments)
