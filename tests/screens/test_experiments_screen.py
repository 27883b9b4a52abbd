import csv
import io
from dataclasses import replace
from itertools import count

import pytest

from qcore import limits
from qcore.experiments.textbook import TEXTBOOK
from qcore.learning.settings import METHODS
from qcore.screens.compare.timeline import PairTimeline
from qcore.screens.experiments.options import LISTS, PRESETS
from tests.screens.tab import Tab

_seeds = count(1000, 10)


def waiting_tab(query):
    """Its jobs run only when the test says so. Each has new seeds, so that no answer is remembered."""
    jobs = []
    return Tab(f"experiments?e_runs=3&e_seed={next(_seeds)}&{query}", start_job=jobs.append), jobs


def test_a_job_shows_progress_and_then_its_answer():
    tab, jobs = waiting_tab("e_view=d2")
    assert ("Cancel" in tab.labels(), tab.texts("finding"), tab.frame["tick"]) == (True, [], 250)
    jobs[0].run()
    tab.send("tick")
    assert ("After 100 epochs" in tab.texts("finding")[0], tab.frame["tick"]) == (True, None)


def test_a_cancelled_sweep_stays_cancelled_after_a_reload():
    tab, jobs = waiting_tab("e_view=sweep")
    tab.click("Cancel")
    tab.restart_server()
    assert ("Cancelled." in tab.text, [job.stopped for job in jobs]) == (True, [True])
    tab.click("Run it after all")
    assert len(jobs) == 2


def test_a_download_straight_after_typing_waits_for_the_new_answer():
    tab, jobs = waiting_tab("e_view=d2")
    tab.fill("Episodes (epochs)", "3, 8")
    tab.send("save:table")
    assert tab.downloads == []
    jobs[-1].run()
    tab.send("tick")
    assert [row["Epochs"] for row in csv.DictReader(io.StringIO(tab.downloads[0]))] == ["3", "8", "3", "8"]


@pytest.mark.parametrize(
    ("label", "text"), [("Episodes (epochs)", "ten"), ("Episodes (epochs)", "1,500"), ("Seeds", "1"), ("Seeds", "many")]
)
def test_a_bad_value_runs_nothing(label, text):
    tab, jobs = waiting_tab("e_view=sweep")
    tab.fill(label, text)
    assert (len(jobs), jobs[0].finished, "Cancel" in tab.labels()) == (1, False, False)
    assert text in tab.texts("problem")[0]


def test_the_class_can_guess_again():
    tab = Tab("experiments?e_view=d2&e_runs=3&e_hide=1")
    changes = [
        lambda: tab.fill("Episodes (epochs)", "3, 8"),
        lambda: [tab.click("Let the class guess first") for _ in range(2)],
        lambda: tab.click("Max-first"),
    ]
    for change in changes:
        tab.click("Reveal the answer")
        assert tab.texts("finding")
        change()
        assert not tab.texts("finding")


def test_a_list_appears_with_its_strategy_and_is_never_ignored_in_silence():
    tab = Tab("experiments?e_view=sweep&e_runs=3&e_sweep_epochs=5")
    assert "Chance to explore ε" not in tab.labels()
    tab.click("ε-greedy")
    tab.fill("Chance to explore ε", "0.2, 0.4")
    assert "ε-greedy, ε = 0.4" in tab.text
    tab.click("ε-greedy")
    assert (
        tab.value("Chance to explore ε"),
        "The list for Chance to explore ε was not used" in tab.texts("problem")[0],
    ) == (
        "0.2, 0.4",
        True,
    )


def test_results_state_the_world_the_seeds_p_and_alpha():
    tab = Tab("experiments?e_view=sweep&e_runs=3&e_seed=7&e_sweep_epochs=5&e_sweep_p=0.3&e_sweep_alpha=0.25")
    assert "World mystery, γ = 0.9; p = 0.3; α = 0.25" in tab.text
    rows = list(csv.DictReader(io.StringIO(tab.download("Table (CSV)"))))
    stated = {tuple(row[name] for name in ("World", "Runs", "First seed", "p", "alpha")) for row in rows}
    assert stated == {("mystery", "3", "7", "0.3", "0.25")}
    assert [row["strategy"] for row in rows] == ["max-first", "random", "weighted"]


