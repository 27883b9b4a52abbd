"""What a release computed, later ones compute to the last bit. Never regenerate the files in this folder."""

import json
from urllib.parse import parse_qsl

import pytest

from qcore import linear, load_run, save_run
from qcore.runs import links, packing
from tests.released.cases import FOLDER, digest, run_of


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def follow(query):
    return links.run_from_parameters({name: packing.unpack(name, text) for name, text in parse_qsl(query)})


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
def test_every_method_strategy_and_kind_of_world(engine):
    digests = recorded("digests")
    assert {name: digest(run_of(name, engine)) for name in digests} == digests


@pytest.mark.parametrize("name", recorded("saved"))
def test_saved_runs_open_and_can_be_saved_again(name, tmp_path):
    run = load_run(FOLDER / "saved" / name)
    assert digest(run) == recorded("saved")[name]
    save_run(run, tmp_path / name)
    assert digest(load_run(tmp_path / name)) == recorded("saved")[name]


@pytest.mark.parametrize("name", recorded("links"))
def test_links_open_and_can_be_shared_again(name):
    link = recorded("links")[name]
    run = follow(link["query"])
    assert digest(run) == link["digest"]
    assert digest(follow(packing.to_query(links.run_parameters(run)))) == link["digest"]


@pytest.mark.parametrize("name", recorded("training"))
def test_free_training_in_the_corridor(name):
    kind, strategy, start = name.split("/")
    features = linear.halves() if kind == "halves" else linear.with_position(linear.halves())
    result = linear.train(linear.Problem(features), 60, start == "anywhere", strategy=strategy, seed=4)
    assert {"steps": result.steps, "weights": list(result.weights)} == recorded("training")[name]
