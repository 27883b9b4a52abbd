"""The textbook's experiments against plain NumPy loops, and what each method costs in a long run."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import plain_textbook
from benchmarks.common import (
    Result,
    in_turns,
    limit_result,
    milliseconds,
    open_grid,
    processor_seconds,
    ratio_result,
    seconds,
)
from qcore import Run, World, load_world
from qcore.experiments.textbook import TEXTBOOK
from qcore.learning.settings import METHODS
from qcore.runs.batch import run_batches

# How many of an experiment's runs the plain loop makes. Its time is scaled up from those.
_PLAIN_RUNS = {"cliff": 10, "bias": 200, "walk19": 10, "maze": 10, "blocking": 5, "shortcut": 1}
_EXTENDED: dict[str, dict[str, Any]] = {
    "8-step sarsa": {"method": "sarsa", "n_step": 8},
    "td(λ)": {"method": "td", "lambda_": 0.9},
    "sarsa(λ)": {"method": "sarsa", "lambda_": 0.9},
    "q(λ)": {"lambda_": 0.9},
}
_LEARNERS = {name: {"method": name} for name in METHODS} | _EXTENDED
_SEEKS = 20


def measure(folder: Path) -> Iterator[Result]:
    yield from _experiments()
    for name, settings in _LEARNERS.items():
        yield from _long_run(name, settings)
    small, large = (load_world(open_grid(folder, side)) for side in (10, 100))
    room = _walled_room(folder, 10, 100)
    for name in (*_EXTENDED, "dyna-q", "dyna-q-plus", "prioritized-sweeping"):
        yield _cost_of_size(name, small, large, "a 100×100 grid")
        yield _cost_of_size(name, small, room, "a 10×10 room of a 100×100 grid")


def _experiments() -> Iterator[Result]:
    for name, question in TEXTBOOK.items():
        question.answer()
        warm = partial(seconds, question.answer, 3)
        yield limit_result(f"{name}, {question.runs:,} runs, warm", warm(), 1, "s")
        if runs := _PLAIN_RUNS.get(name):
            plain = partial(_plain_seconds, name, np.random.default_rng(0))
            slow, quick, ratio = in_turns(plain, warm)
            what = f"{name} against plain NumPy, which made {runs} of the runs in each round"
            yield ratio_result(what, milliseconds(quick), f"{slow:.1f} s", ratio, 100)


def _plain_seconds(name: str, rng: np.random.Generator) -> float:
    """Processor time, so that a busy machine cannot flatter the ratio; scaled up to all the runs."""
    runs, one_run = _PLAIN_RUNS[name], partial(getattr(plain_textbook, name), rng)
    return sum(processor_seconds(one_run) for _ in range(runs)) * TEXTBOOK[name].runs / runs


def _long_run(name: str, settings: dict[str, Any]) -> Iterator[Result]:
    """As far as the app lets this method go, up to ten million steps."""
    new_run = partial(Run, "maze", engine="compiled", p=0.1, seed=1, **settings)
    length = min(10_000_000, new_run().seek(1000).last_in_app)
    tracemalloc.start()
    run = new_run().seek(length // 2)
    halfway = tracemalloc.get_traced_memory()[0] / 1e6
    run.seek(length)
    kept = tracemalloc.get_traced_memory()[0] / 1e6
    tracemalloc.stop()
    targets = np.random.default_rng(0).integers(0, length, _SEEKS).tolist()
    slowest = max(processor_seconds(partial(run.seek, target)) for target in targets)
    yield limit_result(f"{name}: slowest of {_SEEKS} seeks in {length:,} steps", slowest * 1000, 100, "ms")
    what = f"{name}: memory kept at the end, and halfway"
    yield Result(what, f"{kept:.3g} MB", f"{halfway:.3g} MB", kept / halfway, "< 1.5×", kept < 1.5 * halfway)


def _walled_room(folder: Path, inner: int, outer: int) -> World:
    """A large table of which the learner can touch only a corner."""
    rows = [["#" if max(row, column) == inner else "." for column in range(outer)] for row in range(outer)]
    rows[inner - 1][0], rows[0][inner - 1], rows[-1][-1] = "S", "+1", "+1"
    path = folder / "room.toml"
    path.write_text('map = """\n' + "\n".join(map(" ".join, rows)) + '\n"""\n', encoding="utf-8")
    return load_world(path)


def _cost_of_size(name: str, small: World, large: World, where: str) -> Result:
    """A table 100 times as large may cost a little more, since less of it is in the processor's cache."""
    quick, slow = (_seconds_per_update(world, _LEARNERS[name]) for world in (small, large))
    what = f"{name}: an update in {where}, and in a 10×10 grid"
    return Result(what, f"{slow * 1e9:.0f} ns", f"{quick * 1e9:.0f} ns", slow / quick, "< 3×", slow < 3 * quick)


def _seconds_per_update(world: World, settings: dict[str, Any]) -> float:
    """In bulk, without checkpoints. First values that are wrong everywhere give every step something to pass on."""
    steps, sampled = 500_000, 200
    run = Run(world, engine="compiled", strategy="random", alpha=0.1, q0=1, seed=1, **settings)
    bulk = partial(run_batches, world, [run.settings], 1, [steps], marks_are_steps=True)
    bulk()
    duration = processor_seconds(bulk)
    updates = [run.seek(step).step().update_count for step in range(0, steps, steps // sampled)]
    return duration / steps / max(1, float(np.mean(updates)))
