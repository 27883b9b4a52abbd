"""Spreads work over threads, where there are any."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from threading import Event

type Job = Iterator[object]  # does a slice of its work for each item taken


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lower_priority() -> None:
    """For this thread, so that visitors who are stepping go first."""
    if sys.platform == "linux":  # elsewhere this would slow the whole process
        os.nice(15)


def run_jobs(jobs: Sequence[Job], threads: int, watch: Callable[[], object], in_background: bool = False) -> None:
    """`watch` is called now and then on this thread, and may raise to cancel."""
    if sys.platform == "emscripten":
        for job in jobs:
            for _ in job:
                watch()
        return

    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    cancelled = Event()

    def work(job: Job) -> None:
        while not cancelled.is_set() and next(job, cancelled) is not cancelled:
            pass

    pool = ThreadPoolExecutor(threads, initializer=lower_priority if in_background else None)
    try:
        waiting = {pool.submit(work, job) for job in jobs}
        while waiting:
            done, waiting = wait(waiting, 0.1, FIRST_EXCEPTION)
            for future in done:
                future.result()
            watch()
    finally:
        cancelled.set()
        pool.shutdown(wait=False)  # a thread that is compiling would not notice for seconds
