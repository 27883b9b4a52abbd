"""The Save menu, on every screen."""

import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from qcore import Run, load_log
from qcore.figures.latex import update_latex
from qcore.learning.settings import METHODS
from qcore.learning.terms import Term
from qcore.runs import worked
from qcore.screens.value_iteration.options import METHOD
from tests.screens.tab import Tab, _Parser

SVG = "{http://www.w3.org/2000/svg}"
MITCHELL = "?world=mitchell&strategy=random&seed=1&forced=1:up,2:right,3:right,4:up,5:right&step=5"
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")


def menu(tab):
    buttons = [each for each in _Parser(tab.regions["saving"]).open[0].descendants() if each.name == "button"]
    return {each.label: each.attributes for each in buttons}


def pictures(tab):
    return [label.removeprefix("Save as SVG: ") for label in menu(tab) if label.startswith("Save as SVG")]


def save(tab, label, kind="SVG"):
    button = menu(tab)[f"Save as {kind}: {label}"]
    tab.send(button["data-act"], button["value"])
    return tab.frame["downloads"][-1]["name"], tab.downloads[-1]


def texts(tab, label):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(save(tab, label)[1]).iter(SVG + "text")]


def latex(tab):
    return [button["data-copy"] for button in menu(tab).values() if "data-copy" in button]


def stepped(address, steps=3):
    tab = Tab(address)
    tab.press(*["ArrowRight"] * steps)
    return tab


def test_the_heatmaps_come_first_and_have_their_title_and_legend():
    tab = Tab(MITCHELL)
    assert pictures(tab)[:3] == ["Heatmaps", "V, with the greedy actions", "Q, one entry for each action"]
    written = texts(tab, "Heatmaps")
    assert "step 5" in written[0]
    assert {"V, with the greedy actions", "Q, one entry for each action", "90", "untried", "≥ 100"} <= set(written)
    assert "V, with the greedy actions" not in texts(tab, "Q, one entry for each action")
    assert [save(tab, "Heatmaps", kind)[0] for kind in ("SVG", "PNG")] == ["heatmaps.svg", "heatmaps.png.from-svg"]


def test_what_is_saved_follows_the_events_before_it_and_not_those_after():
    tab = Tab(MITCHELL)
    acts = [("step", ""), ("save-figure:svg", "Heatmaps"), ("step", "")]
    tab.exchange([{"id": id, "page": tab.page, "act": act, "value": value} for id, (act, value) in enumerate(acts, 1)])
    assert (tab.run.steps, "step 6" in tab.downloads[0]) == (7, True)


def test_predict_gives_nothing_away():
    tab = Tab(MITCHELL + "&predict=1&held=5")
    assert "90" not in texts(tab, "Heatmaps")
    assert r"\boxed{?}" in latex(tab)[0]


def test_large_type_saves_every_number():
    address = "?world=gym:Taxi-v4&seed=1&step=3000"
    usual, large = Tab(address), Tab(address)
    large.press("L")
    label = "Q, one entry for each action"
    assert texts(large, label) == texts(usual, label)
    assert large.link != usual.link


@pytest.mark.parametrize(
    ("address", "label", "has_legend"),
    [
        ("compare", "Heatmaps", True),
        ("value_iteration", "Heatmaps", True),
        ("cs444_weights", "The corridor", True),
        ("cs444_weights", "Weights", False),
        ("state_diagram", "The diagram", False),
        ("?world=walk&method=td&seed=1", "V, under the policy followed", True),
        ("?world=corridor&features=one-hot&seed=1", "Weights", False),
    ],
)
def test_each_screen_saves_its_pictures(address, label, has_legend):
    tab = stepped(address)
    drawn = ElementTree.fromstring(save(tab, label)[1])
    assert len(list(drawn.iter(SVG + "text"))) > 5
    assert drawn.find(f".//{SVG}g[@class='legend']") is not None or not has_legend


def test_the_exercise_saves_its_heatmaps():
    tab = stepped("exercises")
    tab.press("H")
    assert "step 3" in texts(tab, "Heatmaps")[0]


