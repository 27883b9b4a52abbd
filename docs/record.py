"""Records docs/stepping.gif from the real app. Run `python -m docs.record` in the repository."""

import io
from pathlib import Path

from PIL import Image

from qcore import Run
from tests.browser.driver import chromium, serving, settle

SEED = 1


def main() -> None:
    first = Run("starter", seed=SEED).train(2).steps
    presses = [("ArrowRight", 650)] * 5 + [("e", 900)] * 4 + [("ArrowRight", 800)] * 6 + [("n", 2500)]
    frames = []
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/?seed={SEED}&step={first}")
        settle(page)
        for key, _ in presses:
            page.keyboard.press(key)
            settle(page)
            frames.append(
                Image.open(io.BytesIO(page.screenshot())).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
            )
    durations = [duration for _, duration in presses]
    frames[0].save(
        Path(__file__).with_name("stepping.gif"), save_all=True, append_images=frames[1:], duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
