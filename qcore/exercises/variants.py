"""Numbered variants: the same episodes with other rewards, chosen so that the answers are short and differ."""

import math
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from qcore.errors import InputError
from qcore.exercises.task import Task
from qcore.learning.settings import takes
from qcore.runtime.arrays import Floats
from qcore.runtime.draws import stream_key, uniform
from qcore.text.typed_numbers import require_whole
from qcore.worlds.transitions import REWARD
from qcore.worlds.world import Outcomes, World

MOST_VARIANTS = 500
SHORT_PLACES = 4
_UNITS = (1, 2, 3, 4, 5, 6, 10, 12, 20, 30, 60, 100)  # rewards are multiples of the first that gives short answers
_PROBES = 4
_TRIES_FOR_SHORT = 8
_MOST_TRIES = 60
_MOST_STEPS = 50_000  # over this variant and all before it
_CLEARLY = 0.011  # some number differs by this much, so that rounding to two decimals cannot hide it


class Variants:
    """Variant n follows from the exercise and n alone. It is drawn again until it differs from all before it."""

    def __init__(self, task: Task) -> None:
        assert task.log.script is not None
        self._task = task
        # Equal rewards stay equal, and 0 stays 0, so that the world keeps its kind.
        rewards = np.unique(task.log.script[:, REWARD]).tolist()
        self._rewards: list[float] = [reward for reward in rewards if reward] or [0.0]
        self._unit = next((unit for unit in _UNITS if self._is_always_short(unit)), None)
        self._found = [task]
        self._lock = threading.Lock()  # a whole class may ask at once

    def numbered(self, number: int) -> Task:
        require_whole("The variant", number, 0, MOST_VARIANTS)
        most = _MOST_STEPS // self._task.ends[-1]
        if number > most:
            raise InputError(f"An exercise of {self._task.ends[-1]:,} steps can have {most} variants at most.")
        with self._lock:
            while len(self._found) <= number:
                self._found.append(self._drawn(len(self._found)))
        return self._found[number]

    def _drawn(self, number: int) -> Task:
        earlier = np.array([_answer(task) for task in self._found])
        clearly = _CLEARLY * min(1.0, 10 * float(np.abs(earlier).max())) or _CLEARLY
        for attempt, task in zip(range(_MOST_TRIES), self._draws(number, self._unit or 1), strict=False):
            is_new = (np.abs(earlier - _answer(task)).max(axis=1) >= clearly).all()
            if is_new and (is_short(task) or self._unit is None or attempt >= _TRIES_FOR_SHORT):
                return task
        raise InputError(f"There is no variant {number}: the answers of this exercise hardly depend on its rewards.")

    def _is_always_short(self, unit: int) -> bool:
        return all(is_short(next(self._draws(probe, unit))) for probe in range(1, _PROBES + 1))

    def _draws(self, number: int, unit: int) -> Iterator[Task]:
        key, places = stream_key(number), count()
        room = 2 * number if len(self._rewards) == 1 else math.isqrt(4 * number)  # for this many different answers
        for attempt in count():
            drawn = {}
            for reward in self._rewards:
                # Of about the old size, but wider with each attempt.
                most = max(5, room, round(2 * abs(reward) / unit)) + attempt**2 // 2
                size = unit * (1 + int(uniform(key, next(places), 0) * most))
                drawn[reward] = float(-size if reward < 0 else size)
            yield replace(self._task, log=_paying(self._task.log, drawn))


def is_short(task: Task) -> bool:
    scaled = _answer(task) * 10**SHORT_PLACES
    return bool(np.abs(scaled - scaled.round()).max() < 1e-6)


def why_long(task: Task) -> str:
    """Empty if the answers are short."""
    if is_short(task):
        return ""
    settings = task.settings
    rate = f"{settings.rate:g}" if isinstance(settings.rate, float) else settings.rate
    causes = f"α = {rate} and γ = {settings.gamma:g}" if takes(settings.learner, "alpha") else f"γ = {settings.gamma:g}"
    return (
        f"With {causes} over these episodes, small whole rewards do not give answers that are exact in {SHORT_PLACES} "
        "decimals. Fewer steps, α = 0.5 or γ = 1 make them shorter."
    )


def _answer(task: Task) -> Floats:
    standing = task.after(len(task.ends))
    return np.array(standing.weights) if standing.weights else standing.values.ravel()


def _paying(log: World, rewards: Mapping[float, float]) -> World:
    """The log, and the world that it took place in, with other rewards."""
    assert log.script is not None
    script = log.script.copy()
    script[:, REWARD] = [rewards.get(reward, reward) for reward in script[:, REWARD].tolist()]

    def repaid(outcomes: Outcomes) -> Outcomes:
        return tuple(each._replace(reward=rewards.get(each.reward, each.reward)) for each in outcomes)

    # A map's labels would still tell of the old rewards.
    grid = log.grid and replace(
        log.grid,
        labels=dict.fromkeys(log.grid.labels, ""),
        payments={},
        bump_reward=rewards.get(log.grid.bump_reward, log.grid.bump_reward),
    )
    outcomes = tuple(tuple(map(repaid, row)) for row in log.outcomes)
    return replace(log, script=script, outcomes=outcomes, grid=grid, file=None, logged_q=None)
