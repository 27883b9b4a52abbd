"""Nothing that a visitor did is lost: not to a cut, a restart, a quick click or a stray edit."""

import json
import os
import sys
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from qcore import Run
from tests.browser.actions import choose, click, click_cell, download, drawn, fill, go_to, press, step_count, upload
from tests.browser.driver import server_output, serving, settle
from tests.browser.relay import Relay
from tests.screens.test_links import long_log

GRID = "The same as text"


def wait_for_connection(page, state="CONNECTED"):
    selector = "[data-test-connection-state=CONNECTED]"
    page.wait_for_selector(selector, state="attached" if state == "CONNECTED" else "detached")


def test_a_cut_connection_costs_nothing(visit):
    short_memory = os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with serving(env=short_memory) as server, closing(Relay(server.port)) as relay:
        page = visit("?world=maze&seed=1", url=relay.url)
        visits = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda sent: visits.append(b"opening" in sent)))
        press(page, *["ArrowRight"] * 5)
        # A short cut, which the server outlasts, and then two after which it has forgotten the visitor.
        for steps, seconds in ((7, 0), (9, 2.5), (11, 2.5)):
            relay.cut()
            wait_for_connection(page, "lost")
            page.keyboard.press("ArrowRight")
            time.sleep(seconds)
            relay.mend()
            wait_for_connection(page)
            settle(page)
            press(page, "ArrowRight")
            assert (step_count(page), page.url) == (steps, f"{relay.url}/?world=maze&seed=1&step={steps}")
        assert sum(visits) >= 2
        assert "Traceback" not in server_output(server)


def test_a_restart_keeps_the_grid_the_undo_list_and_a_large_upload(visit):
    with serving() as server:
        idle = visit(url=server.url)
        seed = idle.get_by_label("Seed", exact=True).input_value()
        page = visit("?world=maze&seed=1&step=30", url=server.url)
        go_to(page, "Worlds")
        click(page, "Grid editor")
        click_cell(page, "editor", 0, 1)
        grid = page.get_by_label(GRID).input_value()
        click(page, "Replay a trajectory")
        upload(page, "A log", "long.csv", long_log())
        press(page, "ArrowRight", "ArrowRight")
        values, address = drawn(page, "q"), page.url
        assert "file=~h" in address
    wait_for_connection(page, "lost")
    with serving(port=server.port):
        wait_for_connection(page)
        press(page, "ArrowRight", "ArrowLeft")
        assert (step_count(page), drawn(page, "q")) == (2, values)
        page.goto("about:blank")
        wait_for_connection(idle)
        press(idle, "ArrowRight")
        assert idle.url.endswith(f"seed={seed}&step=1")
        idle.close()

    # This time the tab has let go of its memory too, and a second tab has only the link.
    with serving(port=server.port):
        other = page.context.new_page()
        other.goto(address)
        settle(other)
        assert drawn(other, "q") == values
        page.go_back()
        settle(page)
        press(page, "u")
        assert (step_count(page), "world=maze" in page.url, "~h" in page.url) == (30, True, False)
        go_to(page, "Worlds")
        click(page, "Grid editor")
        expect(page.get_by_label(GRID)).to_have_value(grid)
        press(page, "z")
        assert "w_grid" not in page.url


@pytest.mark.parametrize(
    ("address", "label", "text", "button", "expected"),
    [
        ("cs444_weights", "Rate α", "0.5", "Worksheet and key", "α = 0.5"),
        ("cs444_weights", "Trials, one a line", "8:RR", "All updates (CSV)", "0.1,0,0,0,0.1"),
        ("worlds?w_view=editor", GRID, 'map = "S . 7"', "Download (TOML)", "S . 7"),
        ("experiments?e_view=d2&e_runs=5", "Episodes (epochs)", "3, 77", "Table (CSV)", "Random,77,"),
    ],
)
def test_typing_and_clicking_a_download_at_once_gives_the_new_file(visit, address, label, text, button, expected):
    page = visit(address)
    page.get_by_label(label, exact=True).fill(text)
    with page.expect_download() as arriving:
        # As slow as a finger, so that the answer to the typing arrives in the middle of the click.
        page.get_by_role("button", name=button).click(delay=200)
    assert expected in arriving.value.path().read_text(encoding="utf-8")


def test_typing_and_leaving_the_page_at_once_keeps_the_text(visit):
    page = visit("cs444_weights")
    page.get_by_label("Rate α", exact=True).fill("0.25")
    go_to(page, "Lessons")
    assert "?" not in page.url
    page.go_back()
    expect(page.get_by_label("Rate α", exact=True)).to_have_value("0.25")


def test_going_back_from_a_lesson_keeps_its_run(visit):
    page = visit("lessons")
    press(page, "1")
    press(page, "ArrowRight")
    page.go_back()
    expect(page.locator(".card").first).to_be_visible()
    page.go_forward()
    expect(page.locator(".step-count")).to_have_text("1")
    page.reload()
    expect(page.locator(".step-count")).to_have_text("1")


def test_a_reload_in_the_instant_of_a_step_keeps_the_step(visit):
    page = visit("?world=maze&seed=1&step=7")
    # Once the step is on screen, the page gets no chance to write anything more.
    page.evaluate(
        """() => new MutationObserver(() => {
            window.setTimeout = () => {};
            history.replaceState = () => {};
            Storage.prototype.setItem = () => {};
            location.reload();
        }).observe(document.querySelector(".step-count"), { subtree: true, characterData: true, childList: true })"""
    )
    with page.expect_event("load"):
        page.keyboard.press("ArrowRight")
    settle(page)
    assert (step_count(page), page.url.endswith("step=8")) == (8, True)


