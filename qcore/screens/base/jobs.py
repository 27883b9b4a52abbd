"""Long work, which must not hold up a frame. The host decides where it runs."""

import time
from collections.abc import Callable, Hashable
from typing import Any

from qcore.runtime.watching import OnProgress

JOB_TICK_MS = 250  # how often a frame shows progress
_PATIENCE_SECONDS = 120


class _StoppedError(Exception):
    """Raised inside the work, from its next report of progress."""


class Job[Result]:
    """A host calls `run`, on a thread if it has them. One without shows progress from `on_progress`."""

    def __init__(self, key: Hashable, work: Callable[[OnProgress], Result]) -> None:
        self.key = key
        self.share = 0.0
        self.finished = False
        self.stopped = False
        self.on_progress: Callable[[], object] = lambda: None
        self.last_wanted = time.monotonic()
        self._work = work
        self._outcome: Result | Exception

    def run(self) -> None:
        try:
            self._outcome = self._work(self.report)
        except _StoppedError:
            return
        except Exception as error:
            self._outcome = error
        self.finished = True

    def result(self) -> Result:
        """What the finished work returned or raised."""
        if isinstance(self._outcome, Exception):
            raise self._outcome.with_traceback(None)
        return self._outcome

    def report(self, share: float) -> None:
        """From inside the work, which ends here if it has been stopped."""
        self.share = share
        self.on_progress()
        if time.monotonic() - self.last_wanted > _PATIENCE_SECONDS:  # the visitor has gone
            self.stopped = True
        if self.stopped:
            raise _StoppedError


type Starter = Callable[[Job[Any]], object]


class Jobs:
    """One visitor's jobs, at most one under each name."""

    def __init__(self, start: Starter = Job.run) -> None:
        self.awaited = False  # the frame being drawn shows a job that is still running
        self._start = start
        self._jobs: dict[str, Job[Any]] = {}

    def want[Result](self, name: str, key: Hashable, work: Callable[[OnProgress], Result]) -> Job[Result]:
        """The job with this key, started now if need be. It replaces one with another key."""
        job = self._jobs.get(name)
        if job is None or job.key != key or job.stopped:
            self.cancel(name)
            job = self._jobs[name] = Job(key, work)
            self._start(job)
        job.last_wanted = time.monotonic()
        # Read after this, `finished` may have turned true, which costs one needless tick and no more.
        self.awaited = self.awaited or not job.finished
        return job

    def cancel(self, name: str) -> None:
        if name in self._jobs:
            self._jobs.pop(name).stopped = True

    def cancel_all(self) -> None:
        for name in list(self._jobs):
            self.cancel(name)
