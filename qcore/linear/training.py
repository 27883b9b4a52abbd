"""The corridor's learner choosing its own actions."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from qcore import limits
from qcore.errors import InputError
from qcore.learning.settings import Settings
from qcore.linear.problem import Problem
from qcore.planning.solve import nearly_best, solve
from qcore.runs.readings import RUNAWAY
from qcore.runs.run import Run
from qcore.runtime.arrays import Flags, Floats
from qcore.runtime.watching import OnProgress, carry_on
from qcore.text.numerals import counted
from qcore.text.typed_numbers import require_whole


@dataclass(frozen=True)
class Training:
    problem: Problem
    settings: Settings
    history: Floats  # the weights at first, and after each finished trial
    steps: int
    truncated: int
    diverged: bool
    note: str  # why it stopped early

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(self.history[-1].tolist())

    @property
    def greedy(self) -> Flags:
        return nearly_best(self.problem.q_table(self.weights), self.problem.world.legal)

    @property
    def wrong_cells(self) -> list[int]:
        """Where some greedy action is not optimal."""
        optimal = solve(self.problem.world, gamma=self.settings.gamma, p=self.settings.p).optimal
        cells: list[int] = np.flatnonzero((self.greedy & ~optimal).any(axis=1)).tolist()
        return cells

    @property
    def summary(self) -> str:
        if self.diverged:
            return self.note
        done = f"After {counted(len(self.history) - 1, 'trial')} and {counted(self.steps, 'step')}"
        wrong = ", ".join(map(str, self.wrong_cells))
        policy = (
            f"is not optimal in {'cell' if len(self.wrong_cells) == 1 else 'cells'} {wrong}"
            if wrong
            else "is optimal in every cell"
        )
        cut = f" {counted(self.truncated, 'trial')} met the step cap." if self.truncated else ""
        return f"{done}, the greedy policy {policy}.{cut} {self.note}".strip()


def train(
    problem: Problem | None = None,
    trials: int = 500,
    any_start: bool = False,
    *,
    progress: OnProgress = carry_on,
    **options: Any,
) -> Training:
    """`options` are a run's settings, and go before the problem's α and γ. With `any_start`, starts are drawn.

    `progress` gets the share done, and may raise to cancel.
    """
    problem = problem or Problem()
    require_whole("The number of trials", trials, 1, limits.TRAINING_STEPS // 5)
    given = {name: value for name, value in options.items() if value is not None}
    if own := given.keys() & {"features", "weights", "q0"}:
        raise InputError(f"{min(own)} is part of the Problem. Give it there.")
    world = problem.world
    if any_start:
        world = replace(world, starts=tuple((cell, 1.0) for cell in range(problem.cells)))
    usual = problem.settings | {"max_steps": max(200, 10 * problem.cells**2)}
    settings = Settings.for_world(world, **usual | given)
    bound = RUNAWAY * max(*map(abs, problem.rewards), np.abs(problem.q_table(problem.weights)).max())
    run = Run(world, settings, bound=bound)
    history, note = [run.weights], ""

    def watch(run: Run) -> None:
        if run.epochs == len(history):
            history.append(run.weights)
        progress(max(run.epochs / trials, run.steps / limits.TRAINING_STEPS))

    run.train(trials, last_step=limits.TRAINING_STEPS, progress=watch, by_epoch=True)
    if run.epoch_steps:  # it has diverged, or met the limit, within a trial
        history.append(run.epoch().weights)
    if run.has_diverged:
        note = (
            f"The weights diverged in trial {len(history) - 1:,}: a Q value passed {RUNAWAY:,} times the "
            "largest that is possible, so training stopped. Try a lower α or smaller features."
        )
    elif run.epochs < trials:
        note = f"Training stopped early, at the limit of {limits.TRAINING_STEPS:,} steps."
    return Training(problem, settings, np.array(history), run.steps, run.truncated_epochs, run.has_diverged, note)
