"""Every page as it is rendered: from the back row, at a desk, on a phone and in a frame."""

import time
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from qcore.screens.catalogue import HOME, SCREENS
from qcore.screens.lessons.catalogue import LESSONS
from tests.browser.actions import click, drawn, fill, press
from tests.browser.driver import settle

FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8").strip().removesuffix(";")
PROJECTORS = [(1024, 768), (1280, 720), (1920, 1080)]
DESKS = [(1366, 768), (1920, 1080)]
PHONE = (390, 720)
CLIFF = "?world=cliff&seed=1&step=3000&alpha=0.5&epsilon=0.1"
STEPPING = [
    "?seed=1&step=400",
    CLIFF,
    "?world=mystery&seed=1&step=3000&p=0.1",
    "?world=maze&seed=1&step=9000&method=dyna-q",
    "?world=walk19&seed=1&step=900&method=td&lambda=0.8&alpha=0.1",
    "?world=bias&seed=1&step=300&method=double-q",
    "?world=gym:Taxi-v4&seed=1&step=5000",
    "?world=aima&seed=1&step=900&state=8",
    "?world=book&seed=1&step=3000&alpha=1&lesson=noise",
    "compare?v_moves=20e",
    "value_iteration?world=aima&sweep=2",
    "value_iteration?world=maze&sweep=9",
    "cs444_weights?c_at=5",
    "exercises?x_at=3",
    "state_diagram?world=mystery&seed=1&step=2000",
]
OTHERS = [
    "lessons",
    "value_iteration?world=corners&p_method=evaluation&p_draw=1",
    "cs444_weights?c_view=check",
    "cs444_weights?c_view=policy",
    "cs444_weights?c_view=train&c_train=20",
    "cs444_weights?c_view=features",
    "exercises?x_view=check",
    "experiments?e_view=d2&e_runs=3",
    "worlds",
    "worlds?w_view=editor",
]


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    settle(page)


def faults(page, least=0):
    """Charts are drawn again a moment after a change of size, so a fault counts only if it stays."""
    page.evaluate("document.fonts.ready.then(() => {})")
    deadline = time.monotonic() + 10
    while (found := page.evaluate(FAULTS, least)) and time.monotonic() < deadline:
        page.wait_for_timeout(250)
    return found


def below_the_screen(page, selector):
    return page.evaluate(
        """(selector) => [...document.querySelectorAll(selector)]
            .filter((part) => part.getBoundingClientRect().bottom > innerHeight + 1).map((part) => part.textContent)""",
        selector,
    )


def test_every_page_is_measured():
    assert {address.partition("?")[0] or HOME for address in STEPPING + OTHERS} == set(SCREENS)


@pytest.mark.parametrize("address", STEPPING + OTHERS)
def test_nothing_is_cut_off_covered_or_too_small(visit, address):
    page, found = visit(address), {}
    expect(page.get_by_role("alert")).to_have_count(0)
    on_one_screen = ".screen > .explanation .panel > *, .panel.working > :is(h3, .equation)"
    for size in [PHONE, *DESKS]:
        resize(page, size)
        found[size] = faults(page) + (below_the_screen(page, on_one_screen) if size != PHONE else [])
    press(page, "l")
    for size in PROJECTORS:
        resize(page, size)
        found["large", size] = faults(page, size[1] / 45) + below_the_screen(page, on_one_screen)
        for picture in page.locator(".screen .picture").all():
            assert picture.bounding_box()["height"] > size[1] / 10
    assert {size: some for size, some in found.items() if some} == {}


def test_the_first_screens_buttons_take_one_row_on_a_laptop(visit):
    buttons = visit().locator(".screen > .toolbar").first.locator("button").all()
    assert len({button.bounding_box()["y"] for button in buttons}) == 1


def test_the_measure_sees_each_kind_of_fault(visit):
    page = visit("?seed=1&step=400")
    assert page.evaluate(FAULTS, 0) == []
    assert any(fault.startswith("14.1 px") for fault in page.evaluate(FAULTS, 15))
    page.add_style_tag(content=".chance small { width: 1em } .term.result { margin-left: -3em }")
    assert {fault.split(":")[0] for fault in page.evaluate(FAULTS, 0)} == {"cut off", "overlap"}


def shown_numbers(page, figure):
    return page.evaluate(
        """(name) => { const box = document.querySelector(`[data-figure=${name}]`), edge = box.getBoundingClientRect();
            const texts = box.querySelectorAll("[data-part=numbers] text, [data-part='named states'] text");
            return [...texts].filter((text) => {
                const { left, right, top, bottom, height } = text.getBoundingClientRect();
                const isAcross = left >= edge.left && right <= edge.right;
                return height && isAcross && top + height / 4 >= edge.top && bottom - height / 4 <= edge.bottom;
            }).map((text) => text.textContent) }""",
        figure,
    )


