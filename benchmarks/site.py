"""The static site in Chromium: its start against bare Pyodide with NumPy, and a key press against the app's."""

import gzip
import statistics
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.common import Result, milliseconds, open_grid
from benchmarks.keypress import OUR_STEP_IS_DRAWN, lap
from qcore.hosts.site import downloads
from qcore.hosts.site.archives import untarred
from tests.browser.driver import PATIENCE_MS, chromium, serving, settle
from tests.browser.static_site import SUB_FOLDER, build_site, serving_files

_STARTS, _PRESSES = 7, 30
_BARE_PAGE = """<!doctype html><link rel="icon" href="data:,"><script>
window.ready = new Promise((done) => {
  new Worker("worker.js", { type: "module" }).onmessage = () => done(performance.now());
});
</script>"""
_BARE_WORKER = f"""import {{ loadPyodide }} from "./pyodide.mjs";
const pyodide = await loadPyodide({{ packages: [new URL("{downloads.NUMPY.file}", location).href] }});
postMessage(pyodide.runPython("import numpy; float(numpy.ones(3).sum())"));"""
# Presses Step as soon as it works, and stops the clock when its picture has been painted.
_FIRST_STEP = """window.ready = (async () => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const live = (part) => document.querySelector(`.stage[data-page] ${part}`);
  while (!document.querySelector(".site-preview .maps svg")) await painted();
  await painted();
  window.firstPicture = performance.now();
  while (!live("[data-act=step]")) await painted();
  live("[data-act=step]").click();
  while (live(".step-count").textContent !== "1") await painted();
  await painted();
  return performance.now();
})()"""


def measure(folder: Path) -> Iterator[Result]:
    grids = {side: open_grid(folder, side) for side in (5, 20)}
    offers = [word for path in grids.values() for word in ("--world", path)]
    build_site(folder, *offers)
    _write_bare(folder / SUB_FOLDER / "bare")
    with chromium() as browser:
        yield from _starts(browser, folder)
        with serving_files(folder) as site, serving(*offers) as app:
            for side, path in grids.items():
                yield _key_presses(browser, side, [f"{server.url}/?world={path.name}" for server in (site, app)])


def _write_bare(folder: Path) -> None:
    folder.mkdir()
    for name, data in untarred(downloads.fetched(downloads.PYODIDE, print)).items():
        (folder / Path(name).name).write_bytes(data)
    (folder / downloads.NUMPY.file).write_bytes(downloads.fetched(downloads.NUMPY, print))
    (folder / "index.html").write_text(_BARE_PAGE, encoding="utf-8")
    (folder / "worker.js").write_text(_BARE_WORKER, encoding="utf-8")


def _starts(browser: Browser, folder: Path) -> Iterator[Result]:
    """In turns, each with an empty cache."""
    pictures, steps, floors = [], [], []
    with serving_files(folder) as ours, serving_files(folder) as bare:
        for _ in range(_STARTS):
            step, picture = _start(browser, f"{ours.url}/index.html", _FIRST_STEP)
            steps.append(step)
            pictures.append(picture)
            floors.append(_start(browser, f"{bare.url}/bare/index.html")[0])
        our_size, bare_size = (_megabytes(folder, server.asked) for server in (ours, bare))
    picture, step, floor = (statistics.median(times) / 1000 for times in (pictures, steps, floors))
    yield _at_most("The first picture, against bare Pyodide with NumPy", picture, floor, 0.2)
    yield _at_most("The first working Step, against the same", step, floor, 1.5)
    yield Result("Fetched until then, gzipped", f"{our_size:.1f} MB", f"{bare_size:.1f} MB", our_size / bare_size)


def _start(browser: Browser, url: str, script: str = "") -> list[float]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.add_init_script(script or ";")
        page = context.new_page()
        page.goto(url)
        page.wait_for_function("window.ready", timeout=PATIENCE_MS)
        return page.evaluate("async () => [await window.ready, window.firstPicture]")


def _megabytes(folder: Path, asked: list[tuple[str, int]]) -> float:
    return sum(len(gzip.compress((folder / path[1:]).read_bytes(), 6)) for path, _ in set(asked)) / 1e6


def _key_presses(browser: Browser, side: int, urls: list[str]) -> Result:
    first = side**2 * 200  # as in the group keypress
    pages = [browser.new_page(viewport={"width": 1366, "height": 768}) for _ in urls]
    for page, url in zip(pages, urls, strict=True):
        page.goto(f"{url}&seed=1&p=0.1&step={first}")
        settle(page)
    pages[0].wait_for_timeout(3000)
    laps = [
        [lap(page, "ArrowRight", OUR_STEP_IS_DRAWN.replace("STEP", str(step))) for page in pages]
        for step in range(first + 1, first + 1 + _PRESSES)
    ]
    for page in pages:
        page.close()
    in_site, in_app = (statistics.median(times) for times in zip(*laps, strict=True))
    return _at_most(f"Key press to picture, {side}×{side}, against the app", in_site, in_app, 1)


def _at_most(what: str, ours: float, theirs: float, target: float) -> Result:
    ratio = ours / theirs
    return Result(what, milliseconds(ours), milliseconds(theirs), ratio, f"≤ {target:g}×", ratio <= target)
