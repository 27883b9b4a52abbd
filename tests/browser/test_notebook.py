"""The example notebook, in a real JupyterLab."""

import json
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from qcore import Run
from tests.browser.driver import PATIENCE_MS
from tests.browser.jupyter import Notebook, jupyter_lab

FIRST, TRAINING, OWN_RULE, GIF = 1, 3, 5, 7  # the example's cells


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture
def notebook(browser, lab, examples, request):
    """A fresh copy, with a kernel of its own. Afterwards, nothing may have left the server."""
    name = f"{request.node.name}.ipynb"
    shutil.copy(examples / "stepping.ipynb", lab.folder / name)
    context = browser.new_context(viewport={"width": 1366, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    addresses = []
    context.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
    opened = Notebook(context.new_page(), lab, name)
    opened.file = lab.folder / name
    yield opened
    opened.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    context.close()
    assert [each for each in addresses if not each.startswith((lab.url, "data:"))] == []


def expect_step(stage, step):
    expect(stage.locator(".step-count")).to_have_text(f"{step:,}")


def button(stage, name):
    return stage.get_by_role("button", name=name, exact=True)


def test_the_stepper_and_the_run_move_each_other(notebook, lab):
    notebook.run(FIRST)
    stage = notebook.stepper(FIRST)
    expect(notebook.cells.nth(FIRST).locator("img")).to_be_hidden()
    button(stage, "Step").click()
    for key in ("ArrowRight", "ArrowRight"):
        notebook.page.keyboard.press(key)
    expect_step(stage, 3)
    assert notebook.add("print(run.steps)") == "3"

    notebook.run(TRAINING)
    twin = Run("mitchell", strategy="random", seed=1).seek(3).train(20)
    expect_step(stage, twin.steps)
    expect(stage.locator('[data-figure="v"]')).to_contain_text("81")
    expect(stage.locator('[data-figure="reward"] .main-svg').first).to_be_attached()

    button(stage, "Settings").click()
    stage.get_by_role("combobox", name="World", exact=True).select_option("cliff")
    expect_step(stage, 0)
    assert notebook.add("print(run.world.name, run.steps)") == "cliff 0"
    stage.get_by_role("button", name="Undo").click()
    expect_step(stage, twin.steps)
    assert notebook.add("print(run.Q)") == str(twin.Q)

    notebook.run(GIF)
    with Image.open(lab.folder / "first-steps.gif") as gif:
        assert gif.n_frames == 21
    stage.get_by_text("Save", exact=True).click()
    with notebook.page.expect_download() as arriving:
        button(stage, "Save as PNG: Heatmaps").click()
    with Image.open(arriving.value.path()) as png:
        assert (png.format, png.width > 1900) == ("PNG", True)


def test_keys_and_styles_stay_where_they_belong(notebook):
    page = notebook.page
    notebook.run(FIRST)
    notebook.run(OWN_RULE)
    first, own = notebook.stepper(FIRST), notebook.stepper(OWN_RULE)
    cells, before = notebook.cells.count(), int(notebook.add("print(mine.steps)"))

    # In JupyterLab, these add a cell, cut one and turn one into text. The arrows drop the button's focus.
    button(own, "Step").click()
    for key in ("b", "x", "m", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    expect_step(own, before + 3)
    expect(own).to_contain_text("hopeful(q, step)")
    expect_step(first, 0)
    assert notebook.cells.count() == cells + 1

    notebook.cells.nth(FIRST).locator(".jp-InputPrompt").click()
    for key in ("ArrowRight", "b"):
        page.keyboard.press(key)
    expect(notebook.cells).to_have_count(cells + 2)
    assert notebook.add("print(run.steps, mine.steps)") == f"0 {before + 3}"

    notebook.add(
        """from IPython.display import HTML; HTML('<p class="panel">x</p><style>.term {display: none}</style>')"""
    )
    expect(notebook.cells.last.locator("p.panel")).to_have_css("display", "block")
    expect(notebook.stepper(OWN_RULE + 1).locator(".term.result")).to_be_visible()  # below the added cell


def test_a_press_during_a_cell_waits_for_its_end(notebook, lab):
    notebook.run(FIRST)
    stage = notebook.stepper(FIRST)
    waiting = (
        "import os, time\nprint('begun')\nwhile not os.path.exists('go'): time.sleep(0.05)\nprint(run.seek(7).steps)"
    )
    notebook.start(waiting)
    expect(notebook.cells.last.locator(".jp-OutputArea")).to_contain_text("begun")
    button(stage, "Step").click()
    expect(stage).to_have_attribute("aria-busy", "true")
    notebook.page.wait_for_timeout(500)  # gives a wrong answer the time to come
    (lab.folder / "go").touch()
    expect_step(stage, 8)


def test_long_work_shows_progress_and_can_be_cancelled(notebook):
    notebook.run(FIRST)
    notebook.run(OWN_RULE)
    first, own = notebook.stepper(FIRST), notebook.stepper(OWN_RULE)
    count = own.locator('[data-enter="epochs"]')
    count.fill("5000000")
    count.press("Enter")
    expect(own.locator("progress")).to_be_visible()
    button(first, "Step").click()
    expect_step(first, 1)
    assert notebook.add("import time; at = mine.steps; time.sleep(0.3); print(mine.steps - at)") == "0"
    button(own, "Cancel").click()
    expect(own).to_contain_text("cancelled")
    expect_step(own, int(notebook.add("print(mine.steps)")))


def test_a_fault_in_a_rule_is_shown(notebook):
    notebook.run(FIRST)
    notebook.add("Run('mitchell', method=lambda q, step: step.rewards)")
    button(notebook.stepper(-1), "Step").click()
    expect(notebook.cells.last.locator(".fault")).to_contain_text("has no attribute 'rewards'")


def test_a_reload_keeps_the_stepper_and_a_saved_notebook_the_heatmaps(notebook):
    notebook.run(FIRST)
    button(notebook.stepper(FIRST), "Step").click()
    expect_step(notebook.stepper(FIRST), 1)
    expect(notebook.cells.nth(FIRST).locator("img")).to_have_attribute("alt", re.compile("step 1,"))
    notebook.command("docmanager:save")
    outputs = json.loads(notebook.file.read_text(encoding="utf-8"))["cells"][FIRST]["outputs"]
    assert "image/png" in outputs[-1]["data"]
    assert notebook.file.stat().st_size < 400_000
    notebook.page.reload()
    expect_step(notebook.stepper(FIRST), 1)

    notebook.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    notebook.page.reload()
    still = notebook.cells.nth(FIRST).get_by_role("img", name="Q-learning, step 1,")
    expect(still).to_be_visible()
    assert still.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 900