def test_a_wide_world_takes_the_whole_width(visit):
    page = visit(f"{CLIFF}&large=1", (1280, 720))
    assert page.locator("[data-figure=q] > svg").bounding_box()["width"] > 0.85 * 1280
    assert shown_numbers(page, "q") == drawn(page, "q") + drawn(page, "q", "named states")


@pytest.mark.parametrize("world", ["maze", "gym:FrozenLake8x8-v1"])
def test_in_a_large_world_the_view_follows_the_agent(visit, world):
    page = visit(f"?world={world}&seed=1&step=3000&strategy=random&large=1", (1024, 768))
    expect(page.locator("[data-figure=q] .enlarged")).to_be_visible()
    for _ in range(6):
        press(page, *["ArrowRight"] * 7)
        entry = page.locator(".term.entry b").inner_text()
        assert entry.removeprefix("Q(").partition(",")[0] in shown_numbers(page, "q")


def test_large_type_hides_no_name_and_no_warning(visit):
    page = visit(f"{CLIFF}&method=sarsa&large=1", (1024, 768))
    expect(page.locator(".sidebar")).to_be_hidden()
    expect(page.locator(".facts")).to_be_in_viewport(ratio=1)
    expect(page.locator(".facts")).to_have_text("Cliff walking, γ = 1 · SARSA, α = 0.5, ε-greedy, ε = 0.1")
    click(page, "Settings")
    expect(page.get_by_label("Learning rate α", exact=True)).to_be_visible()

    page = visit("value_iteration?world=jumps&gamma=0.999&large=1", (1024, 768))
    press(page, "e")
    expect(page.get_by_text("before the values have settled")).to_be_in_viewport(ratio=1)
    expect(page.locator("p.problem")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("size", "large"), [((1366, 768), 0), ((1280, 720), 1), (PHONE, 0)])
@pytest.mark.parametrize(
    ("lesson", "label"), [("noise", "Learning rate α"), ("stuck", "Exploration"), ("greedy", "Chance to explore ε")]
)
def test_the_control_that_a_lesson_mentions_is_in_view(visit, lesson, label, size, large):
    page = visit(f"lessons?large={large}", size)
    click(page, f"Open: {LESSONS[lesson].title}")
    expect(page.get_by_text(LESSONS[lesson].text)).to_be_in_viewport(ratio=1)
    expect(page.get_by_label(label, exact=True).locator("visible=true")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("address", [*STEPPING[:4], "compare?v_moves=20e", "cs444_weights?c_at=5", "exercises?x_at=3"])
def test_on_a_phone_step_the_map_and_the_equation_share_a_screen(visit, address):
    page = visit(address, PHONE, has_touch=True)
    for part in ("button[data-act=step]", ".picture, .corridor, .values", ".equation"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_errors_are_in_view_features_are_named_and_the_menu_closes(visit):
    page = visit("?seed=1&step=30", PHONE, has_touch=True, is_mobile=True)
    page.get_by_label("Go to step").evaluate("(box) => box.scrollIntoView()")
    fill(page, "Go to step", "soon")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)

    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="CS444 weights").tap()
    expect(page.get_by_role("link", name="Planning")).not_to_be_in_viewport()
    expect(page.locator(".weight .name").first).to_have_text("bias")
    expect(page.locator(".weight .name").first).to_be_visible()


@pytest.mark.parametrize(
    "address", ["?seed=1&step=400", "compare?v_moves=20e", "value_iteration?sweep=2", "exercises?x_at=3"]
)
def test_one_screen_fits_a_frame_on_a_course_page(visit, server, address):
    course = visit("lessons")
    course.set_content(f'<iframe src="{server.url}/{address}&embed=true" width="900" height="600"></iframe>')
    frame = course.locator("iframe").element_handle().content_frame()
    settle(frame)
    expect(frame.get_by_role("link", name="Lessons")).to_be_hidden()
    assert faults(frame, 10) + below_the_screen(frame, ".screen > *") == []
    for picture in frame.locator(".picture > svg").all():
        assert picture.bounding_box()["width"] > 330
    before = frame.locator(".timeline output").inner_text()
    click(frame, "Step")
    assert frame.locator(".timeline output").inner_text() != before


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("address", [STEPPING[3], STEPPING[7], *STEPPING[9:11], *STEPPING[12:], *OTHERS])
def test_axe_finds_nothing(visit, address, scheme):
    violations = Axe().run(visit(address, color_scheme=scheme)).response["violations"]
    assert {each["id"]: [node["html"] for node in each["nodes"]] for each in violations} == {}
