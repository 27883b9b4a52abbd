"""What each method shows of its own, and going on after a change."""

import pytest

from qcore import Run
from qcore.learning.settings import METHODS
from qcore.learning.terms import number
from qcore.text.numerals import compact, short
from tests.screens.tab import Tab

ROUTE = "forced=1:0,2:0,3:3,4:3,5:3"  # in starter: up, up, right, right, right, to the prize of 10


def rows(tab):
    [workings] = [element for element in tab.elements() if "workings" in element.attributes.get("class", "")]
    found = [row for row in workings.descendants() if row.name == "tr"]
    return [[cell.text for cell in row.children] for row in found if row.children[0].attributes["scope"] == "row"]


def test_monte_carlo_waits_and_then_sums_each_return():
    tab = Tab(f"?seed=1&method=mc-control&{ROUTE}&step=4&furthest=5")
    assert ("4 steps waiting" in tab.text, tab.drawn("q")) == (True, ["0"] * 4)
    tab.press("ArrowRight")
    assert [row[:2] for row in rows(tab)] == [
        ["Q(s8, up)", "6.56"],
        ["Q(s4, up)", "7.29"],
        ["Q(s0, right)", "8.1"],
        ["Q(s1, right)", "9"],
        ["Q(s2, right)", "10"],
    ]
    tab.click("Q(s0, right)")
    assert tab.texts("term")[2:9:2] == ["0from s0", "0.9γ", "0from s1", "0.81γ²"]


def test_the_window_holds_the_steps_that_wait():
    tab = Tab(f"?seed=1&method=sarsa&n_step=3&{ROUTE}&step=4&furthest=5")
    assert [row[0] for row in rows(tab)] == ["Q(s4, up)", "s1, right", "s0, right"]
    tab.press("ArrowRight")
    assert [(row[0], row[3]) for row in rows(tab)] == [
        ("Q(s0, right)", "8.1"),
        ("Q(s1, right)", "9"),
        ("Q(s2, right)", "10"),
    ]


@pytest.mark.parametrize(("method", "figure"), [("sarsa", "q"), ("td", "v")])
def test_traces_fade_on_the_map(method, figure):
    tab = Tab(f"?seed=1&method={method}&lambda=0.5&alpha=1&{ROUTE}&step=5")
    assert [row[1] for row in rows(tab)] == ["1", "0.45", "0.203", "0.0911", "0.041"]
    opacities = [float(shape.attributes["opacity"]) for shape in tab.parts(figure, "trail")]
    assert (len(opacities), opacities) == (4, sorted(set(opacities)))


def test_double_q_draws_both_tables():
    tab = Tab("?seed=1&method=double-q&step=900")
    for name, table in tab.run.tables.items():
        assert tab.drawn(f"q-{name}") == [compact(value) for value in table[tab.run.visits > 0]]
    own = tab.run.last.updates[0].symbol
    assert [bool(tab.parts(f"q-{name}", "changed")) for name in "AB"] == [name == own for name in "AB"]


def test_imagined_updates_come_one_by_one():
    tab = Tab(f"?seed=1&method=dyna-q&planning=30&{ROUTE}&step=5")
    final, updates, q = tab.drawn("q"), tab.run.last.updates, tab.run.copy().back().q.copy()
    for update in updates:
        tab.press(".")
        state = tab.run.world.state_number(update.state)
        q[state, tab.run.world.action_number(state, update.action)] = update.new
        assert tab.drawn("q") == [compact(value) for value in q[tab.run.visits > 0]]
        assert tab.texts("result")[0].startswith(number(update.new, "").text)
    assert tab.drawn("q") == final
    assert Tab(tab.address).texts("result") == tab.texts("result")
    tab.press("ArrowRight")
    assert "update" not in tab.link


def test_the_model_shows_its_counts():
    tab = Tab("?world=book&seed=1&method=model-based&step=400")
    step = tab.run.last
    own = [each for each in tab.run.model if (each.state, each.action) == (step.state, step.action)]
    assert [row[1:3] for row in rows(tab)[: len(own)]] == [
        [str(each.times), short(each.probability, 3)] for each in own
    ]


def test_ucb_shows_each_bonus():
    tab = Tab("?seed=1&ucb=2&step=500")
    assert all(f"+ {short(option.bonus, 2)}" in tab.text for option in tab.run.last.options)


def test_weights_move_beside_the_heatmaps():
    tab = Tab("?world=corridor&seed=1&features=regions&forced=1:0,2:1,3:0,4:0,5:0,6:0&step=6")
    assert (tab.texts("amount"), tab.texts("up")) == (["0.075"] * 2 + ["0"] * 3, ["▲ +0.075"] * 2)


def test_features_can_be_filled_in_by_keyboard_and_an_edit_undone():
    tab = Tab("?seed=1&features=distance&weights=1,2&edit_features=1")
    tab.fill("f1 in state 0, up", "7")
    tab.click("Add a feature")
    tab.fill("f2 in state 0, up", "1/2")
    assert (tab.run.Q["0"]["up"], tab.run.weights, tab.run.features.active(0, 0)[-1]) == (15, (1, 2, 0), (2, 0.5))
    assert Tab(tab.address).run.Q == tab.run.Q
    tab.press("U", "U")
    assert (tab.run.Q["0"]["up"], len(tab.run.weights)) == (15, 2)


def test_the_page_answers_whether_the_features_can_express_the_optimum():
    tab = Tab("?world=corridor&seed=1&features=regions")
    tab.click("Can these features express the optimal policy?")
    assert tab.texts("verdict")[0].startswith("No. State 3")
    tab.choose("Features", "Coordinates")
    assert tab.texts("verdict")[0].startswith("Yes.")
    assert tab.texts("verdict") == Tab(tab.address).texts("verdict")


