"""Python's side of the browser's worker: one session, and its jobs, in one thread.

A worker hears no message while Python runs. So a job looks now and then whether one is waiting, and if so gives up.
The frame that answers the message asks for the job again, if it is still wanted.
"""

import json
import time
from collections.abc import Callable
from typing import Any

from qcore.screens.base.jobs import JOB_TICK_MS, Job
from qcore.screens.session.session import Session
from qcore.screens.session.visit import Message

_LISTENING_SECONDS = 0.03
_REPORTING_SECONDS = JOB_TICK_MS / 1000
_JUDGED_AFTER_SECONDS, _SLOW_SECONDS = 5, 90
_QUICKER = "The Qstep app and the qlearn command do it far more quickly."


class Worker:
    def __init__(
        self,
        post: Callable[[str], object],
        is_letter_waiting: Callable[[], bool],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """A letter is JSON with a `message` and the host's `page`. web/python.js describes what is posted."""
        self._post = post
        self._is_letter_waiting = is_letter_waiting
        self._clock = clock
        self._waiting_jobs: list[Job[Any]] = []
        self._session = Session(self._waiting_jobs.append)
        self._page = ""
        self._job: Job[Any] | None = None  # the one that is running
        self._is_drawing = False
        self._is_acting = False  # a long action is under way
        self._began = self._listened = self._reported = clock()

    def answer(self, letter: str) -> None:
        while self._waiting_jobs:
            self._waiting_jobs.pop().stopped = True
        contents = json.loads(letter)
        self._page = contents["page"]
        self._reported = self._clock()
        self._post_frame(contents["message"])

    def run_jobs(self) -> None:
        """The latest first, until none is left or a letter is waiting."""
        while self._waiting_jobs and not self._is_letter_waiting():
            job = self._job = self._waiting_jobs.pop()
            job.on_progress = self._look_up
            self._began = self._listened = self._reported = self._clock()
            if not job.stopped:
                job.run()
            self._job = None
            if job.finished:
                self._post_frame()

    def on_slice(self, step: int) -> None:
        """Called from inside all learning, since much of it reports no progress of its own."""
        if self._job is None:
            if self._clock() - self._reported > _REPORTING_SECONDS:
                self._send(step=step)
        elif self._is_acting:
            self._look_up()  # it changes the visitor's own run, so only it knows where it may stop
        elif not self._is_drawing:
            self._job.report(self._job.share)

    def _look_up(self) -> None:
        assert self._job is not None
        if self._is_drawing or self._clock() - self._listened < _LISTENING_SECONDS:
            return
        if self._is_letter_waiting():
            self._job.stopped = True
        elif self._clock() - self._reported > _REPORTING_SECONDS:
            self._post_frame()
        self._listened = self._clock()

    def _post_frame(self, message: Message | None = None) -> None:
        self._is_drawing = True
        try:
            frame = self._session.answer(message, self._page)
        finally:
            self._is_drawing = False
        has_jobs = bool(self._job or self._waiting_jobs)
        visit = self._session.visit
        self._is_acting = bool(frame and frame.get("working"))
        if frame and has_jobs and visit and (self._is_acting or not visit.workspace.playing):
            frame["tick"] = None  # it would stop the job, whose progress is posted unasked
        self._send(frame=frame, page=self._page, isAnswer=message is not None, hasJobs=has_jobs, advice=self._advice())

    def _advice(self) -> str:
        spent = self._clock() - self._began
        if self._job is None or spent < _JUDGED_AFTER_SECONDS:
            return ""
        if not self._job.share:
            return f"This is heavy work for a browser. {_QUICKER}"
        left = spent * (1 - self._job.share) / self._job.share
        return f"This needs about {left / 60:,.0f} more minutes here. {_QUICKER}" if left > _SLOW_SECONDS else ""

    def _send(self, **report: object) -> None:
        self._post(json.dumps(report))
        self._reported = self._clock()
