"""The linear learner choosing its own actions, with the tabular learner's exploration code."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from qcore import engine, kernel, limits
from qcore.kernel import Flags, Floats
from qcore.linear.problem import Problem, move_weights, q_value
from qcore.numerals import counted, require_whole
from qcore.settings import Settings
from qcore.solve import nearly_best

# No true value exceeds the larger reward, so an estimate this many times beyond it has run away.
_DIVERGED = 20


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
        cells: list[int] = np.flatnonzero((self.greedy & ~self.problem.solution.optimal).any(axis=1)).tolist()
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


def train(problem: Problem | None = None, trials: int = 500, any_start: bool = False, **options: Any) -> Training:
    """`options` are exploration settings: strategy, k, epsilon, seed. With `any_start`, starts are drawn."""
    problem = problem or Problem()
    require_whole("The number of trials", trials, 1, limits.TRAINING_STEPS // 5)
    world, active, weights = problem.world, problem.features.active, problem.weights
    settings = Settings.for_world(world, **{"max_steps": max(200, 10 * problem.cells**2)} | options)
    rules, key = settings.rules(), kernel.stream_key(settings.seed)
    memory = engine.as_memoryviews(engine.new_memory(world.table()))
    bound = _DIVERGED * max(*map(abs, problem.rewards), np.abs(problem.q_table(weights)).max())
    history, steps, truncated, note, diverged = [list(weights)], 0, 0, "", False
    while len(history) <= trials and not note:
        cell = int(kernel.uniform(key, steps, kernel.START_DRAW) * problem.cells) if any_start else problem.start
        for _ in range(settings.max_steps):
            memory.q[cell, 0], memory.q[cell, 1] = (q_value(weights, each) for each in active[cell])
            kernel.refresh(rules, memory, cell, 2)
            action = kernel.choose(memory, cell, key, steps)
            landing, reward, exits = world.outcomes[cell][action][0][:3]
            next_value = max(q_value(weights, each) for each in active[landing])
            td_error = kernel.td_target(reward, problem.gamma, next_value, exits) - memory.q[cell, action]
            move_weights(weights, active[cell][action], problem.alpha, td_error)
            memory.visits[cell, action] += 1
            steps += 1
            diverged = abs(q_value(weights, active[cell][action])) > bound
            cell = landing
            if exits or diverged:
                break
        else:
            truncated += 1
        history.append(list(weights))
        if diverged:
            note = (
                f"The weights diverged in trial {len(history) - 1:,}: a Q value passed {_DIVERGED:,} times the "
                "largest that is possible, so training stopped. Try a lower α or smaller features."
            )
        elif steps >= limits.TRAINING_STEPS and len(history) <= trials:
            note = f"Training stopped early, at the limit of {limits.TRAINING_STEPS:,} steps."
    return Training(problem, settings, np.array(history), steps, truncated, diverged, note)
