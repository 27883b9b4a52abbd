import re

import pytest

from qcore import solve
from qcore.screens.value_iteration.timeline import PlanTimeline
from qcore.worlds import CATALOGUE
from tests.screens.tab import Tab

METHODS = ("value-iteration", "evaluation", "policy-iteration")


def planning(query, **options):
    return Tab(f"value_iteration?{query}", **options)


def column(tab, number):
    """Of the Table panel, by state."""
    rows = [[cell.text for cell in row.children] for row in tab.elements() if row.name == "tr"]
    return {row[0]: row[number] for row in rows[1:]}


def top_row(tab, cells):
    return [round(float(text.replace("−", "-")), 3) for text in list(column(tab, 1).values())[:cells]]


def policy_of(tab):
    actions = {}
    for line in tab.download("This policy (CSV)").splitlines()[1:]:
        state, action = line.split(",")[:2]
        actions.setdefault(state, []).append(action)
    return actions


@pytest.mark.parametrize(
    ("query", "values"),
    [
        ("world=jumps&p_method=evaluation&sweep=1000", [3.309, 8.789, 4.428, 5.322, 1.492]),
        ("world=jumps&sweep=1000", [21.977, 24.419, 21.977, 19.419, 17.477]),
        ("world=jumps&p_method=policy-iteration&sweep=1000", [21.977, 24.419, 21.977, 19.419, 17.477]),
        ("world=corners&p_method=evaluation&sweep=2", [0, -1.75, -2, -2]),
        ("world=corners&p_method=evaluation&sweep=10", [0, -6.138, -8.352, -8.967]),
        ("world=corners&p_method=evaluation&sweep=1000", [0, -14, -20, -22]),
    ],
)
def test_the_books_rows_can_be_read_from_a_link(query, values):
    assert top_row(planning(f"{query}&panels=table"), len(values)) == pytest.approx(values, abs=0.0011)


def test_an_evaluation_shows_one_states_sums():
    sums = planning("world=corners&p_method=evaluation&sweep=2&state=1").texts("sum")
    assert sums[0] == "Q(s1, up) ← −1 + 1 × (−1) = −2"
    assert sums[-1].replace("\xa0", " ") == "V(s1) ← 0.25 × (−2) + 0.25 × (−2) + 0.25 × (−1) + 0.25 × (−2) = −1.75"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("world", ["aima", "jumps", "gym:FrozenLake-v1"])
def test_the_sums_on_screen_add_up(world, method):
    tab = planning(f"world={world}&p_method={method}&sweep=7")
    checked = 0
    for _ in range(8):
        tab.press("]", "ArrowRight")
        for line in tab.texts("sum"):
            if found := re.fullmatch(r"[QV]\(.*?\) ← (.*) [=≈]\s(\S+?)(max|best)?", line):
                sum_text, result = (part.translate(str.maketrans("−×[]\xa0", "-*() ")) for part in found.groups()[:2])
                sum_text = sum_text.replace("max(", "max(-1e9, ")
                assert eval(sum_text) == pytest.approx(float(result), rel=2e-3, abs=2e-3)
                checked += 1
    assert checked >= 20


def test_improvements_are_marked_and_explained():
    tab = planning("world=corners&p_method=policy-iteration&state=1&panels=table")
    tab.press("I")
    assert (top_row(tab, 4), "changes 14 states" in tab.notice) == ([0, -14, -20, -22], True)
    assert tab.texts("sum")[-2:] == ["π(s1) ← left", "It was up, down, left, right."]
    tab.click("Improvement 2")
    assert (top_row(tab, 4), "it is optimal" in tab.notice) == ([0, -1, -2, -3], True)
    tab.press("ArrowLeft")
    assert "The next step finishes the evaluation" in tab.notice


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_no_arrow_bumps_into_a_wall_without_a_discount(method):
    tab = planning(f"world=maze&gamma=1&p_method={method}&sweep=10000&panels=table")
    world = tab.run.world
    for state, best in enumerate(column(tab, 2).values()):
        for name in filter(None, best.split(", ")):
            assert world.outcomes[state][world.action_number(state, name)][0].next_state != state
    assert column(tab, 1)["18"] == "1"


def test_a_policy_is_drawn_by_click_and_key_and_undone():
    tab = planning("world=corners&p_method=evaluation")
    tab.press("E", "D")
    tab.send("click-state:v", "0.27 0.125")
    tab.press("]", "3")
    assert (policy_of(tab)["1"], policy_of(tab)["2"]) == (["left"], ["left"])
    assert PlanTimeline(tab.workspace).frame.values[:3].tolist() == [0, -1, -2]
    tab.press("M", "2")
    assert policy_of(Tab(tab.address))["2"] == ["down", "left"]
    tab.restart_server()
    tab.press("Z", "Z", "Z")
    assert "p_policy" not in tab.link


def test_a_second_click_makes_a_state_random_again():
    tab = planning("world=corners&p_method=evaluation&p_draw=1")
    tab.send("click-state:q", "0.27 0.125")
    tab.send("click-state:q", "0.27 0.125")
    assert "p_policy" not in tab.link


def test_a_policy_is_drawn_in_a_world_without_a_grid():
    tab = planning("world=bias&p_method=evaluation&p_draw=1&sweep=5")
    tab.click("right 50%")
    assert policy_of(tab)["A"] == ["right"]


