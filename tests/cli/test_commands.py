import csv
import os
import re
import select
import signal
import subprocess
import sys
import time

import networkx as nx
import pytest

from qcore import Run
from qcore.cli import COMMANDS


def test_the_output_is_the_homeworks_to_the_letter(qlearn):
    result = qlearn("--world", "mitchell", "-r", "--seed", 1)
    steps = Run("mitchell", strategy="random", seed=1).train().steps
    assert result.out == (
        "state: 0 V: 90.0\nstate: 1 V: 100.0\nstate: 2 V: 0.0\nstate: 3 V: 81.0\nstate: 4 V: 90.0\nstate: 5 V: 100.0\n"
        "Average reward per epoch: 100.0\n"
        f"Average steps per epoch: {steps / 100:.1f}\nAverage reward per step: {10_000 / steps:.1f}\n"
    )
    assert (result.status, result.err) == (0, "")


def test_there_is_no_negative_zero(qlearn):
    assert min(qlearn("--world", "aima", "-e", 2, "--seed", 1, "--json").json["V"].values()) < 0
    assert "-0.0\n" not in qlearn("--world", "aima", "-e", 2, "--seed", 1).out


def test_a_new_seed_is_named_and_repeats_the_run(qlearn):
    first = qlearn()
    seed = re.search(r"--seed (\d+)", first.err)[1]
    assert qlearn("-w", "-d", "-k", 2, "-e", 100, "--seed", seed).out == first.out
    assert len({qlearn("--json").json["seed"] for _ in range(3)}) > 1


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ("-d -p 0.3", "-p has no effect"),
        ("-m -k 5", "-k has no effect"),
        ("--world gym:FrozenLake-v1 -p 0.2", "its own probabilities"),
        ("--max-steps 2", "100 of 100 epochs were truncated"),
    ],
)
def test_notes_take_one_line_on_stderr(qlearn, arguments, note):
    result = qlearn(*arguments.split(), "--seed", 1)
    assert (result.status, result.err.count("\n")) == (0, 1)
    assert note in result.err


