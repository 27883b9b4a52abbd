"""How far a batch's values are from the exact ones, and what its greedy policies are worth."""

from collections.abc import Iterator, Sequence

import numpy as np

from qcore.learning.settings import Settings
from qcore.planning.solve import UnboundedError, best_values, greedy_worth, solve
from qcore.runs.batch import Batch
from qcore.runs.course import Course, Event
from qcore.runtime.arrays import Flags, Floats
from qcore.runtime.watching import Pulse, carry_on
from qcore.worlds.world import World


def exact_values(world: World, settings: Settings) -> Floats:
    """The optimal V; or, for a method that learns V, that of the policy which it follows. NaN if unbounded."""
    policy = settings.evaluated_policy

    def solved() -> Floats:
        try:
            return solve(world, gamma=settings.gamma, p=settings.p, policy=policy).values
        except UnboundedError:
            return np.full(len(world.states), np.nan)

    return world.derived(("exact values", settings.gamma, settings.p, policy), solved)


def value_errors(world: World, batch: Batch, changes: Sequence[Event] = ()) -> Floats:
    """V's root mean square error over the states that have actions, [run, mark]."""
    values = batch.q[..., 0] if batch.settings.learner.learns == "V" else best_values(batch.q, world.legal)
    errors = np.full(batch.steps.shape, np.nan)
    for now, settings, within in _stages(world, batch, changes):
        counted = now.legal[:, 0].copy()
        counted[list(now.grid.walls if now.grid else ())] = False
        gaps = (values[within] - exact_values(now, settings)).compress(counted, axis=1)
        errors[within] = np.sqrt(np.einsum("ij,ij->i", gaps, gaps) / counted.sum())
    return errors


def greedy_worths(world: World, batch: Batch, changes: Sequence[Event] = (), pulse: Pulse = carry_on) -> Floats:
    """The start's exact value under the greedy policy, [run, mark]."""
    worths = np.full(batch.steps.shape, np.nan)
    if batch.settings.learner.learns == "Q":
        for now, settings, within in _stages(world, batch, changes):
            worths[within] = greedy_worth(now.table(settings.p), now.legal, settings.gamma, batch.q[within], pulse)
    return worths


def _stages(world: World, batch: Batch, changes: Sequence[Event]) -> Iterator[tuple[World, Settings, Flags]]:
    """Each result is judged in the world, and by the settings, of its last step. One that has diverged is not."""
    stages = Course(world, batch.settings, changes).stages
    numbers = np.searchsorted([stage.before for stage in stages], np.maximum(batch.steps, 1)) - 1
    for number, stage in enumerate(stages):
        within = (numbers == number) & ~batch.diverged
        if within.any():
            yield stage.world, stage.settings, within
