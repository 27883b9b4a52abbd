"""Episodes and settings to be worked: rightly, or with slips."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from qcore.exercises.slipping import ruled_out_by, with_slips
from qcore.exercises.slips import Slip, Slips, possible_slips
from qcore.exercises.twists import Rounding
from qcore.learning.features import FeatureTable
from qcore.learning.progress import Stop
from qcore.learning.settings import Settings
from qcore.runs.assembly import feature_table
from qcore.runs.course import Course, Event
from qcore.runs.learner import Learner
from qcore.runtime.arrays import Floats
from qcore.worlds.transitions import EPOCH
from qcore.worlds.world import World


class Standing(NamedTuple):
    """What has been learned at some point."""

    values: Floats
    weights: tuple[float, ...]

    def is_like(self, other: Standing) -> bool:
        pairs = (self.values, other.values), (self.weights, other.weights)
        return all(np.allclose(own, others, rtol=1e-11, atol=1e-14) for own, others in pairs)


@dataclass(frozen=True, eq=False)
class Task:
    log: World
    settings: Settings
    ends: tuple[int, ...]  # the steps taken when each episode is over
    episode: str = "episode"  # what one is called
    misreadings: Mapping[Slip, Task] = field(default_factory=dict)  # for slips that lead to other episodes
    changes: tuple[Event, ...] = ()

    @cached_property
    def slips(self) -> list[Slip]:
        found = {*possible_slips(self.settings), *self.misreadings} - ruled_out_by(self.log)
        return [slip for slip in Slip if slip in found]

    @property
    def features(self) -> FeatureTable | None:
        return feature_table(self.log, self.settings) if self.settings.has_features else None

    def as_read(self, slips: Slips) -> Task:
        return next((self.misreadings[slip] for slip in slips if slip in self.misreadings), self)

    def learner(self, slips: Slips = (), rounding: Rounding | None = None) -> Learner:
        settings = with_slips(self.settings, slips, rounding)
        return Learner(Course(self.as_read(slips).log, settings, self.changes), "interpreted")

    def after(self, episode: int, slips: Slips = (), rounding: Rounding | None = None) -> Standing:
        """The first episode is 1."""
        key = episode, slips, rounding
        if key not in self._standings:
            self._standings[key] = standing_at(self.learner(slips, rounding), self.as_read(slips).ends[episode - 1])
        return self._standings[key]

    def first_affected(self, slips: Slips) -> tuple[int, int]:
        """The episode, and the step within it, after which the numbers are first not the right ones."""
        right, slipped = self.learner(), self.learner(slips)
        steps = min(self.ends[-1], self.as_read(slips).ends[-1])
        step = 1
        while step < steps and standing_at(right, step).is_like(standing_at(slipped, step)):
            step += 1
        return self.place_of(step)

    def place_of(self, step: int) -> tuple[int, int]:
        episode = int(np.searchsorted(self.ends, step))
        return episode + 1, step - (0, *self.ends)[episode]

    @cached_property
    def _standings(self) -> dict[tuple[int, Slips, Rounding | None], Standing]:
        return {}


def episode_ends(log: World) -> tuple[int, ...]:
    assert log.script is not None
    return (*(np.flatnonzero(np.diff(log.script[:, EPOCH])) + 1).tolist(), len(log.script))


def bring(learner: Learner, step: int) -> None:
    """Forwards to this step, unless the values diverge first."""
    stop = Stop(step)
    while not stop.is_reached(learner.progress):
        learner.advance(stop, 0)


def standing_at(learner: Learner, step: int) -> Standing:
    bring(learner, step)
    return Standing(learner.values, learner.weights)