def test_p_alone_implies_n(qlearn):
    assert qlearn("-p", "0,1", "--seed", 1).out == qlearn("-n", "--seed", 1).out != qlearn("--seed", 1).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-k 0", "k must be a finite number above 0"),
        ("-k -1e-3", "k must be a finite number above 0"),
        ("-k nan", "-k must be a finite number"),
        ("-e 0", "epochs"),
        ("-e 2.5", "whole number"),
        ("-p 2", "p must be"),
        ("-m -r", "Choose one of"),
        ("-d -n", "not allowed with"),
        ("--bogus", "--bogus"),
        ("slove", "There is no command 'slove'"),
        ("--world nowhere", "There is no world 'nowhere'"),
        ("--world missing.csv", "missing.csv: No such file"),
        ("--world missing.so", "missing.so: No such file"),
        ("--world mystery:x", "N must be a whole number"),
        ("--world gym:Nope-v0", "Gymnasium cannot make"),
        ("--world gym:FrozenLake-v1 -d", "--alpha 1"),
        ("--log no/such/folder.csv", "no such folder"),
        ("sweep --runs 0", "--runs"),
        ("sweep -k 1,x", "'x'"),
        ("sweep --runs 2000000 -e 1,2 --seed 1", "Too many results"),
        ("trials --cells 2", "--cells"),
        ("trials --rewards 1", "two rewards"),
        ("trials --trial 3:LUR", "'lur' is not an action"),
        ("diagram -o picture.png", "must end in"),
        ("questions", "-o"),
        ("app --port 99999", "--port"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(qlearn, arguments, cause):
    result = qlearn(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_no_command_overwrites_its_own_input(qlearn, examples, tmp_path):
    (world := tmp_path / "w.csv").write_text(text := (examples / "racing.csv").read_text())
    assert qlearn("--world", world, "--log", world).status == qlearn("sweep", "--world", world, "-o", world).status == 2
    assert world.read_text() == text


@pytest.mark.parametrize(
    "flags", ["", "-p 0.2", "--world aima", "--world cliff --max-steps 30", "--world gym:Taxi-v4 -e 5"]
)
def test_replaying_a_log_gives_the_runs_own_values(qlearn, tmp_path, flags):
    learned = qlearn(*flags.split(), "--seed", 1, "--log", tmp_path / "log.csv", "--json").json
    replayed = qlearn("replay", tmp_path / "log.csv", "--world", learned["world"], "--json").json
    assert (replayed["Q"], replayed["steps"]) == (learned["Q"], learned["steps"])


def test_a_saved_run_can_be_taken_up_again(qlearn, tmp_path):
    qlearn("-n", "--seed", 1, "-e", 30, "--save", tmp_path / "run.json")
    assert qlearn("--open", tmp_path / "run.json", "-e", 70).out == qlearn("-n", "--seed", 1).out
    assert qlearn("--open", tmp_path / "run.json").out == qlearn("-n", "--seed", 1, "-e", 30).out


def test_solve_and_worlds(qlearn):
    assert qlearn("solve", "--world", "book").out.startswith("state: 0 V: 0.6450\n")
    assert qlearn("solve", "--world", "book", "-d", "--gamma", 0.5, "--json").json["Q"]["2"]["right"] == 0.5
    assert {"mystery", "corridor", "mitchell", "aima", "book", "cliff", "maze"} < set(qlearn("worlds").out.split())


def test_trials(qlearn):
    document = qlearn("trials", "--json").json
    assert document["trials"][1]["weights"] == pytest.approx([0.166825, 0.075, 0, 0.092575, -0.00075], abs=1e-12)
    assert (document["representable"], document["representable_from_start"]) == (False, True)
    assert "w0 = 0.166825, w1 = 0.075, w2 = 0, w3 = 0.092575, w4 = -0.00075" in qlearn("trials").out
    other = qlearn(
        "trials", "--cells", 4, "--rewards", "-1,2", "--alpha", 0.5, "--trial", "1:LL", "--trial", "3:RR", "--json"
    )
    assert [trial["td_errors"] for trial in other.json["trials"]] == [[0, -1], [2.5]]
    assert "runs on after the exit" in other.err
    checked = qlearn("trials", "--check", "2:0.1 0 0 0.1 0").out
    assert "reset between trials" in checked
    assert "0.1668" not in checked


def test_diagram_from_a_run_and_from_its_log(qlearn, tmp_path):
    fresh = qlearn("diagram", "--seed", 1, "--json", "-o", tmp_path / "d.graphml").json
    qlearn("-r", "-p", 0.2, "-e", 1000, "--seed", 1, "--log", tmp_path / "log.csv")
    logged = qlearn("diagram", tmp_path / "log.csv", "--json").json
    assert (logged["shape"], logged["edges"], logged["rule"]) == ("grid", fresh["edges"], fresh["rule"])
    assert logged["mismoves"]
    assert sorted(map(tuple, logged["positions"].values())) == [(x, y) for x in range(6) for y in range(5)]
    assert nx.read_graphml(tmp_path / "d.graphml").number_of_edges() == 49


def test_each_run_of_a_sweep_is_an_ordinary_run(qlearn, tmp_path):
    flags = ["-m", "-w", "-k", "1.5,3", "-e", "5,20", "-p", "0,0.2", "--runs", 3, "--seed", 9]
    runs = qlearn("sweep", *flags, "--json", "-o", tmp_path / "runs.csv").json["runs"]
    assert len(runs) == len(list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))) == 36
    assert runs == qlearn("sweep", *flags, "--json", "--threads", 1).json["runs"]
    for row in runs:
        run = Run(**{name: row[name] for name in ("strategy", "k", "p", "seed")}).train(row["epochs"])
        assert (row["steps"], row["reward_per_epoch"], row["steps_per_epoch"], row["reward_per_step"]) == (
            run.steps,
            *run.averages,
        )


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_has_help(qlearn, command):
    with pytest.raises(SystemExit, match="0"):
        qlearn(*command.split(), "--help")


def test_the_plain_command_imports_nothing_heavy(examples):
    script = "import sys; from qcore.cli import run; run([]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=examples.parent
    ).stdout.split()
    assert "numpy" in loaded
    assert not {"numba", "scipy", "networkx", "plotly", "streamlit", "pandas"} & set(loaded)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("arguments", ["-e 1000000000", "sweep -e 1000000000"])
def test_a_long_run_shows_a_bar_and_ctrl_c_stops_it(examples, arguments):
    import termios

    terminal, stderr = os.openpty()
    termios.tcsetwinsize(stderr, (24, 80))
    # Without the handler, a test run started in the background would pass on an ignored SIGINT.
    script = "import signal, qcore.cli; signal.signal(signal.SIGINT, signal.default_int_handler); qcore.cli.main()"
    process = subprocess.Popen([sys.executable, "-c", script, *arguments.split()], stderr=stderr, cwd=examples.parent)
    try:
        shown, deadline = b"", time.monotonic() + 90
        while shown.count(b"%|") < 1 and time.monotonic() < deadline:
            shown += os.read(terminal, 1000) if select.select([terminal], [], [], 1)[0] else b""
        assert b"%|" in shown
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    finally:
        process.kill()
