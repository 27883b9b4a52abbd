"""Brings one learner to where a list of moves leaves it."""

from typing import NamedTuple

import numpy as np

from qcore.runs.run import Run, Watcher
from qcore.screens.compare.moves import EPOCH, STEP, Moves, Stretch


class _Place(NamedTuple):
    steps: int
    epochs: int


class Follower:
    """It remembers where each stretch ended, so a move costs the same however many came before it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._last_step = run.last_in_app
        self._moves: Moves = ()
        self._places = [_Place(0, 0)]  # before any stretch, and after each
        # The steps at which every `stride`-th epoch ended, as far as the run has ever been.
        self._stride, self._epoch_ends = 1, [0]

    @property
    def is_over(self) -> bool:
        return self.run.steps >= self.run.last_in_app

    def follow(self, moves: Moves, watch: Watcher | None = None) -> None:
        """`watch` is called now and then during epochs, and may raise to stop."""
        same = 0
        while same < min(len(moves), len(self._moves)) and moves[same] == self._moves[same]:
            same += 1
        self._note_epoch_ends()
        self._moves, self._places = moves[:same], self._places[: same + 1]
        for stretch in moves[same:]:
            start = self._places[-1]
            if stretch.kind == STEP:
                self.run.seek(min(self._last_step, start.steps + stretch.length))
            else:
                self._seek_epoch(start.epochs + stretch.length, watch)
            self._places.append(_Place(self.run.steps, self.run.epochs))
            self._moves += (stretch,)
        self.run.seek(self._places[-1].steps)

    def go_on(self, moves: Moves, stretch: Stretch, watch: Watcher | None = None) -> int:
        """Follow these moves, which end in this stretch. Gives how many of its moves came before the run's end."""
        before = _Place(self.run.steps, self.run.epochs)
        self.follow(moves, watch)
        if not self.is_over:
            return stretch.length
        if stretch.kind != EPOCH or self.run.steps == before.steps:
            return self.run.steps - before.steps
        last = self.run.last
        return last.epoch - before.epochs if last else 0

    def _seek_epoch(self, epoch: int, watch: Watcher | None) -> None:
        """Stand at the end of this epoch."""
        known = self._epoch_ends[min(epoch // self._stride, len(self._epoch_ends) - 1)]
        if self.run.epochs >= epoch or self.run.steps < known:
            self.run.seek(known)
        self.run.train(min(epoch - self.run.epochs, self._last_step), last_step=self._last_step, progress=watch)

    def _note_epoch_ends(self) -> None:
        if self.run.epochs >= len(self._epoch_ends) * self._stride:
            curve = self.run.curve
            self._stride = curve.stride
            self._epoch_ends = [0, *np.cumsum(curve.steps * curve.stride).astype(int).tolist()]
