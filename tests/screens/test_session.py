import random
import subprocess
import sys

import pytest

from qcore.screens.base.jobs import Job, Jobs
from qcore.screens.catalogue import SCREENS
from qcore.screens.session.session import Session
from tests.screens.tab import Tab


def event(number, act):
    return {"id": number, "page": "step_through", "act": act}


def test_the_screens_import_without_streamlit():
    code = "import sys; sys.modules['streamlit'] = None; import qcore.screens.session.session"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_repeated_events_are_handled_once_and_in_order():
    tab = Tab("?seed=1")
    events = [event(1, "step"), event(2, "step"), event(3, "back"), event(4, "step")]
    tab.exchange(events[:2])
    tab.exchange(events)
    assert (tab.run.steps, tab.frame["handled"]) == (2, 4)


def test_a_step_sends_only_what_changed():
    tab = Tab("?seed=1&step=301")
    tab.click("Step")
    assert set(tab.frame["regions"]) - {"saving"} == {"main", "below"}
    assert tab.frame["figures"] == {}
    tab.exchange()
    assert [tab.frame[kind] for kind in ("regions", "figures", "backup", "stored")] == [{}] * 4


def test_what_a_lost_frame_held_comes_again():
    tab = Tab("?seed=1")
    events = [event(1, "save-run"), event(2, "setting:seed") | {"value": "new"}]
    tab.session.answer({"visit": tab.visit, "seen": tab.seen, "events": events}, tab.page)
    tab.exchange(events)
    assert (len(tab.downloads), tab.value("Seed")) == (1, str(tab.run.settings.seed))
    tab.exchange()
    assert tab.frame["downloads"] == []


def test_a_new_server_asks_for_the_backup_and_then_takes_the_unanswered_events():
    tab = Tab("?world=maze&seed=1&step=7")
    session = Session()
    message = {"visit": tab.visit, "seen": tab.seen, "events": [event(9, "step")]}
    assert session.answer(message, "step_through") == {"visit": tab.visit, "unknown": True}
    again = message | {"visit": "new", "seen": 0, "opening": {"query": None, "backup": tab.backup}}
    assert session.answer(again, "step_through")["query"] == "world=maze&seed=1&step=8"


def test_typing_that_ends_with_a_change_of_page_is_not_lost():
    tab = Tab("cs444_weights")
    tab.page = "lessons"
    tab.exchange([{"id": 1, "page": "cs444_weights", "act": "set:c_alpha", "value": "0.5", "typed": True}])
    tab.go_to("cs444_weights")
    assert tab.value("Rate α") == "0.5"


def test_a_fault_of_ours_is_logged_and_loses_nothing(caplog):
    session = Session()
    opening = {"query": "seed=1&step=3"}
    frame = session.answer(
        {"visit": "a", "seen": 0, "events": [event(1, "set:none")], "opening": opening}, "step_through"
    )
    assert "fault of its own" in frame["regions"]["main"]
    assert ("step=3" in frame["query"], "KeyError" in caplog.text) == (True, True)


def test_an_upload_past_the_limit_is_refused():
    tab = Tab("?seed=1&step=3")
    tab.send("open-run", "big.json", size=10 * 2**20 + 1)
    assert "big.json: The file is larger than the limit of 10 MB." in tab.notice


def test_a_host_without_threads_can_cancel_a_job_from_its_progress():
    reached = []

    def work(progress):
        for part in range(10):
            progress(part / 10)
            reached.append(part)

    def start(job):
        job.on_progress = lambda: job.share == 0.3 and jobs.cancel("sum")
        Job.run(job)

    jobs = Jobs(start)
    assert (jobs.want("sum", 1, work).finished, reached) == (False, [0, 1, 2])


@pytest.mark.parametrize("page", SCREENS)
def test_any_use_of_any_control_gives_a_frame_that_a_restart_brings_back(page):
    """Jobs never start here, so that no draw of the dice can make the test slow."""
    draw = random.Random(page)
    tab = Tab(f"{page}?seed=1", start_job=lambda job: None)
    for _ in range(120):
        controls = [each for each in tab.elements() if "data-act" in each.attributes]
        assert all(each.label for each in controls)
        control = draw.choice(controls)
        act, kind = control.attributes["data-act"], control.attributes.get("type", control.name)
        if kind in ("text", "textarea"):
            tab.send(act, draw.choice(["", "0", "1", "4", "-1", "1/2", "abc", "<b>"]), typed=True)
        elif kind == "select":
            tab.send(
                act,
                draw.choice([each for each in control.options() if "gym" not in each.attributes["value"]]).attributes[
                    "value"
                ],
            )
        elif kind == "file":
            tab.send(act, "x.csv", data="YSxi")
        elif kind == "div":
            tab.send(act, f"{draw.random():.3f} {draw.random():.3f}")
        elif "gym" not in control.label:
            tab.send(act, draw.choice("01") if kind == "checkbox" else control.attributes.get("value", ""))
    before = (tab.address, tab.run.V, tab.workspace.options)
    tab.restart_server()
    assert (tab.address, tab.run.V, tab.workspace.options) == before
