"""Scripted trials, worked update by update: rightly, or with one of the usual slips."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.exercises.slipping import with_slips
from qcore.exercises.slips import Slip as Slip
from qcore.exercises.task import Task
from qcore.learning.settings import Settings
from qcore.linear.features import ACTIONS, LEFT, RIGHT
from qcore.linear.problem import Problem
from qcore.runs.run import Run
from qcore.runs.step import Step
from qcore.text.files import naming
from qcore.text.numerals import counted
from qcore.text.typed_numbers import parse_whole, plain_signs, require_whole
from qcore.worlds.script import Script

_ACTION_WORDS = {"left": LEFT, "l": LEFT, "←": LEFT, "right": RIGHT, "r": RIGHT, "→": RIGHT}
_ACTION = "|".join(_ACTION_WORDS)


class Trial(NamedTuple):
    start: int
    actions: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.start}:" + "".join(ACTIONS[action][0] for action in self.actions)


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
    task = task_of(problem, trials)
    if slip is not None and slip not in task.slips:
        slip = None  # it cannot be made here
    if slip is Slip.SAME_START:
        task, trials = task.misreadings[slip], _from_one_start(trials)
    run = Run(task.log, with_slips(task.settings, (slip,)) if slip else task.settings, engine="interpreted")
    worked: list[WorkedTrial] = []
    for number, (trial, end) in enumerate(zip(trials, task.ends, strict=True), 1):
        begun = WorkedTrial(number, trial, run.weights, note=_note(problem, number, trial))
        worked.append(_work_trial(run, end, begun))
        if worked[-1].diverged:
            break
    return worked


def task_of(problem: Problem, trials: Sequence[Trial] | None = None) -> Task:
    """The trials as a log in the corridor, which the one learner follows."""
    trials = tuple(worksheet_trials(problem) if trials is None else trials)
    limits.at_most(sum(len(trial.actions) + 1 for trial in trials), limits.TRIAL_ACTIONS, "actions in the trials")
    for number, trial in enumerate(trials, 1):
        require_whole(f"The start of trial {number}", trial.start, 0, problem.cells - 1)

    def build() -> Task:
        misreadings = {Slip.SAME_START: _logged(problem, _from_one_start(trials))}
        return replace(_logged(problem, trials), misreadings=misreadings)

    return problem.world.derived(("task", *map(str, trials)), build)


def _from_one_start(trials: Sequence[Trial]) -> list[Trial]:
    return [trial._replace(start=trials[0].start) for trial in trials]


def _logged(problem: Problem, trials: Sequence[Trial]) -> Task:
    rows, ends = [], []
    for number, trial in enumerate(trials, 1):
        cells = _cells_acted_in(problem, trial)
        for step, (cell, action) in enumerate(zip(cells, trial.actions, strict=False), 1):
            landing, reward, exits = problem.world.outcomes[cell][action][0][:3]
            rows.append((cell, action, landing, reward, exits, step == len(cells) and not exits, number))
        ends.append(len(rows))
    # A log needs a row to stand at. Where no trial has an action, that row is never taken.
    log = replace(problem.world, script=Script.from_rows(rows) if rows else Script.blank(1))
    return Task(log, Settings.for_world(log, seed=0, **problem.settings), tuple(ends), "trial")


def _cells_acted_in(problem: Problem, trial: Trial) -> list[int]:
    """One for each action, up to the exit."""
    cells, cell = [], trial.start
    for action in trial.actions:
        cells.append(cell)
        cell, _, exits = problem.world.outcomes[cell][action][0][:3]
        if exits:
            break
    return cells


def _note(problem: Problem, number: int, trial: Trial) -> str:
    cells, exits = _cells_acted_in(problem, trial), (0, problem.cells - 1)
    if left_over := len(trial.actions) - len(cells):
        return (
            f"Trial {number} runs on after the exit: action {len(cells)} is taken in cell {cells[-1]} and ends "
            f"it, so the last {counted(left_over, 'action')} cannot be taken."
        )
    if cells and cells[-1] in exits:
        return ""
    cell = problem.world.outcomes[cells[-1]][trial.actions[-1]][0].next_state if cells else trial.start
    at_end = "; one more action there would be paid" if cell in exits else ""
    return f"Trial {number} stops short of an exit, in cell {cell}{at_end}. Its updates still count."


def _work_trial(run: Run, end: int, worked: WorkedTrial) -> WorkedTrial:
    first = run.steps
    while run.steps < end:
        step = run.step()
        if run.has_diverged or max(map(abs, step.weights)) > limits.MAGNITUDE:
            worked.diverged = True
            worked.note = (
                f"Trial {worked.number} diverges: at step {run.steps - first} a weight passes "
                f"±{limits.MAGNITUDE:g}. Lower α."
            )
            break
        if step.updates:
            worked.updates.append(_in_cells(step, run.steps - first))
    return worked


def _in_cells(step: Step, number: int) -> Update:
    update = step.updates[0]
    return Update(
        step=number,
        cell=int(step.state),
        action=ACTIONS.index(step.action.upper()),
        reward=update.reward,
        next_cell=None if step.terminal or update.terminal else int(step.next_state),
        next_value=update.next_value,
        old_q=update.old,
        td_error=update.td_error,
        before=step.weights_before,
        after=step.weights,
    )
