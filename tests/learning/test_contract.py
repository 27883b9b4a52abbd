"""What every method must satisfy. A new module in `methods` is tested here without being named."""

import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

from qcore import InputError, Run, load_log
from qcore.learning.method import Method
from qcore.learning.settings import METHODS, takes
from qcore.learning.terms import equation_text
from qcore.runs import explain, links, worked
from qcore.runs.batch import Effort, run_batches
from qcore.runs.command_line import command_for
from qcore.runs.saved import run_from_json, run_to_json

CASES = {name: {"method": name} for name in METHODS} | {
    "n-step td": {"method": "td", "n_step": 6, "policy": "optimal"},
    "n-step sarsa": {"method": "sarsa", "n_step": 3, "epsilon": 0.3, "epsilon_decay": 0.9},
    "td(λ)": {"method": "td", "lambda_": 0.8, "alpha": 0.1, "alpha_decay": 0.95, "q0": 0.5},
    "sarsa(λ)": {"method": "sarsa", "lambda_": 0.5, "traces": "replacing", "ucb": 1},
    "q(λ)": {"lambda_": 0.9, "alpha": "1/n"},
    "features": {"features": "regions", "alpha": 0.05},
    "changing": {"change": ["30:epsilon=0.5", "90:alpha=0.2", "90:gamma=0.5", "200:world=aima"]},
}
EPOCHS = 25


@pytest.fixture(params=CASES)
def new(request):
    return lambda **more: Run("book", **{"seed": 7, "max_steps": 30} | CASES[request.param] | more)


def snapshot(run):
    return run.values.tobytes(), run.visits.tolist(), run.steps, run.epochs, run.state, run.averages, run.last


def test_step_bulk_seek_and_both_engines_agree(new):
    bulk, by_step = new(engine="interpreted").train(EPOCHS), new(engine="interpreted")
    while by_step.epochs < EPOCHS:
        by_step.step()
    sought = new(engine="compiled").seek(9 * bulk.steps).seek(bulk.steps + 1).back()
    assert snapshot(bulk) == snapshot(by_step) == snapshot(sought)
    assert np.array_equal(bulk.recent(), by_step.recent())
    assert np.isfinite(bulk.values).all()
    assert len(np.unique(bulk.values)) > 3


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
def test_a_sweep_holds_the_same_runs(new, engine):
    run = new().train(EPOCHS)
    settings, effort = [replace(run.settings, seed=5)], Effort(threads=1, engine=engine)
    [batch] = run_batches(run.world, settings, 9, [3, EPOCHS], True, effort, changes=run.course.changes)
    assert np.array_equal(batch.q[2, 1], run.values)
    assert batch.reward_per_epoch[2, 1] == run.averages.reward_per_epoch


def test_the_command_the_link_and_the_saved_run_give_it_again(new, qlearn):
    run = new().train(EPOCHS)
    printed = qlearn(*shlex.split(command_for(run))[1:], "--json")
    assert (printed.json["V"], printed.err.count("no effect")) == (run.V, 0)
    assert ("Q" in printed.json) == (run.method.learns == "Q")
    assert snapshot(run_from_json(run_to_json(run))) == snapshot(run)
    assert snapshot(links.run_from_parameters(links.run_parameters(run))) == snapshot(run)


@pytest.mark.parametrize("name", METHODS)
def test_replaying_its_log_gives_the_same_values(name, qlearn, tmp_path):
    flags = ["--world", "prizes", "--method", name, "--seed", 3, "--json"]
    flags += ["--alpha", 0.3] if takes(METHODS[name], "alpha") else []
    original = qlearn(*flags, "-p", 0.1, "-e", 10, "--log", tmp_path / "log.csv").json
    replayed = qlearn("replay", tmp_path / "log.csv", *flags).json
    assert (replayed["V"], replayed.get("Q")) == (original["V"], original.get("Q"))


def evaluated(terms):
    text = equation_text(terms).replace("×", "*").replace("−", "-").replace(",", "")
    assert re.fullmatch(r"[0-9e.+\-*/() ]+", text)
    return eval(text)


@pytest.mark.parametrize("form", worked.FORMS)
def test_the_words_match_the_numbers(new, form):
    run, checked = new(), 0
    while run.epochs < 8:
        before, step = run.values, run.step()
        for line in worked.worked_lines(step, form):
            assert evaluated(line[2:-2]) == pytest.approx(evaluated(line[-1:]), rel=2e-3, abs=2e-3)
            if line[-2].text == "=":
                assert evaluated(line[2:-2]) == pytest.approx(evaluated(line[-1:]), abs=1e-9)
            checked += 1
        if not run.settings.has_features:
            after = before.copy()
            for update in (update for update in step.updates if update.symbol in "QV"):
                state = run.world.state_number(update.state)
                entry = state, run.world.action_number(state, update.action) if update.action else 0
                assert update.old == after[entry]
                after[entry] = update.new
            assert np.array_equal(after, run.values)
        assert all(worked.rule_text(update, step.settings, form) for update in step.updates)
        assert step.updates or explain.method_sentence(step)
        assert sum(option.probability for option in step.options) == pytest.approx(1)
    assert checked > 8


@pytest.mark.parametrize(
    ("longer", "plain"),
    [
        ({"method": "td", "n_step": 1}, "td"),
        ({"method": "sarsa", "n_step": 1}, "sarsa"),
        *(({"method": name, "lambda_": tiny}, name) for name in ("td", "sarsa", "q-learning") for tiny in (0, 1e-200)),
        *(
            ({"method": name, "planning": 0}, "q-learning")
            for name in ("dyna-q", "dyna-q-plus", "prioritized-sweeping")
        ),
    ],
    ids=str,
)
def test_the_identities(longer, plain):
    one, other = (Run("aima", seed=2, **options).train(40) for options in (longer, {"method": plain}))
    assert one.steps == other.steps
    assert one.values == pytest.approx(other.values, abs=1e-12)


@pytest.mark.parametrize("name", ["mc-control", "dyna-q", "model-based"])
def test_memory_grows_where_it_must_and_changes_nothing(name):
    run = Run("gym:Taxi-v4", method=name, strategy="random", seed=1, max_steps=700).train(2)
    [batch] = run_batches(run.world, [replace(run.settings, seed=0)], 2, [2], True, Effort(threads=1))
    assert np.array_equal(batch.q[1, 0], run.q)
    assert np.array_equal(run.copy().seek(3).seek(run.steps).q, run.q)
    assert (run.visits > 0).sum() > 128


def test_a_method_that_lacks_a_part_fails_loudly():
    class Half(Method):
        name = title = ahead = "half"

    with pytest.raises(TypeError, match=r"ahead_caption.*build"):
        Half()
    with pytest.raises(InputError, match="must be one of q-learning, sarsa"):
        Run(method="sarsa2")


def test_sarsa_takes_its_next_action_from_the_log(tmp_path):
    rows = "state,action,next_state,reward,terminal\nB,x,C,4,1\nB,y,C,8,1\nA,go,B,0,0\nB,x,C,4,1\nA,go,B,0,0\n"
    (tmp_path / "log.csv").write_text(rows)
    for seed in range(8):
        run = Run(load_log(tmp_path / "log.csv"), method="sarsa", alpha=1, gamma=1, seed=seed).seek(5)
        assert run.Q["A"] == {"go": 4}
    assert "does not tell the next action" in str(run.last)
