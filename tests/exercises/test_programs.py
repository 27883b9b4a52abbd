import json

import numpy as np
import pytest

from qcore import Run, load_log
from qcore.exercises import check_log
from tests.exercises import student

ROWS = student.episodes(3, 40)
SETTINGS = {"alpha": 0.3, "gamma": 0.9, "q0": 1}


@pytest.fixture
def logged(tmp_path):
    def write(values, form="{:.4f}", name="log.csv", rows=ROWS):
        texts = [value if isinstance(value, str) else form.format(value) for value in values]
        (tmp_path / name).write_text(student.log_text(rows, texts))
        return tmp_path / name

    return write


def values(*slips, **settings):
    return student.learn(ROWS, slips, first=1, **settings)[1]


@pytest.mark.parametrize("form", ["{!r}", "{:.1f}", "{:.2f}", "{:f}", "{:g}", "{:.3g}", "{:.2e}"])
def test_printed_rounding_is_allowed_for_and_no_more(logged, form):
    assert check_log(logged(values(), form), **SETTINGS).right
    assert check_log(logged(values("NEXT_ACTION"), form), **SETTINGS).slip == "next_action"


def test_single_precision_and_cutting_off(logged):
    assert check_log(logged([float(np.float32(value)) for value in values()], "{:.9f}"), **SETTINGS).right
    assert check_log(logged([int(value * 100) / 100 for value in values()], "{:.2f}"), **SETTINGS).right


@pytest.mark.parametrize("slip", [*student.SLIPS, "LOGGED_BEFORE"])
def test_each_slip_is_found_with_the_first_wrong_step(logged, slip):
    wrong, right = values(slip), values()
    marked = check_log(logged(wrong), **SETTINGS)
    first = next(row for row in range(len(ROWS)) if abs(wrong[row] - right[row]) > 1e-4)
    assert (marked.right, marked.slip, marked.first_wrong_step) == (False, slip.lower(), first + 1)
    assert (marked.line, marked.logged, marked.expected) == (
        first + 2,
        f"{wrong[first]:.4f}",
        pytest.approx(right[first]),
    )


@pytest.mark.parametrize("form", ["{:.2f}", "{:f}"])
@pytest.mark.parametrize(
    ("slips", "used", "slip"),
    [
        ((), {"gamma": 0.95}, "wrong_gamma"),
        ((), {"gamma": 0.125}, "wrong_gamma"),
        ((), {"alpha": 0.25}, "wrong_alpha"),
        ((), {"alpha": 0.1, "gamma": 0.99}, "wrong_alpha+wrong_gamma"),
        (("NEXT_ACTION",), {"gamma": 0.8}, "next_action+wrong_gamma"),
        (("PAST_THE_EXIT", "FIRST_ALPHA_ONE"), {}, "past_the_exit+first_alpha_one"),
    ],
)
def test_a_wrong_gamma_or_alpha_comes_with_the_value_that_fits(logged, form, slips, used, slip):
    marked = check_log(logged(values(*slips, **used), form), **SETTINGS)
    assert (set(marked.slip.split("+")), marked.fitted) == (set(slip.split("+")), used)


@pytest.mark.parametrize("cell", ["7.7777", "", "nan"])
def test_one_bad_cell_is_no_slip(logged, cell):
    cells = values()
    cells[30] = cell
    marked = check_log(logged(cells), **SETTINGS)
    assert (marked.first_wrong_step, marked.wrong_steps, marked.slip) == (31, 1, None)
    assert ("which is no number" in marked.comparison) == (cell != "7.7777")


def test_updates_that_come_after_their_row(logged):
    rows = [("A", "go", "B", 1, False), ("B", "go", "A", 2, False), ("A", "go", "end", 4, True)]
    settings = {"method": "mc-prediction", "gamma": 1, "every_visit": True}
    assert check_log(logged([7, 6, 5.5], rows=rows), **settings).right
    marked = check_log(logged([3, 4, 3.5], rows=rows), **settings)
    assert (marked.first_wrong_step, marked.fitted, marked.expected) == (1, {"gamma": 0.5}, 7)
    assert marked.worked[1].endswith("= 7")


def test_qsteps_own_steps_are_right_in_their_world(tmp_path):
    run, lines = Run("cliff", strategy="random", seed=1, alpha=0.5), ["state,action,next_state,reward,q"]
    for step in (run.step() for _ in range(500)):
        lines.append(f'"{step.state}",{step.action},"{step.next_state}",{step.reward},{step.new_q:.3f}')
    (tmp_path / "cliff.csv").write_text("\n".join(lines))
    assert check_log(load_log(tmp_path / "cliff.csv", "cliff"), alpha=0.5).right


def test_the_command_gives_one_table_and_goes_on_after_a_bad_file(qlearn, logged, tmp_path):
    (tmp_path / "bad.csv").write_text("hello\n")
    good, wrong = logged(values(), name="good.csv"), logged(values(gamma=0.8), name="wrong.csv")
    flags = ("--alpha", 0.3, "--q0", 1)
    result = qlearn("check", good, tmp_path / "bad.csv", tmp_path / "none.csv", wrong, *flags, "--json")
    rows = [(row["right"], row["first_wrong_step"], row["slip"]) for row in json.loads(result.out)["results"]]
    assert result.status == 1
    assert rows == [(True, None, None), (False, None, None), (False, None, None), (False, 1, "wrong_gamma")]
    text = qlearn("check", good, tmp_path / "bad.csv", wrong, *flags).out
    assert [line.split()[1] for line in text.splitlines()[1:4]] == ["right", "not", "wrong"]
    assert "← 0.7 × 1 + 0.3 × (" in text
    assert "γ was 0.8. Here it is 0.9" in text
    assert qlearn("check", good, *flags).status == 0
    assert qlearn("check", tmp_path / "bad.csv").status == 2
    assert "draws at random" in qlearn("check", good, "--method", "double-q").err


def test_a_program_that_rounds_each_value_is_right(logged):
    rows = [("A", "go", "B", 1, True)] * 8
    marked = check_log(logged([0.5] * 8, "{:.2f}", rows=rows), alpha=0.004, q0=0.5)
    assert (marked.right, marked.explanation) == (True, "It rounds each value before going on.")