def test_all_six_uses_each_tabs_values():
    tab = Tab("experiments?e_view=d2&e_runs=2&e_n2_epochs=7&e_n2_p=0,0.35&e_d3_epochs=5&e_n1_epochs=2,4")
    tab.fill("Episodes (epochs)", "3, 8")
    report = tab.download("All six (HTML)")
    assert ("After 8 epochs" in report, "from p = 0 to 0.35" in report) == (True, True)


def test_all_six_gives_the_reason_when_it_fails(monkeypatch):
    tab = Tab("experiments?e_view=d1&e_runs=20&e_n2_epochs=100000")
    monkeypatch.setattr(limits, "APP_SWEEP_STEPS", 10_000_000)
    tab.click("All six (HTML)")
    assert (tab.downloads, "The question “What p does”: This would take more" in tab.notice) == ([], True)


def test_any_run_of_an_experiment_opens():
    tab = Tab("experiments?e_view=d2&e_runs=3&e_d2_epochs=3,8")
    tab.choose("One run of this experiment", "Random")
    tab.fill("Its seed", "3")
    tab.click("Open in Step through")
    assert "from 0 to 2" in tab.notice
    tab.fill("Its seed", "2")
    tab.click("Open in Step through")
    settings = tab.run.settings
    assert (tab.page, settings.strategy, settings.seed, tab.run.epochs) == ("step_through", "random", 2, 8)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_each_of_the_books_experiments_is_one_click_and_its_runs_open(name):
    question, tab = TEXTBOOK[name], Tab("experiments")
    tab.click(question.title)
    answer = question.answer()
    assert (tab.texts("finding"), tab.value("Seeds")) == ([answer.finding], str(question.runs))
    setting = list(answer.settings)[-1]
    tab.choose("One run of this experiment", setting)
    tab.click("Open in Step through")
    tab.restart_server()
    reached = tab.run.steps if answer.by_steps else tab.run.epochs
    assert (tab.run.world.name, tab.run.settings, reached) == (name, answer.settings[setting], answer.epochs)


def test_typed_seeds_stay_until_the_box_is_emptied():
    tab = Tab("experiments?e_view=maze")
    tab.fill("Seeds", "200")
    tab.restart_server()
    assert "Means of 200 runs" in tab.text
    tab.fill("Seeds", "")
    assert "Means of 10 runs" in tab.text


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_free_sweep_offers_each_method_with_its_parameters(method):
    tab = Tab("experiments?e_view=sweep&e_runs=2&e_sweep_epochs=2&e_methods=" + method.name)
    assert (tab.texts("problem"), f"Method: {method.title}." in tab.text) == ([], True)
    assert all(LISTS["sweep"][name].label in tab.labels() for name in method.parameters)
    assert ("ε-greedy" in tab.labels()) == (method.learns == "Q")


def test_the_free_sweep_counts_steps_in_place_of_epochs():
    tab = Tab("experiments?e_view=sweep&e_runs=2&e_sweep_epochs=7")
    tab.fill("Steps", "30, 60")
    assert "Over 60 steps" in tab.texts("finding")[0]
    assert "The list for Episodes (epochs) was not used" in tab.texts("problem")[0]
    tab.click("Open in Step through")
    assert tab.run.steps == 60


@pytest.mark.parametrize("name", ["d2", *(name for name in TEXTBOOK if name != "windy")])
def test_two_rows_open_in_compare(name):
    tab, answer = Tab(f"experiments?e_view={name}&e_runs=3"), PRESETS[name].answer(runs=3)
    names = list(answer.settings)
    tab.choose("One run of this experiment", names[1])
    tab.choose("Beside the same seed of", names[0])
    tab.fill("Its seed", "2")
    tab.click("Open both in Compare")
    tab.restart_server()
    runs = PairTimeline(tab.workspace).runs
    assert tab.page == "compare"
    assert [run.settings for run in runs] == [replace(answer.settings[names[row]], seed=2) for row in (1, 0)]
    assert {run.steps if answer.by_steps else run.epochs for run in runs} == {answer.epochs}


def test_a_single_row_has_nothing_to_be_compared_with():
    tab = Tab("experiments?e_view=d1&e_runs=3")
    assert "Open both in Compare" not in tab.labels()
    tab.send("open-two-runs")
    assert (tab.page, "only one setting" in tab.notice) == ("experiments", True)


def test_question_4_leads_to_the_hidden_worlds_diagram():
    tab = Tab("experiments?e_runs=2")
    tab.click("Question 4: the diagram")
    assert (tab.page, tab.run.world.name, tab.run.world.hidden) == ("state_diagram", "mystery", True)
