"""What a visitor does and sees."""

from pathlib import Path

from tests.browser.driver import settle

_DRAWN = """([figure, trace]) => [...document.querySelectorAll(`[data-figure="${figure}"] [data-part="${trace}"] text`)]
    .map((text) => text.textContent)"""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def click(page, name, role="button", then_settle=True):
    control = page.get_by_role(role, name=name, exact=True)
    path = control.evaluate("(link) => link.pathname") if role == "link" else None
    control.click()
    if path:
        # Nothing on the page shows that a change of page is on its way until the server has answered.
        page.wait_for_function("(path) => location.pathname === path", arg=path)
    if then_settle:
        settle(page)


def fill(page, label, text, commit="Enter"):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press(commit)
    box.blur()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label, exact=True)
    box.dispatch_event("pointerdown")
    box.focus()
    box.select_option(label=option)
    settle(page)


def go_to(page, title):
    click(page, title, role="link")


def upload(page, label, name, text):
    page.get_by_label(label, exact=True).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )
    settle(page)


def download(page, name):
    with page.expect_download() as arriving:
        page.get_by_role("button", name=name).first.click()
    return Path(arriving.value.path()).read_text(encoding="utf-8-sig")


def pick(page, name):
    """From the Save menu."""
    page.locator(".saving > summary").click()
    click(page, name)


def saved(page, name):
    with page.expect_download() as arriving:
        pick(page, name)
    return arriving.value.suggested_filename, Path(arriving.value.path())


def drawn(page, figure, trace="numbers"):
    """The text in a figure's SVG, as the visitor reads it."""
    return page.evaluate(_DRAWN, [figure, trace])


def click_cell(page, figure, row, column, rows=3, columns=4):
    plot = page.locator(f'[data-figure="{figure}"] > svg').bounding_box()
    page.mouse.click(
        plot["x"] + plot["width"] * (column + 0.5) / columns, plot["y"] + plot["height"] * (row + 0.5) / rows
    )
    settle(page)


def step_count(page):
    return int(page.locator(".step-count").inner_text().replace(",", ""))