def test_a_chart_goes_to_the_browser_with_its_title():
    tab = Tab("?world=mitchell&seed=1&step=200")
    name, content = save(tab, "V of the start", "PNG")
    layout = json.loads(content)["layout"]
    assert name == "v-of-the-start.png.from-chart"
    assert (layout["title"]["text"], layout["showlegend"]) == ("V of the start", True)


def test_a_picture_that_has_gone_is_not_saved():
    tab = Tab(MITCHELL)
    tab.send("save-figure:svg", "The corridor")
    assert (tab.downloads, "no longer" in tab.notice) == ([], True)


def test_the_latex_is_the_update_on_screen():
    [source] = latex(Tab(MITCHELL))
    assert r"Q(s, a) \leftarrow r + \gamma \cdot \max Q(s', a')" in source
    assert re.findall(r"\\underbrace\{(?:\\boxed\{)?([\d.]+)\}", source) == ["0", "0.9", "100", "90"]


def test_the_latex_of_a_sweep_holds_its_sums():
    assert latex(Tab("value_iteration?world=aima")) == []
    [source] = latex(Tab("value_iteration?world=aima&sweep=2&state=2"))
    assert r"V(s) \leftarrow \max Q(s, a)" in source
    assert r"Q(\text{s2, right}) \leftarrow 0.8 \times [-0.04 + 1 \times 1]" in source
    assert re.findall(r"\\boxed\{(.+?)\}", source) == ["0.024", "0.024", "-0.08", "0.752", "0.752"]


def test_latex_that_cannot_be_copied_is_saved():
    tab = Tab(MITCHELL)
    tab.send("copied:failed", "The update")
    assert tab.downloads == latex(tab)


@pytest.mark.parametrize(
    ("text", "written"),
    [("1/12", r"\tfrac{1}{12}"), ("1,250", "1{,}250"), ("1.5e−7", r"1.5{\times}10^{-7}"), ("γ²", r"\gamma ^{2}")],
)
def test_numbers_are_set_as_mathematics(text, written):
    assert f"  {written}\n" in update_latex("", [[Term(text)]])


def built(folder, sources):
    """Each is a slide, with just the packages that its first line asks for."""
    preamble = sorted({package for each in sources for package in each.splitlines()[0].split()[2:]})
    slides = "\\clearpage\n".join(sources)
    document = f"\\documentclass{{article}}{''.join(preamble)}\\begin{{document}}\n{slides}\\end{{document}}"
    (folder / "slides.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "slides.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-1500:]
    return (folder / "slides.log").read_text(errors="replace")


@needs_latex
def test_the_latex_of_every_screen_and_method_builds(tmp_path):
    pages = ["step_through", "compare", "cs444_weights", "exercises"]
    pages += [f"value_iteration?world=aima&p_method={method}" for method in METHOD.titles]
    sources = [latex(stepped(page)) for page in pages]
    assert list(map(len, sources)) == [1, 2, 1, 1, 1, 1, 1]
    sources = [each for some in sources for each in some]
    runs = [Run("aima", method=name, seed=1) for name in METHODS]
    runs += [Run("aima", method="sarsa", seed=1, **extra) for extra in ({"n_step": 3}, {"lambda_": 0.5})]
    runs += [Run("aima", features="one-hot", seed=1), Run("aima", method=lambda q, step: 1e-9, seed=1)]
    for run in runs:
        for step in (run.train(3).last, run.back(2).last):
            for form in worked.FORMS if step.updates else ():
                rule = worked.rule_text(step.updates[-1], step.settings, form)
                sources.append(update_latex(rule, worked.worked_lines(step, form)[:3]))
    assert not [each for each in sources if "fontenc" in each or "U+" in each]
    assert "Missing character" not in built(tmp_path, sources)


@needs_latex
def test_a_users_names_stay_text_in_latex(tmp_path):
    log = tmp_path / "odd.csv"
    log.write_text('state,action,next_state,reward\n\\stop{$_^#%&~,"""<é|ð>",東京,1\n東京,go,end,0\n', encoding="utf-8")
    step = Run(load_log(log)).step()
    source = update_latex(worked.rule_text(step.updates[0], step.settings), worked.worked_lines(step))
    assert r"\stop" not in source
    assert "% pdfLaTeX lacks 東" in source
    assert "Missing character" not in built(tmp_path, [source])
