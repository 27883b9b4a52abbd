import json

import pytest
from playwright.sync_api import expect

from qcore import Run
from qcore.learning.terms import number
from qcore.text.numerals import compact, short
from tests.browser.actions import choose, click, click_cell, download, drawn, fill, go_to, press, step_count, upload
from tests.browser.driver import settle


def assert_shows(page, run):
    tried = run.visits > 0
    assert step_count(page) == run.steps
    assert drawn(page, "q") == [compact(value) for value in run.q[tried]]
    assert drawn(page, "v") == [compact(v) for v, row in zip(run.V.values(), tried, strict=True) if row.any()]
    assert page.locator(".term.result b").inner_text() == number(run.last.new_q, "").text


def test_stepping_going_back_and_playing_draw_the_right_numbers(visit):
    page, run = visit("?seed=5&p=0.1&speed=30"), Run("starter", seed=5, p=0.1)
    expect(page.locator(".notice")).to_contain_text("Press Next change")
    click(page, "Step")
    assert_shows(page, run.seek(1))
    press(page, "e", "n")
    assert_shows(page, run.train(11))
    assert page.locator(".figures dd").all_inner_texts() == [*map(short, run.averages), "11"]
    press(page, "ArrowLeft", "ArrowLeft")
    assert_shows(page, run.back(2))
    click(page, "Play", then_settle=False)
    page.wait_for_function(f"document.querySelector('.step-count').textContent > {run.steps + 20}")
    press(page, "Space")
    assert_shows(page, run.seek(step_count(page)))
    page.wait_for_timeout(400)
    assert step_count(page) == run.steps
    page.get_by_label("Timeline").fill("77")
    settle(page)
    assert_shows(page, run.seek(77))
    click(page, "Reset")
    assert drawn(page, "q") == []
    click(page, "Until the start has a value")
    assert_shows(page, run.seek(Run("starter", run.settings).train().start_valued[0]))


def test_quick_presses_are_all_taken_in_order_and_the_picture_never_blanks(visit):
    page = visit("?seed=1")
    page.evaluate(
        """() => { window.blanks = 0; (function look() {
            blanks += document.querySelectorAll('[data-figure=v] path').length < 3;
            requestAnimationFrame(look) })() }"""
    )
    press(page, "w", "w", "d", "d", "d", *["ArrowRight"] * 40, *["ArrowLeft"] * 7)
    run = Run("starter", seed=1)
    for action in ("up", "up", "right", "right", "right"):
        run.step(action)
    assert_shows(page, run.seek(38))
    assert page.evaluate("blanks") == 0


def test_predict_mode_holds_the_result_back(visit):
    page = visit("?seed=1&forced=1:0,2:0,3:3,4:3&step=4&predict=1&state=2")
    press(page, "d")
    assert (page.locator(".term.result b").inner_text(), drawn(page, "q"), drawn(page, "v")) == (
        "?",
        ["0"] * 4,
        ["0"] * 4,
    )
    expect(page.locator(".aside")).to_contain_text("0 changes")
    click(page, "Reveal")
    assert (step_count(page), page.locator(".term.result b").inner_text()) == (5, "10")
    assert "10" in drawn(page, "q")


def test_clicking_a_state_shows_the_steps_that_changed_it(visit):
    page = visit("?seed=1&step=600")
    click_cell(page, "q", 0, 2)
    expect(page.locator(".aside h3")).to_contain_text("State 2")
    link = page.locator(".aside button.link").last
    number = int(link.inner_text())
    link.click()
    settle(page)
    step = Run("starter", seed=1).seek(number).last
    assert (step_count(page), step.state, step.old_q) == (number, "2", 0)


def test_the_run_survives_options_pages_and_a_refresh_and_a_restart_can_be_undone(visit):
    page, run = visit("?seed=2"), Run("starter", seed=2)
    press(page, "w", "n")
    run.step("up")
    page.get_by_label("What the heatmaps show").select_option("visits")
    settle(page)
    assert drawn(page, "q") == [str(count) for count in run.train(10).visits.ravel() if count]
    page.get_by_label("What the heatmaps show").select_option("values")
    go_to(page, "State diagram")
    assert step_count(page) == run.steps
    go_to(page, "Step through")
    page.reload()
    settle(page)
    assert_shows(page, run)
    fill(page, "Greediness k", "5")
    assert step_count(page) == 0
    expect(page.locator(".notice")).to_contain_text("the run started again")
    press(page, "u")
    assert_shows(page, run)
    expect(page.get_by_label("Greediness k", exact=True)).to_have_value("2")


