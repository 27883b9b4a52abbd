import pytest

from tests.screens.tab import Tab

EXPLORED = "state_diagram?world=mystery&seed=1&strategy=random&step=3000"


def places(tab):
    states = [each for each in tab.elements() if each.attributes.get("class") == "state"]
    return {each.attributes["data-key"].removeprefix("state "): each.attributes["transform"] for each in states}


def test_a_visitor_without_a_run_gets_a_hidden_world():
    assert Tab("state_diagram").run.world.name == "mystery"
    assert Tab("state_diagram?world=starter").run.world.name == "starter"
    for keys, world in (([], "mystery"), (["ArrowRight"], "starter")):
        tab = Tab()
        tab.press(*keys)
        tab.go_to("state_diagram")
        assert tab.run.world.name == world


def test_moves_survive_steps_exploring_a_restart_and_a_link():
    tab = Tab("state_diagram?world=mystery&seed=1&step=5")
    state = tab.run.state
    tab.send(f"move:{state}", "110 -80")
    before = places(tab)
    assert before[state] == "translate(100 -100)"
    tab.press("E", "X")
    tab.restart_server()
    assert before.items() < places(tab).items()
    assert places(Tab(tab.address)) == places(tab)
    tab.click(f"Undo: moving {state}")
    assert "d_places" not in tab.link


def test_starting_over_can_be_undone_and_another_world_has_no_moves_to_undo():
    tab = Tab(EXPLORED)
    tab.press("O", "O", "O")
    placed = tab.link["d_places"]
    tab.click("Start over")
    tab.press("U")
    assert tab.link["d_places"] == placed
    tab.choose("World", "maze")
    tab.click("Dismiss")
    assert [label for label in tab.labels() if "do" in label[:4]] == ["Undo: back to Hidden world, 3,000 steps"]
    tab.press("U")
    assert tab.link["d_places"] == placed


def test_hints_reach_a_marked_answer_that_gives_no_rule_away():
    tab = Tab(EXPLORED + "&d_marked=1")
    tab.press(*"O" * 31)
    assert (tab.notice.startswith("Every state"), tab.texts("arrangement")[0][0]) == (True, "✓")
    answer = tab.download("Save my answer")
    assert (answer.count("<circle"), "rows of" in answer, "V =" in answer) == (30, False, False)


@pytest.mark.parametrize(
    ("act", "value", "complaint"),
    [("move:99", "0 0", "A state"), ("move:10", "nan 0", "A click"), ("move:0", "0 0", "has not been seen")],
)
def test_a_bad_move_changes_nothing(act, value, complaint):
    tab = Tab("state_diagram?world=mystery&seed=1")
    tab.send(act, value)
    assert (complaint in tab.notice, "d_places" in tab.link) == (True, False)


def test_a_damaged_arrangement_in_a_link_is_named():
    assert "d_places is damaged at" in Tab(EXPLORED + "&d_places=1:0,0_2:10").notice
