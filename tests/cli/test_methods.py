"""REFERENCE answers for replays, and the command's handling of the newer flags."""

import json
import os
import random
import shlex
import subprocess
import sys
from itertools import pairwise

import pytest

from qcore import Run, load_world
from qcore.runs.command_line import command_for
from qcore.runtime.draws import stream_key

HEADER = "state,action,next_state,reward\n"
CROSSROADS = "B,east,C,-1\nC,east,D,-1\nD,exit,x,10\n" * 2 + "E,north,C,-1\nC,east,D,-1\nD,exit,x,10\n"
CROSSROADS += "E,north,C,-1\nC,east,A,-1\nA,exit,x,-10\n"


@pytest.fixture
def replay(qlearn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(rows, *flags, **files):
        for name, text in (files | {"log": rows if rows.startswith("state") else HEADER + rows}).items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        return qlearn("replay", "log.csv", *flags, "--json")

    return call


@pytest.mark.parametrize("world", [(), ("--world", "crossroads")])
def test_berkeleys_lecture_examples(replay, world):
    values = replay(CROSSROADS, "--method", "mc-prediction", "--gamma", 1, *world).json["V"]
    assert {state: values[state] for state in "ABCDE"} == {"A": -10, "B": 8, "C": 4, "D": 10, "E": -2}
    model = replay(CROSSROADS, "--method", "model-based", "--gamma", 1, *world).json
    assert {row["next_state"]: row["probability"] for row in model["model"] if row["state"] == "C"} == {
        "D": 0.75,
        "A": 0.25,
    }
    assert model["V"]["C"] == 4
    flags = ("--method", "td", "--alpha", 0.5, "--gamma", 1, "--q0", "first.csv", *world)
    result = replay("B,east,C,-2\nC,east,D,-2\n", *flags, first="state,v\nD,8\n").json
    assert (result["V"]["B"], result["V"]["C"], "Q" in result) == (-1, 3, False)


def test_one_linear_update(replay):
    flags = ("--features", "f.csv", "--weights", "4,-1", "--alpha", 0.004)
    result = replay(
        "state,action,next_state,reward,terminal\ns,north,end,-500,1",
        *flags,
        f="state,action,dot,ghost\ns,north,0.5,1\n",
    )
    assert (result.json["weights"], result.json["features"]) == (pytest.approx([2.998, -3.004]), ["dot", "ghost"])


def test_unseen_actions_are_named_where_they_would_change_a_number(replay):
    rows, flags = "A,right,B,-1\nB,right,C,-2\nA,right,B,-1\n", ("--alpha", 0.5, "--gamma", 1)
    assert replay(rows, *flags, "--actions", "left,right").json["Q"]["A"]["right"] == -0.75
    alone = replay(rows, *flags)
    assert alone.json["Q"]["A"]["right"] == -1.25
    assert "Q(A, right) = -1.25 or -0.75" in alone.err
    assert "unseen" not in replay(rows.replace("-", ""), *flags).err


@pytest.mark.parametrize("seed", range(5))
def test_without_costs_unseen_actions_change_nothing_and_go_unmentioned(replay, seed):
    rng = random.Random(seed)
    walk = pairwise(rng.choices("ABCDEF", k=12))
    rows = "".join(f"{state},{rng.choice('xyz')},{landing},{rng.randrange(3)}\n" for state, landing in walk)
    alone, with_all = replay(rows), replay(rows, "--actions", "x,y,z")
    assert (alone.json["V"], "--actions" in alone.err) == (with_all.json["V"], False)


def test_a_replay_of_a_thousand_epochs_is_over_before_numba_would_load(qlearn, tmp_path):
    qlearn("--seed", 1, "-e", 1000, "--log", tmp_path / "log.csv")
    program = "import sys; from qcore.cli import run; sys.exit(run(sys.argv[1:]) or 'numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", program, "replay", tmp_path / "log.csv"], capture_output=True, check=True)


