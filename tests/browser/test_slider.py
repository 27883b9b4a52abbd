"""Dragging the timeline's slider."""

import pytest

from tests.browser.actions import step_count
from tests.browser.driver import settle

# In one task, so that the second move finds the first unanswered.
_AWAY_AND_BACK = """(slider) => {
    for (const value of [7, slider.value]) {
        slider.value = value;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
}"""


def move_along(page, box, share):
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)


@pytest.mark.parametrize(
    "address",
    [
        "?seed=1&step=20000",
        "?world=bias&seed=1&step=2000",  # its states have different buttons
        "?seed=1&step=20000&large=1",
        "state_diagram?world=mystery&seed=1&step=12000",
        "value_iteration?world=aima&sweep=12",
        "compare?v_moves=120e",
    ],
)
def test_a_held_slider_keeps_its_place_and_length(visit, address):
    page = visit(address)
    slider, readout = page.get_by_label("Timeline"), page.locator(".timeline output")
    box, readouts = slider.bounding_box(), set()
    move_along(page, box, 0.99)
    page.mouse.down()
    for share in (0.0, 0.04, 0.5, 0.7):
        move_along(page, box, share)
        settle(page)
        readouts.add(readout.inner_text())
        assert {side: slider.bounding_box()[side] for side in box} == pytest.approx(box, abs=0.5)
    assert len(readouts) > 2


def test_a_slider_let_go_where_it_was_taken_leaves_the_run_there(visit):
    page = visit("?seed=1&step=400")
    slider = page.get_by_label("Timeline")
    move_along(page, slider.bounding_box(), 0.995)
    page.mouse.down()
    slider.evaluate(_AWAY_AND_BACK)
    settle(page)
    assert step_count(page) == 7
    page.mouse.up()
    settle(page)
    assert (step_count(page), slider.input_value()) == (400, "400")
