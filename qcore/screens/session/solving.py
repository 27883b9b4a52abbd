"""The exact values of large worlds, worked out in jobs so that no frame waits for them."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager

from qcore.figures.scenes import NOT_YET, solving_through
from qcore.planning.solve import Solution
from qcore.runtime.watching import OnProgress
from qcore.screens.base.jobs import Jobs


def solving_in_jobs(jobs: Jobs) -> AbstractContextManager[None]:
    """For one frame. It may ask for several solutions, and for each several times."""
    answers: dict[Hashable, Solution | str] = {}

    def solver(key: Hashable, work: Callable[[OnProgress], Solution | str]) -> Solution | str:
        if key not in answers:
            job = jobs.want(f"exact values {len(answers)}", key, work)
            answers[key] = job.result() if job.finished else NOT_YET
        return answers[key]

    return solving_through(solver)
