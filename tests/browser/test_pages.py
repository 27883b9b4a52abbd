import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from qcore.screens.catalogue import SCREENS
from tests.browser.actions import click, click_cell, download, drawn, fill, go_to, press, step_count, upload
from tests.browser.driver import settle

HOSTILE = ["![x](y)", "<a href=z>", "=1+1"]
HOSTILE_TABLE = "state,action,next_state,reward\n![x](y),<a href=z>,=1+1,1\n=1+1,![x](y),<a href=z>,2\n"


def test_playing_both_trials_ends_on_the_worksheets_weights(visit):
    page = visit("cs444_weights")
    press(page, "ArrowRight")
    expect(page.locator(".working")).to_contain_text("both Q values are still 0")
    click(page, "Play")
    expect(page.locator(".change.down")).to_have_text(["▼ −0.00075"] * 2)
    expect(page.locator(".amount")).to_have_text(["0.166825", "0.075", "0", "0.092575", "−0.00075"])
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert (
        page.locator(".value").all_inner_texts()
        == ["0.241825"] * 5 + ["0.2594"] * 5 + ["0.166825"] * 5 + ["0.166075"] * 5
    )
    expect(page.locator(".working")).to_contain_text("never visited")
    assert download(page, "All updates (CSV)").endswith("0.166825,0.075,0,0.092575,-0.00075\n")


def test_trials_can_be_typed_and_driven(visit):
    page = visit("cs444_weights")
    fill(page, "Trials, one a line", "8: ⟨RIGHT⟩", "Control+Enter")
    expect(page.locator(".notice")).to_contain_text("stops short of an exit")
    press(page, "e", "d")
    press(page, "ArrowRight", "ArrowLeft", "ArrowLeft", "Backspace")
    expect(page.get_by_label("Trials, one a line", exact=True)).to_have_value("8:RR\n3:L")
    expect(page.locator(".amount")).to_have_text(["0.099", "−0.001", "0", "0", "0.1"])


def test_the_checker_names_a_slip_without_giving_the_key(visit):
    page = visit("cs444_weights?c_view=check")
    fill(page, "Trial 2 weights: w0 to w4", "0.1, 0, 0, 0.1, 0")
    expect(page.locator(".checked")).to_contain_text("reset between trials")
    assert "0.1668" not in page.content()
    click(page, "Optimal policy?")
    expect(page.locator(".verdict")).to_contain_text("No. Cell 3")
    fill(page, "The right half begins at cell", "4")
    expect(page.locator(".verdict")).to_contain_text("Yes.")


def test_the_feature_table_can_be_edited(visit):
    page = visit("cs444_weights?c_view=features&c_at=9")
    fill(page, "f0 in cell 0, LEFT", "0")
    page.wait_for_url("**c_table=**")
    click(page, "Watch")
    # Cell 0, LEFT no longer has the bias, so the first exit moves w1 alone.
    expect(page.locator(".amount")).to_have_text(["0.1", "0.075", "0", "0.1", "0"])


def test_an_experiment_can_be_guessed_revealed_changed_and_opened(visit):
    page = visit("experiments?e_view=d2&e_hide=1")
    expect(page.locator(".finding")).to_have_count(0)
    click(page, "Reveal the answer")
    expect(page.locator(".finding")).to_contain_text("higher under random")
    fill(page, "Episodes (epochs)", "3, 8")
    click(page, "Reveal the answer")  # other values make another question
    expect(page.locator(".finding")).to_contain_text("After 8 epochs")
    assert len(download(page, "Table (CSV)").splitlines()) == 5
    click(page, "Open in Step through")
    expect(page.locator(".figures dd").last).to_have_text("8")
    expect(page.locator(".command")).to_contain_text("--world mystery --seed 0 -m")


def test_a_long_sweep_can_be_cancelled_and_an_endless_one_is_refused(visit):
    page = visit("experiments?e_view=sweep&e_runs=2000")
    box = page.get_by_label("Episodes (epochs)", exact=True)
    box.fill("20000")
    box.press("Enter")
    click(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    fill(page, "Episodes (epochs)", "100000000")
    expect(page.locator(".problem")).to_contain_text("more than the app's limit")


def test_the_editor_redraws_the_exact_values_and_its_world_survives_a_refresh(visit):
    page = visit("worlds?w_view=editor&seed=1")
    click_cell(page, "editor", 0, 1)
    assert drawn(page, "editor")[0] == "5.31"
    click_cell(page, "editor", 2, 1)
    expect(page.locator(".verdict")).to_contain_text("The start is worth 0.")
    press(page, "z")
    click(page, "Learn here")
    press(page, "n")
    before = drawn(page, "q")
    page.reload()
    settle(page)
    assert drawn(page, "q") == before
    expect(page.locator(".command")).to_contain_text("my-grid.toml")


def test_a_bad_upload_keeps_the_run_and_a_pasted_trajectory_replays(visit):
    page = visit("worlds?w_view=files&seed=1&step=30")
    upload(page, "A grid or a table", "ragged.toml", 'map = "S . 1\\n. ."')
    expect(page.get_by_role("alert")).to_contain_text("ragged.toml: Map row 2 has 2 cells")
    click(page, "Replay a trajectory")
    page.get_by_label("One transition a line").fill("state action next_state reward\nb go c 10\na go b -1")
    click(page, "Replay it")
    press(page, *["ArrowRight"] * 3)
    assert (step_count(page), drawn(page, "q")) == (2, ["10", "8"])
    press(page, "u")
    assert step_count(page) == 30


def test_users_names_stay_text_on_every_page(visit):
    file = json.dumps({"name": "![x](y)<a href=z>.csv", "text": HOSTILE_TABLE})
    page = visit(
        "?" + urlencode({"file": file, "step": 3, "state": "=1+1", "e_world": "run", "e_runs": 3, "w_view": "files"})
    )
    assert drawn(page, "v", "names") == ["![x](y)", "=1+1", "<a href=z>"]
    assert all(name in page.locator(".screen").inner_text() for name in HOSTILE)
    for title in ("Planning", "State diagram", "Experiments", "Worlds", "Step through"):
        go_to(page, title)
        expect(page.locator("a[href$='z'], svg a, img[src$='y'], [data-testid=stException]")).to_have_count(0)


@pytest.mark.parametrize("name", SCREENS)
def test_every_page_fits_a_phone(visit, name):
    page = visit(name * (name != "step_through"), size=(390, 844), color_scheme="dark")
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    expect(page.locator(".sidebar")).to_be_hidden()
    if name not in ("worlds", "lessons"):
        click(page, "Settings")
        expect(page.locator(".sidebar .field").first).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-testid=stException], .problem")).to_have_count(0)
