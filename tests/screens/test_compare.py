import json
import random

import pytest

from qcore.learning.settings import METHODS, Settings
from qcore.runs.run import Run
from qcore.screens.compare.comparison import open_comparison
from qcore.screens.compare.timeline import PairTimeline
from qcore.worlds import WorldFile, named_world, world_from_file
from tests.screens.tab import Tab

CLIFF = {"strategy": "epsilon-greedy", "alpha": 0.5, "seed": 1}


def runs(tab):
    return PairTimeline(tab.workspace).runs


def standing(tab):
    return [(run.settings, run.steps, run.epochs, run.values.tolist()) for run in runs(tab)]


def titles(tab):
    [pair] = [each for each in tab.elements() if "pair" in each.attributes.get("class", "").split()]
    return [each.text.partition(" · ")[0] for each in pair.descendants() if each.name == "h3"]


def compared(world, left, right, epochs=0):
    tab = Tab()
    world = named_world(world) if isinstance(world, str) else world
    sides = [Settings.for_world(world, **{"seed": 1} | given) for given in (left, right)]
    open_comparison(tab.workspace, world, *sides, epochs)
    tab.go_to(tab.workspace.page)
    assert [run.settings for run in runs(tab)] == sides
    return tab


def test_it_opens_on_q_learning_against_sarsa_beside_the_cliff():
    tab = Tab("compare")
    assert titles(tab) == ["A Q-learning", "B SARSA"]
    assert tab.texts("shared") == ["Both: Cliff walking, ε-greedy, ε = 0.1, γ = 1, α = 0.5, Seed = 1"]
    # Links leave out what is as the page opens, so this must never change.
    assert [run.settings for run in runs(tab)] == [
        Run("cliff", method=m, **CLIFF).settings for m in ("q-learning", "sarsa")
    ]


def test_one_key_steps_both_and_works_out_each_update():
    tab = Tab("compare")
    tab.press("ArrowRight")
    assert [run.steps for run in runs(tab)] == [1, 1]
    first, second = tab.texts("update")
    assert "max" in first and "max" not in second
    assert all("−0.5" in text for text in (first, second))


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_moves_matches_two_plain_runs_and_back_retraces_it(seed):
    draw = random.Random(seed)
    tab = compared("book", {"epsilon": 0.3}, {"method": "td"})
    plain = [Run("book", run.settings) for run in runs(tab)]
    history = [standing(tab)]
    for _ in range(40):
        key = draw.choice(["ArrowRight", "ArrowRight", "E", "ArrowLeft"])
        tab.press(key)
        if key == "ArrowLeft":
            history = history[:-1] or history
            plain = [run.seek(place[1]) for run, place in zip(plain, history[-1], strict=True)]
        else:
            plain = [run.epoch() if key == "E" else run.seek(run.steps + 1) for run in plain]
            history.append([(run.settings, run.steps, run.epochs, run.values.tolist()) for run in plain])
        assert standing(tab) == history[-1]
    assert history[-1][0][1] != history[-1][1][1]
    assert standing(Tab(tab.address)) == history[-1]
    for position in draw.sample(range(len(history)), 5):
        tab.send("seek", str(position))
        assert standing(tab) == history[position]


def test_the_slider_finds_any_epoch_of_a_long_run():
    tab = compared("mitchell", {"strategy": "random"}, {"k": 1.01}, epochs=5000)
    for epoch in (4999, 3, 2049, 5000, 0, 1024):
        tab.send("seek", str(epoch))
        assert [run.steps for run in runs(tab)] == [
            Run("mitchell", run.settings).train(epoch).steps for run in runs(tab)
        ]


def test_a_step_after_going_back_keeps_the_epochs_ahead():
    tab = Tab("compare?v_moves=20e&v_back=15")
    tab.press("ArrowRight")
    assert tab.link == {"v_moves": "5e,1s,15e", "v_back": "15"}
    tab.press("E", "R")
    assert tab.link == {"v_moves": "5e,1s,15e", "v_back": "21"}


