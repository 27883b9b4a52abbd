"""What can be read off a learner where it stands. `Run` adds the ways to move it."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from qcore.errors import InputError
from qcore.learning.features import FeatureTable
from qcore.learning.first_values import first_values
from qcore.learning.method import Method
from qcore.learning.scores import Sums
from qcore.learning.settings import Settings
from qcore.learning.storage.model import Estimate
from qcore.learning.update import Option
from qcore.runs.assembly import feature_table, first_estimates
from qcore.runs.course import Course, Stage
from qcore.runs.learner import Learner
from qcore.runs.recording import named_options
from qcore.runtime.arrays import Floats, Integers
from qcore.text.numerals import short
from qcore.worlds.transitions import REWARD
from qcore.worlds.world import World

# An estimate this many times beyond the largest possible value has run away.
RUNAWAY = 20


class Averages(NamedTuple):
    """Undiscounted. The first two are over finished epochs; None until there is something to divide by."""

    reward_per_epoch: float | None
    steps_per_epoch: float | None
    reward_per_step: float | None


class Curve(NamedTuple):
    """Each point averages the `stride` epochs that end at `epoch`. The stride is 1 up to 1,024 epochs."""

    epoch: Floats
    reward: Floats
    steps: Floats
    start_value: Floats
    stride: int


class Readings(ABC):
    @property
    @abstractmethod
    def _learner(self) -> Learner: ...

    @property
    def course(self) -> Course:
        return self._learner.course

    @property
    def world(self) -> World:
        """As the run began. `now` has any later changes."""
        return self.course.stages[0].world

    @property
    def settings(self) -> Settings:
        """As the run began."""
        return self.course.settings

    @property
    def now(self) -> Stage:
        """The `world` and `settings` of the next step."""
        return self._learner.stage

    @property
    def method(self) -> Method:
        return self.settings.learner

    @property
    def steps(self) -> int:
        return self._learner.progress.steps

    @property
    def epochs(self) -> int:
        """Finished epochs, truncated ones included."""
        return self._learner.progress.epochs

    @property
    def epoch_steps(self) -> int:
        """Taken in the epoch that is under way."""
        return self.steps - self._learner.progress.epoch_start

    @property
    def truncated_epochs(self) -> int:
        return self._sums.truncated_epochs

    @property
    def position(self) -> int:
        """Where the next action will be taken, as a position in `world.states`."""
        return self._learner.progress.state

    @property
    def state(self) -> str:
        return self.world.states[self.position]

    @property
    def options(self) -> tuple[Option, ...]:
        """The actions on offer now, with their probabilities."""
        return named_options(self.world.actions[self.position], self._learner.note_options().options)

    @property
    def values(self) -> Floats:
        """What the method learns: `q`, or `v` as a single column."""
        return _read_only(self._learner.values)

    @property
    def q(self) -> Floats:
        """States by actions, padded with zeros. See `world.legal`."""
        if self.method.learns == "V":
            raise InputError(f"{self.method.title} learns V, so it has no Q values and no greedy policy.")
        return self.values

    @property
    def v(self) -> Floats:
        values, legal = self._learner.values, self.world.legal
        if self.method.learns == "Q":
            values = np.where(legal | (np.arange(legal.shape[1]) == 0), values, -np.inf)
        best: Floats = values.max(axis=1)
        return _read_only(best)

    @property
    def visits(self) -> Integers:
        return _read_only(self._learner.memory.arrays["visits"].copy())

    @property
    def Q(self) -> dict[str, dict[str, float]]:
        return self.world.named_q(self.q)

    @property
    def V(self) -> dict[str, float]:
        return self.world.named_values(self.v)

    @property
    def policy(self) -> dict[str, list[str]]:
        """Each state's greedy actions: all of them, where tied."""
        return {state: [a for a in q if q[a] == max(q.values())] for state, q in self.Q.items()}

    @property
    def features(self) -> FeatureTable | None:
        return feature_table(self.now.world, self.settings) if self.settings.has_features else None

    @property
    def weights(self) -> tuple[float, ...]:
        """In the order of `features.names`. A table has none."""
        return self._learner.weights

    @property
    def tables(self) -> dict[str, Floats]:
        """The method's own, such as Double Q's two, laid out as `q`."""
        found = self.method.tables(self._learner.setup())
        return {name: _read_only(np.where(self.world.legal, table, 0.0)) for name, table in found.items()}

    @property
    def model(self) -> list[Estimate]:
        """The outcomes that a model-based learner has counted."""
        return self.method.model(self._learner.setup())

    @property
    def start_valued(self) -> tuple[int, int] | None:
        """The step and the epoch in which a value of the start first left zero."""
        progress = self._learner.progress
        return (progress.start_valued_step, progress.start_valued_epoch) if progress.start_valued_step else None

    @property
    def averages(self) -> Averages:
        finished, current = self._sums.finished_reward, self._sums.epoch_reward
        per_step = (finished + current) / self.steps if self.steps else None
        if not self.epochs:
            return Averages(None, None, per_step)
        return Averages(finished / self.epochs, self._learner.progress.epoch_start / self.epochs, per_step)

    @property
    def curve(self) -> Curve:
        stride = 1 << self._sums.curve_halvings
        totals = self._learner.memory.arrays["curve"][: self.epochs // stride]
        reward, steps = (np.diff(totals[name], prepend=0) / stride for name in ("reward", "steps"))
        return Curve(totals["epochs"].copy(), reward, steps, totals["start_value"].copy(), stride)

    @property
    def has_diverged(self) -> bool:
        return bool(self._learner.progress.has_diverged)

    @property
    def warning(self) -> str:
        """Why the values as they stand cannot be taken at their word; usually empty."""
        settings = self.now.settings
        advice = "Try a lower α" + (", or other features." if settings.has_features else " or λ.")
        if self.has_diverged:
            return f"The values diverged, so learning stopped at step {self.steps:,}. {advice}"
        if settings.has_features or settings.lambda_:
            largest, possible = float(np.abs(self.values).max()), self._largest_possible()
            if largest > RUNAWAY * possible:
                reached = short(largest, 3)
                return f"The values are diverging: one has reached {reached}, far beyond any true value. {advice}"
        return self.method.warning(self._learner.setup())

    @property
    def notes(self) -> list[str]:
        """What was given for this run and could not be used."""
        return [note for note in [first_values(self.world, self.settings.q0, self.method.learns).note] if note]

    @property
    def _sums(self) -> Sums:
        return self._learner.memory.record("sums", Sums)

    def _largest_possible(self) -> float:
        _, world, settings, _ = self.now
        if world.has_model:
            table = world.table(settings.p)
            reward = float(np.abs(table.rewards).max() + 5 * table.reward_sds.max(initial=0))
        else:
            reward = math.inf if world.script is None else float(np.abs(world.script[:, REWARD]).max())
        horizon = self.steps + 1 if settings.gamma == 1 else 1 / (1 - settings.gamma)
        return reward * horizon + float(np.abs(first_estimates(world, settings)).max())


def _read_only[Array: np.ndarray[Any, Any]](array: Array) -> Array:
    """It is a copy, so writing to it would change nothing."""
    array.flags.writeable = False
    return array
