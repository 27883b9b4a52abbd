"""Each lesson's text makes promises. These tests do what it says, and look."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from qcore import Run, solve
from qcore.experiments.textbook import TEXTBOOK
from qcore.screens.compare.timeline import PairTimeline
from qcore.screens.experiments import work
from qcore.screens.lessons.catalogue import COURSE, LESSONS
from qcore.screens.value_iteration.timeline import PlanTimeline
from tests.screens.tab import Tab

ALPHA = "Learning rate α"
RELEASED = {
    "creep": "step_through",
    "stuck": "step_through",
    "k": "experiments",
    "noise": "step_through",
    "cliff": "experiments",
    "map": "state_diagram",
}


def lesson(name, *promised):
    """The lesson, opened by its button. Its text must hold the words that the test is about to check."""
    tab = Tab("lessons")
    tab.click(f"Open: {LESSONS[name].title}")
    assert LESSONS[name].text in tab.text
    assert [words for words in promised if words not in LESSONS[name].text] == []
    assert tab.texts("problem") == []
    return tab


def click(tab, label, times):
    for _ in range(times):
        tab.click(label)


def planned(tab):
    return PlanTimeline(tab.workspace).frame.values


def pair(tab):
    return PairTimeline(tab.workspace).runs


def play(tab, ticks):
    tab.click("Play")
    for _ in range(ticks):
        tab.send("tick")


def greedy_rows(run):
    """The rows of the cliff in which the greedy path crosses the middle."""
    walker = run.copy().change(epsilon=0)
    return {int(walker.step().next_state) // 12 for _ in range(8)}


def test_the_page_offers_every_lesson_once_and_every_card_has_a_picture():
    tab = Tab("lessons")
    offered = [label for label in tab.labels() if label.startswith("Open: ")]
    assert offered == [f"Open: {each.title}" for each in LESSONS.values()]
    assert len(set(offered)) == sum(len(chapter.cards) + len(chapter.more) for chapter in COURSE)
    pictures = [each for each in tab.elements() if "thumbnail" in each.attributes.get("class", "")]
    assert len(pictures) == len(tab.texts("card"))
    assert all(each.text == "?" or len(list(each.descendants())) > 3 for each in pictures)
    tab.click("New to Q-learning? Start here")
    assert tab.link["lesson"] == "creep"


def test_the_page_waits_for_no_compiler():
    code = "import sys; from tests.screens.tab import Tab; Tab('lessons'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=False).returncode == 0


@pytest.mark.parametrize(("name", "page"), RELEASED.items())
def test_a_released_lessons_link_still_shows_its_text(name, page):
    assert LESSONS[name].text in Tab(f"{page}?lesson={name}", start_job=lambda job: None).text


@pytest.mark.parametrize("name", [name for name, each in LESSONS.items() if each.page != "experiments"])
def test_a_lesson_keeps_its_text_through_a_step_and_in_its_link_until_closed(name):
    tab = lesson(name)
    tab.press("ArrowRight", "ArrowLeft")
    shared = Tab(tab.address)
    assert LESSONS[name].text in shared.text
    assert shared.regions["main"].count("data-figure") == tab.regions["main"].count("data-figure")
    tab.click("Close the lesson")
    assert LESSONS[name].text not in tab.text


def test_a_lessons_text_stays_beside_news_and_problems():
    tab = lesson("greedy")
    for typed, told in (("0", "Learning goes on"), ("abc", "abc")):
        tab.fill("Chance to explore ε", typed)
        text, notice = tab.texts("notice")
        assert (LESSONS["greedy"].text in text, told in notice) == (True, True)


def test_value_iteration():
    tab = lesson("sweeps", "one cell further", "0.49")
    counts = []
    for _ in range(3):
        tab.click("Step")
        counts.append(np.count_nonzero(planned(tab)))
    tab.click("To the end")
    assert counts == [2, 3, 5]
    assert planned(tab)[tab.run.position] == pytest.approx(0.4907, abs=1e-4)


def test_policy_evaluation():
    tab = lesson("corners", "twice for −1.75", "−14, −20 and −22")
    click(tab, "Step", 2)
    assert planned(tab)[1] == -1.75
    tab.click("To the end")
    assert planned(tab)[1:4] == pytest.approx([-14, -20, -22], abs=0.01)
    tab = lesson("jumps", "8.8", "5.3")
    tab.click("To the end")
    assert planned(tab)[[1, 3]] == pytest.approx([8.789, 5.322], abs=0.01)


def test_policy_iteration():
    tab = lesson("improve", "24.4")
    tab.click("Next improvement")
    assert PlanTimeline(tab.workspace).frame.switched.any()
    tab.click("To the end")
    assert planned(tab)[1] == pytest.approx(24.419, abs=0.01)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("mitchell", "81"),
        ("aima", "0.705"),
        ("book", "0.491"),
        ("cliff", "−13"),
        ("windy", "−15"),
        ("maze", "0.513"),
        ("lake", "0.542"),
        ("gym-cliff", "−7.458"),
    ],
)
def test_a_solved_world_opens_on_its_exact_values(name, start):
    tab = lesson(f"solved-{name}", start)
    assert planned(tab)[tab.run.position] == pytest.approx(float(start.replace("−", "-")), abs=0.0006)


def test_monte_carlo():
    tab = lesson("returns", "three more times", "B ends at 8 and E at −2")
    assert not tab.run.v.any()
    tab.click("Step")
    assert [update.target for update in tab.run.last.updates] == [8, 9, 10]
    assert "Returns" in tab.texts("aside")[0]
    click(tab, "Episode", 3)
    assert [tab.run.V[state] for state in "ABCDE"] == [-10, 8, 4, 10, -2]


def test_td():
    tab = lesson("td", "gives −1", "gives 3")
    click(tab, "Step", 2)
    assert [tab.run.V[state] for state in "BCD"] == [-1, 3, 8]


def test_td_against_monte_carlo():
    tab = lesson("td-or-mc", "only the last state", "TD comes closer")
    tab.click("Episode")
    td, monte_carlo = pair(tab)
    assert np.array_equal(td.recent(), monte_carlo.recent())
    assert [np.count_nonzero(run.v[1:6] != 0.5) for run in pair(tab)] == [1, 3]
    tab.click("episodes")
    errors = [np.abs(run.v[1:6] - np.arange(1, 6) / 6).mean() for run in pair(tab)]
    assert errors[0] < errors[1] < 0.15


def test_sarsa_in_the_wind():
    tab = lesson("windy", "hundreds of steps to about 20")
    tab.click("Step")
    step = tab.run.last
    assert step.next_value < max(option.q for option in step.next_options)
    tab.click("episodes")
    assert (tab.run.curve.steps[0] > 200, tab.run.curve.steps[-20:].mean()) == (True, pytest.approx(20, abs=3))


def test_the_cliff():
    q_learning, sarsa = pair(lesson("cliff-paths", "500 episodes"))
    assert (greedy_rows(q_learning), 0 in greedy_rows(sarsa)) == ({2}, True)
    assert q_learning.curve.reward[-100:].mean() < sarsa.curve.reward[-100:].mean() - 15


def test_training_and_then_not_exploring():
    tab = lesson("greedy", "13 steps")
    assert tab.run.curve.reward[-50:].mean() < -30
    tab.fill("Chance to explore ε", "0")
    tab.click("Episode")
    assert (tab.run.epochs, tab.run.curve.steps[-1], tab.run.curve.reward[-1]) == (201, 13, -13)


def test_ucb():
    tab = lesson("ucb", "left has the highest Q", "goes right")
    tab.click("Step")
    step = tab.run.last
    assert (max(step.options, key=lambda option: option.q).action, step.action) == ("left", "right")
    assert ("bonus" in tab.texts("choice")[0], tab.run.q.max()) == (True, 2)
    tab.click("episodes")
    assert tab.run.q.max() == 10


def test_double_q():
    tab = lesson("double", "table B picks", "A's turn")
    tab.click("Step")
    assert (tab.run.last.updates[0].symbol, tab.run.last.next_value) == ("B", 5)
    tab.click("Step")
    assert tab.run.last.updates[0].symbol == "A"


def test_the_n_step_window():
    tab = lesson("window", "twice", "4.05, 4.5 and 5")
    assert "waiting" in tab.texts("aside")[0]
    click(tab, "Step", 2)
    assert [update.new for update in tab.run.last.updates] == pytest.approx([4.05, 4.5, 5])


def test_traces():
    tab = lesson("traces", "three times")
    click(tab, "Step", 2)
    assert not tab.run.q.any()
    tab.click("Step")
    updates = tab.run.last.updates
    assert len(updates) > 30
    assert [update.new for update in updates] == pytest.approx([0.5 * update.trace for update in updates])


def test_with_and_without_traces():
    tab = lesson("traces-or-not", "same path", "far fewer steps")
    tab.click("Episode")
    plain, traced = pair(tab)
    assert np.array_equal(plain.recent(), traced.recent())
    assert (np.count_nonzero(plain.q), np.count_nonzero(traced.q)) == (1, np.count_nonzero(traced.visits))
    tab.click("episodes")
    assert traced.steps < plain.steps / 3


def test_a_model_from_counts():
    tab = lesson("counts", "three times out of three", "0.75 and 0.25")

    def from_c():
        return {each.next_state: (each.times, each.probability) for each in tab.run.model if each.state == "C"}

    assert from_c() == {"D": (3, 1)}
    tab.click("Step")
    assert from_c() == {"D": (3, 0.75), "A": (1, 0.25)}


def test_dyna():
    tab = lesson("dyna", "ten from memory", "four cells back")
    tab.click("Step")
    assert "11 updates, 10 imagined" in tab.text
    assert sorted(tab.run.v[tab.run.v > 0]) == pytest.approx([7.29, 8.1, 9, 10])
    tab.click("One by one")
    assert "Update 1 of 11" in tab.text


def test_what_planning_buys():
    tab = lesson("planning-pays", "twice", "14 steps", "hundreds")
    click(tab, "Episode", 2)
    assert [run.curve.steps[-1] for run in pair(tab)] == [817, 14]


def test_a_model_that_is_wrong():
    tab = lesson("blocked", "step 1,000")
    play(tab, 5)
    before = [run.epochs for run in pair(tab)]
    assert pair(tab)[0].steps == 1000
    tab.choose("Speed of Play", "1,000 steps / s")
    for _ in range(20):
        tab.send("tick")
    gained = [run.epochs - epochs for run, epochs in zip(pair(tab), before, strict=True)]
    assert gained[0] <= 1 and gained[1] > 50
    assert "total" in tab.figures


def test_one_linear_update():
    tab = lesson("weights", "2.998 and −3.004")
    assert tab.run.Q["near"]["north"] == 1
    tab.click("Step")
    assert tab.run.weights == pytest.approx((2.998, -3.004))


def test_the_cs444_corridor():
    tab = lesson("worksheet", "never visited")
    play(tab, 20)
    assert "0.166825" in tab.text and "never visited" in tab.texts("working")[0]


def test_weights_that_run_away():
    tab = lesson("baird", "passes 100 by step 5,000")
    play(tab, 50)
    assert (tab.run.steps, max(tab.run.weights) > 100) == (5000, True)


def test_the_homeworks_lessons():
    creep = lesson("creep").run
    assert [sorted(creep.epoch().q[creep.q != 0]) for _ in range(5)][-1] == pytest.approx([6.561, 7.29, 8.1, 9, 10])
    stuck = lesson("stuck")
    assert stuck.run.train(500).q.max() == 2
    stuck.choose("Exploration", "Random")
    assert stuck.run.train(10).q.max() == 10
    noise = lesson("noise")
    jumpy = [noise.run.train(20).Q["6"]["up"] for _ in range(20)]
    assert f"Set {ALPHA} to 0.05" in noise.notice
    noise.fill(ALPHA, "0.05")
    steady = [noise.run.train(500 if not turn else 20).Q["6"]["up"] for turn in range(20)]
    assert np.ptp(steady) < np.ptp(jumpy) / 3
    assert np.mean(steady) == pytest.approx(solve("book").V["6"], abs=0.1)
    assert lesson("map").run.settings == Run(strategy="random", seed=1).settings


def test_what_k_does():
    tab = lesson("k", "shortens the episodes", "peaks")
    assert work.answer_job(tab.workspace).result().why


def test_a_lesson_inherits_nothing():
    def link_of(name, tab):
        tab.go_to("lessons")
        tab.click(f"Open: {LESSONS[name].title}")
        assert tab.page == LESSONS[name].page
        return tab.link

    used = "view=visits&speed=1&epochs=3&predict=1&d_values=0&e_runs=3&e_hide=1&e_world=run&e_cap=5&e_seed=4&v_q=1"
    tab = Tab(f"lessons?{used}", start_job=lambda job: None)
    alone = {name: link_of(name, Tab("lessons", start_job=lambda job: None)) for name in LESSONS}
    for name in [*LESSONS, *reversed(LESSONS)]:
        assert link_of(name, tab) == alone[name]


def test_every_figure_of_the_book_has_a_lesson():
    assert {each.parameters.get("e_view") for each in LESSONS.values()} >= set(TEXTBOOK)


@pytest.mark.parametrize("name", ["cliff", *(name for name in LESSONS if name.endswith("-figure"))])
def test_a_figure_opens_drawn_with_its_finding(name):
    tab = lesson(name)
    answer = work.answer_job(tab.workspace).result()
    # An experiment gives its reason only if its results bear the book out.
    assert answer.why and answer.finding in tab.text
    assert any(json.loads(figure)["data"] for figure in tab.figures.values())
