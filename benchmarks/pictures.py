"""Saved pictures, and a step in a notebook's stepper, in processor time."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.common import Result, milliseconds, open_grid, processor_seconds
from qcore import Run, save_picture
from qcore.hosts.notebook.still import Still
from qcore.hosts.notebook.widget import Stepper


def measure(folder: Path) -> Iterator[Result]:
    for side in (6, 19, 100):
        run = Run(open_grid(folder, side), strategy="random", seed=1).seek(20_000)
        jobs = {kind.upper(): partial(save_picture, run, folder / f"maps.{kind}") for kind in ("svg", "png")}
        jobs["GIF of 20 steps"] = partial(save_picture, run, folder / "maps.gif", steps=range(19_981, 20_001))
        jobs["A step in a notebook, in Python"] = _stepping(run)
        for name, job in jobs.items():
            job()
            median = statistics.median(processor_seconds(job) for _ in range(3))
            yield Result(f"{name}, {side**2:,} states", milliseconds(median))


def _stepping(run: Run) -> Callable[[], None]:
    stepper, numbers = Stepper(run, Still(run)), count(1)

    def step() -> None:
        number = next(numbers)
        events = [{"id": number, "page": "step_through", "act": "step"}]
        stepper._answer({"visit": "only", "opening": {}, "seen": number - 1, "events": events})

    return step
