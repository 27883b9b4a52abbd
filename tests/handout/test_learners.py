"""The whole homework: export a world, link a student's program to it, and have its log marked."""

import json
from pathlib import Path

import pytest

from qcore import cli
from tests.handout.built import STRICT, build, needs_compilers, run_in

pytestmark = needs_compilers
LEARNER = Path(__file__).with_name("learner.c")
# Steps cost something and corners lack actions, so that every slip changes some number.
GRID = 'map = ". . . +10\\n. # . -5\\nS . . ."\nwalls = "block"\nstep_reward = -1\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    (folder / "grid.toml").write_text(GRID)
    build(folder / "grid.toml", folder)
    (folder / "world.c").unlink()
    return folder


@pytest.mark.parametrize(
    ("definitions", "slip", "fitted"),
    [
        ([], None, {}),
        (["GAMMA=0.8"], "wrong_gamma", {"gamma": 0.8}),
        (["ALPHA=0.25"], "wrong_alpha", {"alpha": 0.25}),
        (["FIRST_ALPHA_ONE"], "first_alpha_one", {}),
        (["NEXT_ACTION"], "next_action", {}),
        (["ILLEGAL_ACTIONS"], "illegal_actions", {}),
        (["FIRST_Q=2", "PAST_THE_END"], "past_the_exit", {}),
        (["PAST_THE_RESET"], "into_next_episode", {}),
    ],
)
def test_a_linked_learner_is_diagnosed(definitions, slip, fitted, folder, capsys):
    run_in(folder, "cc", *STRICT, "-I.", *(f"-D{each}" for each in definitions), LEARNER, "world.o", "-o", "learner")
    (folder / "log.csv").write_text(run_in(folder, "./learner"))
    first_values = ["--q0", "2"] if "FIRST_Q=2" in definitions else []
    status = cli.run(["check", str(folder / "log.csv"), "-n", "--json", *first_values])
    [result] = json.loads(capsys.readouterr().out)["results"]
    assert (status, result["right"], result["slip"], result["fitted"]) == (int(bool(slip)), not slip, slip, fitted)
