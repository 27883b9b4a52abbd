"""Long work shows its progress, can be cancelled, and keeps the order of events."""

import threading

import pytest

from qcore import Run
from qcore.figures.scenes import steady_scale
from qcore.screens.session.long_actions import CANCEL
from tests.screens.tab import Tab


def held(address):
    """A tab whose jobs run only when the test says so."""
    jobs = []
    return Tab(address, start_job=jobs.append), jobs


def run_until(job, share, then):
    """Do something from within the job, once it has come this far."""

    def look():
        if job.share >= share:
            job.on_progress = lambda: None
            then()

    job.on_progress = look
    job.run()


def open_grid(side):
    rows = [["."] * side for _ in range(side)]
    rows[0][0], rows[-1][-1] = "S", "+1"
    return 'step_reward = -1\nmap = """\n' + "\n".join(map(" ".join, rows)) + '\n"""\n'


def test_events_wait_for_many_epochs_and_are_then_taken_in_order():
    tab, jobs = held("?seed=1")
    tab.fill("Number of episodes", "40")
    tab.press("N")
    assert (tab.texts("progress"), tab.value("Number of episodes")) == (["LearningCancel"], "40")
    tab.click("Step")
    tab.click("Step")
    assert (tab.frame["working"], tab.frame["handled"], tab.run.steps) == (True, 2, 0)
    jobs.pop().run()
    tab.exchange()
    assert (tab.frame["working"], tab.frame["handled"], tab.texts("progress")) == (False, 4, [])
    assert tab.run.steps == Run("starter", seed=1).train(40).steps + 2


def test_exploring_shows_progress_and_a_cancel_leaves_the_run_as_it_was():
    tab, jobs = held("state_diagram?world=mystery&seed=1&p=0.1&step=20&furthest=50")
    tab.press("X")
    assert tab.texts("progress") == ["ExploringCancel"]
    run_until(jobs.pop(), 0.005, lambda: tab.click("Cancel"))
    tab.exchange()
    assert (tab.run.steps, tab.run.furthest, tab.run.forced) == (20, 50, {})
    assert "Exploring was cancelled." in tab.notice

    tab.press("X")
    jobs.pop().run()
    tab.exchange()
    assert f"After {len(tab.run.forced):,} steered steps: every action" in tab.notice
    tab.press("U")
    assert (tab.run.steps, tab.run.furthest, tab.run.forced) == (20, 50, {})


def test_cancel_keeps_what_was_learned_and_drops_the_presses_that_had_piled_up():
    tab, jobs = held("?seed=1&epochs=1000")
    tab.press("N", "N", "N")
    run_until(jobs.pop(), 0.1, lambda: tab.click("Cancel"))
    tab.exchange()
    assert (jobs, tab.frame["working"], "Learning was cancelled." in tab.notice) == ([], False, True)
    assert 100 <= tab.run.epochs < 1000
    assert tab.run.V == Run("starter", seed=1).seek(int(tab.link["step"])).V


@pytest.mark.parametrize(
    ("address", "act", "value"),
    [
        ("?seed=1&epochs=600", "epochs", ""),
        ("?seed=1", "seek", "30000"),
        ("?world=maze&seed=1&gamma=0", "until", ""),
        ("compare?seed=1", "epochs", ""),
    ],
)
def test_work_that_a_host_stops_and_begins_again_ends_the_same(address, act, value, monkeypatch):
    monkeypatch.setattr("qcore.screens.step_through.searches._MOST_STEPS_TO_WAIT", 50_000)
    plain, (tab, jobs) = Tab(address), held(address)
    plain.send(act, value)
    tab.send(act, value)
    job = jobs.pop()
    run_until(job, 0.3, lambda: setattr(job, "stopped", True))
    tab.exchange()
    jobs.pop().run()
    tab.exchange()
    assert (job.finished, tab.address, tab.text) == (False, plain.address, plain.text)


def test_cancel_leaves_a_comparison_as_it_was():
    tab, jobs = held("compare")
    tab.press("E")
    address, averages = tab.address, tab.texts("compared")
    tab.press("N")
    run_until(jobs.pop(), 0.6, lambda: tab.click("Cancel"))
    tab.exchange()
    assert (tab.address, tab.texts("compared")) == (address, averages)


def test_nothing_is_drawn_or_handled_until_a_cancelled_thread_has_let_go():
    reached, may_go_on = threading.Event(), threading.Event()
    tab, jobs = held("?seed=1&epochs=1000")
    tab.press("N")
    thread = threading.Thread(target=run_until, args=(jobs.pop(), 0.1, lambda: (reached.set(), may_go_on.wait())))
    thread.start()
    reached.wait()
    tab.send(CANCEL)
    tab.click("Step")
    seen, steps = (tab.texts("progress"), tab.texts("step-count")), tab.run.steps
    may_go_on.set()
    thread.join()
    tab.exchange()
    assert (seen, tab.run.steps) == ((["Cancelling"], ["0"]), steps + 1)


def test_another_page_waits_for_the_work_and_then_shows_it():
    tab, jobs = held("?seed=1&world=maze")
    tab.press("N")
    tab.go_to("state_diagram")
    assert (tab.page, "Step" in tab.labels(), "Cancel" in tab.labels()) == ("state_diagram", False, True)
    jobs.pop().run()
    tab.exchange()
    assert (tab.page, tab.run.epochs, "Step" in tab.labels()) == ("state_diagram", 10, True)


def test_a_cancelled_upload_changes_nothing():
    tab, jobs = held("worlds?w_view=files&world=maze&seed=1&step=30")
    tab.upload("A grid or a table", "mine.toml", open_grid(3))
    run_until(jobs.pop(), 1, lambda: tab.click("Cancel"))
    tab.exchange()
    assert (tab.page, tab.run.world.name, tab.run.steps) == ("worlds", "maze", 30)
    assert "Opening mine.toml was cancelled." in tab.notice


def test_a_large_world_is_stepped_through_before_its_exact_values_are_known():
    tab, jobs = held("worlds?w_view=files")
    tab.upload("A grid or a table", "large.toml", open_grid(40))
    jobs.pop().run()
    tab.exchange()
    tab.click("Step")
    early = tab.texts("legend")
    tab.choose("What the heatmaps show", "Error")
    assert (tab.run.steps, tab.link["view"], len(jobs), bool(tab.frame["tick"])) == (1, "error", 1, True)
    jobs.pop().run()
    tab.choose("What the heatmaps show", "Values")
    assert (tab.frame["tick"], tab.texts("legend") != early) == (None, True)
    assert steady_scale(tab.run.world, tab.run.settings).legend() in tab.regions["main"]


def test_free_training_can_be_cancelled_and_begun_again():
    tab, jobs = held("cs444_weights?c_view=train")
    job = jobs.pop()
    run_until(job, 0.5, lambda: tab.click("Cancel"))
    tab.exchange()
    assert (job.finished, jobs, "Cancelled." in tab.text) == (False, [], True)
    tab.click("Train")
    jobs.pop().run()
    tab.exchange()
    assert "After 500 trials" in tab.text


def test_a_long_search_for_the_next_change_can_be_cancelled_and_leaves_the_run_alone():
    tab, jobs = held("?world=mitchell&strategy=random&seed=1&step=2000")
    tab.click("Next change")
    run_until(jobs.pop(), 0.01, lambda: tab.click("Cancel"))
    tab.exchange()
    assert (tab.notice.startswith("Looking for the next change was cancelled."), tab.run.steps) == (True, 2000)
