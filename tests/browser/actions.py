"""What a visitor does and sees."""

from pathlib import Path

from tests.browser.driver import settle

_DRAWN = """([figure, trace]) => [...document.querySelectorAll(`[data-figure="${figure}"] .trace${trace} text`)]
    .map((text) => text.textContent)"""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def fill(page, label, text, commit="Enter"):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press(commit)
    box.blur()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def go_to(page, title):
    click(page, title, role="link")


def upload(page, name, text, nth=0):
    page.locator("input[type=file]").nth(nth).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )
    page.wait_for_timeout(700)
    settle(page)


def download(page, name):
    with page.expect_download() as arriving:
        page.get_by_role("button", name=name, exact=True).first.click()
    return Path(arriving.value.path()).read_text(encoding="utf-8")


def drawn(page, figure, trace="numbers"):
    """The text in a figure's SVG, as the visitor reads it."""
    return page.evaluate(_DRAWN, [figure, trace])


def click_cell(page, figure, row, column, rows=3, columns=4):
    plot = page.locator(f'[data-figure="{figure}"] > div').bounding_box()
    page.mouse.click(
        plot["x"] + plot["width"] * (column + 0.5) / columns, plot["y"] + plot["height"] * (row + 0.5) / rows
    )
    settle(page)


def step_count(page):
    return int(page.locator(".step-count").inner_text().replace(",", ""))
