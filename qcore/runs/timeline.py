"""Checkpoints from which any step of a run can be replayed, in bounded memory."""

import copy

from qcore.runtime.memory import Memory

_BYTES = 32_000_000
_MOST, _FIRST_INTERVAL = 64, 1024  # where a step costs as much as one of Q-learning
_BYTES_IN_A_STEP = 1024  # about as many are copied in the time of a step, so a large table is copied less often


class Timeline:
    """Copies of a learner's memory at every multiple of `interval` steps. The interval doubles as needed.

    One more copy lies just behind wherever the run was last looked at, which makes Back quick.
    """

    def __init__(self, start: Memory, work: float) -> None:
        self.interval = max(4, int(_FIRST_INTERVAL / work))
        while 2 * self.interval * work * _BYTES_IN_A_STEP < start.size:
            self.interval *= 2
        self._most = _MOST * work
        self._checkpoints = [start.copy()]
        self._bytes = start.size
        self._near = 0, self._checkpoints[0]

    @property
    def next_due(self) -> int:
        return len(self._checkpoints) * self.interval

    def offer(self, step: int, memory: Memory) -> None:
        if step != self.next_due:
            return
        is_full = len(self._checkpoints) >= self._most or self._bytes + memory.size > _BYTES
        if is_full and len(self._checkpoints) >= (2 if memory.size > _BYTES / 2 else 4):
            self._thin()
        if step == self.next_due:
            self._checkpoints.append(memory.copy())
            self._bytes += memory.size

    def expect(self, step: int) -> None:
        """The run is about to go this far, so checkpoints that would be dropped on the way need not be taken."""
        while step // self.interval >= self._most:
            self._thin()

    def keep_near(self, step: int, memory: Memory) -> None:
        self._near = step, memory.copy()

    def latest(self, step: int) -> tuple[int, Memory]:
        """The last checkpoint at or before a step, and its own step. Copy it before use."""
        place = min(step // self.interval, len(self._checkpoints) - 1)
        if place * self.interval < self._near[0] <= step:
            return self._near
        return place * self.interval, self._checkpoints[place]

    def forget_after(self, step: int) -> None:
        self._keep(self._checkpoints[: step // self.interval + 1])
        if self._near[0] > step:
            self._near = 0, self._checkpoints[0]

    def copy(self) -> Timeline:
        twin = copy.copy(self)
        twin._checkpoints = list(self._checkpoints)
        return twin

    def _thin(self) -> None:
        self._keep(self._checkpoints[::2])
        self.interval *= 2

    def _keep(self, checkpoints: list[Memory]) -> None:
        self._checkpoints = checkpoints
        self._bytes = sum(memory.size for memory in checkpoints)
