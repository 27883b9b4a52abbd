"""What a newcomer sees, and can make of it."""

import re

import pytest

from qcore.screens.catalogue import SCREENS
from qcore.worlds import CATALOGUE, named_world
from tests.screens.tab import Tab

MOVED_BACK = "The value known there moves back one step, discounted."


@pytest.mark.parametrize("seed", range(40))
def test_value_moves_back_from_the_goal_within_five_presses_and_the_page_says_why(seed):
    tab = Tab(f"?seed={seed}")
    assert "Press Next change" in tab.notice
    for _ in range(5):
        tab.click("Next change")
        if MOVED_BACK in tab.text:
            break
    [update] = tab.run.last.updates
    assert (MOVED_BACK in tab.text, update.next_value, update.new) == (True, 10, 9)


def test_a_step_that_changes_nothing_says_why():
    tab = Tab("?seed=1")
    tab.click("Step")
    assert "Nothing better than 0 is known there, so the value stays 0." in tab.text


def test_predict_keeps_the_reason_back_with_the_result():
    tab = Tab("?seed=1&predict=1")
    tab.click("Step")
    assert "stays 0" not in tab.text


def test_lessons_come_first_and_the_first_screen_points_to_them():
    tab = Tab()
    assert "an episode (epoch)" in tab.notice
    tab.click("take a lesson")
    assert tab.page == next(iter(SCREENS)) == "lessons"


def test_the_method_is_named_before_the_homeworks_equation():
    assert re.search(r"Q-learning: Q\(s, a\) ← .* · homework equation 2", Tab("?seed=1&step=9").texts("update")[0])
    assert "homework equation 3" in Tab("?seed=1&step=9&p=0.1").texts("update")[0]
    assert "homework" not in Tab("?seed=1&step=9&method=sarsa").texts("update")[0]


def test_worlds_are_offered_by_title_under_their_source():
    tab = Tab("?world=aima")
    groups = [each for each in tab.control("World").children if each.name == "optgroup"]
    offered = {
        option.attributes["value"]: (option.text, group.attributes["label"])
        for group in groups
        for option in group.children
    }
    worlds = {name: named_world(name) for name in CATALOGUE}
    assert offered == {name: (world.title, world.source.partition(",")[0]) for name, world in worlds.items()}
    assert (tab.value("World"), "Russell and Norvig" in tab.texts("field")[0]) == ("4×3 world", True)


def test_numbered_states_and_actions_do_not_look_like_values():
    tab = Tab("?world=mystery&seed=1&step=3000")
    step = tab.run.last
    assert tab.texts("entry") == [f"Q(s{step.state}, a{step.action})state {step.state}, action {step.action}"]
    assert tab.texts("next")[0].endswith(f"max Q in s{step.next_state}")
    assert not any(name.isdigit() for name in tab.drawn("q", "names") + tab.drawn("v", "greedy actions"))


@pytest.mark.parametrize("world", ["starter", "cliff", "maze", "crossroads", "gym:Taxi-v4"])
@pytest.mark.parametrize("large", [0, 1])
def test_the_states_in_the_equation_are_labelled_on_the_q_heatmap(world, large):
    tab = Tab(f"?world={world}&seed=2&step=40&large={large}")
    for _ in range(10):
        tab.click("Step")
        named = [re.match(r"Q\((\w+),", tab.texts("entry")[0])[1]]
        named += [text.rpartition(" in ")[2] for text in tab.texts("next")]
        labels = tab.drawn("q", "named states") or tab.drawn("q", "names")
        assert named[0] in labels
        # Taxi's list is too long to show both.
        assert set(named) <= set(labels) or world == "gym:Taxi-v4"


def test_the_heatmap_tells_close_values_apart():
    tab = Tab("value_iteration?world=aima")
    tab.click("To the end")
    assert {".655", ".66"} <= set(tab.drawn("v"))
