from urllib.parse import parse_qsl

import numpy as np
import pytest

from qcore import InputError, Run, solve
from qcore.figures.scale import signed_scale
from qcore.lessons import LESSONS
from qcore.ui import options
from qcore.ui.run_player import handle_run
from qcore.ui.stage import Event
from qcore.ui.workspace import Workspace


def test_a_change_of_settings_can_be_taken_back():
    workspace = Workspace({"seed": "1", "step": "50"})
    first = workspace.run
    workspace.change_settings(k=3.0)
    workspace.change_settings(deterministic=False)
    assert (workspace.run.steps, workspace.run.settings.p) == (0, 0.1)
    assert "started again" in workspace.notice.text
    with pytest.raises(InputError):
        workspace.change_settings(k=0.0)
    workspace.undo()
    assert (workspace.run, first.steps) == (first, 50)


def test_steering_in_the_past_can_be_taken_back():
    workspace = Workspace({"seed": "1", "step": "0", "furthest": "80"})
    handle_run(workspace, Event("force", "move:up"))
    assert (workspace.run.state, workspace.run.furthest) == ("4", 1)
    workspace.undo()
    assert (workspace.run.furthest, workspace.run.forced) == (80, {})


def test_the_address_carries_every_pages_options():
    workspace = Workspace({"world": "maze", "seed": "1", "step": "9"})
    workspace.set(options.TRIALS, "3:LR\n" * 100)
    workspace.set(options.VIEW, "visits")
    again = Workspace(dict(parse_qsl(workspace.query())))
    assert (again.get(options.TRIALS), again.get(options.VIEW), again.run.Q) == (
        "3:LR\n" * 100,
        "visits",
        workspace.run.Q,
    )
    assert again.notice is None


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"k": "abc"}, "k must be a finite number"),
        ({"sede": "1"}, "unknown part, 'sede'"),
        ({"step": "999999999999"}, "from 0 to 50,000,000"),
        ({"view": "x"}, "view must be one of values, visits, error"),
        ({"world": "examples/racing.csv"}, "There is no world"),
        ({"world": "examples/world.so"}, "There is no world"),
        ({"world": "gym:os:Env-v0"}, "There is no world"),
        ({"file": "{"}, "not valid JSON"),
        ({"forced": "9"}, "STEP:ACTION"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, cause):
    workspace = Workspace(query)
    assert workspace.notice.is_problem
    assert cause in workspace.notice.text
    assert workspace.run.world.name == "starter"


def lesson(name):
    workspace = Workspace({})
    workspace.begin_lesson(name)
    assert workspace.destination == LESSONS[name].page
    return workspace


def test_the_lessons_show_what_they_promise():
    creep = lesson("creep").run
    assert [sorted(creep.epoch().q[creep.q != 0]) for _ in range(5)][-1] == pytest.approx([6.561, 7.29, 8.1, 9, 10])
    stuck = lesson("stuck")
    assert stuck.run.train(500).q.max() == 2
    stuck.change_settings(strategy="random")
    assert stuck.run.train(10).q.max() == 10
    noise = lesson("noise")
    jumpy = [noise.run.train(20).Q["6"]["up"] for _ in range(20)]
    noise.change_settings(alpha=0.05)
    steady = [noise.run.train(500 if not turn else 20).Q["6"]["up"] for turn in range(20)]
    assert np.ptp(steady) < np.ptp(jumpy) / 3
    assert np.mean(steady) == pytest.approx(solve("book").V["6"], abs=0.1)
    assert lesson("map").run.settings == Run(strategy="random", seed=1).settings


def test_zero_has_a_colour_of_its_own():
    scale = signed_scale(-5, 10)
    assert scale.bins(np.array([-99, -5, -1e-300, -0.0, 0, 1e-300, 5, 10, 99])).tolist() == [
        0,
        0,
        7,
        8,
        8,
        9,
        12,
        16,
        16,
    ]
    assert len(set(scale.colours)) == 17
