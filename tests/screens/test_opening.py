"""Every page opens a file in the same way, and speaks of boxes where the command speaks of flags."""

import pytest

from qcore.screens.worlds import options
from qcore.worlds import world_from_file
from qcore.worlds.world import WorldFile
from tests.screens.tab import Tab


@pytest.mark.parametrize(
    ("address", "label"), [("worlds?w_view=replay", "A log"), ("state_diagram", "A log from your own program")]
)
def test_a_log_of_unclear_columns_points_to_their_box(address, label):
    tab = Tab(address)
    tab.upload(label, "mine.csv", "1,2,3,4\n5,6,7,8")
    assert (options.LOG_COLUMNS.label in tab.notice, "--" in tab.notice) == (True, False)


def test_a_replay_names_its_settings_and_points_to_the_box_of_actions():
    tab = Tab("worlds?w_view=replay")
    tab.upload("A log", "mine.csv", "state,action,next_state,reward\nb,left,c,-10\na,right,b,0")
    assert "and α = 1, counting unseen actions as 0" in tab.notice
    assert (options.LOG_ACTIONS.label in tab.notice, "--" in tab.notice) == (True, False)


def test_the_diagram_says_what_it_read_and_nothing_about_values():
    tab = Tab("state_diagram")
    tab.upload("A log from your own program", "mine.csv", "state,action,next_state\na,go,b\nb,go,a")
    assert (tab.page, tab.run.steps) == ("state_diagram", 2)
    assert ("mine.csv" in tab.notice, "Does it lack" in tab.notice) == (True, False)


def test_an_offered_world_in_which_nothing_was_done_is_not_put_on_the_undo_list(monkeypatch):
    world = world_from_file(WorldFile("bridge.toml", 'map = "S . 1"'))
    monkeypatch.setattr("qcore.screens.base.offered._offered", {world.name: world})
    tab = Tab("?world=maze&seed=1")
    assert [label for label in tab.labels() if label.startswith("Undo")] == []
