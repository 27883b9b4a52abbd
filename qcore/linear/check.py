"""Marks typed weights or Q values, and names the slip that would give wrong ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from qcore.errors import InputError
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem
from qcore.linear.trials import Slip, Trial, WorkedTrial, work
from qcore.linear.typed import Typed, parse_list
from qcore.numerals import require_whole

Verdict = Literal["right", "last digit", "wrong"]

_SLIPS = {
    Slip.RECOMPUTED_ERROR: "the TD error was recomputed between weights. Work it out once, then move all weights by it",
    Slip.PAST_THE_EXIT: "the update bootstrapped past the exit. Nothing follows it, so the target is the reward alone",
    Slip.PAID_ON_ENTERING: "the reward was paid on entering A or B. It is paid for the action taken there",
    Slip.WEIGHTS_RESET: "the weights were reset between trials. They carry over",
    Slip.SAME_START: "trial {trial} was started from cell {first}. It starts in cell {own}",
    Slip.NO_BIAS: "the bias was left out. Its feature is never 0, so it is in every Q and moves at every update",
    Slip.NO_DISCOUNT: "the discount was left out. The next value is multiplied by γ",
    Slip.NEXT_ACTION: "the max was replaced by the next action taken. That is SARSA; Q-learning takes the best action",
}
_SLIPS[Slip.PAID_ON_ENTERING_THEN_EXIT] = _SLIPS[Slip.PAID_ON_ENTERING]


class Mark(NamedTuple):
    label: str
    typed: float
    verdict: Verdict


class Diagnosis(NamedTuple):
    slip: Slip
    trial: int  # of the first step that the slip affects
    step: int
    sentence: str


@dataclass(frozen=True)
class Checked:
    marks: list[Mark]
    diagnoses: list[Diagnosis]

    @property
    def is_right(self) -> bool:
        return all(mark.verdict == "right" for mark in self.marks)

    @property
    def summary(self) -> str:
        """Says what is wrong, but gives away no right number."""
        if self.is_right:
            return "All right."
        if self.diagnoses:
            opening = (
                "These numbers match a known slip:"
                if len(self.diagnoses) == 1
                else "These numbers match several slips:"
            )
            return f"{opening} " + " Or: ".join(diagnosis.sentence for diagnosis in self.diagnoses)
        if all(mark.verdict != "wrong" for mark in self.marks):
            return "Right but for a last digit: that comes from cutting off, or from rounding along the way."
        return "These numbers match none of the known slips. Go through the steps one at a time."


def check_answer(
    text: str,
    trial: int,
    kind: Literal["weights", "q"] = "weights",
    problem: Problem | None = None,
    trials: Sequence[Trial] | None = None,
) -> Checked:
    """Mark the weights, or the Q values, that someone has after a trial (the first is 1)."""
    problem = problem or Problem()
    key = work(problem, trials)
    require_whole("The trial", trial, 1, len(key))
    typed = parse_list(text, "Each number")
    labels, cells = _layout(problem, kind, typed)

    def verdicts(worked: list[WorkedTrial]) -> list[Verdict]:
        weights = worked[min(trial, len(worked)) - 1].weights
        truth = weights if kind == "weights" else problem.q_table(weights)[cells].ravel()
        return [_verdict(number, float(truth[number.place]), typed) for number in typed]

    marks = [Mark(labels[n.place], n.value, verdict) for n, verdict in zip(typed, verdicts(key), strict=True)]
    if all(mark.verdict == "right" for mark in marks):
        return Checked(marks, [])
    slips = {slip: work(problem, trials, slip) for slip in Slip}
    fits = {slip: set(verdicts(worked)) for slip, worked in slips.items()}
    matching = [slip for slip in Slip if fits[slip] == {"right"}]
    if not matching and any(mark.verdict == "wrong" for mark in marks):
        matching = [slip for slip in Slip if "wrong" not in fits[slip]]
    diagnoses = {_SLIPS[slip]: _diagnosis(slip, key, slips[slip]) for slip in reversed(matching)}
    return Checked(marks, list(reversed(diagnoses.values())))


def q_labels(problem: Problem) -> list[str]:
    return [f"{problem.group_name(group)}, {action}" for group in problem.features.groups for action in ACTIONS]


def _layout(problem: Problem, kind: str, typed: list[Typed]) -> tuple[list[str], list[int]]:
    """What each number stands for. Q values may be given for each group of like cells, or each cell."""
    count, groups = len(problem.features.names), problem.features.groups
    in_order = [number.place for number in typed] == list(range(len(typed)))
    if kind == "weights":
        if not typed or max(number.place for number in typed) >= count or (in_order and len(typed) != count):
            raise InputError(
                f"Type all {count} weights, w0 to w{count - 1}, with 0 for an unused one. There are {len(typed)}."
            )
        return [f"w{number}" for number in range(count)], []
    if in_order and len(typed) == 2 * len(groups):
        return q_labels(problem), [group[0] for group in groups]
    if in_order and len(typed) == 2 * problem.cells:
        return [f"cell {cell}, {action}" for cell in range(problem.cells) for action in ACTIONS], list(
            range(problem.cells)
        )
    by_group = (
        f"{2 * len(groups)} Q values (LEFT then RIGHT for each group of like cells), or "
        if len(groups) < problem.cells
        else ""
    )
    raise InputError(f"Type {by_group}{2 * problem.cells} (LEFT then RIGHT for each cell). There are {len(typed)}.")


def _verdict(number: Typed, truth: float, row: list[Typed]) -> Verdict:
    decimals = number.decimals
    if (decimals <= 0 and abs(number.value) < 10) or number.value == 0:
        # A bare 0 or 1 says nothing of its precision, so it takes that of its neighbours.
        neighbours = min((other.decimals for other in row if other.value and other.decimals > 0), default=4)
        decimals = max(2, decimals, neighbours)
    miss = (abs(number.value - truth) - 1e-12 * max(1, abs(truth))) / 10.0 ** -min(decimals, 12)
    if miss <= 0.5:
        return "right"
    return "last digit" if miss <= 1.5 and abs(number.value - truth) < 0.02 * abs(truth) else "wrong"


def _diagnosis(slip: Slip, key: list[WorkedTrial], slipped: list[WorkedTrial]) -> Diagnosis:
    trial, step = _first_difference(key, slipped)
    sentence = _SLIPS[slip].format(trial=trial, first=key[0].trial.start, own=key[trial - 1].trial.start)
    return Diagnosis(slip, trial, step, f"{sentence}. It first affects trial {trial}, step {step}.")


def _first_difference(key: list[WorkedTrial], slipped: list[WorkedTrial]) -> tuple[int, int]:
    for right, wrong in zip(key, slipped, strict=False):
        for one, other in zip(right.updates, wrong.updates, strict=False):
            if one.cell != other.cell or not np.allclose(one.after, other.after, rtol=1e-12, atol=1e-15):
                return right.number, one.step
        if len(right.updates) != len(wrong.updates) or right.first_weights != wrong.first_weights:
            return right.number, min(len(right.updates), len(wrong.updates)) + 1
    return len(key), len(key[-1].updates)
