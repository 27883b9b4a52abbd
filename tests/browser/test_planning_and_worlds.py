from playwright.sync_api import expect

from tests.browser.actions import click, click_cell, download, drawn, fill, go_to, press
from tests.browser.driver import settle


def test_a_policy_is_evaluated_redrawn_improved_and_handed_to_td(visit):
    page = visit("value_iteration?world=corners&p_method=evaluation")
    press(page, "e")
    assert drawn(page, "v")[:3] == ["−14", "−20", "−22"]
    press(page, "d")
    click_cell(page, "v", 0, 0.65, rows=4, columns=4)  # the left side of the second cell
    press(page, "]", "3")
    page.reload()
    settle(page)
    assert drawn(page, "v")[:2] == ["−1", "−2"]
    click(page, "Policy iteration")
    click(page, "Improvement 1")
    expect(page.locator(".timeline output")).to_have_text("Improvement 1")
    press(page, "e")
    fill(page, "Reward for each move", "-2")
    assert drawn(page, "v")[:3] == ["−2", "−4", "−6"]
    click(page, "Let TD learn this policy")
    expect(page.locator(".command")).to_contain_text("--method td")


def test_a_gallery_world_gains_a_jump_and_wind_and_is_planned(visit):
    page = visit("worlds")
    expect(page.get_by_role("img", name="The exact values of starter")).to_contain_text("6.56")
    click(page, "Edit a copy: starter")
    press(page, "m", "8")
    click_cell(page, "editor", 2, 1)
    click_cell(page, "editor", 0, 2)
    expect(page.locator(".verdict")).to_contain_text("The start is worth 9.")
    press(page, "9")
    click_cell(page, "editor", 0, 0)
    assert "wind = [1, 0, 0, 0]" in download(page, "Download (TOML)")
    click(page, "Learn here")
    go_to(page, "Planning")
    press(page, "e")
    assert drawn(page, "v")[5:7] == ["9", "10"]
