"""How the learning rate α follows from the number of updates so far."""

from typing import NamedTuple

from qcore.learning.equations import homework_rate
from qcore.runtime.compiling import compilable

HOMEWORK_RATE, RUNNING_MEAN = "1/(1+n)", "1/n"


@compilable
class Schedule(NamedTuple):
    is_homeworks: bool
    is_running_mean: bool
    constant: float

    def alpha(self, count: int) -> float:
        """`count` includes the present update."""
        if self.is_homeworks:
            return homework_rate(count)
        if self.is_running_mean:
            return 1 / max(1, count)
        return self.constant


def schedule_for(rate: float | str) -> Schedule:
    return Schedule(rate == HOMEWORK_RATE, rate == RUNNING_MEAN, 0.0 if isinstance(rate, str) else rate)
