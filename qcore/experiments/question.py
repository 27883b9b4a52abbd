"""An experiment with preset values that can be changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.experiments.answer import Answer, Plot, curves, measures
from qcore.experiments.sweep import DEFAULT_RUNS, MOST_Q_VALUES, combinations, curve_marks, run_all, step_cap
from qcore.learning.parameters import Parameter, Whole
from qcore.learning.settings import PARAMETERS, Settings
from qcore.runs.batch import Batch, Effort
from qcore.text.numerals import format_many
from qcore.text.typed_numbers import require_whole
from qcore.worlds import load_world
from qcore.worlds.world import World

type Lists = Mapping[str, Sequence[Any]]

# All that an experiment may have a list of: how long it runs, and the learner's settings.
LISTABLE = {
    "epochs": Parameter(
        "Episodes (epochs)", "the number of epochs", Whole(1, limits.EPOCHS), symbol="Epochs", name="epochs"
    ),
    "steps": Parameter("Steps", "the number of steps", Whole(1, limits.MAX_STEPS), name="steps"),
    **PARAMETERS,
    "mc_alpha": replace(PARAMETERS["alpha"], label="Monte Carlo's α", symbol="", name="mc_alpha"),
}


def list_text(name: str, values: Sequence[Any]) -> str:
    """As it would be typed."""
    if any(isinstance(value, str) for value in values):
        return ", ".join(map(LISTABLE[name].format, values))
    return format_many(values)


@dataclass(frozen=True)
class Setup:
    world: World
    values: Lists  # the question's own
    runs: int
    seed: int
    max_steps: int
    effort: Effort | None

    def learners(self, **settings: Any) -> dict[str, Settings]:
        shared = {"seed": self.seed, "max_steps": self.max_steps}
        if "p" not in settings and not self.world.is_random:
            settings["deterministic"] = True
        return combinations(self.world, limits.SWEEP_SETTINGS // 4, **shared, **settings)

    def run(self, **settings: Any) -> dict[str, Batch]:
        return run_all(self.world, self.learners(**settings), self.runs, self.values["epochs"], self.effort)

    def follow(
        self, learners: Mapping[str, Settings], points: int, also: Iterable[int] = (), keep_q: bool = False
    ) -> dict[str, Batch]:
        """Runs with marks for a curve: `also`, and about `points` more, or fewer where memory is short."""
        by_steps = "steps" in self.values
        last = self.one("steps" if by_steps else "epochs")
        rows = min(limits.SWEEP_RESULTS, MOST_Q_VALUES // self.world.legal.size) if keep_q else limits.SWEEP_RESULTS
        affordable = rows // (2 * len(learners) * self.runs)
        marks = {*curve_marks(last, max(1, min(points, affordable))), *(mark for mark in also if mark <= last)}
        return run_all(self.world, learners, self.runs, marks, self.effort, by_steps=by_steps, keep_q=keep_q)

    def one(self, name: str) -> Any:
        if len(self.values[name]) != 1:
            raise InputError(f"This experiment takes one value of {name}, not {len(self.values[name])}.")
        return self.values[name][0]

    def ones(self, *names: str) -> dict[str, Any]:
        return {name: self.one(name) for name in names}

    def several(self, name: str) -> list[Any]:
        if any(isinstance(value, str) for value in self.values[name]):
            raise InputError(f"This experiment puts {name} on an axis, so its values must be numbers.")
        if len(values := sorted(set(self.values[name]))) < 2:
            raise InputError(f"This experiment compares values of {name}, so it needs at least two.")
        return values

    def by_epoch(self, batches: Mapping[str, Batch], title: str) -> Plot:
        return Plot("Epochs", title, sorted(set(self.values["epochs"])), curves(batches, measures(self.world)[title]))


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    defaults: Lists
    work: Callable[[Setup], Answer]
    own_world: str = ""  # if it is about this world alone
    runs: int = DEFAULT_RUNS

    def answer(
        self,
        world: World | str | PathLike[str] | None = None,
        runs: int | None = None,
        seed: int = 0,
        max_steps: int | None = None,
        effort: Effort | None = None,
        **values: Any,
    ) -> Answer:
        """`values`, each a list or a single value, replace the lists in `defaults`."""
        if self.own_world and world is not None:
            raise InputError(f"“{self.title}” is about the world {self.own_world}, and takes no other.")
        world = load_world(world or self.own_world or "mystery")
        runs = self.runs if runs is None else runs
        require_whole("The number of runs", runs, 1, limits.SWEEP_RESULTS)
        lists = {**self.defaults, **{name: self._checked(name, given) for name, given in values.items()}}
        return self.work(Setup(world, lists, runs, seed, max_steps or step_cap(world), effort))

    def _checked(self, name: str, given: Any) -> list[Any]:
        if name not in self.defaults:
            raise InputError(f"“{self.title}” has no list {quoted(name)}. It has {listed(self.defaults)}.")
        values = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
        if not values:
            raise InputError(f"The list for {name} is empty.")
        return [LISTABLE[name].kind.checked(value, name) for value in values]
