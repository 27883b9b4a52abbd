"""A large map's long paths travel apart from the page, and only when they change."""

import json
from urllib.parse import urlencode

from tests.browser.actions import press
from tests.screens.tab import Tab
from tests.screens.test_long_actions import open_grid

LINK = "?" + urlencode({"file": json.dumps({"name": "large.toml", "text": open_grid(30)}), "seed": 1, "step": 3000})
_PATHS = "[...document.querySelectorAll('[data-figure=q] path')].map((path) => path.getAttribute('d'))"


def test_a_step_that_changes_no_colour_sends_a_small_part_of_the_map():
    tab = Tab(LINK.replace("step=3000", "step=3"))
    whole = sum(len(text) for name, text in tab.frame["regions"].items() if name.startswith("main"))
    tab.click("Predict")
    tab.click("Step")
    assert sum(map(len, tab.frame["regions"].values())) < whole / 5


def test_a_map_that_was_changed_step_by_step_is_the_one_drawn_afresh(visit):
    page = visit(LINK)
    before = page.evaluate(_PATHS)
    press(page, "ArrowRight", "e", "r", "e", "e", "ArrowLeft")
    after = page.evaluate(_PATHS)
    assert before != after == visit(page.url.split("/", 3)[3]).evaluate(_PATHS)
    assert sum(path.count("Z") for path in after if path) > 4 * 30 * 29
