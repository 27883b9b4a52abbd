"""Scripted trials, worked update by update: rightly, or with one of the usual slips."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from qcore import kernel, limits
from qcore.errors import InputError, quoted
from qcore.linear.features import ACTIONS, LEFT, RIGHT
from qcore.linear.problem import Problem, move_weights, q_value
from qcore.numerals import counted, parse_whole, plain_signs, require_whole
from qcore.textfile import naming

_ACTION_WORDS = {"left": LEFT, "l": LEFT, "←": LEFT, "right": RIGHT, "r": RIGHT, "→": RIGHT}
_ACTION = "|".join(_ACTION_WORDS)


class Trial(NamedTuple):
    start: int
    actions: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.start}:" + "".join(ACTIONS[action][0] for action in self.actions)


class Slip(Enum):
    RECOMPUTED_ERROR = auto()
    PAST_THE_EXIT = auto()
    PAID_ON_ENTERING = auto()  # which then ends the trial
    PAID_ON_ENTERING_THEN_EXIT = auto()  # the exit follows, and pays nothing
    WEIGHTS_RESET = auto()
    SAME_START = auto()
    NO_BIAS = auto()
    NO_DISCOUNT = auto()
    NEXT_ACTION = auto()


@dataclass(frozen=True)
class Update:
    step: int  # within its trial, from 1
    cell: int
    action: int
    reward: float
    next_cell: int | None  # None after the exit
    next_value: float
    old_q: float
    td_error: float
    before: tuple[float, ...]
    after: tuple[float, ...]


@dataclass
class WorkedTrial:
    number: int
    trial: Trial
    first_weights: tuple[float, ...]
    updates: list[Update] = field(default_factory=list)
    note: str = ""  # why the updates do not match the actions one for one, or end at an exit
    diverged: bool = False

    @property
    def weights(self) -> tuple[float, ...]:
        return self.updates[-1].after if self.updates else self.first_weights

    @property
    def td_errors(self) -> list[float]:
        return [update.td_error for update in self.updates]

    @property
    def exited(self) -> bool:
        return bool(self.updates) and self.updates[-1].next_cell is None


def parse_trial(text: str, usual_start: int = 3) -> Trial:
    """`3:LRL`, `cell 8: right, left`, or `⟨LEFT, RIGHT⟩`, which starts from the usual cell."""
    text = re.sub(r"^\s*trial\s*[0-9]+\s*[:.]?", "", plain_signs(text).lower())
    start = re.match(r"\s*(?:from|start|s)?\s*(?:cell)?\s*=?\s*(-?[0-9]+)", text)
    actions = []
    for word in re.split(r"[\s,;:.\-<>⟨⟩〈〉〈〉‹›«»()\[\]{}'\"]+", text[start.end() if start else 0 :]):
        if re.sub(_ACTION, "", word):
            raise InputError(f"{quoted(word)} is not an action. Write LEFT and RIGHT, or L and R, as in 3:LRLL.")
        actions += [_ACTION_WORDS[action] for action in re.findall(_ACTION, word)]
    return Trial(parse_whole(start[1], "The start") if start else usual_start, tuple(actions))


def parse_trials(lines: Sequence[str], usual_start: int = 3) -> list[Trial]:
    trials = []
    for number, line in enumerate(filter(str.strip, lines), 1):
        with naming(f"Trial {number}"):
            trials.append(parse_trial(line, usual_start))
    return trials


def worksheet_trials(problem: Problem) -> list[Trial]:
    """The two given trials, stretched to fit a corridor of another length."""
    wobble = (LEFT, RIGHT) if problem.start > 1 and problem.start < problem.cells - 1 else ()
    return [Trial(problem.start, wobble + (LEFT,) * (problem.start + 1)), Trial(problem.cells - 2, (RIGHT, LEFT))]


def work(
    problem: Problem | None = None, trials: Sequence[Trial] | None = None, slip: Slip | None = None
) -> list[WorkedTrial]:
    """Weights carry over from trial to trial. Work stops if they diverge."""
    problem = problem or Problem()
    trials = worksheet_trials(problem) if trials is None else trials
    limits.at_most(sum(len(trial.actions) + 1 for trial in trials), limits.TRIAL_ACTIONS, "actions in the trials")
    for number, trial in enumerate(trials, 1):
        require_whole(f"The start of trial {number}", trial.start, 0, problem.cells - 1)
    worked: list[WorkedTrial] = []
    for number, trial in enumerate(trials, 1):
        weights = worked[-1].weights if worked and slip is not Slip.WEIGHTS_RESET else tuple(problem.weights)
        followed = trial._replace(start=trials[0].start) if slip is Slip.SAME_START else trial
        worked.append(_work_trial(problem, WorkedTrial(number, followed, weights), slip))
        if worked[-1].diverged:
            break
    return worked


def _work_trial(problem: Problem, worked: WorkedTrial, slip: Slip | None) -> WorkedTrial:
    cell, actions = worked.trial
    for step, action in enumerate(actions, 1):
        update = _update(problem, step, cell, action, actions[step : step + 1], worked.weights, slip)
        if max(map(abs, update.after)) > limits.MAGNITUDE:
            worked.diverged = True
            worked.note = (
                f"Trial {worked.number} diverges: at step {step} a weight passes ±{limits.MAGNITUDE:g}. Lower α."
            )
            return worked
        worked.updates.append(update)
        if update.next_cell is None:
            if step < len(actions):
                worked.note = (
                    f"Trial {worked.number} runs on after the exit: action {step} is taken in cell {cell} and ends "
                    f"it, so the last {counted(len(actions) - step, 'action')} cannot be taken."
                )
            return worked
        cell = update.next_cell
    at_end = "; one more action there would be paid" if cell in (0, problem.cells - 1) else ""
    worked.note = f"Trial {worked.number} stops short of an exit, in cell {cell}{at_end}. Its updates still count."
    return worked


def _update(
    problem: Problem,
    step: int,
    cell: int,
    action: int,
    following: Sequence[int],
    before: tuple[float, ...],
    slip: Slip | None,
) -> Update:
    landing, reward, exits = problem.world.outcomes[cell][action][0][:3]
    if slip in (Slip.PAID_ON_ENTERING, Slip.PAID_ON_ENTERING_THEN_EXIT):
        ahead = problem.world.outcomes[landing][action][0]
        reward = 0.0 if exits else ahead.reward
        exits = exits or (ahead.terminal and slip is Slip.PAID_ON_ENTERING)
    here, there = problem.features.active[cell][action], problem.features.active[landing]
    if slip is Slip.NO_BIAS:
        bias = problem.features.is_bias
        here, *there = ([(i, value) for i, value in active if not bias[i]] for active in (here, *there))
    if slip is Slip.NEXT_ACTION and following:
        there = [there[following[0]]]
    gamma = 1.0 if slip is Slip.NO_DISCOUNT else problem.gamma
    terminal = exits and slip is not Slip.PAST_THE_EXIT

    def parts(weights: Sequence[float]) -> tuple[float, float, float]:
        next_value = 0.0 if terminal else max(q_value(weights, active) for active in there)
        old_q = q_value(weights, here)
        return next_value, old_q, kernel.td_target(reward, gamma, next_value, terminal) - old_q

    weights = list(before)
    for together in [[one] for one in here] if slip is Slip.RECOMPUTED_ERROR else [here]:
        move_weights(weights, together, problem.alpha, parts(weights)[2])
    return Update(step, cell, action, reward, None if exits else landing, *parts(before), before, tuple(weights))
