"""Step through, Value iteration and State diagram, which share one run."""

import json

import pytest

from qcore import Run
from qcore.learning.settings import METHODS, PARAMETERS, STRATEGIES
from tests.screens.tab import Tab

ALPHA = PARAMETERS["alpha"].label
BEFORE_THE_PRIZE = "?seed=1&forced=1:0,2:0,3:3,4:3&step=4&predict=1"


@pytest.mark.parametrize(
    "address", ["?seed=1&furthest=9", "value_iteration", "cs444_weights", "state_diagram?furthest=9"]
)
def test_every_timeline_has_the_same_keys(address):
    tab = Tab(address)
    tab.press("ArrowRight", "PageDown", "ArrowRight", "ArrowLeft")
    assert tab.value("Timeline") == "2"
    tab.press("Space")
    tab.send("tick")
    assert (tab.value("Timeline"), "Pause" in tab.labels(), bool(tab.frame["tick"])) == ("3", True, True)
    tab.press("R")
    tab.send("tick")
    assert (tab.value("Timeline"), tab.frame["tick"]) == ("0", None)


def test_a_change_of_settings_can_be_undone_and_redone():
    tab = Tab("?seed=1&step=50")
    tab.fill("Greediness k", "3")
    tab.click("Non-deterministic")
    assert (tab.run.steps, tab.run.settings.p) == (0, 0.1)
    assert "started again" in tab.notice
    tab.click("Undo: back to First grid, 50 steps")
    assert (tab.run.steps, tab.value("Greediness k")) == (50, "2")
    tab.click("Redo")
    assert (tab.value("Greediness k"), tab.value("Mismove p")) == ("3", "0.1")


def test_a_run_that_undo_left_behind_outlives_the_next_change():
    tab = Tab("?seed=1&step=50")
    tab.choose("World", "maze")
    tab.press("ArrowRight", "U")
    tab.fill("Greediness k", "3")
    tab.press("U", "U")
    assert (tab.run.world.name, tab.run.steps) == ("maze", 1)


def test_a_refused_value_stays_in_its_box_and_changes_nothing():
    tab = Tab("?seed=1&step=50")
    tab.fill("Discount γ", "7")
    assert (tab.value("Discount γ"), tab.run.steps) == ("7", 50)
    assert "from 0 to 1" in tab.texts("refusal")[0]
    tab.fill("Discount γ", "9/10")
    assert (tab.value("Discount γ"), tab.run.steps, tab.texts("problem")) == ("0.9", 50, [])


@pytest.mark.parametrize("count", ["0", "abc", "2.5", ""])
def test_a_bad_epoch_count_runs_nothing(count):
    tab = Tab("?seed=1")
    tab.fill("Number of episodes", count)
    tab.click("episodes")
    assert (tab.run.steps, "Number of episodes must be" in tab.notice) == (0, True)


def test_the_sidebar_follows_the_declarations():
    tab = Tab("?seed=1")
    choices = [("strategy", name) for name in STRATEGIES] + [("method", name) for name in METHODS]
    for setting, name in choices:
        tab.choose(PARAMETERS[setting].label, name)
        assert getattr(tab.run.settings, setting) == name
        acts = {each.attributes.get("data-act") for each in tab.elements()}
        for other, parameter in PARAMETERS.items():
            is_in_use = parameter.is_offered and not tab.run.settings.why_idle(other, tab.run.world)
            assert (f"setting:{other}" in acts) == is_in_use, (name, other)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_drawn_and_one_that_learns_v_shows_no_q(method):
    tab = Tab(f"?method={method}&seed=1&step=40&state=8&d_policy=1&d_aside=coverage", start_job=lambda job: None)
    assert (bool({"q", "q-A"} & tab.pictures.keys()), "history" in tab.figures) == (METHODS[method].learns == "Q", True)
    tab.go_to("state_diagram")
    assert ("8" in tab.texts("name"), tab.texts("problem")) == (True, [])


