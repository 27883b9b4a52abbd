"""What the browser does for the Save menu: PNG, charts and the clipboard."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from qcore import Run
from qcore.figures.drawing import SERIES
from qcore.figures.scenes import steady_scale
from tests.browser.actions import pick, press, saved, step_count

LEARNED = "?world=mitchell&seed=1&step=200"


def colours(path):
    with Image.open(path) as image:
        assert (image.format, image.width > 1900) == ("PNG", True)
        found = [colour for _, colour in image.convert("RGBA").getcolors(2**24)]
    assert {alpha for *_, alpha in found} == {255}
    return {"#{:02x}{:02x}{:02x}".format(*each) for each in found}


def test_heatmaps_and_charts_save_in_both_forms_on_white(visit):
    page = visit(LEARNED, color_scheme="dark")
    run = Run("mitchell", seed=1)
    name, path = saved(page, "Save as PNG: Heatmaps")
    assert name == "heatmaps.png"
    assert {"#ffffff", *steady_scale(run.world, run.settings).colours} <= colours(path)
    expect(page.locator(".saving > div")).to_be_hidden()

    name, path = saved(page, "Save as SVG: V of the start")
    assert name == "v-of-the-start.svg"
    assert {"V of the start", "learned", "exact"} <= set(ElementTree.parse(path).getroot().itertext())
    assert {"#ffffff", SERIES[0]} <= colours(saved(page, "Save as PNG: V of the start")[1])


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_the_update_is_copied_as_latex(visit, has_clipboard_api):
    page = visit(LEARNED, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("async () => { window.kept = navigator.clipboard; await kept.writeText('before'); }")
    if not has_clipboard_api:  # as on plain http
        page.evaluate("() => Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    result = page.locator(".term.result b").inner_text()
    pick(page, "Copy as LaTeX: The update")
    expect(page.locator(".notice").first).to_contain_text("on the clipboard")
    assert rf"\boxed{{{result}}}" in page.evaluate("() => kept.readText()")
    press(page, "ArrowRight")
    assert step_count(page) == 201


def test_the_menu_closes_without_a_choice(visit):
    page = visit(LEARNED)
    for close in (lambda: press(page, "Escape"), lambda: page.locator(".explanation").click()):
        page.locator(".saving > summary").click()
        expect(page.locator(".saving > div")).to_be_visible()
        close()
        expect(page.locator(".saving > div")).to_be_hidden()