def test_keys_work_straight_after_choosing_from_a_list(visit):
    page = visit("?seed=2")
    choose(page, "World", "Dyna maze")
    press(page, "e", "ArrowRight")
    run = Run("maze", seed=2).epoch()
    assert_shows(page, run.seek(run.steps + 1))
    page.get_by_text("Non-deterministic").click()
    settle(page)
    press(page, "Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert "p=0.1" in page.url


def test_the_sidebar_shows_the_runs_settings_on_every_page(visit):
    page = visit("?world=maze&seed=1&k=3&step=50")
    for title in ("State diagram", "Planning", "Step through"):
        go_to(page, title)
        expect(page.get_by_role("combobox", name="World")).to_have_value("maze")
        expect(page.get_by_label("Discount γ", exact=True)).to_have_value("0.95")
    fill(page, "Discount γ", "x")
    assert step_count(page) == 50
    fill(page, "Learning rate α", "1/2")
    assert "alpha=0.5" in page.url
    fill(page, "Learning rate α", "")
    assert "alpha" not in page.url


def test_someone_who_tabs_to_a_button_presses_it_with_space(visit):
    page = visit("?seed=1")
    page.get_by_role("button", name="Step", exact=True).focus()
    press(page, "Tab", "Space")
    assert step_count(page) == Run("starter", seed=1).epoch().steps


def test_a_saved_run_opens_for_another_visitor_who_otherwise_shares_nothing(visit):
    first, second = visit("?world=book&seed=3"), visit("?world=book&seed=3")
    press(first, "d", "n")
    for page in (first, second):
        page.get_by_text("Save and share").click()
    saved = download(first, "Save this run")
    press(second, "ArrowRight")
    assert step_count(second) == 1
    upload(second, "Open a saved run", "bad.json", "{}")
    expect(second.get_by_role("alert")).to_contain_text("bad.json: This is not a saved Qstep run")
    assert step_count(second) == 1
    upload(second, "Open a saved run", "run.json", saved)
    assert (step_count(second), drawn(second, "q")) == (json.loads(saved)["step"], drawn(first, "q"))
    assert len(download(second, "Save its log").splitlines()) == step_count(second) + 1


def test_the_mystery_world_keeps_its_map_until_asked(visit):
    page = visit("?world=mystery&seed=1&step=300")
    assert drawn(page, "v", "scenery") == []
    assert "up" not in page.locator(".screen .by-hand").inner_text()
    click(page, "Reveal map")
    assert "+10" in drawn(page, "v", "scenery")


def test_a_bad_link_says_what_is_wrong(visit):
    expect(visit("?gamma=7").get_by_role("alert")).to_contain_text("gamma must be a finite number from 0 to 1, not 7")


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)])
@pytest.mark.parametrize(
    "query", ["world=starter", "world=cliff&epsilon=0.1&alpha=0.5&method=expected-sarsa", "world=mystery&p=0.1&large=1"]
)
def test_controls_heatmaps_and_equation_fit_without_scrolling(visit, query, size):
    page = visit(f"?{query}&seed=1&step=2000", size)
    for part in page.locator(".screen :is(button, .figure, .term, .explanation p)").all():
        box = part.bounding_box()
        assert box["x"] + box["width"] <= size[0]
        assert box["y"] + box["height"] <= size[1]
    assert page.locator("[data-figure=q]").bounding_box()["height"] > 190
    if "large" not in query:
        expect(page.locator(".sidebar")).to_be_in_viewport(ratio=1)
        wide = page.locator("[data-figure=q]").bounding_box()["width"]
        click(page, "Settings")
        assert page.locator("[data-figure=q]").bounding_box()["width"] > wide


def test_value_iteration_steps_to_the_exact_values(visit):
    page = visit("value_iteration?world=aima")
    press(page, "ArrowRight", "ArrowRight")
    assert drawn(page, "v")[:4] == ["−.08", "−.08", ".752", "1"]
    click(page, "To the end")
    assert drawn(page, "v") == [".812", ".868", ".918", "1", ".762", ".66", "−1", ".705", ".655", ".611", ".388"]
    expect(page.locator(".notice")).to_contain_text("Settled after")
