import os

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driver import PATIENCE_MS, chromium, server_output, serving, settle

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    try:
        context = chromium()
        launched = context.__enter__()
    except Error:
        if os.environ.get("CI"):
            raise
        pytest.skip("Chromium is not installed; `python3 launch.py test` installs it")
    yield launched
    context.__exit__(None, None, None)


@pytest.fixture(scope="package")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. Afterwards, nothing may have failed or left this server."""
    contexts, faults, logged = [], [], len(server_output(server))

    def open_page(path="", size=(1366, 768), url=server.url, **options):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda request: request.url.removeprefix("blob:").startswith((url, "data:")) or faults.append(request.url),
        )
        page.goto(f"{url}/{path}")
        settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
    assert "Traceback" not in server_output(server)[logged:]
