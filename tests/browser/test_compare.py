from playwright.sync_api import expect

from tests.browser.actions import choose, click, drawn, press
from tests.browser.driver import settle


def test_two_learners_are_stepped_changed_reloaded_and_opened(visit):
    page = visit("compare")
    tabs = page.get_by_test_id("stTopNavLink")
    expect(tabs.filter(has_text="Lessons").first).to_be_in_viewport(ratio=1)
    press(page, "e", "ArrowRight", "ArrowRight", "e", "ArrowLeft")
    expect(page.locator(".timeline output")).to_have_text("1 episode + 2 steps")
    before = [drawn(page, name) for name in "ab"]
    assert before[0] and before[1] and before[0] != before[1]
    for part in ("[data-figure=a]", "[data-figure=b]", "[data-figure=reward]", ".update >> nth=1"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    choose(page, "Method (B)", "TD")
    expect(page.locator(".pair h3").last).to_contain_text("TD, Random policy")
    page.reload()
    settle(page)
    press(page, "u")
    assert [drawn(page, name) for name in "ab"] == before

    click(page, "Step through B")
    expect(page.locator(".step-count")).to_be_visible()
    settle(page)
    assert drawn(page, "v") == before[1]
