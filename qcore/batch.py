"""Many runs of one setting, each with its own seed, spread over threads."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

import numpy as np

from qcore import engine as engines
from qcore import kernel, limits
from qcore.engine import Engine
from qcore.errors import InputError
from qcore.kernel import Floats, Harvest, Integers
from qcore.run import Run
from qcore.settings import Settings
from qcore.worlds.world import World

Progress = Callable[[float], object]  # gets the share done; may raise to cancel

_PIECES_PER_THREAD = 4
_GUESSED_EPOCH_STEPS = 30
_PILOTED_RUNS = 10
_TOO_LONG = (
    f"This would take more than the app's limit of {limits.APP_SWEEP_STEPS:,} steps. Use fewer seeds or epochs, "
    "a lower step cap, or the qlearn command, which has no such limit."
)


@dataclass(frozen=True)
class Batch:
    """Run i has seed `settings.seed + i`. Arrays are [run, mark], after `marks[mark]` epochs."""

    settings: Settings
    marks: Integers
    steps: Floats
    reward: Floats
    truncated: Floats
    start_value: Floats
    nonzero: Integers
    tried: Integers
    start_valued_epoch: Integers  # [run]; 0 if never
    q: Floats  # [run, mark, state, action]; empty unless asked for

    @property
    def reward_per_epoch(self) -> Floats:
        return self.reward / self.marks

    @property
    def steps_per_epoch(self) -> Floats:
        return self.steps / self.marks

    @property
    def reward_per_step(self) -> Floats:
        return self.reward / self.steps


@dataclass(frozen=True)
class Effort:
    """How work is carried out. None of it changes a result."""

    threads: int | None = None
    progress: Progress | None = None
    most_steps: float = float("inf")
    engine: Engine = "auto"
    background: bool = False  # give way to other work, such as visitors who are stepping

    def share(self, number: int, parts: int) -> "Effort":
        """For one of several equal parts of a job."""
        report = self.progress
        progress = None if report is None else lambda done: report((number + done) / parts)
        return replace(self, progress=progress, most_steps=self.most_steps / parts)


def run_batches(
    world: World,
    settings: Sequence[Settings],
    runs: int,
    marks: Sequence[int],
    keep_q: bool = False,
    effort: Effort | None = None,
) -> list[Batch]:
    """One batch for each of `settings`. `marks` are epoch counts, rising."""
    effort = effort or Effort()
    if world.script is not None:
        raise InputError(f"{world.name} is one recorded trajectory, so it cannot be run again with other seeds.")
    limits.at_most(len(settings) * runs * len(marks), limits.SWEEP_RESULTS, "results (settings × runs × epoch counts)")
    limits.at_most(max(each.seed for each in settings) + runs - 1, limits.SEED, "seeds")
    if runs > _PILOTED_RUNS and effort.most_steps < float("inf"):
        # One run of each tells within moments whether all of them would pass the limit.
        pilots = run_batches(
            world,
            settings,
            1,
            marks[-1:],
            effort=replace(effort, most_steps=2 * effort.most_steps / runs, progress=None),
        )
        if sum(pilot.steps.sum() for pilot in pilots) * runs > 2 * effort.most_steps:
            raise InputError(_TOO_LONG)
    # A library has one set of globals, so its runs take turns.
    threads = 1 if world.library else effort.threads or engines.available_cores()
    expected_steps = len(settings) * runs * marks[-1] * _GUESSED_EPOCH_STEPS
    pieces = min(runs, -(-threads * _PIECES_PER_THREAD // len(settings)))
    harvests = [
        [_empty_harvest(world, seeds, marks, keep_q) for seeds in np.array_split(each.seed + np.arange(runs), pieces)]
        for each in settings
    ]
    cancelled = threading.Event()
    spent = [0]

    def work(each: Settings, harvest: Harvest) -> None:
        table, rules = world.table(float(each.p)), each.rules()
        memory = engines.new_memory(table)
        while harvest.next_row[0] < len(harvest.totals) and not cancelled.is_set():
            loops = engines.loops_for(effort.engine, expected_steps + spent[0])
            loops.learn_many(table, rules, memory, harvest, loops.slice_steps, each.library_of(world))
            if harvest.next_row[0] < len(harvest.totals):
                spent[0] += loops.slice_steps

    with ThreadPoolExecutor(threads, initializer=_give_way if effort.background else None) as pool:
        try:
            jobs = [pool.submit(work, each, h) for each, row in zip(settings, harvests, strict=True) for h in row]
            while wait(jobs, timeout=0.1).not_done:
                if spent[0] > effort.most_steps:
                    raise InputError(_TOO_LONG)
                if effort.progress:
                    done = sum(int(harvest.next_row[0]) for row in harvests for harvest in row)
                    effort.progress(done / (len(settings) * runs * len(marks)))
            for job in jobs:
                job.result()
            if effort.progress:
                effort.progress(1.0)
        finally:
            cancelled.set()
    return [_gathered(each, row, runs) for each, row in zip(settings, harvests, strict=True)]


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process, not one thread
        os.nice(15)


def _empty_harvest(world: World, seeds: Integers, marks: Sequence[int], keep_q: bool) -> Harvest:
    rows = len(seeds) * len(marks)
    return Harvest(
        seeds=seeds,
        marks=np.array(marks, np.int64),
        totals=np.zeros((rows, kernel.TOTAL_COLUMNS)),
        q=np.zeros((rows if keep_q else 0, *world.legal.shape)),
        nonzero=np.zeros(rows, np.int64),
        tried=np.zeros(rows, np.int64),
        start_valued_epochs=np.zeros(len(seeds), np.int64),
        next_row=np.zeros(1, np.int64),
    )


def _gathered(settings: Settings, harvests: list[Harvest], runs: int) -> Batch:
    whole = Harvest(*map(np.concatenate, zip(*harvests, strict=True)))
    totals = whole.totals.reshape(runs, -1, kernel.TOTAL_COLUMNS)
    return Batch(
        settings=settings,
        marks=harvests[0].marks,
        steps=totals[..., kernel.TOTAL_STEPS],
        reward=totals[..., kernel.TOTAL_REWARD],
        truncated=totals[..., kernel.TOTAL_TRUNCATED],
        start_value=totals[..., kernel.START_VALUE],
        nonzero=whole.nonzero.reshape(runs, -1),
        tried=whole.tried.reshape(runs, -1),
        start_valued_epoch=whole.start_valued_epochs,
        q=whole.q.reshape(runs, len(whole.q) // runs, *whole.q.shape[1:]),
    )


def exercise_compiled_loops() -> None:
    """Call each loop once, which compiles it or loads it from Numba's cache."""
    run = Run("mitchell", engine="compiled").epoch()
    run_batches(run.world, [run.settings], 1, [1], effort=Effort(1, engine="compiled"))
