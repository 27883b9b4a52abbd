import csv
import io
import json
import math
import random
import re
import statistics
import sys
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from qcore import InputError, Run, load_world
from qcore.diagram import infer_diagram
from qcore.handout import library_files, library_zip
from qcore.handout.files import matching_flags
from qcore.handout.numbering import numbered
from qcore.worlds import CATALOGUE, load_log
from qcore.worlds.build import make_world
from qcore.worlds.world import Outcome
from tests.handout.built import STRICT, build, loaded, needs_compilers, run_in

pytestmark = needs_compilers
ROOT = Path(__file__).parents[2]
TWO_STARTS = make_world(
    "two starts",
    {"a": {"go": [Outcome(1, 1)]}, "b": {"go": [Outcome(2, 2)], "back": [Outcome(0, -1)]}, "end": {}},
    [(0, 0.25), (1, 0.75)],
)


def native(library, *flags):
    return json.loads(run_in(ROOT, sys.executable, "-m", "qcore", "--world", library, "--json", *map(str, flags)))


@pytest.mark.parametrize("name", ["mystery", "aima", "bias", "blocking", "gym:Taxi-v4"])
def test_it_builds_without_warnings_as_c_and_as_cpp(name, tmp_path):
    build(name, tmp_path)
    run_in(tmp_path, "c++", *STRICT, "-x", "c++", "-c", "world.c", "-o", "plus.o")
    run_in(tmp_path, "c++", *STRICT, "-x", "c++", "walk.c", "-x", "none", "world.o", "-o", "plus")
    run_in(tmp_path, "cc", *STRICT, "-std=c99", "walk.c", "plus.o", "-o", "walk")


def test_the_starters_need_only_the_compiled_form_and_their_logs_can_be_read(tmp_path):
    build("mystery", tmp_path)
    (tmp_path / "world.c").unlink()
    run_in(tmp_path, "cc", *STRICT, "walk.c", "world.o", "-o", "walk")
    true_edges = set(infer_diagram(Run("mystery", strategy="random", seed=1).train(500)).edges)
    for command in (["./walk"], [sys.executable, "walk.py"]):
        (tmp_path / "steps.csv").write_text(run_in(tmp_path, *command))
        run = Run(load_log(tmp_path / "steps.csv"))
        edges = set(infer_diagram(run.seek(run.length)).edges)
        assert (run.epochs, edges <= true_edges, len(edges) > 25) == (100, True, True)


def test_only_the_key_and_the_notes_hold_names():
    world = make_world("secret */", {"=kitchen": {"*/ #error": [Outcome(1, 5)]}, "garden": {}})
    files = library_files(world)
    assert [name for name, text in files.items() if re.search("secret|kitchen|garden|#error", text)] == [
        "world_key.csv",
        "world_notes.txt",
    ]
    assert list(csv.reader(io.StringIO(files["world_key.csv"])))[1:] == [
        ["0", "'=kitchen", "0", "*/ #error"],
        ["1", "garden", "", ""],
    ]
    headers = {
        re.sub(r"(STATES?|ACTIONS) \d+", "", library_files(name)["world.h"]) for name in (world, "cliff", "bias")
    }
    assert len(headers) == 1


@pytest.mark.parametrize("name", ["mystery", "aima", "cliff", "jumps", "blocking"])
def test_a_deterministic_run_is_the_same_to_the_last_bit(name, qlearn, tmp_path):
    flags = ["-d", "-g", "-e", 20, "--seed", 3, "--gamma", 0.9, "--max-steps", load_world(name).step_cap]
    ours, theirs = qlearn("--world", name, "--json", *flags).json, native(build(name, tmp_path), *flags)
    numbers = dict(zip(ours["V"], map(str, numbered(load_world(name)).numbers), strict=True))
    assert {state: theirs["V"][number] for state, number in numbers.items()} == ours["V"]
    assert [theirs[key] for key in ("steps", "truncated_epochs")] == [
        ours[key] for key in ("steps", "truncated_epochs")
    ]


