import pytest

from qcore import InputError
from qcore.linear import Problem, check_answer, parse_trial, work
from qcore.linear.trials import Slip, task_of


@pytest.mark.parametrize(
    "text",
    [
        "0.166825, 0.075, 0, 0.092575, -0.00075",
        "w0=.167,w1=.075,w2=0,w3=.093,w4=-.001",
        "{'w0': 0.167, 'w1': 0.075, 'w2': 0, 'w3': 0.093, 'w4': -0.001}",
        "w0=0,1668 w1=0,075 w2=0 w3=0,0926 w4=-0,0008",
        "[.167 .075 0 .093 −.001]",
        "0.17, 0.08, 0.00, 0.09, 0",
        "0,1668; 0,075; 0; 0,0926; -0,0008",
        "w0 = 0.1668, w1=3/40, w2 = 0, w3 = 0.0926, w4 = -7.5e-4",
        "w4=-0.00075 w0=0.167 w2=0 w3=0.093 w1=0.075",
    ],
)
def test_right_answers_rounded_as_people_round(text):
    assert check_answer(text, 2).is_right


def test_q_values_by_half_or_by_cell():
    assert check_answer("Q(L) = 0.242, Q(R) = 0.167, Q(L) = 0.259, Q(R) = 0.166", 2, "q").is_right
    assert check_answer("0.15 0.075 " * 5 + "0.075 0.075 " * 5, 1, "q").is_right
    with pytest.raises(InputError, match="Type 4 Q values"):
        check_answer("1 2 3", 1, "q")


def test_zero_does_not_pass_for_a_small_number_given_precisely():
    checked = check_answer("0.166825 0.075 0 0.092575 0", 2)
    assert [mark.verdict for mark in checked.marks] == ["right"] * 4 + ["wrong"]
    assert not any(mark.verdict == "right" for mark in check_answer("0 0 0 0 0", 1).marks[:2])


# Worked by hand from the worksheet's numbers.
@pytest.mark.parametrize(
    ("trial", "text", "slip", "first_step"),
    [
        (1, "0.075 0.0675 0 0 0", Slip.RECOMPUTED_ERROR, (1, 6)),
        (2, "0.1735075 0.075 0 0.0992575 -0.00075", Slip.PAST_THE_EXIT, (2, 2)),
        (2, "0.1675 0.075 0 0 0.0925", Slip.PAID_ON_ENTERING, (1, 5)),
        (1, "0.06 0.06 0 0 0", Slip.PAID_ON_ENTERING_THEN_EXIT, (1, 5)),
        (2, "0.1 0 0 0.1 0", Slip.WEIGHTS_RESET, (2, 1)),
        (2, "0.07944 0.07344 0.006 0 0", Slip.SAME_START, (2, 1)),
        (2, "0 0.075 0 0.1 0", Slip.NO_BIAS, (1, 6)),
        (2, "0.1675 0.075 0 0.0925 0", Slip.NO_DISCOUNT, (2, 1)),
    ],
)
def test_each_slip_is_named_with_its_first_step(trial, text, slip, first_step):
    checked = check_answer(text, trial)
    assert [diagnosis[:3] for diagnosis in checked.diagnoses] == [(slip, *first_step)]
    assert "0.166825" not in checked.summary


def test_the_next_action_slip_shows_only_where_it_matters():
    # On the worksheet's own trials it changes nothing.
    assert work(slip=Slip.NEXT_ACTION)[1].weights == work()[1].weights
    trials = [parse_trial("0:L"), parse_trial("2:RR")]
    # Step 1: δ = 0.9 × 0.075 − 0.075. Step 2 has no next action, so it takes the max: δ = 0.9 × 0.14925 − 0.0735.
    checked = check_answer("0.0803325 0.075 0.0053325 0 0", 2, trials=trials)
    assert [diagnosis[:3] for diagnosis in checked.diagnoses] == [(Slip.NEXT_ACTION, 2, 1)]


NEVER_TELLING = {Slip.CUT_AS_END, Slip.FEATURE_LEFT_OUT, Slip.OWN_STATE}  # in these trials, with these features


