"""The notebook's host without a browser. tests/browser/test_notebook.py has the rest."""

import base64
import io
import sys

import pytest
from PIL import Image

from qcore import Run
from qcore.hosts.notebook import display, still
from qcore.hosts.notebook.turns import kernel_turns
from qcore.hosts.notebook.widget import Stepper
from tests.screens.tab import Tab


class View(Tab):
    """A stepper's view. Its messages go to the widget, as they would through a kernel."""

    def __init__(self, run):
        self.widget, self.received = Stepper(run, still.Still(run)), []
        self.widget.send = self.received.append
        super().__init__()

    def exchange(self, events=(), **extras):
        self.session = self
        super().exchange(events, **{name: {} for name in extras})

    def answer(self, message, page):
        self.widget._on_message(None, {"message": message}, [])
        assert not any("fault" in each for each in self.received)
        return [each["frame"] for each in self.received if "frame" in each][-1]

    def after_a_cell(self):
        self.received.clear()
        kernel_turns().end()
        if {"resend": True} in self.received:
            self.exchange()

    @property
    def step(self):
        return int(self.texts("step-count")[0])


def halving(q, step):
    return (q[step.state][step.action] + step.reward) / 2


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    for module in (display, still):
        monkeypatch.setattr(module, "display", lambda output, **_: outputs.append(output))
    return outputs


def test_a_setting_replaces_the_run_in_python_too_and_undo_brings_it_back():
    run = Run("mitchell", method=halving, strategy="random", seed=1).train(3)
    learned, view, other = run.Q, View(run), View(run)
    assert view.value("Method") == "halving"
    view.fill("Seed", "7")
    other.after_a_cell()
    assert (run.settings.seed, run.settings.method, run.steps, other.step) == (7, halving, 0, 0)
    run.seek(2)
    view.after_a_cell()
    assert view.step == 2
    [undo] = [label for label in view.labels() if label.startswith("Undo")]
    view.click(undo)
    assert (run.settings.seed, run.Q) == (1, learned)


def test_a_cell_that_leaves_the_run_alone_draws_nothing():
    view = View(Run("mitchell", seed=1))
    view.click("Step")
    view.after_a_cell()
    assert view.received == []


def test_a_change_in_a_cell_shows_at_the_same_step():
    run = Run("mitchell", epsilon=0.5, seed=1).seek(4)
    view = View(run)
    run.change(epsilon=0.25)
    view.after_a_cell()
    assert "0.25" in view.text


def test_without_the_extra_a_run_shows_its_heatmaps(shown, monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    run = Run("mitchell", seed=1).train(5)
    run._ipython_display_()
    [output] = shown
    assert Image.open(io.BytesIO(base64.b64decode(output["image/png"]))).width > 900
    assert (output["text/plain"], "anywidget" in output["text/html"]) == (repr(run), True)


def test_a_run_that_is_too_large_to_draw_says_so(shown, monkeypatch):
    run = Run("mitchell")
    monkeypatch.setattr(display.limits, "STATES", 5)
    run._ipython_display_()
    assert [list(output) for output in shown] == [["text/plain"]]
    assert "only up to 5 states" in shown[0]["text/plain"]
