"""--picture and save_picture."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFont, ImageSequence

from qcore import InputError, Run, load_log, save_picture, solve
from qcore.diagram import infer_diagram
from qcore.figures import raster
from qcore.figures.scenes import steady_scale
from qcore.text.numerals import compact

SVG = "{http://www.w3.org/2000/svg}"
MITCHELL = ("--world", "mitchell", "-r", "--seed", 1)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(path):
    return ["".join(each.itertext()) for each in ElementTree.parse(path).iter(SVG + "text")]


def frames(path):
    with Image.open(path) as image:
        return [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(image)]


def nearest_frame(gif, subject):
    """The place of the frame that looks most like the still of this subject."""
    save_picture(subject, "still.svg")
    Path("still.png").write_bytes(raster.png(Path("still.svg").read_text(encoding="utf-8"), zoom=1))
    [still] = frames("still.png")
    return int(np.argmin([np.abs(frame - still).mean() for frame in frames(gif)]))


def test_the_heatmaps_have_their_title_numbers_and_legend(qlearn):
    result = qlearn(*MITCHELL, "--picture", "maps.svg")
    assert (result.status, result.err, result.out) == (0, "", qlearn(*MITCHELL).out)
    steps = Run("mitchell", strategy="random", seed=1).train().steps
    written = texts("maps.svg")
    assert written[0] == f"Six cells: Q-learning, step {steps:,}, episode 100"
    assert {"81", "72.9", "untried", "≥ 100"} <= set(written)


def test_a_png_is_opaque_and_has_every_colour_of_the_legend(qlearn):
    qlearn("--world", "aima", "--seed", 1, "--picture", "MAPS.PNG")
    run = Run("aima", seed=1)
    with Image.open("MAPS.PNG") as image:
        colours = {colour for _, colour in image.convert("RGBA").getcolors(2**24)}
        assert image.width > 1900
    assert {alpha for *_, alpha in colours} == {255}
    assert set(steady_scale(run.world, run.settings).colours) <= {
        "#{:02x}{:02x}{:02x}".format(*each) for each in colours
    }


def test_the_font_has_all_that_is_drawn_without_the_computers_own():
    font = ImageFont.truetype(raster.font_files()[600], 20)
    missing = bytes(font.getmask("\u4e00"))
    ours = [chr(code) for code in range(0x3000) if not raster._NOT_IN_OUR_FONT.match(chr(code))]
    assert set("αγεδλ−≤≥←→") <= set(ours)
    assert [each for each in ours if each.isprintable() and bytes(font.getmask(each)) == missing] == []


def test_the_details(qlearn):
    qlearn(*MITCHELL, "--picture", "q.svg", "--picture-panels", "q", "--picture-view", "visits", "--picture-title", "α")
    assert texts("q.svg")[:2] == ["α", "Times each action was taken"]
    assert "Visits to each state" not in texts("q.svg")


def test_a_mystery_keeps_its_map_hidden_unless_asked(qlearn):
    qlearn("--seed", 1, "--picture", "list.svg")
    qlearn("--seed", 1, "--picture", "map.svg", "--picture-map")
    assert "best" in texts("list.svg")
    assert "best" not in texts("map.svg")


def test_a_method_that_learns_v_has_one_heatmap(qlearn):
    qlearn("--world", "walk", "--method", "td", "--seed", 1, "--picture", "v.svg")
    assert [text[:2] for text in texts("v.svg") if text[:2] in ("V,", "Q,")] == ["V,"]


def test_a_gif_has_a_frame_for_each_step_of_the_range(qlearn):
    assert qlearn(*MITCHELL, "--picture", "run.gif", "--picture-steps", "4:16:3").err == ""
    assert len(frames("run.gif")) == 5
    assert nearest_frame("run.gif", Run("mitchell", strategy="random", seed=1).seek(10)) == 2


def test_a_long_run_is_thinned_and_says_so(qlearn, monkeypatch):
    titles = []
    monkeypatch.setattr(
        raster, "gif", lambda svgs: titles.extend(ElementTree.fromstring(s)[0].text for s in svgs) or b""
    )
    assert "one step in 11" in qlearn(*MITCHELL, "--steps", 1001, "--picture", "run.gif").err
    assert len(titles) == 92
    assert "before the first step" in titles[0]
    assert "step 1,001" in titles[-1]


def test_replay_solve_and_diagram(qlearn, examples):
    qlearn("replay", examples / "trajectory.csv", "--alpha", 0.5, "--gamma", 1, "--picture", "replay.svg")
    assert {"kitchen", "7.5"} <= set(texts("replay.svg"))
    qlearn("solve", "--world", "mitchell", "--picture", "exact.svg")
    assert {"Six cells: optimal values", "81"} <= set(texts("exact.svg"))
    qlearn("solve", "--world", "mitchell", "--sweeps", 1, "--picture", "swept.svg")
    assert texts("swept.svg")[0] == "Six cells: values after 1 sweep"
    assert "81" not in texts("swept.svg")
    qlearn("diagram", "--seed", 1, "--picture", "diagram.svg")
    assert set(map(str, range(30))) <= set(texts("diagram.svg"))
    assert texts("diagram.svg")[0].startswith("5 rows of 6")


def test_gifs_of_planning_and_of_a_growing_diagram(qlearn, examples):
    listed = qlearn("solve", "--world", "aima", "--method", "policy-iteration", "--json", "--picture", "plan.gif")
    assert len(frames("plan.gif")) == len(listed.json["steps"]) > 1
    assert qlearn("diagram", examples / "trajectory.csv", "--picture", "growth.gif").status == 0
    assert len(frames("growth.gif")) == 7


@pytest.mark.skipif(not (os.environ.get("CI") or shutil.which("cc")), reason="needs a C compiler")
def test_a_run_against_a_c_library_has_its_last_values_drawn(examples):
    subprocess.run(["cc", "-shared", "-fPIC", examples / "world.c", "-o", "world.so"], check=True)
    command = [sys.executable, "-m", "qcore", "--world", "world.so", "--header", examples / "world.h", "--json"]
    launch = partial(
        subprocess.run, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(examples.parent)}
    )
    values = json.loads(launch([*command, "--picture", "library.svg"]).stdout)["V"]
    assert compact(max(values.values())) in texts("library.svg")
    refused = launch([*command, "--picture", "library.gif"])
    assert (refused.stdout, "Use --log" in refused.stderr) == ("", True)


def test_a_users_names_stay_text(tmp_path):
    name = '<b>&"x\x01'
    (tmp_path / "a&b.csv").write_text('state,action,next_state,reward\n"<b>&""x",<i>,end,1\n')
    run = Run(load_log("a&b.csv")).seek(1)
    for subject in (run, infer_diagram(run)):
        save_picture(subject, "names.svg", title=name)
        save_picture(subject, "names.png", title=name)
        assert texts("names.svg")[0] == '<b>&"x\ufffd'
        assert '<b>&"x' in texts("names.svg")


def test_saving_does_not_move_the_run():
    run = Run("mitchell", seed=1).seek(5)
    assert list(save_picture(run, "run.gif", steps=range(8, 10))) == [8, 9]
    assert (run.steps, run.furthest) == (5, 5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--picture", "x.jpg"], "must end in .svg, .png or .gif"),
        (["--picture", "nowhere/x.png"], "no such folder"),
        (["--picture", "x.png", "--log", "x.png"], "would both write"),
        (["--picture", "x.png", "--picture-steps", "0:5"], "Only a .gif"),
        (["--picture", "x.gif", "--picture-steps", "5"], "FIRST:LAST"),
        (["--picture", "x.gif", "--picture-steps", "5:2"], "FIRST ≤ LAST"),
        (["--picture", "x.gif", "--picture-steps", "0:5:0"], "EVERY ≥ 1"),
        (["--picture", "x.gif", "--picture-steps", "0:1000000000000"], "at most 200 frames"),
        (["--picture", "x.png", "--picture-panels", "w"], "must be one of"),
        (["--picture", "x.png", "--picture-panels", "q", "--method", "td"], "no Q to draw"),
        (["solve", "--picture", "x.gif"], "Add --method"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_the_work(qlearn, tmp_path, arguments, message):
    result = qlearn(*arguments)
    assert (result.status, result.out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in result.err


def test_nothing_is_ignored_in_silence(qlearn):
    assert "--picture-steps has no effect without --picture" in qlearn(*MITCHELL, "--picture-steps", "0:3").err
    assert "--picture-map has no effect" in qlearn(*MITCHELL, "--picture", "x.svg", "--picture-map").err
    result = qlearn(*MITCHELL, "--steps", 3, "--picture", "x.gif", "--picture-steps", "0:9")
    assert (result.status, "the run ends at 3" in result.err) == (2, True)


def test_python_refuses_what_has_no_meaning():
    run = Run("mitchell", seed=1).train(3)
    for subject, name, keywords, message in [
        ("mitchell", "x.svg", {}, "a Run, a Solution or a Diagram"),
        (infer_diagram(run), "x.gif", {}, "no steps"),
        (solve("mitchell"), "x.gif", {}, "steps of a method"),
        (solve("mitchell"), "x.svg", {"view": "visits"}, "Only a run"),
        (run, "x.gif", {"steps": 5}, "a range or a list"),
        (run, "x.gif", {"steps": [-1]}, "A frame's step"),
        (run, "x.svg", {"view": "diagram", "panels": "v"}, "no panels"),
    ]:
        with pytest.raises(InputError, match=message):
            save_picture(subject, name, **keywords)


def test_the_plain_command_loads_none_of_this():
    program = "import sys; from qcore import cli; cli.run(['-e', '1']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=files("qcore").parent, capture_output=True, text=True)
    assert "qcore.cli.pictures" in loaded.stderr.split()
    assert not {"qcore.figures", "resvg_py", "PIL", "IPython"} & set(loaded.stderr.split())