def test_p_survives_switching_noise_off_and_a_change_of_world():
    tab = Tab("?seed=1&p=0.3")
    tab.click("Non-deterministic")
    assert tab.run.settings.p == 0
    tab.click("Non-deterministic")
    assert tab.run.settings.p == 0.3
    tab.choose("World", "maze")
    assert (tab.run.settings.p, tab.run.settings.gamma) == (0.3, 0.95)
    assert "still with p = 0.3" in tab.notice


def test_a_worlds_own_defaults_do_not_carry_over():
    tab = Tab("?world=aima&seed=1&k=3")
    tab.choose("World", "starter")
    assert tab.run.settings == Run("starter", seed=1, k=3).settings


def test_steering_in_the_past_can_be_undone():
    tab = Tab("?seed=1&step=0&furthest=80")
    tab.press("W")
    assert (tab.run.state, tab.run.furthest) == ("4", 1)
    tab.press("U")
    assert (tab.run.furthest, tab.run.forced) == (80, {})


def test_reset_forgets_moves_chosen_by_hand_and_undo_brings_them_back():
    tab = Tab("?seed=1")
    tab.press("W", "W", "D", "R")
    assert (tab.run.forced, "forced" in tab.link) == ({}, False)
    tab.press("U")
    assert tab.link["forced"] == "1:0,2:0,3:3"


def test_predict_never_gives_the_answer_away():
    tab = Tab(BEFORE_THE_PRIZE + "&d_policy=1")
    tab.press("D")
    assert tab.texts("result")[0].startswith("?")
    tab.send("force:direction", "exit")
    tab.fill("Number of episodes", "x")
    tab.click("episodes")
    assert (tab.run.steps, tab.texts("result")[0][0]) == (5, "?")

    tab.go_to("state_diagram")
    held_back = tab.texts("diagram")[0]
    assert Tab(tab.address).texts("diagram")[0] == held_back
    tab.click("Reveal")
    assert tab.run.steps == 5
    assert ("V = 10" in held_back, "V = 10" in tab.texts("diagram")[0]) == (False, True)


def test_a_greyed_out_move_keeps_the_answer_held_back():
    tab = Tab("?world=mitchell&seed=1&predict=1")
    tab.press("ArrowRight")
    off = [
        each for each in tab.elements() if "aria-disabled" in each.attributes and "force" in each.attributes["data-act"]
    ]
    tab.click(off[0].label)
    assert (tab.run.steps, tab.texts("result")[0][0]) == (1, "?")


def test_a_saved_run_keeps_its_screen():
    tab = Tab("state_diagram?world=mystery&seed=1&step=300&map=1&d_arranged=1&predict=1&held=300&c_answers=0.5")
    saved = tab.download("Save this run")
    assert "c_answers" not in saved
    other = Tab("?world=maze&seed=1&step=4&view=visits")
    other.upload("Open a saved run", "run.json", saved)
    assert (other.page, other.link) == (tab.page, tab.link)
    other.go_to("step_through")
    assert (other.link["map"], "view" in other.link, other.texts("result")[0][0]) == ("1", False, "?")
    other.press("U")
    assert (other.run.world.name, other.run.steps) == ("maze", 4)


@pytest.mark.parametrize("screen", [{"view": "x"}, {"c_answers": "1"}, {"page": "lessons"}])
def test_a_saved_run_with_a_bad_screen_changes_nothing(screen):
    saved = json.loads(Tab("?world=maze").download("Save this run")) | {"screen": screen}
    tab = Tab("?seed=1&step=4")
    tab.upload("Open a saved run", "run.json", json.dumps(saved))
    assert (tab.run.steps, tab.texts("problem")[0].startswith("run.json: ")) == (4, True)


def test_value_iteration_keeps_its_sweep_and_says_so():
    tab = Tab("value_iteration?sweep=2")
    tab.fill("Discount γ", "0.5")
    assert tab.texts("step-count") == ["2"]
    assert ("worked out anew" in tab.notice, "started again" in tab.notice) == (True, False)
