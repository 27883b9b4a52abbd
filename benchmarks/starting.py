"""How soon the command answers, and the first Step of a fresh install."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.common import Result, milliseconds, ratio_result, seconds
from benchmarks.keypress import OUR_STEP_IS_DRAWN, lap
from tests.browser.driver import QLEARN, ROOT, chromium, serving, settle


def measure(folder: Path) -> Iterator[Result]:
    def time_of(command: list[str], **options: object) -> float:
        return seconds(partial(subprocess.run, command, capture_output=True, check=True, cwd=ROOT, **options), 1)

    commands = [[sys.executable, "-c", "import numpy"], QLEARN, [*QLEARN, "--help"]]
    floor, *ours = map(statistics.median, zip(*([time_of(each) for each in commands] for _ in range(15)), strict=True))
    for name, duration in zip(("qlearn", "qlearn --help"), ours, strict=True):
        ratio = duration / floor
        yield Result(
            f"`{name}` against importing NumPy", milliseconds(duration), milliseconds(floor), ratio, "≤ 3×", ratio <= 3
        )

    def empty_cache(name: str) -> dict[str, str]:
        return os.environ | {"NUMBA_CACHE_DIR": str(folder / name)}

    compiling = time_of(
        [sys.executable, "-c", "import qcore; qcore.Run(engine='compiled').train(1)"], env=empty_cache("one")
    )
    with serving(env=empty_cache("other")) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.url)
        settle(page)
        first = lap(page, "ArrowRight", OUR_STEP_IS_DRAWN.replace("STEP", "1"))
    what = "The first Step with nothing compiled, against compiling"
    yield ratio_result(what, milliseconds(first), milliseconds(compiling), compiling / first, 10)