def test_several_starts_are_drawn_from_an_added_one(qlearn, tmp_path):
    result = native(build(TWO_STARTS, tmp_path), "-d", "-r", "-e", 200, "--seed", 1)
    assert [result["V"][state] for state in "012"] == [2.8, 2.0, 0.0]
    library, landings = loaded(TWO_STARTS, tmp_path), Counter()
    for _ in range(4000):
        library.InitializeWorld(0, 0)
        assert (library.GetCurrentState(), library.ApplyAction(0)) == (3, 0)
        landings[library.GetCurrentState()] += 1
    assert landings == pytest.approx({0: 1000, 1: 3000}, abs=100)


@pytest.mark.parametrize("name", sorted(name for name in CATALOGUE if name not in ("blocking", "shortcut")))
def test_every_action_has_the_odds_and_rewards_of_the_original(name, tmp_path):
    world, rng = load_world(name), random.Random(1)
    library, table = loaded(world, tmp_path), numbered(world)
    states = {number: state for state, number in enumerate(table.numbers)}
    seen = defaultdict(Counter)
    library.InitializeWorld(1, 0.25)
    for _ in range(20_000):
        here = library.GetCurrentState()
        action = rng.randrange(library.GetNumActionsOfState(here))
        reward = library.ApplyAction(action)
        landing, ended = library.GetCurrentState(), library.Reset()
        if here != table.entrance:
            seen[states[here], action][states.get(landing), reward, ended] += 1
    for (state, action), counts in seen.items():
        outcomes = world.outcomes_under(0.25, state, action)
        if outcomes[0].reward_sd == 0:
            chances = Counter()
            for each in outcomes:
                is_exit = each.terminal and world.actions[each.next_state]
                chances[None if is_exit else each.next_state, each.reward, each.terminal] += each.probability
            assert counts.keys() <= chances.keys()
            for outcome, chance in chances.items():
                assert abs(counts[outcome] - chance * counts.total()) < 2 + 5 * math.sqrt(chance * counts.total())


def test_noise_on_a_reward_is_gaussian_and_absent_when_deterministic(tmp_path):
    library = loaded(make_world("noisy", {"s": {"pull": [Outcome(0, -0.1, reward_sd=2)]}}), tmp_path)
    library.InitializeWorld(1, 0)
    rewards = [library.ApplyAction(0) for _ in range(40_000)]
    assert (statistics.fmean(rewards), statistics.stdev(rewards)) == pytest.approx((-0.1, 2), abs=0.04)
    assert sum(abs(reward + 0.1) > 4 for reward in rewards) / 40_000 == pytest.approx(0.0455, abs=0.004)
    library.InitializeWorld(0, 0)
    assert library.ApplyAction(0) == -0.1


def test_learning_under_noise_agrees_with_the_original(qlearn, tmp_path):
    flags = ["-r", "-e", 20_000, "--seed", 1, "--alpha", 0.002]
    assert matching_flags(load_world("book")) == " -n -p 0.2"
    theirs = native(build("book", tmp_path), *flags, "-n", "-p", 0.2)["V"]
    exact = qlearn("solve", "--world", "book", "--json").json["V"]
    assert {state: theirs[state] for state in exact} == pytest.approx(exact, abs=0.04)


def test_the_interface_refuses_what_the_handout_says(tmp_path):
    library = loaded("mitchell", tmp_path)
    library.InitializeWorld(0, 0.9)
    assert [library.GetNumActionsOfState(state) for state in (-1, 0, 2, 6)] == [-1, 2, 0, -1]
    assert [library.ApplyAction(action) for action in (-1, 2)] == [-(2**50)] * 2
    assert (library.Reset(), library.GetCurrentState()) == (False, 3)


def test_a_log_is_refused_by_name(examples):
    with pytest.raises(InputError, match=r"trajectory\.csv is a log"):
        library_files(load_log(examples / "trajectory.csv"))


def test_the_zip_holds_the_same_files():
    with zipfile.ZipFile(io.BytesIO(library_zip("cliff"))) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == library_files("cliff")
