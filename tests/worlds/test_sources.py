"""Worlds in saved runs and links, and the rules for ends."""

import contextlib
import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run, load_world, solve
from qcore.worlds import CATALOGUE, world_from_file
from qcore.worlds.build import make_world
from qcore.worlds.formats import gym
from qcore.worlds.formats.whole_file import whole_file
from qcore.worlds.gym_env import WorldEnv
from qcore.worlds.sources import open_world, world_source
from qcore.worlds.world import Outcome, WorldFile

HEADER = "state,action,next_state,reward\n"
JAIL = HEADER + "road,work,home,1\nroad,gamble,jail,5\njail,wait,jail,-2\n"


def table(text):
    return world_from_file(WorldFile("w.csv", text))


def reopened(world):
    return open_world(json.loads(json.dumps(world_source(world))))


def test_a_loop_that_pays_is_an_ordinary_state():
    solution = solve(table(JAIL))
    assert pytest.approx({"road": 1, "jail": -20, "home": 0}) == solution.V
    assert solution.Q["road"] == pytest.approx({"work": 1, "gamble": -13})
    assert table(JAIL.replace("-2", "0")).actions[1] == ()


def test_a_world_may_have_no_end():
    world = table(HEADER + "day,go,night,2\nnight,go,day,0\n")
    assert pytest.approx({"day": 2.6667, "night": 1.3333}, abs=5e-5) == solve(world, gamma=0.5).V


def test_the_step_cap_is_short_only_where_the_agent_can_be_trapped():
    ring = HEADER + "".join(f"{n},go,{(n + 1) % 30},1\n" for n in range(30))
    out_of_reach = HEADER + "road,work,home,1\njail,wait,jail,-2\n"
    assert [table(text).step_cap for text in (JAIL, ring, out_of_reach)] == [100, 300, 1_000_000]
    released = ["starter", "mystery", "corridor", "mitchell", "aima", "book", "cliff", "maze", "prizes"]
    assert {load_world(name).step_cap for name in (*released, *gym.DESCRIPTIONS)} == {1_000_000}


def test_a_source_without_a_version_is_read_as_version_1_read_it():
    old = open_world({"name": "w.csv", "text": JAIL})
    assert (old.name, old.actions[1], solve(old).V["road"]) == ("w.csv", (), 5)
    assert reopened(old).behaves_like(old)
    assert solve(reopened(table(JAIL))).V["road"] == 1
    trap = open_world({"name": "w.csv", "text": HEADER + "a,out,end,1\na,in,b,0\nb,go,c,-1\nc,go,b,1\n"})
    assert trap.step_cap == reopened(trap).step_cap == 1_000_000
    with pytest.raises(InputError, match="Update Qstep"):
        open_world({"name": "w.csv", "text": JAIL, "version": 3})


@pytest.mark.parametrize("name", ["racing.csv", "bridge.toml", "trajectory.csv"])
def test_a_version_1_file_that_reads_the_same_stays_that_file(name, examples):
    source = {"name": name, "text": (examples / name).read_text(), "is_log": name == "trajectory.csv"}
    assert world_source(open_world(source)) == source | {"version": 2, "replayed_in": None}


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_whole_form_holds_any_world(name):
    world = load_world(name)
    again = world_from_file(whole_file(world))
    assert again.behaves_like(world)
    assert (again.grid, again.positions, again.suggested) == (world.grid, world.positions, world.suggested)


def test_a_world_made_in_python_is_saved_whole():
    noisy = Outcome(2, 1.0, reward_sd=2.0)
    world = make_world("mine", {"a": {"go": [noisy]}, "b": {"go": [Outcome(0)]}, "c": {}}, [(0, 0.25), (1, 0.75)])
    assert reopened(world).behaves_like(world)
    assert world.is_random
    assert world.table().reward_sds.tolist() == [[2], [0], [0]]
    assert load_world("starter").table().reward_sds.shape == (0, 1)


@given(st.data())
def test_a_mangled_whole_world_is_refused_or_runs(data):
    document = json.loads(whole_file(load_world("mitchell")).text)
    holder, key = document, data.draw(st.sampled_from(list(document)))
    while isinstance(holder[key], list | dict) and holder[key] and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = data.draw(st.sampled_from([None, -1, 99, 0.5, "x", [], {}, [[]], float("nan")]))
    with contextlib.suppress(InputError):
        assert Run(world_from_file(WorldFile("w.json", json.dumps(document))), seed=0).seek(50).steps == 50


@pytest.mark.parametrize("name", gym.DESCRIPTIONS)
def test_the_frozen_tables_are_gymnasiums_and_need_no_gymnasium(name, monkeypatch):
    live = gym.gym_world(name)
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    frozen = gym.frozen_world(name)
    assert frozen.behaves_like(live)
    assert frozen.grid == live.grid


def test_the_environment_adds_noise_and_checks_actions():
    env = WorldEnv(make_world("w", {"a": {"go": [Outcome(0, 3.0, reward_sd=2.0)]}}))
    env.reset(seed=1)
    rewards = [env.step(0)[1] for _ in range(2000)]
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((3, 2), abs=0.15)
    for action in (1, -1, 0.5, "go"):
        with pytest.raises(InputError, match="from 0 to 0"):
            env.step(action)
