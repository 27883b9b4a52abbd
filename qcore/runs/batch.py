"""Many runs of one setting, each with its own seed, spread over threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from qcore import limits
from qcore.errors import InputError
from qcore.learning.progress import Stop
from qcore.learning.repeating import Results, new_results, part_of
from qcore.learning.settings import Settings
from qcore.runs.assembly import checked
from qcore.runs.course import Course, Event
from qcore.runs.learner import Learner
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.runtime.engine import Engine
from qcore.runtime.records import as_array
from qcore.runtime.watching import OnProgress
from qcore.runtime.workers import available_cores, run_jobs
from qcore.worlds.world import World

_PIECES_PER_THREAD = 4
_GUESSED_EPOCH_STEPS = 30
_PILOTED_RUNS = 10
_TOO_LONG = (
    f"This would take more than the app's limit of {limits.APP_SWEEP_STEPS:,} steps. Use fewer seeds or epochs, "
    "a lower step cap, or the qlearn command, which has no such limit."
)


@dataclass(frozen=True)
class Batch:
    """Run i has seed `settings.seed + i`. Arrays are [run, mark], after `marks[mark]` epochs (or steps).

    Once a run has diverged it stands still, and its averages are NaN. At a mark in steps, `steps` and `reward`
    include the epoch that is under way.
    """

    settings: Settings
    marks: Integers
    epochs: Floats
    steps: Floats
    reward: Floats
    truncated: Floats
    start_value: Floats
    nonzero: Integers
    tried: Integers
    diverged: Flags
    start_valued_epoch: Integers  # [run]; 0 if never
    q: Floats  # [run, mark, state, action], with one column where V is learned; empty unless asked for

    @property
    def reward_per_epoch(self) -> Floats:
        return self._ratio(self.reward, self.epochs)

    @property
    def steps_per_epoch(self) -> Floats:
        return self._ratio(self.steps, self.epochs)

    @property
    def reward_per_step(self) -> Floats:
        return self._ratio(self.reward, self.steps)

    def _ratio(self, total: Floats, count: Floats) -> Floats:
        return total / np.where(self.diverged | (count == 0), np.nan, count)


@dataclass(frozen=True)
class Effort:
    """How work is carried out. None of it changes a result."""

    threads: int | None = None
    progress: OnProgress | None = None
    most_steps: float = float("inf")
    engine: Engine = "auto"
    background: bool = False  # give way to other work, such as visitors who are stepping

    def nearly_done(self) -> None:
        """For the work that follows the runs, so that it too can be cancelled, or made to give way."""
        if self.progress:
            self.progress(1)

    def share(self, number: int, parts: int) -> Effort:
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
    *,
    changes: Sequence[Event] = (),
    marks_are_steps: bool = False,
) -> list[Batch]:
    """One batch for each of `settings`. `marks` are counts of epochs, rising."""
    effort = effort or Effort()
    if world.script is not None:
        raise InputError(f"{world.name} is one recorded trajectory, so it cannot be run again with other seeds.")
    limits.at_most(len(settings) * runs * len(marks), limits.SWEEP_RESULTS, "results (settings × runs × epoch counts)")
    limits.at_most(max(each.seed for each in settings) + runs - 1, limits.SEED, "seeds")
    courses = [checked(Course(world, each, changes)) for each in settings]
    if runs > _PILOTED_RUNS and effort.most_steps < float("inf"):
        # One run of each tells within moments whether all of them would pass the limit.
        report = effort.progress
        trial = replace(effort, most_steps=2 * effort.most_steps / runs, progress=report and (lambda _: report(0.0)))
        _carry_out(courses, 1, marks[-1:], marks_are_steps, False, trial)
    results = _carry_out(courses, runs, marks, marks_are_steps, keep_q, effort)
    return [_as_batch(each, own, runs) for each, own in zip(settings, results, strict=True)]


def _carry_out(
    courses: list[Course], runs: int, marks: Sequence[int], marks_are_steps: bool, keep_q: bool, effort: Effort
) -> list[Results]:
    # A library has one set of globals, so its runs take turns.
    threads = 1 if courses[0].world.library else effort.threads or available_cores()
    pieces = min(runs, -(-threads * _PIECES_PER_THREAD // len(courses)))
    expected_steps = len(courses) * runs * marks[-1] * (1 if marks_are_steps else _GUESSED_EPOCH_STEPS)
    results, jobs, cursors = [], [], []
    for course in courses:
        _, world, settings, _ = course.stages[0]
        shape = (len(world.states), 1) if settings.learner.learns == "V" else world.legal.shape
        seeds, pauses = settings.seed + np.arange(runs), len(course.stages) > 1
        results.append(new_results(seeds, marks, marks_are_steps, shape if keep_q else (0, 0), pauses))
        for piece in range(pieces):
            part = part_of(results[-1], piece * runs // pieces, (piece + 1) * runs // pieces)
            jobs.append(_repeated(course, part, effort.engine, expected_steps))
            cursors.append((part.cursor, course.work))

    def watch() -> None:
        if sum(work * cursor.steps for cursor, work in cursors) > effort.most_steps:
            raise InputError(_TOO_LONG)
        if effort.progress:
            effort.progress(sum(cursor.row for cursor, _ in cursors) / (len(courses) * runs * len(marks)))

    run_jobs(jobs, threads, watch, effort.background)
    return results


def _repeated(course: Course, results: Results, engine: Engine, expected_steps: float) -> Iterator[None]:
    """Fills the results, a slice of time for each item taken."""
    learner = Learner(course, engine, curve_points=0, seed=int(results.seeds[0]))
    fresh = learner.memory.copy()
    while True:
        results = results._replace(memory=learner.memory.gather(), fresh_memory=fresh.gather())
        learner.use(learner.memory)
        while not learner.needs_room():
            learner.advance(Stop(), expected_steps + results.cursor.steps, results=results)
            if results.cursor.row == len(results.totals):
                return
            yield
        learner.memory.grow()
        fresh.grow()


def _as_batch(settings: Settings, results: Results, runs: int) -> Batch:
    totals, coverage = (as_array(rows).reshape(runs, -1) for rows in (results.totals, results.coverage))
    return Batch(
        settings=settings,
        marks=results.marks,
        epochs=totals["epochs"],
        steps=totals["steps"],
        reward=totals["reward"],
        truncated=totals["truncated"],
        start_value=totals["start_value"],
        nonzero=coverage["nonzero"],
        tried=coverage["tried"],
        diverged=coverage["has_diverged"] > 0,
        start_valued_epoch=coverage["start_valued_epoch"][:, -1],
        q=results.values.reshape(runs, len(results.values) // runs, *results.values.shape[1:]),
    )