@pytest.mark.parametrize(
    ("speed", "moves"), [("5 steps / s", "2s"), ("100 steps / s", "20s"), ("30 episodes / s", "6e")]
)
def test_play_goes_by_steps_or_by_epochs(speed, moves):
    tab = Tab("compare")
    tab.choose("Speed of Play", speed)
    tab.press("Space")
    tab.send("tick")
    tab.send("tick")
    assert (tab.link["v_moves"], bool(tab.frame["tick"])) == (moves, True)


def test_moves_past_the_end_of_a_log_are_not_counted():
    log = world_from_file(WorldFile("log.csv", "state,action,next_state,reward\nA,go,B,1\nB,go,A,2\nA,go,B,1\n", True))
    tab = compared(log, {"alpha": 0.5}, {"alpha": 1})
    tab.press("ArrowRight", "N", "ArrowRight", "E")
    assert (tab.link["v_moves"], [run.steps for run in runs(tab)]) == ("1s,1e", [3, 3])
    tab.restart_server()
    tab.press("ArrowLeft")
    assert [run.Q["A"]["go"] for run in runs(tab)] == [0.5, 1]


def test_one_learner_goes_on_when_the_other_has_diverged():
    tab = compared("baird", {"alpha": 5}, {"alpha": 0.001})
    tab.open(tab.address + "&v_moves=3000s")
    first, second = runs(tab)
    assert (first.has_diverged, second.steps) == (True, 3000)
    assert tab.texts("problem")[0].startswith("A: The values diverged")
    tab.press("ArrowRight", "ArrowLeft", "ArrowLeft")
    assert (runs(tab)[0].has_diverged, runs(tab)[1].steps) == (True, 2999)


def test_equal_values_have_equal_colours_whatever_each_is_heading_for():
    tab = compared("corners", {"method": "td", "alpha": 1}, {"strategy": "random"})
    tab.press("ArrowRight")
    assert [run.values.min() for run in runs(tab)] == [-1, -1]
    assert "≤ −22" in tab.texts("legend")[0]
    tab.press("Q")
    painted = [[each.attributes["fill"] for each in tab.parts(name, "tiles")] for name in "ab"]
    assert painted[0] == painted[1]
    assert "it learns no Q" in tab.text


@pytest.mark.parametrize(
    ("left", "right", "names"),
    [
        ({"alpha": 0.1}, {"alpha": 0.5}, ["A α = 0.1", "B α = 0.5"]),
        ({"k": 2}, {"epsilon": 0.2}, ["A Weighted, k = 2", "B ε-greedy, ε = 0.2"]),
        ({}, {"method": "dyna-q", "planning": 50}, ["A Q-learning", "B Dyna-Q, planning = 50"]),
        ({}, {"seed": 2}, ["A Seed = 1", "B Seed = 2"]),
        ({}, {"p": 0.2}, ["A deterministic, α = 1", "B p = 0.2, α = 1/(1+n)"]),
        ({}, {}, ["A Q-learning", "B Q-learning"]),
    ],
)
def test_each_is_named_by_what_differs(left, right, names):
    assert titles(compared("starter", left, right)) == names


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_take_a_side_and_give_it_back(method):
    tab = Tab("compare?v_world=starter&v_both=epsilon:0.3,alpha:0.5")
    before = standing(tab)
    tab.choose("Method (B)", METHODS[method].title)
    tab.press("E", "ArrowRight", "Q")
    assert (runs(tab)[1].settings.method, tab.texts("problem")) == (method, [])
    assert standing(Tab(tab.address)) == standing(tab)
    tab.choose("Method (B)", "SARSA")
    tab.press("R")
    assert standing(tab) == before


def test_a_setting_is_set_once_until_it_is_set_apart():
    tab = Tab("compare")
    tab.fill("Learning rate α", "0.2")
    tab.press("E")
    tab.choose("Let another setting differ", "Learning rate α")
    assert [(run.settings.alpha, run.epochs) for run in runs(tab)] == [(0.2, 1), (0.2, 1)]
    tab.restart_server()
    tab.fill("Learning rate α (B)", "0.9")
    tab.click("Same method")
    assert (titles(tab), tab.value("Method")) == (["A α = 0.2", "B α = 0.9"], "Q-learning")
    tab.click("Same α")
    assert "set up alike" not in tab.notice
    tab.press("ArrowRight")
    assert (tab.value("Learning rate α"), "set up alike" in tab.notice) == ("0.2", True)


