"""Checkpoints from which any step of a run can be replayed, in bounded memory."""

import copy

from qcore import engine, kernel
from qcore.kernel import Memory

_BYTES = 32_000_000
_MOST = 64


class Timeline:
    """Copies of a learner at every multiple of `interval` steps. The interval doubles as needed."""

    def __init__(self, start: Memory) -> None:
        self.interval = 1024
        self._checkpoints = [engine.copy_memory(start)]
        self._capacity = max(4, min(_MOST, _BYTES // sum(array.nbytes for array in start)))

    @property
    def next_due(self) -> int:
        return len(self._checkpoints) * self.interval

    def offer(self, memory: Memory) -> None:
        if memory.counts[kernel.STEPS] == self.next_due:
            self._checkpoints.append(engine.copy_memory(memory))
            if len(self._checkpoints) > self._capacity:
                self._checkpoints = self._checkpoints[::2]
                self.interval *= 2

    def latest(self, step: int) -> Memory:
        """The last checkpoint at or before a step. Copy it before use."""
        return self._checkpoints[min(step // self.interval, len(self._checkpoints) - 1)]

    def forget_after(self, step: int) -> None:
        self._checkpoints = self._checkpoints[: step // self.interval + 1]

    def copy(self) -> "Timeline":
        twin = copy.copy(self)
        twin._checkpoints = list(self._checkpoints)
        return twin
