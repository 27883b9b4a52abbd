"""Keeps cells, steppers and their jobs from using a run at once.

A kernel may handle a widget's messages on a second thread, also while a cell is running.
"""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from IPython import get_ipython

from qcore.runs.run import Run
from qcore.screens.base.jobs import Job

_QUICK_JOB_SECONDS = 0.1


class Claim(NamedTuple):
    run: Run
    visit: str  # the view of a stepper that wants it


class Turns:
    """IPython tells of every cell and every widget's message, before it and after it, on the thread that runs it."""

    def __init__(self) -> None:
        self.when_free: list[Callable[[], object]] = []
        self._lock = threading.Condition()
        self._busy_threads = {threading.get_ident()}  # it is made in the middle of a cell
        self._jobs: dict[Job[Any], Claim] = {}

    @contextmanager
    def attempt(self, claim: Claim) -> Iterator[bool]:
        """Whether it may have the run. If so, no cell begins until the block ends."""
        with self._lock:
            rivals = [other for other in self._jobs.values() if other.run is claim.run and other != claim]
            yield not rivals and self._busy_threads <= {threading.get_ident()}

    def has_job(self, run: Run) -> bool:
        return any(claim.run is run for claim in self._jobs.values())

    def start_job(self, claim: Claim, afterwards: Callable[[], object], job: Job[Any]) -> None:
        """On a thread, so that Cancel is heard. A quick job is waited for, so that no progress bar flashes by."""
        is_over = threading.Event()

        def work() -> None:
            job.run()
            is_over.set()
            with self._lock:
                del self._jobs[job]
                afterwards()
                self._lock.notify_all()
                self._tell_if_free()

        self._jobs[job] = claim
        threading.Thread(target=work, daemon=True).start()
        is_over.wait(_QUICK_JOB_SECONDS)

    def begin(self) -> None:
        with self._lock:
            self._busy_threads.add(threading.get_ident())

    def pause_jobs(self, _: object) -> None:
        """Before a cell. A stepper takes up its work again with its next frame."""
        with self._lock:
            for job in self._jobs:
                job.stopped = True
            self._lock.wait_for(lambda: not self._jobs)

    def end(self) -> None:
        with self._lock:
            self._busy_threads.discard(threading.get_ident())
            self._tell_if_free()

    def _tell_if_free(self) -> None:
        if not self._busy_threads:
            for listener in list(self.when_free):
                listener()


@functools.cache
def kernel_turns() -> Turns:
    turns = Turns()
    if shell := get_ipython():
        shell.events.register("pre_execute", turns.begin)
        shell.events.register("pre_run_cell", turns.pause_jobs)
        shell.events.register("post_execute", turns.end)
    return turns