def test_an_old_entry_of_the_history_does_not_replace_newer_work(visit):
    page = visit("?world=maze&seed=1&step=7")
    go_to(page, "State diagram")
    press(page, "ArrowRight", "ArrowRight")
    page.goto("about:blank")
    with page.expect_event("load"):
        page.evaluate("history.go(-2)")
    settle(page)
    assert (step_count(page), page.url.endswith("/?world=maze&seed=1&step=9")) == (9, True)


def test_a_reload_in_the_instant_of_a_change_of_page_keeps_the_run(visit):
    page = visit("?world=maze&seed=1&step=7")
    go_to(page, "Lessons")
    # The entry that Streamlit makes before the new page's first frame.
    page.evaluate("history.pushState({}, '', '/')")
    page.reload()
    settle(page)
    assert step_count(page) == 7


def test_a_link_wins_over_the_backup_even_if_the_tab_has_shown_it_before(visit):
    page = visit("?world=maze&seed=1&step=7")
    link = page.url
    press(page, "ArrowRight", "ArrowRight")
    page.goto(link)
    settle(page)
    assert step_count(page) == 7
    press(page, "u")
    assert step_count(page) == 9


def test_going_back_from_a_link_shows_the_work_before_it(visit):
    page = visit("?world=maze&seed=1&step=7")
    press(page, "ArrowRight")
    page.goto(page.url.replace("step=8", "step=30"))
    settle(page)
    page.go_back()
    settle(page)
    assert step_count(page) == 8


def test_when_storage_is_full_a_reload_follows_the_address(visit):
    page = visit("?world=maze&seed=1&step=7")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    press(page, "ArrowRight")
    page.reload()
    settle(page)
    assert step_count(page) == 8


def test_a_reload_says_again_what_is_wrong_with_a_link(visit):
    page = visit("?world=nowhere")
    page.reload()
    settle(page)
    expect(page.get_by_role("alert")).to_contain_text("This link cannot be opened")
    assert page.url.endswith("?world=nowhere")


def test_a_save_during_training_holds_the_trained_run(visit):
    page = visit("?world=maze&seed=1&epochs=20000")
    page.get_by_text("Save and share").click()
    page.keyboard.press("n")
    saved = json.loads(download(page, "Save this run"))
    assert saved["step"] == Run("maze", seed=1).train(20000).steps


def test_a_saved_run_keeps_the_screen(visit):
    first = visit("?world=mystery&seed=1&step=300&predict=1")
    click(first, "Reveal map")
    press(first, "ArrowRight")
    first.get_by_text("Save and share").click()
    second = visit("state_diagram?fbclid=abc")
    expect(second.get_by_role("alert")).to_have_count(0)
    upload(second, "Open a saved run", "run.json", download(first, "Save this run"))
    assert "+10" in drawn(second, "v", "scenery")
    expect(second.locator(".term.result b")).to_have_text("?")


def test_an_upload_during_play_opens_once(visit):
    page = visit("?world=maze&seed=1&step=70&speed=30")
    page.get_by_text("Save and share").click()
    saved = download(page, "Save this run")
    choose(page, "World", "4×3 world, free steps")
    click(page, "Play", then_settle=False)
    page.wait_for_function("document.querySelector('.step-count').textContent > 5")
    upload(page, "Open a saved run", "run.json", saved)
    assert step_count(page) == 70
    expect(page.get_by_role("button", name="Undo")).to_contain_text("back to 4×3 world, free steps")


def test_the_feature_table_is_filled_in_by_keyboard_and_undone(visit):
    page = visit("cs444_weights?c_view=features")
    page.get_by_label("f0 in cell 0, LEFT").click()
    page.keyboard.press("Control+a")
    for key in ["1", "2", "Tab", "3", "4", "Tab", "0", ".", "5", "Enter", "7", "Enter"]:
        page.keyboard.press(key, delay=25)
    settle(page)
    expect(page.get_by_label("f2 in cell 1, LEFT")).to_be_focused()
    typed = ["f0 in cell 0, LEFT", "f0 in cell 0, RIGHT", "f0 in cell 1, LEFT", "f1 in cell 1, LEFT"]
    assert [page.get_by_label(label).input_value() for label in typed] == ["12", "34", "0.5", "7"]
    expect(page.get_by_label("Cells", exact=True)).to_have_value("10")
    press(page, "Escape", *"uuuu")
    assert page.url.endswith("?c_view=features")


def test_take_back_can_be_undone(visit):
    page = visit("cs444_weights")
    fill(page, "Trials, one a line", "8:RR\n3:LL", "Control+Enter")
    press(page, "e", "d")
    press(page, *["Backspace"] * 4, "u")
    expect(page.get_by_label("Trials, one a line")).to_have_value("8:RR\n3:LL")


def test_long_learning_shows_its_progress_and_cancel_keeps_what_it_has_learned(visit):
    # Without Numba this takes many minutes, so Cancel cannot come too late.
    program = "import sys; sys.modules['numba'] = None; from qcore.cli import main; main(sys.argv[1:])"
    with serving(command=(sys.executable, "-c", program, "app", "--no-browser", "--port")) as server:
        page = visit("?world=maze&seed=1&epochs=10000000", url=server.url)
        page.keyboard.press("n")
        page.wait_for_selector(".stage progress[value]")
        expect(page.get_by_role("button", name="Cancel")).to_be_in_viewport()
        click(page, "Cancel")
        steps = step_count(page)
        press(page, "ArrowRight")
        assert 0 < steps == step_count(page) - 1
