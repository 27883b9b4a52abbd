import json
import random
from pathlib import Path
from urllib.parse import urlencode

import pytest

from qcore.screens.base.options import OPTIONS
from tests.released.cases import digest
from tests.screens.tab import Tab

RELEASED_LINKS = json.loads((Path(__file__).parents[1] / "released" / "links.json").read_text(encoding="utf-8"))
RELEASED_OPTIONS = """large lesson speed epochs view panels predict held map state sweep c_view c_cells c_start c_a c_b
    c_alpha c_gamma c_features c_split c_table c_weights c_trials c_at c_drive c_answers c_train c_strategy c_k
    c_epsilon c_seed c_anywhere d_arranged d_truth d_hints d_guess d_rows d_columns d_aside d_values d_policy d_mismoves
    e_view e_world e_runs e_seed e_cap e_hide e_shown e_strategies e_methods e_d1_epochs e_d2_epochs e_d3_k e_d3_epochs
    e_n1_epochs e_n1_p e_n1_k e_n2_p e_n2_epochs e_n2_k e_cliff_epochs e_cliff_alpha e_cliff_epsilon e_sweep_epochs
    e_sweep_k e_sweep_epsilon e_sweep_p e_sweep_alpha e_sweep_gamma w_view w_grid w_brush w_reward w_log w_here"""


def long_log(rows=1500):
    """Too long for a link, even compressed."""
    draw = random.Random(1)
    lines = [f"s{n % 20},go,s{(n + 1) % 20},{draw.random()}" for n in range(rows)]
    return "state,action,next_state,reward\n" + "\n".join(lines)


def test_every_released_option_keeps_its_name():
    assert set(RELEASED_OPTIONS.split()) - set(OPTIONS) == set()


@pytest.mark.parametrize("name", RELEASED_LINKS)
def test_released_links_open_and_can_be_shared_again(name):
    tab = Tab("?" + RELEASED_LINKS[name]["query"])
    assert digest(tab.run) == digest(Tab(tab.address).run) == RELEASED_LINKS[name]["digest"]


def test_a_link_holds_only_what_its_screen_needs():
    tab = Tab("?world=maze&seed=1&gamma=0.5&step=9&view=visits&c_view=check&c_answers=0.1&w_log=x&e_runs=5")
    assert tab.link == {"world": "maze", "seed": "1", "gamma": "0.5", "step": "9", "view": "visits"}
    tab.go_to("value_iteration")
    assert tab.link == {"world": "maze", "gamma": "0.5"}
    tab.go_to("cs444_weights")
    assert tab.link == {"c_view": "check", "c_answers": "0.1"}
    tab.click("Watch")
    assert tab.link == {}
    tab.go_to("step_through")
    assert (tab.run.steps, tab.value("What the heatmaps show")) == (9, "Visit counts")


@pytest.mark.parametrize("part", ["fbclid=a", "gclid=a", "utm_source=a", "mc_eid=a", "msclkid=a"])
def test_tracking_parts_are_ignored(part):
    tab = Tab(f"?world=maze&seed=1&step=5&{part}")
    assert (tab.link, tab.workspace.notice) == ({"world": "maze", "seed": "1", "step": "5"}, None)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"k": "abc"}, "k must be a finite number"),
        ({"sede": "1"}, "unknown part, 'sede'"),
        ({"step": "999999999999"}, "from 0 to 50,000,000"),
        ({"view": "x"}, "view must be one of values, visits, error"),
        ({"world": "examples/racing.csv"}, "There is no world"),
        ({"world": "examples/world.so"}, "There is no world"),
        ({"world": "gym:os:Env-v0"}, "There is no world"),
        ({"file": "{"}, "not valid JSON"),
        ({"file": "~h" + "0" * 32}, "too long to fit in a link"),
        ({"forced": "9"}, "STEP:ACTION"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, cause):
    tab = Tab("?" + urlencode(query))
    assert cause in tab.texts("problem")[0]
    assert tab.run.world.name == "starter"


def test_a_bad_link_stays_in_the_address_until_the_visitor_acts():
    tab = Tab("?world=maze&gamma=7")
    assert tab.link == {"world": "maze", "gamma": "7"}
    tab.click("Step")
    assert tab.link["world"] == "starter"


def test_another_link_in_the_same_tab_shows_just_what_it_says_and_can_be_undone():
    tab = Tab("?world=maze&seed=1&step=40&view=visits&state=3")
    tab.open("?world=book&seed=2")
    assert tab.link == {"world": "book", "seed": "2"}
    tab.click("Undo: back to Dyna maze, 40 steps")
    assert (tab.run.world.name, tab.run.steps) == ("maze", 40)
    assert tab.link["state"] == "3"

    tab.open("cs444_weights?c_trials=8:RR")
    tab.open("cs444_weights")
    assert tab.value("Trials, one a line").startswith("3:")
    tab.press("U")
    assert (tab.value("Trials, one a line"), tab.run.steps) == ("8:RR", 40)


def test_a_restart_keeps_the_run_the_undo_list_and_other_screens_work():
    tab = Tab("worlds?w_view=editor")
    tab.fill("The same as text", 'map = "S . 3"')
    tab.go_to("step_through")
    tab.choose("World", "maze")
    tab.click("episodes")
    maze = tab.run
    tab.choose("World", "book")
    tab.press("ArrowRight")
    tab.go_to("lessons")
    tab.restart_server()
    tab.go_to("step_through")
    assert (tab.run.world.name, tab.run.steps) == ("book", 1)
    tab.press("U")
    assert (tab.run.steps, tab.run.Q) == (maze.steps, maze.Q)
    tab.go_to("worlds")
    assert tab.value("The same as text") == 'map = "S . 3"'
    tab.press("Z")
    assert "+10" in tab.value("The same as text")


def test_a_long_log_survives_a_restart_and_stays_out_of_later_links():
    tab = Tab("worlds?w_view=replay")
    tab.fill("One transition a line", long_log())
    tab.click("Replay it")
    tab.press("ArrowRight", "ArrowRight")
    assert tab.link["file"].startswith("~h")
    learned = tab.run.Q
    tab.restart_server()
    assert (tab.run.length, tab.run.Q, tab.workspace.notice) == (1500, learned, None)
    tab.choose("World", "maze")
    assert "~h" not in tab.address


@pytest.mark.parametrize("part", ["run", "options", "undo"])
def test_a_damaged_backup_is_reported_and_the_rest_is_used(part):
    tab = Tab("?world=maze&seed=1&step=5&view=visits")
    tab.backup[part] = {"run": "world=nowhere", "options": "view=x", "undo": "[1"}[part]
    tab.restart_server()
    assert "cannot be opened" in tab.notice
    assert (tab.run.steps == 5, "view" in tab.link) == (part != "run", part != "options")
