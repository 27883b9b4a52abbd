import csv
import doctest
import re

import numpy as np
import pytest

from qcore import Run, load_world, solve
from qcore.experiments.sweep import DISTANCE, WORTH, combinations, sweep
from qcore.experiments.textbook import TEXTBOOK
from qcore.learning.settings import METHODS

KINDS = ("accumulating", "replacing")


def read_rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def names_in(result):
    return [re.split(r"  +", line)[0] for line in result.out.split("\n\n")[0].splitlines()[1:]]


def test_named_experiments_print_their_findings(qlearn, tmp_path):
    result = qlearn("questions", "maze", "d2", "--seed", 4, "--runs", 3, "--planning", "0,2", "-o", tmp_path / "a.html")
    finding = TEXTBOOK["maze"].answer(runs=3, seed=4, planning=[0, 2]).finding
    assert finding in result.out
    assert "World mystery" in result.out
    assert "--planning has no effect on d2" in result.err
    assert finding in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_one_experiments_table_is_saved_with_its_conditions(qlearn, tmp_path):
    qlearn("questions", "windy", "--seed", 4, "--steps", 900, "--gamma", 0.9, "-o", tmp_path / "a.csv")
    [row] = read_rows(tmp_path / "a.csv")
    assert [row[name] for name in ("World", "Runs", "First seed", "gamma")] == ["windy", "50", "4", "0.9"]


def test_without_names_it_writes_the_homeworks_report(qlearn, tmp_path):
    result = qlearn("questions", "--world", "mitchell", "--gamma", 0.5, "--runs", 2, "-o", tmp_path / "a.html")
    report = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (result.out, report.count("<h2>"), report.count("World mitchell, γ = 0.5")) == ("", 6, 5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("questions clif", "There is no experiment 'clif'"),
        ("questions cliff --world maze", "their own worlds"),
        ("questions cliff --kappa 1", "--kappa has no meaning for cliff"),
        ("questions cliff --alpha 0.1,0.2 --seed 1", "one value of alpha"),
        ("questions textbook -o a.csv", "one experiment's table"),
        ("sweep -e 5 --steps 5", "Choose one"),
        ("sweep --steps 0", "steps"),
        ("sweep --method td -g", "learns V"),
        ("sweep --kappa 1,2", "--kappa has no meaning"),
        ("sweep --q0 0,missing.csv", "missing.csv"),
    ],
)
def test_bad_input_is_named(qlearn, arguments, cause):
    result = qlearn(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("method", METHODS)
def test_a_sweep_by_steps_with_a_change_is_ordinary_runs(qlearn, method):
    flags = ["--world", "starter", "--method", method, "--change", "30:gamma=0.5", "--runs", 2, "--seed", 3]
    document = qlearn("sweep", *flags, "--steps", "20,90", "--json").json
    assert (document["changes"], len(document["runs"])) == ("30:gamma=0.5", 4)
    for row in document["runs"]:
        run = Run("starter", method=method, change="30:gamma=0.5", seed=row["seed"]).seek(row["steps"])
        assert (row["epochs"], row["reward_per_step"]) == (run.epochs, run.averages.reward_per_step)
        assert row["reward"] == pytest.approx(row["steps"] * run.averages.reward_per_step)


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--method mc-control --every-visit false,true", ["Every visit = no", "Every visit = yes"]),
        ("--max-steps 5,9", ["Most steps in an episode = 5", "Most steps in an episode = 9"]),
        ("--lambda 0,0.5 --traces accumulating,replacing", ["λ = 0", *(f"λ = 0.5, Traces = {kind}" for kind in KINDS)]),
        ("--method q-learning,dyna-q --planning 1,2", ["Q-learning", "Dyna-Q, planning = 1", "Dyna-Q, planning = 2"]),
        ("--method td,sarsa -g", ["TD, Random policy", "SARSA, ε-greedy, ε = 0.1"]),
        ("--method td,sarsa -g -r", ["SARSA, ε-greedy, ε = 0.1", "TD, Random", "SARSA, Random"]),
        ("--ucb 1,2", ["UCB, C = 1", "UCB, C = 2"]),
        ("--alpha 1/n,0.5", ["α = 1/n", "α = 0.5"]),
        ("--q0 -1,1", ["First values = -1", "First values = 1"]),
        ("--policy random,optimal", ["Policy = random", "Policy = optimal"]),
        ("--alpha-decay 0.9,1", ["α decay = 0.9", "α decay = 1"]),
    ],
)
def test_each_setting_is_an_axis(qlearn, flags, names):
    assert names_in(qlearn("sweep", "--world", "starter", "--runs", 2, "-e", 2, *flags.split())) == names


