"""Key press to finished picture, in Chromium, against a page built the usual way."""

import os
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.common import Result, milliseconds, open_grid, ratio_result
from tests.browser.driver import ROOT, chromium, serving, settle

_PRESSES = 30
# From the key event until the frame that holds the new picture has been painted.
_STOPWATCH = """(isDrawn) => { window.lap = new Promise((done) => addEventListener("keydown", (key) => {
    const drawn = eval(isDrawn), channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now() - key.timeStamp);
    const look = () => drawn() ? channel.port2.postMessage(0) : requestAnimationFrame(look);
    requestAnimationFrame(look);
}, { once: true, capture: true })) }"""
OUR_STEP_IS_DRAWN = """() => document.querySelector(".step-count").textContent.replaceAll(",", "") == STEP
    && !document.querySelector(".stage[aria-busy=true]")"""
_THEIRS = """() => [...document.querySelectorAll(".js-plotly-plot")]
    .filter((plot) => plot.layout?.meta == STEP && plot.querySelector(".scatterlayer .trace")).length == 2"""


def lap(page: Page, key: str, is_drawn: str) -> float:
    page.evaluate(_STOPWATCH, is_drawn)
    page.keyboard.press(key)
    duration = float(page.evaluate("window.lap")) / 1000
    page.wait_for_timeout(450)
    return duration


def measure(folder: Path) -> Iterator[Result]:
    grids = {side: open_grid(folder, side) for side in (5, 20)}
    offers = [word for path in grids.values() for word in ("--world", path)]
    # Started from the scratch folder, so that Qstep's Streamlit settings do not apply.
    usual = [sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks" / "plotly_chart_page.py")]
    usual += [
        "--server.headless=true",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
        "--server.port",
    ]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    with serving(*offers) as ours, serving(command=usual, cwd=folder, env=env) as theirs, chromium() as browser:
        for side, path in grids.items():
            # Late enough that every cell shows numbers; with mismoves, so that they keep changing.
            first = side**2 * 200
            our_page, their_page = (browser.new_page(viewport={"width": 1366, "height": 768}) for _ in range(2))
            our_page.goto(f"{ours.url}/?world={path.name}&seed=1&p=0.1&step={first}")
            their_page.goto(f"{theirs.url}/?world={path}&step={first}")
            settle(our_page)
            their_page.wait_for_function(_THEIRS.replace("STEP", str(first)), timeout=60_000)
            our_page.wait_for_timeout(3000)
            laps = [
                [
                    lap(page, "ArrowRight", test.replace("STEP", str(step)))
                    for page, test in ((our_page, OUR_STEP_IS_DRAWN), (their_page, _THEIRS))
                ]
                for step in range(first + 1, first + 1 + _PRESSES)
            ]
            quick, slow = (statistics.median(times) for times in zip(*laps, strict=True))
            yield ratio_result(
                f"Key press to picture, {side}×{side}", milliseconds(quick), milliseconds(slow), slow / quick, 3
            )
            our_page.close()
            their_page.close()
