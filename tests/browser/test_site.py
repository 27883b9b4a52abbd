"""The static site, built by the command and served from a sub-folder by a plain file server."""

import io
import json
import os
import re
import shutil
from contextlib import ExitStack
from types import SimpleNamespace

import openpyxl
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from qcore import Run
from qcore.screens.catalogue import HOME, SCREENS
from qcore.screens.lessons.catalogue import LESSONS
from tests.browser.actions import choose, click, download, fill, go_to, press, saved, step_count, upload
from tests.browser.driver import PATIENCE_MS, ROOT, settle
from tests.browser.static_site import SUB_FOLDER, build_site, serving_files
from tests.screens.tab import Tab

EXERCISE = "Q-learning on the way to the garden"
BOX = "After episode 1: Q(hall, east), Q(kitchen, north)"
LONG_SWEEP = "experiments.html?e_view=sweep&e_runs=10&e_sweep_epochs=200000"
# Without the notices, which depend on how the visitor came, and the charts, which the browser draws.
_WORDS_OF = """(html) => {
    const main = document.createElement("div");
    main.innerHTML = html ?? document.querySelector("[data-region=main]").innerHTML;
    for (const unread of main.querySelectorAll(".notice, .js-plotly-plot")) unread.remove();
    const texts = document.createNodeIterator(main, NodeFilter.SHOW_TEXT), words = [];
    while (texts.nextNode()) words.push(texts.referenceNode.data);
    return words;
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if not shutil.which("npm") and not os.environ.get("CI"):
        pytest.skip("Node.js is not installed")
    root, examples = tmp_path_factory.mktemp("www"), ROOT / "examples"
    printed = build_site(root, "--world", examples / "bridge.toml", "--exercise", examples / "exercise.toml")
    return SimpleNamespace(root=root, printed=printed)


@pytest.fixture
def open_site(browser, site):
    """Opens a page as a new visitor. Afterwards, nothing may have failed, been missing or left the site's folder."""
    faults, servers = [], []

    def open_page(path="", size=(1366, 768), knows_types=True, then_settle=True, **options):
        server = stack.enter_context(serving_files(site.root, knows_types))
        servers.append(server)
        context = stack.enter_context(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        context.set_default_timeout(PATIENCE_MS)
        allowed = (f"{server.url}/", "blob:", "data:")
        context.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Traceback" in message.text and faults.append(message.text))
        page.server = server
        page.goto(f"{server.url}/{path}")
        if then_settle:
            settle(page)
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []
    asked = [each for server in servers for each in server.asked]
    assert [path for path, status in asked if status >= 400 or not path.startswith(f"/{SUB_FOLDER}/")] == []


def save(page, label):
    page.locator("details", has_text="Save and share").evaluate("(section) => section.open = true")
    return download(page, label)


def q_table(page):
    """To the last bit, as the page's saved run has it."""
    return json.loads(save(page, "Save this run"))["Q"]


def address_in_app(page):
    file, _, query = page.url.removeprefix(f"{page.server.url}/").partition("?")
    return f"{file.removesuffix('.html').replace('index', '') or HOME}?{query}"


def assert_reads_as_in_the_app(page):
    tab = Tab(address_in_app(page))
    assert page.evaluate(_WORDS_OF) == page.evaluate(_WORDS_OF, tab.regions["main"]), page.url


def test_a_student_steps_checks_an_answer_and_gets_the_commands_q_table(open_site, qlearn, examples):
    page = open_site("index.html?world=bridge.toml&seed=7&p=0.2&method=sarsa&epochs=200")
    press(page, *["ArrowRight"] * 3)
    assert step_count(page) == 3
    press(page, "r", "n")
    flags = ["--world", examples / "bridge.toml", "--seed", 7, "-p", 0.2, "--method", "sarsa", "-e", 200]
    by_command = qlearn(*flags, "--json").json
    assert step_count(page) == by_command["steps"]
    assert {state: row for state, row in q_table(page).items() if row} == by_command["Q"]

    go_to(page, "Exercises")
    choose(page, "Set by your instructor", EXERCISE)
    expect(page.get_by_role("button", name="Hand out")).to_have_count(0)
    fill(page, BOX, "-1, 10")
    expect(page.locator(".checked")).to_contain_text("α was left out")
    fill(page, BOX, "-0.5, 5")
    expect(page.locator(".checked")).to_contain_text("All right.")


def test_the_printed_links_open_the_world_and_the_exercise(open_site, site):
    links = dict(re.findall(r"^(.+): (\w+\.html\S*)$", site.printed, re.M))
    page = open_site(links["bridge.toml"], knows_types=False)
    expect(page.get_by_role("combobox", name="World", exact=True)).to_have_value("bridge.toml")
    page.goto(f"{page.server.url}/{links[EXERCISE]}")
    expect(page.get_by_role("heading", name=EXERCISE)).to_be_visible()
    expect(page.get_by_label(BOX)).to_be_visible()


def test_saved_runs_pass_both_ways(open_site, visit):
    in_site, in_app = open_site("?world=bridge.toml&seed=3&p=0.1"), visit("?world=windy&seed=5&step=900")
    press(in_site, "a", "n")
    from_site, from_app = save(in_site, "Save this run"), save(in_app, "Save this run")
    tables = q_table(in_site), q_table(in_app)
    upload(in_site, "Open a saved run", "run.json", from_app)
    upload(in_app, "Open a saved run", "run.json", from_site)
    assert ("forced=" in in_app.url, step_count(in_site)) == (True, 900)
    assert (q_table(in_app), q_table(in_site)) == tables


def test_pictures_save_as_they_do_in_the_app(open_site, visit):
    pages = [opening("?world=mitchell&seed=1&step=200") for opening in (open_site, visit)]
    from_site, from_app = (saved(page, "Save as SVG: Heatmaps")[1].read_bytes() for page in pages)
    assert from_site == from_app
    from_site, from_app = (Image.open(saved(page, "Save as PNG: Heatmaps")[1]).convert("RGB") for page in pages)
    assert (from_site.size, ImageChops.difference(from_site, from_app).getbbox()) == (from_app.size, None)
    assert len(from_site.getcolors(2**24)) > 10


def test_every_lesson_reads_as_it_does_in_the_app(open_site):
    page = open_site("lessons.html")
    for lesson in LESSONS.values():
        click(page, f"Open: {lesson.title}")
        expect(page.locator(".notice").first).to_contain_text(lesson.text)
        press(page, "ArrowRight", "ArrowRight")
        assert_reads_as_in_the_app(page)
        go_to(page, "Lessons")


def test_every_screen_has_an_address_and_history_keeps_the_work(open_site):
    page = open_site("?seed=1")
    press(page, *["ArrowRight"] * 5)
    for screen in SCREENS.values():
        go_to(page, screen.title)
        assert address_in_app(page).startswith(f"{screen.name}?")
        assert page.title() == f"{screen.title} · Qstep"
    page.go_back()
    page.reload()
    settle(page)
    expect(page.locator("nav [aria-current]")).to_have_text("Experiments")
    page.go_forward()
    settle(page)
    expect(page.locator("nav [aria-current]")).to_have_text("Worlds")
    go_to(page, "Step through")
    page.reload()
    settle(page)
    assert step_count(page) == 5


def test_there_is_a_picture_before_python_starts(open_site):
    page = open_site(java_script_enabled=False, then_settle=False)
    expect(page.locator(".maps svg").first).to_be_visible()
    expect(page.get_by_role("combobox", name="World", exact=True, include_hidden=True)).to_have_value("bridge.toml")


def test_a_missing_file_is_named(open_site):
    page = open_site(then_settle=False)
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    page.reload()
    expect(page.locator(".site-status")).to_contain_text(re.compile(r"Python cannot run.*404.*\.wasm"))
    page.context.unroute("**/*.wasm")
    click(page, "Try again")
    press(page, "ArrowRight")
    assert step_count(page) == 1


def test_a_long_job_shows_progress_and_can_be_cancelled(open_site):
    page = open_site(LONG_SWEEP, then_settle=False)
    expect(page.locator(".stage[data-page] progress")).to_have_attribute("value", re.compile(r"0\.\d+"))
    expect(page.locator(".site-status")).to_contain_text("far more quickly")
    click(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    expect(page.locator(".site-status")).to_be_hidden()
    fill(page, "Episodes (epochs)", "5")
    expect(page.locator(".finding")).to_be_visible()
    assert_reads_as_in_the_app(page)


def test_endless_training_can_be_cancelled_and_an_endless_link_stopped(open_site):
    page = open_site("?world=cliff&seed=1&epochs=9000000")
    page.keyboard.press("n")
    expect(page.locator(".site-status")).to_contain_text("far more quickly")
    click(page, "Cancel")
    assert step_count(page) > 0
    assert_reads_as_in_the_app(page)

    page.goto(f"{page.server.url}/?world=maze&step=40000000")
    expect(page.locator(".site-status")).to_contain_text("at step")
    click(page, "Stop")
    assert (step_count(page), "cliff" in page.evaluate("JSON.stringify(sessionStorage)")) == (0, True)


def test_packages_that_few_need_are_fetched_when_they_do(open_site):
    page = open_site("worlds.html?w_view=files")
    assert not [path for path, _ in page.server.asked if "openpyxl" in path or "plotly" in path]
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for row in (["state", "action", "next_state", "reward"], ["a", "go", "b", 1]):
        book.active.append(row)
    book.save(workbook)
    western = "state,action,next_state,reward\ncafé,go,b,1\n".encode("cp1252")
    for name, data in {"book.xlsx": workbook.getvalue(), "western.csv": western}.items():
        page.get_by_label("A grid or a table").set_input_files({"name": name, "mimeType": "", "buffer": data})
        expect(page.locator(".notice")).to_contain_text(name)
        expect(page.locator(".problem")).to_have_count(0)
        go_to(page, "Worlds")
    assert "café" in download(page, "As a table (CSV)")

    page.goto(f"{page.server.url}/experiments.html?e_runs=2")
    settle(page)
    report = download(page, "All six (HTML)")
    assert "What does the state diagram look like?" in report
    assert "plotly.js v" in report


def test_a_frame_has_no_navigation_and_a_phone_needs_no_sideways_scrolling(open_site):
    page = open_site("compare.html?embed=true", size=(900, 600))
    press(page, "ArrowRight")
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator(".stage[data-embedded]")).to_be_visible()
    expect(page.locator(".problem")).to_have_count(0)
    assert page.url.endswith("embed=true")

    phone = open_site(size=(390, 800), color_scheme="dark")
    go_to(phone, "Worlds")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    expect(phone.locator("body")).to_have_css("background-color", "rgb(14, 17, 23)")


def test_firefox_steps_and_cancels(site, tmp_path):
    # Here, so that the other tests need no Marionette.
    from tests.browser.firefox import firefox, firefox_path

    if firefox_path() is None and not os.environ.get("CI"):
        pytest.skip("Firefox is not installed; FIREFOX may name it")
    with serving_files(site.root) as server, firefox(tmp_path) as window:
        window.open(f"{server.url}/?world=cliff&seed=5")
        window.press("n")
        assert window.find(".step-count").text == f"{Run('cliff', seed=5).train(10).steps:,}"
        window.client.navigate(f"{server.url}/{LONG_SWEEP}")
        window.wait_until(lambda: "far more quickly" in window.find(".site-status").text)
        window.click("Cancel")
        assert "Cancelled." in window.find(".content").text


def test_a_run_that_depends_on_the_browsers_powers_agrees_to_rounding_and_opens_in_the_app(open_site):
    """Expected SARSA's target holds the weighted chances, whose last bit is the system's."""
    link = "world=cliff&method=expected-sarsa&alpha=0.5&max_steps=40&seed=1&step=5000"
    saved, native = save(open_site(f"index.html?{link}"), "Save this run"), Tab(f"?{link}")
    for state, row in json.loads(saved)["Q"].items():
        assert row == pytest.approx(native.run.Q[state], rel=1e-12)
    opening = Tab()
    opening.upload("Open a saved run", "run.json", saved)
    assert (opening.texts("problem"), opening.run.steps, opening.run.Q) == ([], 5000, native.run.Q)