def test_files_are_an_axis_and_are_never_overwritten(qlearn, tmp_path):
    paths = [tmp_path / "low.csv", tmp_path / "high.csv"]
    for path, value in zip(paths, (0, 9), strict=True):
        path.write_text(f"state,v\nC,{value}\n")
    flags = ["sweep", "--world", "walk", "--method", "td", "--runs", 2, "-e", 1, "--q0", f"0.5,{paths[0]},{paths[1]}"]
    assert names_in(qlearn(*flags)) == ["First values = 0.5", *(f"First values = own table {n}" for n in (1, 2))]
    assert "also reads it" in qlearn(*flags, "-o", paths[1]).err


def test_weights_are_an_axis(qlearn):
    ones, twos = (",".join(digit * 15) for digit in "12")
    result = qlearn("sweep", "--world", "baird", "--runs", 2, "--steps", 5, "--weights", ones, "--weights", twos)
    assert [name[:18] for name in names_in(result)] == ["First weights = 1,", "First weights = 2,"]


def test_results_state_what_did_not_vary(qlearn, tmp_path):
    flags = ["sweep", "--world", "maze", "--method", "dyna-q", "--planning", "1,2", "-g", "--runs", 2, "--seed", 7]
    result = qlearn(*flags, "-e", 2, "--change", "50:epsilon=0", "-o", tmp_path / "runs.csv")
    for words in ("World maze", "γ = 0.95", "α = 1", "ε = 0.1", "Dyna-Q", "seeds 7 to 8", "From step 50, ε = 0"):
        assert words in result.out
    stated = {(row["world"], row["changes"], row["method"]) for row in read_rows(tmp_path / "runs.csv")}
    assert stated == {("maze", "50:epsilon=0", "dyna-q")}


@pytest.mark.parametrize("more", ["", "--exact", "--json"])
def test_runs_that_diverge_are_counted_and_never_shown_as_nan(qlearn, tmp_path, more):
    flags = f"sweep --world baird --alpha 0.001,0.3 --steps 10,9000 --runs 3 --seed 1 {more}"
    result = qlearn(*flags.split(), "-o", tmp_path / "a.csv")
    assert "diverged in 3 runs (α = 0.3)" in result.out + result.err
    assert not re.search(r"\b(nan|inf)\b", (result.out + (tmp_path / "a.csv").read_text(encoding="utf-8")).lower())


def test_methods_that_learn_v_are_judged_by_their_policys_values(qlearn, tmp_path):
    flags = "sweep --world walk --method td --alpha 0.1,0.9 -e 50 --runs 4 --seed 0 --exact"
    result = qlearn(*flags.split(), "-o", tmp_path / "a.csv")
    runs = [Run("walk", method="td", alpha=0.1, seed=seed).train(50) for seed in range(4)]
    errors = [np.sqrt(np.mean((run.v[1:6] - np.arange(1, 6) / 6) ** 2)) for run in runs]
    assert float(read_rows(tmp_path / "a.csv")[0][DISTANCE]) == pytest.approx(np.mean(errors))
    assert "α = 0.1 had an error in V of" in result.out
    assert WORTH not in result.out
    assert "may never end" not in result.out


def test_each_result_is_judged_in_the_world_of_its_time():
    world = load_world("shortcut")
    settings = combinations(world, method="dyna-q", planning=50, strategy="random", seed=0)
    answer = sweep(world, settings, 2, [3000, 9000], by_steps=True)
    worths = [row[answer.table.header.index(WORTH)].mean for row in answer.table.rows]
    assert worths == pytest.approx([solve(world).start_value, 0.95**9])


def test_values_on_their_way_out_are_called_diverging(qlearn):
    flags = "sweep --world baird --method q-learning,sarsa --steps 20000 --runs 3 --seed 1 --exact"
    result = qlearn(*flags.split())
    assert "The values are diverging (Q-learning)" in result.out


def test_errors_from_different_targets_are_not_ranked(qlearn):
    flags = "sweep --world aima --method td,q-learning -r --runs 3 --exact"
    assert "are not ranked" in qlearn(*flags.split()).out


@pytest.mark.parametrize(("step", "is_missed"), [(10, False), (11, True)])
def test_a_change_that_no_run_reaches_is_pointed_out(qlearn, step, is_missed):
    flags = ["sweep", "--steps", 10, "--runs", 2, "--change", f"{step}:k=3"]
    assert ("no run got that far" in qlearn(*flags).out) == is_missed
    assert ("no run got as far" in qlearn(*flags, "--json").err) == is_missed


def test_the_manuals_examples_give_what_they_show(examples):
    page = examples.parent / "docs" / "experiments.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)
