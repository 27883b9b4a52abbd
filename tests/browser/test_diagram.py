import math
import re

import networkx as nx
from playwright.sync_api import expect

from qcore import load_world
from tests.browser.actions import click, download, press, upload
from tests.browser.driver import settle

EXPLORED = "state_diagram?world=mystery&seed=1&strategy=random&step=3000"
_PLACES = """Object.fromEntries([...document.querySelectorAll('.diagram .state')].map((state) => [
    state.querySelector('.name').textContent, state.getAttribute('transform').match(/-?[\\d.]+/g).map(Number)]))"""
_ON_SCREEN = """([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector('.diagram > svg').getScreenCTM());
    return [point.x, point.y];
}"""


def places(page):
    return page.evaluate(_PLACES)


def hold(page, state, to):
    """Press on a state, and carry it to a place in the picture's pixels."""
    page.mouse.move(*page.evaluate(_ON_SCREEN, places(page)[state]))
    page.mouse.down()
    page.mouse.move(*page.evaluate(_ON_SCREEN, to), steps=2)


def drag(page, state, to):
    hold(page, state, to)
    page.mouse.up()
    settle(page)


def test_a_tangle_is_dragged_into_a_grid_and_marked(visit):
    page = visit(EXPLORED)
    click(page, "Mark it")
    expect(page.locator(".arrangement")).to_contain_text("✗ Not yet")
    # Mirrored, on its side, and a little off each point of the lattice.
    cells = load_world("mystery").grid.cells
    wanted = {str(state): [100 * (row - 2), 100 * (column - 3)] for state, (row, column) in enumerate(cells)}
    for state in sorted(wanted, key=lambda state: math.hypot(*wanted[state])):
        drag(page, state, [wanted[state][0] + 15, wanted[state][1] + 20])
    assert places(page) == wanted
    expect(page.locator(".crossings")).to_have_text("0 crossings left.")
    expect(page.locator(".arrangement")).to_contain_text("✓ Right")
    assert download(page, "Save my answer").count("<circle") == 30

    press(page, "u")
    expect(page.locator(".arrangement")).to_contain_text("29 of 30 states are in place")
    press(page, "y", "e")
    page.reload()
    settle(page)
    assert places(page) == wanted == places(visit(page.url.split("/", 3)[3]))
    press(page, "a")
    expect(page.locator(".rule-sentence")).to_contain_text("5 rows of 6")
    assert places(page) == wanted


def test_edges_follow_before_the_drop_and_a_short_drag_snaps_back(visit):
    page = visit(EXPLORED + "&d_places=1:0,0")
    before = places(page)
    hold(page, "1", [30, 35])
    starts = page.locator('.edges [data-ends~="1"]').evaluate_all("paths => paths.map(path => path.getAttribute('d'))")
    assert len(starts) == 4
    for path in starts:
        ends = [tuple(map(float, end.split(","))) for end in re.split("[ML]", path)[1:]]
        assert min(math.dist(end, (30, 35)) for end in ends) < 3
    page.mouse.up()
    settle(page)
    assert places(page) == before
    press(page, "ArrowRight")
    expect(page.locator(".step-count")).to_have_text("3,001")


def test_the_keyboard_moves_a_state_without_stepping(visit):
    page = visit(EXPLORED + "&d_places=0:0,0_1:100,0")
    page.get_by_role("button", name="Arrange, and state the rule").focus()
    press(page, "Tab", "ArrowRight", "ArrowUp")
    assert [places(page)[state] for state in "01"] == [[200, -100], [100, 0]]
    expect(page.locator(".step-count")).to_have_text("3,000")


def test_a_finger_drags_a_state_without_scrolling(visit):
    page = visit(EXPLORED, size=(390, 700), has_touch=True, is_mobile=True)
    page.locator(".diagram").scroll_into_view_if_needed()
    start, end = (page.evaluate(_ON_SCREEN, place) for place in (places(page)["0"], [100, 100]))
    top, device = page.locator(".diagram").bounding_box()["y"], page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.7), ("touchMove", 1)):
        x, y = (first + share * (last - first) for first, last in zip(start, end, strict=True))
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    assert page.locator(".diagram").bounding_box()["y"] == top
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
    assert places(page)["0"] == [100, 100]


def test_a_large_diagram_zooms_pans_and_keeps_its_start(visit):
    page = visit("state_diagram")
    page.get_by_text("Your log, and exports").click()
    tour = nx.eulerian_circuit(nx.convert_node_labels_to_integers(nx.grid_2d_graph(30, 30)).to_directed(), source=0)
    rows = [f"{state},by {landing - state},{landing}" for state, landing in tour]
    upload(page, "A log from your own program", "big.csv", "state,action,next_state\n" + "\n".join(rows))
    press(page, "a")
    assert (places(page), page.locator(".starts text").first.bounding_box()["height"] > 10) == ({}, True)
    press(page, "+", "+")
    near_the_start = places(page)
    assert "0" in near_the_start
    box = page.locator(".diagram").bounding_box()
    page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 0.9 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.1 * box["height"], steps=2)
    page.mouse.up()
    settle(page)
    assert ("0" in places(page), "345" in places(page), "345" in near_the_start) == (False, True, False)
    click(page, "To the start")
    assert places(page) == near_the_start


def test_the_diagram_grows_in_place_and_arranges_itself(visit):
    page = visit("state_diagram?world=mystery&seed=1&step=20")
    before = places(page)
    press(page, "e", "e", "e")
    after = places(page)
    assert len(after) > len(before) > 3
    assert before.items() <= after.items()
    assert "rows of" not in page.locator(".rule-sentence").inner_text()
    press(page, "h")
    expect(page.locator(".hint")).to_have_count(1)
    press(page, "t")
    expect(page.locator(".rule-sentence")).to_contain_text("It missed")
    press(page, "x", "a")
    expect(page.locator(".rule-sentence")).to_have_text(
        "5 rows of 6; each state joins those above, below, left and right."
    )
    page.wait_for_function(f"new Set(Object.values({_PLACES}).map(at => at[0])).size == 6")
    expect(page.locator(".state title").first).to_contain_text("action 0 →")


def test_a_students_log_becomes_a_diagram(visit):
    page = visit("state_diagram")
    page.get_by_text("Your log, and exports").click()
    rows = [f"{n};cw;{(n + 1) % 7}\n{(n + 1) % 7};ccw;{n}" for n in range(7)] * 30
    upload(page, "A log from your own program", "mine.csv", "State;Action;Next state\n" + "\n".join(rows))
    click(page, "Arrange, and state the rule")
    expect(page.locator(".rule-sentence")).to_contain_text("A ring of 7 states")
    assert download(page, "Save as DOT").count(" -- ") == 7
