"""An experiment with preset values that can be changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qcore import limits
from qcore.batch import Batch, Effort
from qcore.errors import InputError
from qcore.experiments.answer import Answer, Plot, measures
from qcore.experiments.statistics import estimate
from qcore.experiments.sweep import DEFAULT_RUNS, combinations, run_all, step_cap
from qcore.worlds.world import World


@dataclass(frozen=True)
class Setup:
    world: World
    values: Mapping[str, Sequence[Any]]  # the question's own lists: epochs, and perhaps k and p
    runs: int
    seed: int
    max_steps: int
    effort: Effort | None

    def run(self, **settings: Any) -> dict[str, Batch]:
        shared = {"seed": self.seed, "max_steps": self.max_steps}
        if "p" not in settings and not self.world.is_random:
            settings["deterministic"] = True
        each = combinations(self.world, limits.SWEEP_SETTINGS // 10, **shared, **settings)
        return run_all(self.world, each, self.runs, self.values["epochs"], self.effort)

    def one(self, name: str) -> Any:
        if len(self.values[name]) != 1:
            raise InputError(f"This experiment takes one value of {name}, not {len(self.values[name])}.")
        return self.values[name][0]

    def several(self, name: str) -> list[Any]:
        if len(values := sorted(set(self.values[name]))) < 2:
            raise InputError(f"This experiment compares values of {name}, so it needs at least two.")
        return values

    def by_epoch(self, batches: Mapping[str, Batch], title: str) -> Plot:
        measure = measures(self.world)[title]
        lines = {name: estimate(measure(batch)) for name, batch in batches.items()}
        return Plot("Epochs", title, sorted(set(self.values["epochs"])), lines)


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    defaults: Mapping[str, Sequence[Any]]
    work: Callable[[Setup], Answer]

    def answer(
        self,
        world: World,
        runs: int = DEFAULT_RUNS,
        seed: int = 0,
        max_steps: int | None = None,
        effort: Effort | None = None,
        **values: Sequence[Any],
    ) -> Answer:
        """`values` replace the lists in `defaults`."""
        return self.work(Setup(world, {**self.defaults, **values}, runs, seed, max_steps or step_cap(world), effort))
