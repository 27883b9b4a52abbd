"""Moves a learner forwards and backwards along its course, and looks back over what it did."""

import copy
from collections.abc import Callable, Iterator
from typing import Self

import numpy as np

from qcore.errors import InputError
from qcore.learning.ledger import ROW_COLUMNS, Ledger, new_ledger
from qcore.learning.progress import FOREVER, Stop
from qcore.runs.course import Course
from qcore.runs.learner import Learner
from qcore.runs.recording import recorded_step
from qcore.runs.step import Step
from qcore.runs.timeline import Timeline
from qcore.runtime.arrays import Floats
from qcore.runtime.records import as_array

RECENT_STEPS = 48
_NEAR = 3 * RECENT_STEPS
_BLOCK = 16_384
_TELLING_WORK = 500  # in steps of Q-learning; any less may be one unlucky epoch
_NO_ROWS = np.zeros((0, ROW_COLUMNS))

type OnSteps = Callable[[Floats], object]


class Playback:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.furthest = 0
        script = learner.course.world.script
        self.length = FOREVER if script is None else len(script)
        self._timeline = Timeline(learner.memory, learner.work)
        # The last step and the rows before it. Bulk work records neither, so they may have to be found by replay.
        self._trail: tuple[Step | None, Floats] | None = None, _NO_ROWS

    @property
    def steps(self) -> int:
        return self.learner.progress.steps

    @property
    def trail(self) -> tuple[Step | None, Floats]:
        if self._trail is None:
            learner = self._learner_at(max(0, self.steps - RECENT_STEPS))
            ledger = new_ledger(RECENT_STEPS)
            self._bring(learner, Stop(self.steps - 2), ledger=ledger)
            step, rows = None, [ledger.moves[: ledger.filled.moves]]
            while learner.progress.steps < self.steps:
                step, row = recorded_step(learner, step)
                rows.append(row)
            self._trail = step, np.concatenate(rows)
        return self._trail

    def step(self) -> Step:
        previous, rows = self.trail
        step, row = recorded_step(self.learner, previous)
        self._trail = step, np.concatenate([rows[1 - RECENT_STEPS :], row])
        self._note_arrival(self.learner)
        return step

    def advance(
        self,
        stop: Stop,
        watch: Callable[[], object] | None = None,
        on_steps: OnSteps | None = None,
        by_epoch: bool = False,
    ) -> None:
        """`watch` is called now and then; with `by_epoch`, also at the end of every epoch."""
        before = self.steps
        try:
            self._bring(
                self.learner, stop._replace(steps=min(stop.steps, self.length)), watch, on_steps, by_epoch=by_epoch
            )
        finally:
            self._trail = self._trail if self.steps == before else None

    def seek(self, step: int, watch: Callable[[], object] | None = None) -> None:
        if step == self.steps + 1 and self._trail and not self.learner.progress.has_diverged:
            self.step()
            return
        if not self._timeline.latest(step)[0] <= self.steps <= step:
            self.learner, self._trail = self._learner_before(step), None
        if watch is None:  # with one, it may be stopped far short
            self._timeline.expect(step)
        self.advance(Stop(step), watch)

    def follow(self, course: Course) -> None:
        """Take another course from here on."""
        learner, step = self.learner, self.steps
        # A checkpoint is taken before the events of its step, but the learner may have met them already.
        if learner.course.events_at(step):
            learner = self._learner_at(step)
        learner.course = course
        self.learner, self.furthest = learner, step
        self._timeline.forget_after(step)

    def rows(self, first: int) -> Iterator[Floats]:
        """The rows of all steps after the `first` ones, in blocks."""
        if self._trail and self.steps - first <= len(self._trail[1]):
            yield self._trail[1][len(self._trail[1]) - (self.steps - first) :]
            return
        learner = self._learner_at(first)
        while (before := learner.progress.steps) < self.steps:
            ledger = new_ledger(min(_BLOCK, self.steps - before))
            learner.advance(Stop(before + len(ledger.moves)), self.steps - before, ledger)
            yield ledger.moves[: ledger.filled.moves]

    def changes(self, state: int, first: int) -> Iterator[np.ndarray]:
        """The UpdateRows that changed a state's values after the `first` steps, in blocks."""
        learner, room = self._learner_at(first), _BLOCK
        while (before := learner.progress.steps) < self.steps:
            ledger, earlier = new_ledger(updates=room, watched=state), learner.memory.copy()
            span = max(1, int(_BLOCK / learner.work))
            learner.advance(Stop(min(self.steps, before + span)), self.steps - before, ledger)
            if ledger.filled.updates > room:
                learner, room = learner.over(earlier), 2 * ledger.filled.updates
            else:
                yield as_array(ledger.updates)[: ledger.filled.updates]

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.learner, twin._timeline = self.learner.over(self.learner.memory), self._timeline.copy()
        return twin

    def _learner_before(self, step: int) -> Learner:
        if self.learner.course.world.library is not None:
            raise InputError("A run against a C library cannot go back.")
        return self.learner.over(self._timeline.latest(step)[1])

    def _learner_at(self, step: int) -> Learner:
        learner = self._learner_before(step)
        self._bring(learner, Stop(step))
        return learner

    def _bring(
        self,
        learner: Learner,
        stop: Stop,
        watch: Callable[[], object] | None = None,
        on_steps: OnSteps | None = None,
        ledger: Ledger | None = None,
        by_epoch: bool = False,
    ) -> None:
        near = stop.steps - _NEAR if stop.steps - learner.progress.steps > _NEAR + RECENT_STEPS else FOREVER
        first, may_end_soon = learner.progress.steps, stop.start_valued or stop.change_after < FOREVER
        while not stop.is_reached(progress := learner.progress):
            before = progress.steps
            pause = min(stop.steps, self._timeline.next_due, near if near > before else FOREVER)
            expected = before - first if may_end_soon else _steps_expected(learner, stop)
            if on_steps:
                ledger = new_ledger(min(_BLOCK, pause - before))
                pause = before + len(ledger.moves)
            last_epoch = progress.epochs + 1 if by_epoch else stop.epochs
            learner.advance(stop._replace(steps=pause, epochs=last_epoch), expected, ledger)
            self._note_arrival(learner)
            if learner.progress.steps == near:
                self._timeline.keep_near(near, learner.memory)
            if on_steps and ledger:
                on_steps(ledger.moves[: ledger.filled.moves])
            if watch:
                self._trail = None
                watch()

    def _note_arrival(self, learner: Learner) -> None:
        self.furthest = max(self.furthest, learner.progress.steps)
        self._timeline.offer(learner.progress.steps, learner.memory)


def _steps_expected(learner: Learner, stop: Stop) -> float:
    """Judged by the epochs so far, to decide whether compiling pays."""
    steps, epochs = learner.progress.steps, learner.progress.epochs
    epoch_length = steps / (epochs + 1) if steps * learner.work >= _TELLING_WORK else 1
    return min(stop.steps - steps, (stop.epochs - epochs) * epoch_length)
