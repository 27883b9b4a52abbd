import json
import os
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not (os.environ.get("CI") or shutil.which("c++")), reason="needs C and C++ compilers")
APPLY = "    current = found[act];"


@pytest.fixture
def library(examples, tmp_path):
    """Builds the example, perhaps with changes, and returns a function that runs qlearn against it."""

    def build(source=(), header=(), compiler=("cc",)):
        for name, changes in (("world.c", source), ("world.h", header)):
            text = (examples / name).read_text()
            for old, new in changes:
                assert old in text
                text = text.replace(old, new)
            (tmp_path / name).write_text(text)
        includes = ["-include", "stdio.h", "-include", "math.h"]
        subprocess.run(
            [*compiler, *includes, "-shared", "-fPIC", "world.c", "-o", "world.so"], cwd=tmp_path, check=True
        )

        def qlearn(*arguments):
            command = [sys.executable, "-m", "qcore", *map(str, arguments), "--world", tmp_path / "world.so"]
            return subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=examples.parent)

        return qlearn

    return build


def test_a_library_gives_the_same_numbers_as_the_same_world_in_a_file(library, qlearn, tmp_path):
    (tmp_path / "same.toml").write_text('map = ". . . . 10\\n. . . . .\\n. . . . .\\nS . . 3 ."\nwalls = "block"')
    native = library()
    for options in (["-e", 50], ["-e", 20_000, "-r"], ["-e", 50, "--max-steps", 5, "--method", "sarsa"]):
        theirs = json.loads(native("--seed", 1, "--json", *options).stdout)
        ours = qlearn("--world", tmp_path / "same.toml", "--seed", 1, "--json", *options).json
        assert [theirs[key] for key in ("V", "steps", "truncated_epochs")] == [
            ours[key] for key in ("V", "steps", "truncated_epochs")
        ]
    assert json.loads(native("solve", "--json").stdout)["V"]["15"] == pytest.approx(10 * 0.9**6)


def test_the_library_and_its_header_are_never_overwritten(library, tmp_path):
    native = library()
    for name in ("world.so", "world.h"):
        assert "also reads it" in native("--log", tmp_path / name).stderr


def test_every_command_works_against_a_library(library, qlearn, tmp_path):
    native = library()
    first, again = (
        json.loads(native("-p", 0.3, "--seed", 6, "--json", "--log", tmp_path / "log.csv").stdout) for _ in range(2)
    )
    assert first == again
    assert json.loads(native("replay", tmp_path / "log.csv", "--json").stdout)["V"] == first["V"]
    swept = json.loads(native("sweep", "-p", "0,0.3", "--runs", 3, "--seed", 5, "--json").stdout)["runs"]
    assert (swept[4]["seed"], swept[4]["steps"]) == (6, first["steps"])
    assert swept[1]["steps"] != first["steps"]
    assert json.loads(native("diagram", "-p", 0.2, "--seed", 1, "--json").stdout)["rule"].startswith("4 rows of 5")
    assert native("questions", "-o", tmp_path / "report.html", "--runs", 5).returncode == 0
    assert "4 rows of 5" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "build",
    [
        {
            "header": [
                ("typedef int State", "typedef unsigned char State"),
                ("float Reward", "long Reward"),
                ("WM_DET 0", "WM_DET 7"),
            ]
        },
        {"header": [("#include <stdbool.h>", "typedef enum { false, true } bool;")]},
        {"header": [("#include <stdbool.h>", "")], "compiler": ("c++", "-x", "c++")},
        {"source": [(APPLY, APPLY + 'puts("moving"); fputs("really", stderr);')]},
    ],
    ids=["other types", "its own bool", "C++", "talkative"],
)
def test_the_headers_types_are_whatever_they_are(library, build):
    result = library(**build)("-r", "-e", 400, "--seed", 1)
    assert (result.stdout.splitlines()[15], len(result.stdout.splitlines()), result.stderr) == (
        "state: 15 V: 5.3",
        23,
        "",
    )


@pytest.mark.parametrize(
    ("build", "message"),
    [
        ({"source": [(APPLY, "*(volatile int *)0 = 1;")]}, "crashed (Segmentation fault"),
        ({"source": [(APPLY, "for (;;);")]}, "hung in ApplyAction("),
        ({"source": [(APPLY, 'puts("giving up"); exit(0);')]}, "It last printed: 'giving up'"),
        ({"source": [(APPLY, "current = 77;")]}, "GetCurrentState returned 77"),
        ({"source": [(APPLY, "return NAN;")]}, "in state 15 returned nan"),
        ({"source": [(APPLY, "return INVALID_REWARD;")]}, "returned INVALID_REWARD"),
        ({"source": [("-1 : list_neighbours(s, found)", "-1 : 99")]}, "above MAX_ACTIONS"),
        ({"source": [("if (!is_absorbing(current)) return false;", "")]}, "Reset() succeeded in the initial state"),
        ({"source": [("bool Reset(", "bool Restart(")]}, "lacks a function of world.h: undefined symbol: Reset"),
        ({"header": [("WM_DET 0", "WM_FIXED 0")]}, "WM_DET"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_library_gives_a_clear_error_and_destroys_nothing(library, build, message, tmp_path):
    (log := tmp_path / "log.csv").write_text("earlier work")
    result = library(**build)("--seed", 1, "--log", log)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert log.read_text() == "earlier work"
    assert not list(tmp_path.glob(".*"))
