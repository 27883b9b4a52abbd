import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError
from qcore.exercises import Exercise, Slip
from qcore.learning.settings import METHODS
from tests.exercises import student

ROWS = student.episodes(1)
CROSSROADS = """
B, east, C, -1
C, east, D, -1
D, exit, x, +10
Episode 2
E, north, C, -1
C, east, A, -1
A, exit, x, -10
"""
LOOP = "Episode 1\nA,go,B,1\nB,go,A,2\nA,go,end,4\nEpisode 2\nB,go,A,3\nA,go,end,8\n"


def typed(table, places=5):
    return ", ".join(f"Q({state}, {action}) = {value:.{places}f}" for (state, action), value in table.items())


def exercise(rows=ROWS, **settings):
    return Exercise(student.log_text(rows), **{"alpha": 0.3, "gamma": 0.9, "q0": 1} | settings)


def named(checked):
    return [{slip.name for slip in diagnosis.slips} for diagnosis in checked.diagnoses]


@pytest.mark.parametrize("slip", student.SLIPS)
def test_each_slip_of_a_separate_learner_is_named_with_its_first_step(slip):
    (table, values), (_, right) = student.learn(ROWS, [slip], first=1), student.learn(ROWS, first=1)
    checked = exercise().check(typed(table))
    assert named(checked) == [{slip}]
    if slip not in ("WEIGHTS_RESET", "FIRST_VALUES_IGNORED"):  # these change other entries first
        first = next(row for row in range(len(ROWS)) if abs(values[row] - right[row]) > 1e-9)
        assert checked.diagnoses[0][1:3] == exercise().task.place_of(first + 1)
    assert not any(f"{value:.3f}" in checked.summary for value in right)


@pytest.mark.parametrize(
    "pair",
    [("NO_DISCOUNT", "PAST_THE_EXIT"), ("SWAPPED_ALPHA", "NEXT_ACTION"), ("FIRST_VALUES_IGNORED", "STALE_VALUES")],
)
def test_two_slips_at_once(pair):
    checked = exercise().check(typed(student.learn(ROWS, pair, first=1)[0]))
    assert named(checked) == [set(pair)]
    assert checked.summary.startswith("These numbers match two slips at once")


def test_the_max_in_place_of_the_next_action():
    assert exercise(method="sarsa").check(typed(student.learn(ROWS, first=1, sarsa=True)[0])).is_right
    assert named(exercise(method="sarsa").check(typed(student.learn(ROWS, first=1)[0]))) == [{"MAX_FOR_NEXT_ACTION"}]


@given(st.integers(0, 10_000), st.integers(2, 5))
def test_a_right_answer_passes_however_it_is_rounded_or_cut_off(seed, places):
    rows = student.episodes(seed, 2)
    table, _ = student.learn(rows, first=1)
    assert exercise(rows).check(typed(table, places)).is_right
    cut = {entry: int(round(value * 10**places, 6)) / 10**places for entry, value in table.items()}
    checked = exercise(rows).check(typed(cut, places))
    assert (checked.passes, checked.diagnoses) == (True, [])


def test_rounding_after_each_update_is_no_slip():
    # With each value rounded to 2 decimals, adding 0.004 eight times gets nowhere. Exactly, it gives 0.0316.
    creeping = Exercise("s,a,s',r,done\n" + "A,go,B,1,yes\n" * 8, alpha=0.004, q0=0.5)
    assert creeping.answer() == {"Q(A, go)": pytest.approx(1 - 0.5 * 0.996**8)}
    assert "last digit" in creeping.check("0.50").summary
    assert not creeping.check("0.48").passes


# Worked by hand.
@pytest.mark.parametrize(
    ("episodes", "settings", "answer", "slip"),
    [
        (LOOP, {"method": "mc-prediction"}, "V(A) = 6.3333, V(B) = 8.5", Slip.EVERY_VISIT),
        (LOOP, {"method": "mc-prediction", "every_visit": True}, "V(A) = 7.5, V(B) = 8.5", Slip.FIRST_VISIT),
        (LOOP, {"method": "mc-prediction"}, "V(A) = 5, V(B) = 5.6667", Slip.FIRST_ALPHA_HALF),
        (LOOP, {"method": "td", "alpha": 0.5, "n_step": 2}, "V_A = 5.125, B = 3.25", Slip.ONE_STEP),
        (
            CROSSROADS,
            {"method": "td", "alpha": 0.5},
            "B=-0.5 C=-3.25 D=0 E=1.75 A=0",
            Slip.PAID_ON_ENTERING,
        ),
    ],
)
def test_slips_in_methods_that_learn_v(episodes, settings, answer, slip):
    assert Exercise(episodes, gamma=1, **settings).check(answer).diagnoses[0].slip == slip


def test_slips_with_traces_and_features():
    rows = "s,a,s',r,done\nA,go,A,0,no\nA,go,B,4,yes\n"
    traced = Exercise(rows, method="td", alpha=0.25, gamma=1, lambda_=0.5)
    assert traced.answer() == {"V(A)": 1.5}
    assert Slip.OTHER_TRACES in [each.slip for each in traced.check("1").diagnoses]
    one = Exercise(
        "s,a,s',r,done\nA,go,B,-500,yes", alpha=0.004, features="state,action,f,g\nA,go,0.5,1", weights=[4, -1]
    )
    assert named(one.check("1.996 -3.004")) == [{"FEATURE_LEFT_OUT"}]
    assert one.check("g = -3.004, f = 2.998").is_right
    assert one.check("Q(A, go) = -1.505", kind="values").is_right


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_marked_and_diagnosed(method):
    given = {} if method == "model-based" else {"alpha": 0.5}
    costly = [(*row[:3], -abs(row[3]), row[4]) for row in ROWS]  # so that undiscounted values are finite
    made = Exercise(student.log_text(costly), method=method, gamma=0.5, **given)
    assert made.check(" ".join(f"{label} = {value:.6f}" for label, value in made.answer().items())).is_right
    undiscounted = made.changed(gamma=1).answer()
    assert {"NO_DISCOUNT"} in named(made.check(" ".join(f"{value:.6f}" for value in undiscounted.values())))
    assert made.task.after(len(made.task.ends)).values == pytest.approx(made.run().seek(len(ROWS)).values, abs=0)


def test_labels_in_any_order_and_form():
    grid = Exercise("state,action,next_state,reward\n(0,0),up,(0,1),3\n(0,1),right,(1,1),-1\n", alpha=1, gamma=0)
    for text in (
        "Q((0, 1), east) = −1; Q((0,0), N) = 3",
        "Q(0,1,right)=-1,Q(0,0,up)=3",
        "q[(0,1)][right]: -1\nq[(0,0)][up]: 3",
        "Q(s=(0,1), a=right) = -1 and Q(s=(0,0), a=up) = +3",
        "3, -1",
    ):
        assert grid.check(text).is_right, text
    assert not grid.check("Q((0,1), right) = 3, Q((0,0), up) = -1").passes
    assert grid.check("Q((0,0), up) = 3").missing == ["Q((0,1), right)"]
    with pytest.raises(InputError, match="is not known here"):
        grid.check("Q((2,2), up) = 3")
    with pytest.raises(InputError, match="Type 2 values"):
        grid.check("3")


@given(st.text("QVw01()[],=:;. -/Aex\n", max_size=30))
def test_any_text_is_marked_or_refused(text):
    try:
        checked = Exercise("A, ex, B, 1\nB, ex, C, 0", alpha=1).check(text)
    except InputError as error:
        assert str(error)
    else:
        assert checked.marks