@pytest.mark.parametrize("query", [*(f"method={name}" for name in METHODS), "lambda=0.5", "features=regions"])
def test_predict_gives_no_number_away(query):
    tab = Tab(f"?seed=1&{query}&{ROUTE}&step=4&furthest=5&predict=1")

    def drawn():
        return [tab.drawn(name) for name in ("v", "q", "q-A", "q-B") if name in tab.pictures]

    before = drawn()
    tab.press("ArrowRight")
    tab.send("next-update", "1")
    assert drawn() == before
    assert tab.texts("result")[0].startswith("?")
    assert not any("▲" in text or "Q(" in text or "V(" in text for text in tab.texts("workings"))
    tab.press("ArrowRight")
    assert drawn() != before


def test_a_change_can_go_on_is_marked_and_back_undoes_it():
    tab = Tab("?world=cliff&epsilon=0.1&alpha=0.5&seed=1&epochs=500")
    assert "Go on from here" not in tab.labels()
    tab.press("N")
    trained = tab.run.steps
    tab.click("Go on from here")
    tab.fill("Chance to explore ε", "0")
    assert f"From step {trained + 1:,} on: ε = 0" in tab.labels()
    tab.press("E")
    assert (tab.run.steps, tab.value("Chance to explore ε"), Tab(tab.address).run.Q) == (trained + 13, "0", tab.run.Q)
    tab.press(*["ArrowLeft"] * 14)
    assert tab.value("Chance to explore ε") == "0.1"
    tab.press("U")
    assert (tab.run.steps, tab.run.course.changes) == (trained, [])


def test_what_cannot_change_in_mid_run_restarts_and_says_so():
    tab = Tab("?seed=1&step=50&go_on=1")
    tab.choose("Method", "SARSA")
    assert (tab.run.steps, tab.notice.startswith("Method cannot change in mid-run")) == (0, True)


def test_a_wall_moves_under_a_learner_that_goes_on():
    tab = Tab("?seed=1&strategy=random&step=2000&go_on=1&walls=1")
    learned = tab.run.Q
    tab.send("click-state:v", "0.375 0.5")  # the wall
    tab.send("click-state:q", "0.375 0.1")  # the cell above it
    assert {state: tab.run.Q[state] for state in learned} == learned
    tab.send("seek", "9000")
    assert (tab.run.Q["4"]["right"], tab.run.V["8"]) == pytest.approx((7.29, 6.561))
    assert tab.run.Q["0"]["right"] == pytest.approx(0.9 * tab.run.V["0"])
    tab.restart_server()
    assert tab.run.steps == 9000
    tab.send("click-state:v", "0.1 0.9")
    assert "The start and the ends stay" in tab.notice


def test_the_page_says_why_the_homeworks_alpha_is_slow():
    steps = Run("aima", seed=1).train(20_000).steps
    assert "against an exact 0.705. That is no bug" in Tab(f"?world=aima&seed=1&step={steps}").text
    for query in ("world=aima&alpha=0.05", "world=aima&method=sarsa", "world=prizes&p=0.001&strategy=max-first"):
        assert "no bug" not in Tab(f"?{query}&seed=1&step=60000").text


def test_updates_can_be_written_with_the_td_error():
    tab = Tab(f"?seed=1&alpha=0.5&{ROUTE}&step=5")
    tab.click("Write updates with the TD error")
    assert "Q(s, a) ← Q(s, a) + α · [r − Q(s, a)]" in tab.text


@pytest.mark.parametrize("seed", range(12))
def test_value_moves_back_from_the_goal_within_five_presses(seed):
    tab = Tab(f"?seed={seed}")
    for _ in range(5):
        before = tab.run.q
        tab.click("Next change")
        assert (tab.run.copy().back().q == before).all()
        assert (tab.run.q != before).sum() == 1
    assert "9" in tab.drawn("q")


def test_next_change_stays_put_when_nothing_is_left_to_learn():
    tab = Tab("?seed=1&strategy=random&step=9000")
    tab.click("Next change")
    assert (tab.run.steps, tab.notice.startswith("No value changes in the next 1,000,000 steps")) == (9000, True)


def test_a_step_can_be_typed_and_a_states_changes_paged_through():
    tab = Tab("?seed=1&p=0.1&state=2")
    tab.fill("Go to step", "1,500")
    assert tab.run.steps == 1500
    tab.click("First")
    first = Run("starter", seed=1, p=0.1)
    while first.step().state != "2" or first.last.new_q == 0:
        pass
    assert "Changes 1 to " in tab.text
    tab.click(str(first.steps))
    assert tab.run.steps == first.steps


def test_a_fall_is_called_a_fall_and_a_wall_selects_nothing():
    tab = Tab("?world=cliff&seed=1&forced=1:3&step=1")
    assert "It fell off the cliff, back to state 36, with reward −100." in tab.text
    tab.send("click-state:v", "0.5 0.9")
    assert "state" not in tab.link
    assert "fell" not in Tab("?world=cliff&seed=1&forced=1:2&step=1").text


@pytest.mark.parametrize(
    ("link", "label", "table", "rows"),
    [
        ("", "First values", "My values\nstate;action;q\n\n0;down;1,5\n3;up;2\n", 2),
        ("&method=td", "Policy", "State,Action\n0,right\n1,right\n3,up\n4,up\n5,up\n", 5),
    ],
)
def test_an_uploaded_table_says_what_was_read(link, label, table, rows):
    tab = Tab(f"?world=mitchell&seed=1&step=9{link}")
    tab.upload(f"{label} from a file", "t.csv", table)
    assert f"Read t.csv: {label.lower()}, in {rows} rows. The settings changed" in tab.notice
    tab.press("U")
    assert tab.run.steps == 9
