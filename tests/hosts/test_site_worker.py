"""The site's worker without a browser, on a clock that moves whenever it is read."""

import itertools
import json

import pytest

from qcore import Run
from qcore.hosts.site.worker import Worker
from qcore.runtime import engine

LONG_SWEEP = "e_view=sweep&e_runs=10&e_sweep_epochs=200000"


class Page:
    def __init__(self, monkeypatch):
        self.reports, self.sent = [], 0
        self.acts_when = lambda: False
        self.worker = Worker(
            lambda text: self.reports.append(json.loads(text)),
            lambda: self.acts_when(),
            clock=itertools.count(step=0.2).__next__,
        )
        monkeypatch.setattr(engine, "has_numba", lambda: False)
        monkeypatch.setattr("qcore.runtime.workers.sys.platform", "emscripten")
        engine.slice_watchers.append(self.worker.on_slice)

    def open(self, page, query):
        self.page = page
        self._send(events=[], opening={"query": query})

    def act(self, act):
        self.sent += 1
        self._send(events=[{"id": self.sent, "page": self.page, "act": act}])

    @property
    def frame(self):
        return self.reports[-1]["frame"]

    def _send(self, **message):
        self.worker.answer(json.dumps({"page": self.page, "message": {"visit": "v", "seen": 0, **message}}))


@pytest.fixture
def page(monkeypatch):
    page = Page(monkeypatch)
    yield page
    engine.slice_watchers.remove(page.worker.on_slice)


def test_a_job_posts_its_progress_and_gives_way_to_a_letter(page):
    page.open("experiments", LONG_SWEEP)
    assert (page.reports[0]["hasJobs"], page.frame["tick"]) == (True, None)
    page.acts_when = lambda: "minutes" in page.reports[-1]["advice"]
    page.worker.run_jobs()
    assert '<progress value="0.0' in page.frame["regions"]["main"]
    assert [report["isAnswer"] for report in page.reports[:3]] == [True, False, False]
    page.act("cancel")
    assert "Cancelled." in page.frame["regions"]["main"]
    assert not page.reports[-1]["hasJobs"]


def test_a_job_that_gave_way_is_done_afterwards_if_it_is_still_wanted(page):
    page.open("experiments", "e_view=sweep&e_runs=3&e_seed=8080")
    page.acts_when = lambda: len(page.reports) > 1
    page.worker.run_jobs()
    assert "<progress" in page.frame["regions"]["main"]
    page.act("flip:large")
    page.acts_when = lambda: False
    page.worker.run_jobs()
    assert "seeds 8080 to 8082" in page.frame["regions"]["main"]


def test_a_job_that_reports_no_progress_gives_way_too(page):
    page.open("cs444_weights", "c_view=train&c_train=5000")
    page.acts_when = lambda: len(page.reports) > 1
    page.worker.run_jobs()
    assert len(page.reports) == 2
    assert "<progress" in page.frame["regions"]["below"]


def test_a_long_action_goes_on_after_a_letter_and_ends_where_it_would_have(page):
    steps = Run("cliff", seed=1, strategy="random", max_steps=100).train(300).steps
    page.open("step_through", "world=cliff&seed=1&epochs=300&strategy=random&max_steps=100")
    page.act("epochs")
    page.acts_when = lambda: page.reports[-1]["isAnswer"] is False
    page.worker.run_jobs()
    assert (page.frame["working"], page.frame["tick"]) == (True, None)
    page.act("step")
    page.acts_when = lambda: False
    page.worker.run_jobs()
    assert f"step={steps + 1}" in page.frame["query"]


def test_a_long_answer_tells_how_far_it_has_got(page):
    page.open("step_through", "world=cliff&seed=1&step=30000")
    steps = [report["step"] for report in page.reports[:-1]]
    assert 0 < steps[0] < steps[1] < 30000
    assert "step=30000" in page.frame["query"]
