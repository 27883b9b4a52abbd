"""The steps that changed one state's Q values, gathered by replay and kept up as a run goes on."""

import numpy as np

from qcore import kernel
from qcore.kernel import Floats
from qcore.run import Run

NUMBER = kernel.STEP_COLUMNS  # an extra column: the step's number
_POINTS, _LATEST = 400, 12


class StateHistory:
    """`sampled[action]` is an even thinning of that action's changes; `latest` has the newest in full."""

    def __init__(self, source: Run, state: int) -> None:
        self.source, self.state = source, state
        self._restart()

    def catch_up(self, run: Run) -> None:
        """`run` is the source, or a copy of it at another step."""
        if run.steps < self._seen or self._forced != self._forced_before(self._seen):
            self._restart()
        for rows in run.rows(self._seen):
            changed = (rows[:, kernel.STATE] == self.state) & (rows[:, kernel.NEW_Q] != rows[:, kernel.OLD_Q])
            if changed.any():
                self._add(np.column_stack([rows[changed], self._seen + 1 + np.flatnonzero(changed)]))
            self._seen += len(rows)
        self._forced = self._forced_before(self._seen)

    def _restart(self) -> None:
        actions = len(self.source.world.actions[self.state])
        self.latest: Floats = np.zeros((0, NUMBER + 1))
        self.sampled = [self.latest] * actions
        self.changes = [0] * actions
        self._strides = [1] * actions
        self._seen = 0
        self._forced: dict[int, int] = {}

    def _forced_before(self, step: int) -> dict[int, int]:
        return {before: action for before, action in self.source.forced.items() if before < step}

    def _add(self, changes: Floats) -> None:
        self.latest = np.concatenate([self.latest, changes[-_LATEST:]])[-_LATEST:]
        for action, stride in enumerate(self._strides):
            own = changes[changes[:, kernel.ACTION] == action]
            kept = np.concatenate([self.sampled[action], own[-self.changes[action] % stride :: stride]])
            self.changes[action] += len(own)
            while len(kept) > _POINTS:
                kept = kept[::2]
                self._strides[action] *= 2
            self.sampled[action] = kept