def test_a_cached_loop_loads_without_the_compiler():
    pytest.importorskip("numba")
    q = Run(seed=1, engine="compiled").train(20).Q  # fills the cache
    program = """
import json, sys
from qcore import Run
print(json.dumps([Run(seed=1, engine="compiled").train(20).Q, "numba.np.linalg" in sys.modules]))
"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", program])) == [q, False]


def test_first_values_may_name_what_the_log_never_shows(replay):
    result = replay("hall,east,den,0\n", "--q0", "first.csv", first="state,action,q\nden,north,10\n")
    assert result.json["Q"]["hall"] == {"east": 9}
    assert replay("hall,east,den,0\n", "--q0", 10).json["Q"]["hall"] == {"east": 9}


def test_an_end_is_worth_0_whatever_is_given(qlearn, tmp_path):
    assert qlearn("--world", "mitchell", "--q0", 7, "--steps", 0, "--json").json["V"] == dict(
        zip("012345", [7, 7, 0, 7, 7, 7], strict=True)
    )
    (tmp_path / "v.csv").write_text("State;V\n2;5\n")
    result = qlearn("--world", "mitchell", "--method", "td", "--q0", tmp_path / "v.csv", "--json")
    assert (result.json["V"]["2"], "an end is always worth 0" in result.err) == (0, True)


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("--traces replacing", "--traces has no effect"),
        ("-m --ucb 1", "--ucb has no effect"),
        ("-w --epsilon-decay 0.5", "--epsilon-decay has no effect"),
        ("--steps 10 --change 300:epsilon=0", "the change at step 300 has no effect"),
        ("--world baird --steps 20000", "diverging"),
        ("--world jumps -e 2", "2 of 2 epochs were truncated at 250 steps"),
    ],
)
def test_nothing_is_ignored_in_silence(qlearn, flags, note):
    result = qlearn(*flags.split(), "--seed", 1)
    assert (result.status, note in result.err) == (0, True)


def test_no_output_replaces_an_input_or_another_output(qlearn, tmp_path):
    first = tmp_path / "first.csv"
    first.write_text("state,action,q\n3,up,1\n")
    assert "also reads it" in qlearn("--world", "mitchell", "--q0", first, "--log", first).err
    assert "would both write" in qlearn("--log", first, "--save", first).err
    assert first.read_text() == "state,action,q\n3,up,1\n"


def test_greek_letters_print_on_a_windows_console():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for flags, stream in ((["--help"], "stdout"), (["-m", "--epsilon", "0.1"], "stderr")):
        result = subprocess.run(
            [sys.executable, "-m", "qcore", *flags], capture_output=True, env=environment, check=True
        )
        assert "ε-greedy" in getattr(result, stream).decode()


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("my grid.toml", "'my grid.toml'"),
        ("a,b$x.toml", "'a,b$x.toml'"),
        ("Jo's.toml", '"Jo\'s.toml"'),
        ("@a.toml", "'@a.toml'"),
    ],
)
def test_the_command_is_quoted_alike_for_powershell_and_posix(tmp_path, name, word):
    (tmp_path / name).write_text('map = "S . +1"')
    run = Run(load_world(tmp_path / name), seed=1)
    run.step("left"), run.step("right")
    assert command_for(run) == f"qlearn --world {word} --seed 1 -w -k 2 -d --force '1:2,2:3' --steps 2"
    assert shlex.split(command_for(run))[2] == name


def test_without_numba_the_numbers_are_the_same():
    flags = ["--world", "maze", "--method", "dyna-q", "--planning", "30", "-e", "5", "--seed", "1"]
    program = f"import sys; sys.modules['numba'] = None; from qcore.cli import main; main({[*flags, '--json']})"
    without = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    compiled = Run("maze", method="dyna-q", planning=30, seed=1, engine="compiled").train(5)
    assert json.loads(without.stdout)["Q"] == compiled.Q


def test_a_cache_that_cannot_be_written_costs_only_time():
    program = """
import numba.core.caching as caching, sys
def refuse(*arguments): raise OSError(28, "No space left on device")
if sys.argv[1] == "read-only": caching._CacheLocator.ensure_cache_path = refuse
else: caching.IndexDataCacheFile.save, caching.IndexDataCacheFile.load = refuse, lambda *arguments: None
from qcore.runtime.compiling import compiled
from qcore.runtime.draws import stream_key
print(compiled(stream_key, sys.argv[1])(1))
"""
    for fault in ("read-only", "full"):
        result = subprocess.run([sys.executable, "-c", program, fault], capture_output=True, text=True)
        assert (result.stdout, result.stderr) == (f"{stream_key(1)}\n", "")


def test_a_log_that_just_stops_is_summed_whole_and_says_what_it_assumed(replay):
    rows = "A,go,B,1\nB,go,C,5\n"
    assert replay(rows, "--method", "mc-prediction", "--gamma", 1).json["V"] == {"A": 6, "B": 5, "C": 0}
    assert replay(rows, "--method", "td", "--n-step", 4, "--alpha", 1, "--gamma", 1).json["V"]["A"] == 6
    assert "summed as far as state A" in replay(rows + "C,go,A,0\n", "--method", "mc-control").err
    assert "stops in state C, which counts as worth 2" in replay(rows, "--q0", 2).err
