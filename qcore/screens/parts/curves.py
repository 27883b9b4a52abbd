"""A run's learning curves, thinned until they draw quickly."""

from typing import NamedTuple

import numpy as np

from qcore.runs.run import Run
from qcore.runtime.arrays import Floats

_POINTS = 128


class Curves(NamedTuple):
    epochs: Floats
    rewards: Floats
    steps: Floats
    start_values: Floats
    group: int  # the epochs that a point averages; the last may hold fewer

    @property
    def averaging(self) -> str:
        """For the end of a title."""
        return f" (means of {self.group:,})" if self.group > 1 else ""


def thinned(run: Run) -> Curves:
    """The run must have finished an epoch."""
    curve = run.curve
    group = -(-len(curve.epoch) // _POINTS)
    firsts = np.arange(0, len(curve.epoch), group)
    lasts = np.append(firsts[1:], len(curve.epoch)) - 1
    rewards, steps = (np.add.reduceat(each, firsts) / (lasts - firsts + 1) for each in (curve.reward, curve.steps))
    return Curves(curve.epoch[lasts], rewards, steps, curve.start_value[lasts], group * curve.stride)
