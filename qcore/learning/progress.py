"""Where a run stands, and when the loop should stop."""

from typing import NamedTuple

from qcore.runtime.compiling import compilable
from qcore.runtime.records import Bits, Record

FOREVER = 2**62


class Progress(Record):
    key: Bits  # of the run's random numbers
    steps: int
    epochs: int
    epoch_start: int  # the steps taken before this epoch
    state: int
    planned_action: int  # chosen early by SARSA, or by hand
    method_draws: int
    alpha_factor: float  # what decay has left of α
    epsilon_factor: float
    last_change: int  # the last step in which a value changed
    has_diverged: int
    start_valued_step: int
    start_valued_epoch: int


@compilable
class Stop(NamedTuple):
    """The loop ends as soon as one of these is reached."""

    steps: int = FOREVER
    epochs: int = FOREVER
    start_valued: bool = False
    change_after: int = FOREVER  # a value changes in a later step than this

    def is_reached(self, progress: Progress) -> bool:
        if progress.steps >= self.steps or progress.epochs >= self.epochs or progress.has_diverged:
            return True
        return progress.last_change > self.change_after or (self.start_valued and progress.start_valued_step > 0)
