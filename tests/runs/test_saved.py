import json
import shlex
import warnings
from urllib.parse import parse_qsl

import pytest

from qcore import InputError, Run, load_log, load_run, save_run
from qcore.runs import links, packing
from qcore.runs.command_line import command_for
from qcore.runs.saved import run_from_json, run_to_json
from qcore.worlds.builtin import corridor_world

CASES = [
    ("mystery:14", {"strategy": "max-first"}),
    ("mystery", {"deterministic": False}),
    ("aima", {"deterministic": True, "gamma": 0.5}),
    ("aima", {"p": 0.0, "epsilon": 0.3, "method": "sarsa", "alpha": 0.5, "max_steps": 9}),
    ("starter", {"strategy": "weighted", "epsilon": 0.3, "k": 1 / 3}),
    ("gym:FrozenLake-v1", {}),
    ("bridge.toml", {}),
    ("starter", {"method": "td", "lambda_": 0.5, "policy": "optimal", "p": 0.1, "q0": 2}),
    ("maze", {"method": "dyna-q-plus", "ucb": 0.5, "planning": 3, "change": ["40:epsilon=0.2", "60:alpha=1/n"]}),
    ("aima", {"method": "mc-control", "every_visit": True, "epsilon_decay": 0.9, "change": "50:world=book"}),
    ("cliff", {"method": "sarsa", "n_step": 3, "features": "distance", "weights": (1, -2), "alpha": 0.01}),
    ("racing.csv", {"strategy": "random"}),
]


@pytest.fixture(params=CASES, ids=str)
def run(request, examples, monkeypatch):
    monkeypatch.chdir(examples)
    with warnings.catch_warnings(action="ignore"):
        run = Run(request.param[0], seed=3, **request.param[1])
    for step in (5, 6, 150):
        run.seek(step).step(run.world.actions[run.position][-1])
    return run.seek(300).seek(100)


def assert_same(one, other):
    for name in ("V", "settings", "steps", "furthest", "forced", "last"):
        assert getattr(one, name) == getattr(other, name)
    assert (one.seek(one.furthest).values == other.seek(other.furthest).values).all()


def test_a_saved_run_reopens_whole(run, tmp_path):
    save_run(run, tmp_path / "run.json")
    assert_same(load_run(tmp_path / "run.json"), run)


def test_a_link_reopens_the_run(run):
    query = parse_qsl(packing.to_query(links.run_parameters(run)))
    assert_same(links.run_from_parameters({name: packing.unpack(name, text) for name, text in query}), run)


def test_the_command_shown_reproduces_the_run(run, qlearn):
    result = qlearn(*shlex.split(command_for(run))[1:], "--json")
    assert (result.json["V"], result.json["steps"]) == (run.V, 100)
    assert result.json.get("Q") == (run.Q if run.method.learns == "Q" else None)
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
    ("change", "message"),
    [
        ({"version": 3}, "format version '3'"),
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
        return dict(parse_qsl(packing.to_query({"file": text})))["file"]

    for text in ("~tilde", "x" * 5000, " ".join(str(n**5) for n in range(5000))):
        packed = pack(text)
        assert len(packed) < 6100
        assert packing.unpack("file", packed) == text
    with pytest.raises(InputError, match="neither this server nor this browser holds it"):
        packing.unpack("file", "~h0000")
    with pytest.raises(InputError, match="cut short"):
        packing.unpack("file", pack("x" * 5000)[:-8])
