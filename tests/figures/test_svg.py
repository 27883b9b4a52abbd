"""Pictures as SVG, and the part of one that is enlarged."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, strategies

from qcore import Run
from qcore.figures import drawing as draw
from qcore.figures import svg
from qcore.figures.heatmaps import board_for, q_heatmap
from qcore.figures.scenes import run_scene
from qcore.text.numerals import compact
from qcore.worlds import world_from_file
from qcore.worlds.world import WorldFile


def texts_of(label):
    figure = draw.picture(100, 100, [], [draw.texts("words", [(50, 50)], [label], 20)])
    return list(ElementTree.fromstring(f"<svg>{svg.contents(figure)}</svg>").iter("text"))


@given(strategies.lists(strategies.sampled_from(["<b>", "</b>", "<br>", "&lt;", "&", "<script>", '"', ">", "a", " "])))
def test_a_users_text_stays_text(pieces):
    name = "".join(pieces)
    [text] = texts_of(draw.plain(name, 1000))
    assert (text.text or "", list(text)) == (name, [])


def test_our_own_tags_become_lines_and_spans():
    first, second = texts_of('<span style="color:#2b8fd6">●</span> <b>a &amp; b</b><br><i>end</i>')
    assert [(span.text, span.attrib) for span in [*first, *second]] == [
        ("●", {"fill": "#2b8fd6"}),
        ("a & b", {"font-weight": "700"}),
        ("end", {"font-style": "italic"}),
    ]
    assert float(second.get("y")) - float(first.get("y")) == pytest.approx(26)


@pytest.mark.parametrize("seed", range(5))
def test_a_close_up_has_the_right_numbers_near_the_agent_and_no_others(seed):
    rows = [["."] * 60 for _ in range(60)]
    row, column = np.random.default_rng(seed).integers(1, 60, 2)
    rows[row][column], rows[0][0] = "S", "1"
    text = 'map = """\n' + "\n".join(map(" ".join, rows)) + '\n"""'
    run = Run(world_from_file(WorldFile("wide.toml", text)), seed=seed, q0=0.5, strategy="random").seek(300)
    board = board_for(run.world, close_up=True)
    figure = q_heatmap(board, run_scene(run, run, "values"))
    [numbers] = [trace for trace in figure["data"] if trace["name"] == "numbers"]
    drawn = dict(zip(zip(numbers["x"], numbers["y"], strict=True), numbers["text"], strict=True))
    every = dict(zip(board.q.anchors, map(compact, run.q.ravel()[board.q.entries]), strict=True))
    x, y = board.q.centres[run.world.state_number(run.last.state)]
    near = {at for at in every if abs(at[0] - x) < 1000 and abs(at[1] - y) < 350}
    assert figure["layout"]["meta"]["at"] == (x, y)
    assert drawn.items() <= every.items()
    assert near <= drawn.keys()
    assert len(drawn) < 800