def test_a_restart_can_be_undone_even_after_a_reconnect():
    tab = Tab("compare?v_moves=3e,2s")
    before = standing(tab)
    tab.fill("Chance to explore ε", "0.3")
    assert ([run.steps for run in runs(tab)], "started again" in tab.notice) == ([0, 0], True)
    tab.choose("World", "mystery")
    tab.restart_server()
    assert runs(tab)[1].world.hidden
    tab.press("U", "U")
    assert standing(tab) == before


def test_a_refused_setting_changes_nothing():
    tab = Tab("compare?v_moves=2e")
    before = standing(tab)
    tab.fill("Learning rate α", "3")
    assert ("alpha must be" in tab.notice, tab.value("Learning rate α"), standing(tab)) == (True, "3", before)


def test_the_step_through_run_is_left_alone_until_a_side_is_opened_there():
    tab = Tab("?world=maze&seed=3&step=40")
    tab.go_to("compare")
    tab.press("E", "ArrowRight")
    tab.choose("World", "book")
    tab.press("E")
    assert (tab.run.world.name, tab.run.steps) == ("maze", 40)
    before = standing(tab)
    tab.click("Step through B")
    assert (tab.page, tab.run.settings, tab.run.steps) == ("step_through", *before[1][:2])
    tab.press("E", "U")
    assert (tab.run.world.name, tab.run.steps) == ("maze", 40)
    tab.go_to("compare")
    assert standing(tab) == before
    tab.click("Copy from Step through")
    assert [run.settings for run in runs(tab)] == [tab.run.settings] * 2


def test_an_own_world_and_own_tables_travel_in_the_link():
    table = 'state,action,next_state,reward\n"<b>,x",go,end,1\n"<b>,x",wait,"<b>,x",0\n'
    world = world_from_file(WorldFile("mine.csv", table))
    tab = compared(
        world, {"q0": 'state,action,q\n"<b>,x",go,5\n'}, {"features": "one-hot", "weights": (1, 2)}, epochs=2
    )
    assert standing(Tab(tab.address)) == standing(tab)
    assert [run.epochs for run in runs(tab)] == [2, 2]
    assert "<b>,x" not in tab.regions["main"]


def test_the_curves_are_the_two_runs_own():
    tab = Tab("compare?v_moves=5e")
    for trace, run in zip(json.loads(tab.figures["reward"])["data"], runs(tab), strict=True):
        assert trace["y"] == Run("cliff", run.settings).train(5).curve.reward.tolist()
    for trace, run in zip(json.loads(tab.figures["total"])["data"], runs(tab), strict=True):
        assert (trace["x"][-1], trace["y"][-1]) == (run.steps, run.curve.reward.sum())
    assert json.loads(tab.figures["start"])["data"][2]["y"] == [-13, -13]


def test_a_clicked_state_shows_both_learners_numbers():
    tab = compared("mitchell", {"strategy": "random"}, {"strategy": "random", "gamma": 0.5}, epochs=100)
    tab.send("click-state:1", "0.1 0.1")
    assert "V9050" in tab.texts("aside")[0]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("v_world=nowhere", "There is no world"),
        ("v_a=alpha", "Settings are written as"),
        ("v_a=alpha:1,alpha:0.5", "given twice"),
        ("v_b=speed:3", "There is no setting"),
        ("v_both=planning:3", "has no meaning for q-learning"),
        ("v_moves=3x", "Moves are written as"),
        ("v_moves=3e&v_back=4", "cannot be taken back"),
        ("v_file=%7B", "not valid JSON"),
    ],
)
def test_a_bad_link_says_why_and_offers_a_way_on(query, reason):
    tab = Tab(f"compare?{query}")
    assert reason in tab.texts("problem")[0]
    tab.click("Start a new comparison")
    assert titles(tab) == ["A Q-learning", "B SARSA"]


def test_a_click_on_the_cliff_selects_nothing():
    tab = Tab("compare")
    tab.send("click-state:0", "0.5 0.9")
    assert not any(text.startswith("State") for text in tab.texts("aside"))
    tab.send("click-state:0", "0.46 0.6")
    assert tab.texts("aside")[0].startswith("State 29")
