"""Key press to finished picture, in Chromium, against a page built the usual way, and against a bare button."""

import os
import statistics
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks.common import Result, milliseconds, open_grid, ratio_result
from tests.browser.driver import PATIENCE_MS, ROOT, chromium, serving, settle

_PRESSES = 30
_LEAST_RATIOS = {5: 6, 20: 6.7}  # by the grid's side
# From the key event until the frame that holds the new picture has been painted.
_STOPWATCH = """(isDrawn) => { window.lap = new Promise((done) => addEventListener("keydown", (key) => {
    const drawn = eval(isDrawn), channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now() - key.timeStamp);
    const look = () => drawn() ? channel.port2.postMessage(0) : requestAnimationFrame(look);
    requestAnimationFrame(look);
}, { once: true, capture: true })) }"""
OUR_STEP_IS_DRAWN = """() => document.querySelector(".step-count").textContent.replaceAll(",", "") == STEP
    && !document.querySelector(".stage[aria-busy=true]")"""
_IS_COUNTED = """() => document.querySelector("[data-testid=stText]")?.textContent == 'STEP' """
_CHARTS_ARE_DRAWN = """() => [...document.querySelectorAll(".js-plotly-plot")]
    .filter((plot) => plot.layout?.meta == STEP && plot.querySelector(".scatterlayer .trace")).length == 2"""


def lap(page: Page, key: str, is_drawn: str) -> float:
    page.evaluate(_STOPWATCH, is_drawn)
    page.keyboard.press(key)
    duration = float(page.evaluate("window.lap")) / 1000
    page.wait_for_timeout(450)
    return duration


def _serving_usually(page: str, folder: Path) -> AbstractContextManager[Any]:
    """Started from the scratch folder, so that Qstep's Streamlit settings do not apply."""
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks" / page), "--server.headless=true"]
    command += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"]
    server: AbstractContextManager[Any] = serving(
        command=command, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    return server


def _median_laps(pages: Sequence[tuple[Page, str, int]]) -> list[float]:
    """Each page comes with its test of being drawn, and its first step. They take turns."""
    for page, is_drawn, first in pages:
        page.wait_for_function(is_drawn.replace("STEP", str(first)), timeout=PATIENCE_MS)
    pages[0][0].wait_for_timeout(3000)
    laps = [
        [lap(page, "ArrowRight", is_drawn.replace("STEP", str(first + press))) for page, is_drawn, first in pages]
        for press in range(1, _PRESSES + 1)
    ]
    return [statistics.median(times) for times in zip(*laps, strict=True)]


def measure(folder: Path) -> Iterator[Result]:
    grids = {side: open_grid(folder, side) for side in _LEAST_RATIOS}
    offers = [word for path in grids.values() for word in ("--world", path)]
    with (
        serving(*offers) as ours,
        _serving_usually("plotly_chart_page.py", folder) as charts,
        _serving_usually("bare_button_page.py", folder) as bare,
        chromium() as browser,
    ):
        for side, path in grids.items():
            # Late enough that every cell shows numbers; with mismoves, so that they keep changing.
            first = side**2 * 200
            pages = [browser.new_page(viewport={"width": 1366, "height": 768}) for _ in range(3)]
            pages[0].goto(f"{ours.url}/?world={path.name}&seed=1&p=0.1&step={first}")
            pages[1].goto(f"{charts.url}/?world={path}&step={first}")
            pages[2].goto(bare.url)
            settle(pages[0])
            quick, slow, least = _median_laps(
                [(pages[0], OUR_STEP_IS_DRAWN, first), (pages[1], _CHARTS_ARE_DRAWN, first), (pages[2], _IS_COUNTED, 0)]
            )
            what, our_time = f"Key press to picture, {side}×{side}", milliseconds(quick)
            yield ratio_result(what, our_time, milliseconds(slow), slow / quick, _LEAST_RATIOS[side])
            if side == min(grids):
                times = quick / least
                yield Result(
                    "The same, against a bare button", our_time, milliseconds(least), times, "≤ 2×", times <= 2
                )
            for page in pages:
                page.close()
