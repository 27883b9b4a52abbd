import json
import shlex
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from qcore import InputError, Run, links, load_log, load_run, save_run
from qcore.saved import command_for, run_from_json, run_to_json
from qcore.worlds.builtin import corridor_world

CASES = [
    ("mystery:14", {"strategy": "max-first"}),
    ("mystery", {"deterministic": False}),
    ("aima", {"deterministic": True, "gamma": 0.5}),
    ("aima", {"p": 0.0, "epsilon": 0.3, "method": "sarsa", "alpha": 0.5, "max_steps": 9}),
    ("starter", {"strategy": "weighted", "epsilon": 0.3, "k": 1 / 3}),
    ("gym:FrozenLake-v1", {}),
    ("bridge.toml", {}),
    ("racing.csv", {"strategy": "random"}),
]


@pytest.fixture(params=CASES, ids=str)
def run(request, examples, monkeypatch):
    monkeypatch.chdir(examples)
    run = Run(request.param[0], seed=3, **request.param[1])
    for step in (5, 6, 150):
        run.seek(step).step(run.world.actions[run.position][-1])
    return run.seek(300).seek(100)


def assert_same(one, other):
    for name in ("Q", "settings", "steps", "furthest", "forced", "last"):
        assert getattr(one, name) == getattr(other, name)
    assert one.seek(one.furthest).Q == other.seek(other.furthest).Q


def test_a_saved_run_reopens_whole(run, tmp_path):
    save_run(run, tmp_path / "run.json")
    assert_same(load_run(tmp_path / "run.json"), run)


def test_a_link_reopens_the_run(run):
    query = parse_qsl(links.to_query(run, {}))
    assert_same(links.run_from_parameters({name: links.unpack(name, text) for name, text in query}), run)


def test_the_command_shown_reproduces_the_run(run, qlearn):
    result = qlearn(*shlex.split(command_for(run))[1:], "--json")
    assert (result.json["Q"], result.json["steps"]) == (run.Q, 100)
    assert "no effect" not in result.err


def test_replays_and_worlds_made_in_python_are_saved_with_the_run(examples, tmp_path, qlearn, monkeypatch):
    monkeypatch.chdir(tmp_path)
    qlearn("--world", examples / "bridge.toml", "--log", "log.csv", "--seed", 1)
    for world in (load_log("log.csv"), load_log("log.csv", examples / "bridge.toml"), corridor_world(6)):
        run = Run(world, seed=1).seek(50)
        assert_same(run_from_json(run_to_json(run)), run)
    run = Run(load_log("log.csv"), alpha=0.3).seek(40)
    assert qlearn(*shlex.split(command_for(run))[1:], "--json").json["Q"] == run.Q


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent / "data").glob("version-*.json")), ids=lambda path: path.name
)
def test_runs_saved_by_released_versions_still_open(path):
    """These files are never regenerated: they pin the generator, the kernel and the built-in worlds."""
    saved, run = json.loads(path.read_text(encoding="utf-8")), load_run(path)
    assert (run.steps, run.furthest) == (saved["step"], saved["furthest"])
    assert all(run.Q[state] == pytest.approx(row) for state, row in saved["Q"].items())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format version '2'"),
        ({"format": "other"}, "not a saved Qstep run"),
        ({"step": "x"}, "'step' is missing or damaged"),
        ({"step": 10**9}, "The furthest step must be"),
        ({"world": "/etc/passwd"}, "There is no world"),
        ({"world": "gym:os:system"}, "There is no world"),
        ({"world": {"name": "a.so", "text": ""}}, "ends in .toml"),
        ({"forced": "3:9"}, "has no action '9'"),
        ({"settings": {"k": -1}}, "k must be"),
        ({"settings": {"world": 1}}, "There is no setting 'world'"),
        ({"settings": {"seed": 99}}, "does not give the Q values saved"),
    ],
)
def test_damaged_files_are_refused_with_the_cause(change, message):
    document = json.loads(run_to_json(Run(seed=1).train(30))) | change
    with pytest.raises(InputError, match=message):
        run_from_json(json.dumps(document))


def test_long_text_travels_packed_or_stays_on_the_server():
    def pack(text):
        return dict(parse_qsl(links.to_query(Run(), {"file": text})))["file"]

    for text in ("~tilde", "x" * 5000, " ".join(str(n**5) for n in range(5000))):
        packed = pack(text)
        assert len(packed) < 6100
        assert links.unpack("file", packed) == text
    with pytest.raises(InputError, match="no longer holds it"):
        links.unpack("file", "~h0000")
    with pytest.raises(InputError, match="cut short"):
        links.unpack("file", pack("x" * 5000)[:-8])