@pytest.mark.parametrize("slip", sorted({*task_of(Problem()).slips} - NEVER_TELLING, key=str))
def test_slips_are_simulated_for_the_current_settings(slip):
    problem = Problem(rewards=(2, 3), alpha=0.3, gamma=0.8, first_weights=(0.1, 0.2, 0.3, 0.4, 0.5))
    trials = [parse_trial("2:LRLLL"), parse_trial("7:RLRRR")]
    q = problem.q_table(work(problem, trials, slip)[1].weights)[[0, 9]].ravel()
    assert slip in [d.slip for d in check_answer(" ".join(f"{v:.5f}" for v in q), 2, "q", problem, trials).diagnoses]


def test_numbers_that_match_no_slip_are_told_so():
    assert "none of the known slips" in check_answer("0 0 0 0 0", 2).summary
    assert "none of the known slips" in check_answer("0.4 0.3 0.2 0.1 0.5", 2).summary
    assert "last digit" in check_answer("0.166 0.075 0 0.092 -0.00075", 2).summary


@pytest.mark.parametrize(
    "text", ["0.166, 0.075, 0, 0.092, -0.000", "0.167, 0.075, 0, 0.093, 0", "0.1669 0.075 0 0.0926 -0.0008"]
)
def test_a_rounding_is_never_blamed_on_a_slip(text):
    checked = check_answer(text, 2)
    assert (checked.passes, checked.is_right, checked.diagnoses) == (True, False, [])
    assert "last digit" in checked.summary


def test_two_slips_at_once():
    # Reset, and without the bias, only the last exit leaves a mark.
    [diagnosis, *_] = check_answer("0 0 0 0.1 0", 2).diagnoses
    assert diagnosis.slips == (Slip.WEIGHTS_RESET, Slip.NO_BIAS)
    assert (diagnosis.trial, diagnosis.step) == (1, 6)


def test_a_part_of_an_answer_is_not_all_right():
    checked = check_answer("w2 = 0", 2)
    assert (checked.is_right, checked.passes) == (False, False)
    assert checked.summary == "Right so far, but not complete. Still missing: w0, w1, w3, w4."
    assert check_answer("Q(3, L) = 0.15", 1, "q").missing[0] == "left half (cells 0–4), RIGHT"


@pytest.mark.parametrize(
    "text",
    [
        "Q(right half, R) = 0.166, Q(left half, R) = 0.167, Q(right half, L) = 0.259, Q(left half, L) = 0.242",
        "Q(8,R)=0.166 Q(3,R)=0.167 Q(B,left)=0.259 Q(A,←)=0.242",
        "Q(R) = 0.167, Q(L) = 0.242, Q(R) = 0.166, Q(L) = 0.259",
        "right half: Q(L) = 0.259, Q(R) = 0.166; left half: Q(L) = 0.242, Q(R) = 0.167",
        "right: 0.259 0.166; left: 0.242 0.167",
        "Q = [0.242, 0.167, 0.259, 0.166]",
    ],
)
def test_labels_decide_where_a_number_goes(text):
    assert check_answer(text, 2, "q").is_right
    swapped = text.replace("0.242", "x").replace("0.259", "0.242").replace("x", "0.259")
    assert not check_answer(swapped, 2, "q").passes


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("Q(middle, L) = 1", "q", "'Q(middle, L)' is not known"),
        ("Q(3, up) = 1", "q", "not known"),
        ("V(3) = 1", "q", "learns Q"),
        ("w5 = 1", "weights", "no weight 'w5'"),
        ("w1 = 1, w1 = 2", "weights", "Give each value once"),
        ("w0 = 1 2 3 4 5", "weights", "Give each value once"),
        ("0.1, w1 = 2", "weights", "Label every number"),
        ("w0 = , w1 = 2", "weights", "'w0' has no number"),
    ],
)
def test_a_label_that_cannot_be_used_is_an_error(text, kind, message):
    with pytest.raises(InputError) as caught:
        check_answer(text, 2, kind)
    assert message in str(caught.value)
