"""What depends most on the browser, in Firefox: keys, the slider, dragging, files and the history."""

import json
import os

import pytest
from marionette_driver.keys import Keys

from qcore import Run
from qcore.text.numerals import compact
from tests.browser.firefox import firefox, firefox_path

_TEXTS = "(selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent)"
_STATE_0 = (
    "[...document.querySelectorAll('.diagram .state')].find((each) => each.querySelector('.name').textContent == 0)"
)
_ON_SCREEN = """(x, y) => {
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector('.diagram > svg').getScreenCTM());
    return [point.x, point.y];
}"""


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def window(downloads):
    if firefox_path() is None and not os.environ.get("CI"):
        pytest.skip("Firefox is not installed; FIREFOX may name it")
    assert firefox_path()
    with firefox(downloads) as opened:
        yield opened


def step_count(window):
    return int(window.find(".step-count").text.replace(",", ""))


def test_keys_step_and_the_slider_seeks(window, server):
    window.open(f"{server.url}/?seed=5")
    window.press("n", Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    run = Run("starter", seed=5).train(10)
    run.step()
    numbers = window.evaluate(_TEXTS, "[data-figure=q] [data-part=numbers] text")
    assert (step_count(window), numbers) == (run.steps, [compact(value) for value in run.q[run.visits > 0]])
    assert window.find("[data-chart] .scatterlayer path").is_displayed()

    slider = window.find("[aria-label=Timeline]")
    x, y, width, height = (slider.rect[side] for side in ("x", "y", "width", "height"))
    window.drag((x + width - 10, y + height / 2), (x + width / 2, y + height / 2))
    halfway = step_count(window)
    assert halfway == pytest.approx(run.steps / 2, abs=2)
    window.press(Keys.ARROW_RIGHT)
    assert step_count(window) == int(slider.get_property("value")) == halfway + 1


def test_a_frame_does_not_move_a_slider_that_is_held(window, server):
    window.open(f"{server.url}/?seed=5&step=400")
    slider = window.find("[aria-label=Timeline]")
    x, y, width, height = (slider.rect[side] for side in ("x", "y", "width", "height"))
    window.hold((x + width / 2, y + height / 2))
    held = step_count(window)
    window.press("r")
    seen = (step_count(window), int(slider.get_property("value")))
    window.let_go()
    assert seen == (0, held)
    assert step_count(window) == held


def test_a_state_is_dragged_and_stays_through_a_reload(window, server):
    def place():
        return window.evaluate(f"() => {_STATE_0}.dataset.at.split(' ').map(Number)")

    window.open(f"{server.url}/state_diagram?world=mystery&seed=1&strategy=random&step=3000")
    before = place()
    window.drag(window.evaluate(_ON_SCREEN, *before), window.evaluate(_ON_SCREEN, 115, 120))
    assert before != place() == [100, 100]
    window.reload()
    assert place() == [100, 100]


def test_a_run_is_downloaded_and_uploaded_again(window, server, downloads):
    window.open(f"{server.url}/?world=maze&seed=1&step=20")
    window.click("Save and share")
    window.click("Save this run")
    saved = downloads / "run.json"
    # The file is empty until the whole download takes its place.
    window.wait_until(lambda: saved.exists() and saved.stat().st_size)
    assert json.loads(saved.read_text(encoding="utf-8"))["step"] == 20
    window.press("r")
    assert step_count(window) == 0
    window.find("[data-act=open-run]").send_keys(str(saved))
    window.settle()
    assert step_count(window) == 20


def test_a_reload_keeps_the_newest_step_and_a_link_replaces_it(window, server):
    link = f"{server.url}/?world=maze&seed=1&step=7"
    window.open(link)
    window.press(Keys.ARROW_RIGHT)
    window.evaluate("(link) => history.replaceState(history.state, '', link)", link)  # an address that lags
    window.reload()
    assert step_count(window) == 8
    window.open(link)
    assert step_count(window) == 7