def test_undo_never_brings_in_another_worlds_policy():
    tab = planning("world=corners&p_method=evaluation&p_draw=1")
    tab.press("1", "2")
    tab.choose("World", "mitchell")
    tab.click("Dismiss")
    assert not [label for label in tab.labels() if "policy" in label and label.startswith("Undo")]


def test_a_policy_that_never_ends_is_named():
    tab = planning("world=corners&p_method=evaluation&p_draw=1&state=1")
    tab.click("up 25%")
    assert "gamma below 1" in tab.texts("problem")[0]


def test_an_uploaded_policy_says_what_was_read_and_a_bad_one_changes_nothing():
    tab = planning("world=mitchell&p_method=evaluation&sweep=9&panels=table")
    tab.upload("Open a policy", "mine.txt", "State;Action\n3;Up\n0;right\n1;right\n".encode("utf-16"))
    assert ("one action in 3 states" in tab.notice, column(tab, 1)["3"]) == (True, "81")
    tab.upload("Open a policy", "bad.csv", "state,action\n3,fly\n")
    assert ("bad.csv: Line 2" in tab.notice, column(tab, 1)["3"]) == (True, "81")


def test_a_link_never_names_a_policy_file(tmp_path):
    path = tmp_path / "policy.csv"
    path.write_text("state,action\n3,up\n0,right\n1,right\n")
    tab = planning(f"world=mitchell&p_method=evaluation&p_policy={path}")
    assert "There is no policy" in tab.texts("problem")[0]
    tab.choose("Policy", "Optimal")
    assert tab.texts("problem") == []


def test_td_learns_the_policy_on_screen():
    tab = planning("world=mitchell&p_method=policy-iteration&seed=1")
    tab.press("E")
    tab.click("Let TD learn this policy")
    assert (tab.page, tab.run.settings.method) == ("step_through", "td")
    assert solve("mitchell", policy=tab.run.settings.policy).start_value == pytest.approx(81)
    assert tab.run.train(20).steps == 60


def test_a_new_step_reward_keeps_the_place_the_policy_and_the_settings():
    tab = planning("world=aima&p=0.1&p_method=evaluation&p_policy=optimal&sweep=3&state=8&seed=1&step=20")
    tab.fill("Reward for each move", "-2")
    assert (tab.texts("step-count"), tab.value("Policy"), tab.link["state"]) == (["3"], "Optimal", "8")
    assert (tab.run.settings.p, "started again" in tab.notice) == (0.1, True)
    assert Tab(tab.address).texts("sum") == tab.texts("sum")
    assert "[−2 + 1 × (−4)]" in tab.texts("sum")[0]
    tab.press("Z")
    assert (tab.run.world.name, tab.run.steps, tab.value("Reward for each move")) == ("aima", 20, "-0.04")


def test_the_end_stays_the_end():
    tab = planning("world=aima")
    tab.press("E")
    tab.fill("Mismove p", "0.5")
    assert PlanTimeline(tab.workspace).frame.values == pytest.approx(solve("aima", p=0.5).values)


def test_sweeps_that_do_not_settle_give_the_exact_value():
    tab = planning("world=jumps&gamma=0.9999&sweep=1000&state=A")
    assert "not settled" in tab.texts("problem")[0]
    assert tab.texts("sum")[-1] == "Its exact value is 20004"


def test_a_large_world_is_planned_in_a_job_and_loses_no_press():
    jobs = []
    tab = planning("world=gym:Taxi-v4", start_job=jobs.append)
    tab.press("ArrowRight", "ArrowRight")
    assert ("Planning over 500 states" in tab.text, len(jobs), bool(tab.frame["tick"])) == (True, 1, True)
    jobs[0].run()
    tab.send("tick")
    assert tab.texts("step-count") == ["2"]


@pytest.mark.parametrize("world", CATALOGUE)
def test_every_world_is_planned_by_every_method(world):
    tab = planning(f"world={world}")
    for title in ("Value iteration", "Policy evaluation", "Policy iteration"):
        tab.click(title)
        tab.press("E")
    assert "it is optimal" in tab.notice
    assert PlanTimeline(tab.workspace).frame.values == pytest.approx(solve(world).values, abs=1e-9)


def test_the_plan_follows_the_rules_now_in_force():
    tab = Tab("?world=mitchell&seed=1&step=20&go_on=1")
    tab.fill("Discount γ", "0.5")
    tab.go_to("value_iteration")
    tab.choose("Panels", "Table")
    tab.press("E")
    assert column(Tab(tab.address), 1)["3"] == "25"
    tab.fill("Reward for each move", "-4")
    assert ("Learning goes on" in tab.notice, tab.run.steps, column(Tab(tab.address), 1)["3"]) == (True, 20, "18")


def test_the_plan_is_for_the_map_on_screen():
    tab = planning("world=shortcut&seed=1&step=3001&p_method=policy-iteration&sweep=10000&panels=table")
    assert float(column(Tab(tab.address), 1)["48"]) == pytest.approx(0.95**9, abs=1e-6)
    tab.click("Let TD learn this policy")
    assert Tab(tab.address).run.train(1).steps == 10


def test_of_long_sums_only_the_best_is_worked_out():
    best, others, value = planning("world=maze&p=0.3&sweep=2&state=35").texts("sum")
    assert (best.startswith("Q(s35, up) ← 0.7 × [0 + 0.95 × 0]"), value.endswith("0")) == (True, True)
    assert others == "Likewise, Q(s35, down) = 0, Q(s35, left) = 0, Q(s35, right) = 0."
