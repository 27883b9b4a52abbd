"""Follows a program's log with one guess after another, each only for as long as it gives the logged numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from qcore.exercises.marking import FEWEST_PLACES, roundings
from qcore.exercises.slipping import ROW_VALUES
from qcore.exercises.slips import FITTED, Slip, Slips, can_go_together, pairs_of
from qcore.exercises.task import Task, bring
from qcore.exercises.twists import Rounding
from qcore.learning.settings import takes
from qcore.runs.learner import Learner
from qcore.runtime.arrays import Flags, Floats
from qcore.text.typed_lists import decimals_of
from qcore.worlds.world import LoggedValue

_SINGLE_PRECISION = 2e-6  # of the largest value: what a program that uses floats may gather
_FIRST_BLOCK = 16
_SPARE_STEPS = 400_000  # for the guesses, besides a few passes over the whole log
_LEAST_ALPHA = 1e-4
_FITTED_ROWS = 64  # beyond the first that is wrong
_NUDGE = 1e-5
_ROUNDS = 10


class Guess(NamedTuple):
    slips: Slips = ()
    fitted: tuple[tuple[str, float], ...] = ()
    rounding: Rounding | None = None


class Tracer:
    def __init__(self, task: Task, cells: Sequence[LoggedValue]) -> None:
        self._task = task
        self._logged = np.array([np.nan if cell.value is None else cell.value for cell in cells])
        self._places, self._units = _printed_precision(cells, self._logged)
        self._steps_left = _SPARE_STEPS + 4 * len(cells)
        self._reaches: dict[Guess, int] = {}
        self._silent: set[Guess] = set()  # so far they give the right numbers
        learner = task.learner()
        bring(learner, len(cells))
        self.length = learner.progress.steps
        self.key: Floats = learner.memory.arrays[ROW_VALUES]
        self.wrong_rows: list[int] = np.flatnonzero(self.misses(self.key)).tolist()
        # Another α or γ would show in more than one row in ten thousand.
        self._is_nearly_right = len(self.wrong_rows) < len(cells) / 10_000

    def misses(self, values: Floats) -> Flags:
        """Where the log, rounded or cut off as it was printed, is not these values. NaN stands for no update."""
        logged, units = self._logged[: len(values)], self._units[: len(values)]
        noise = _SINGLE_PRECISION * np.fmax.accumulate(np.abs(values))
        miss = np.abs(logged - values)
        is_cut_off = (np.abs(logged) <= np.abs(values)) & (logged * values >= 0) & (miss < units * (1 - 1e-9) + noise)
        # A value that a program holds a hair too low may be cut off by a whole unit, but not a coarse one.
        is_cut_off &= (miss < units * (1 - 1e-9)) | (units < 0.05)
        found: Flags = ~((miss <= units / 2 + noise) | is_cut_off | np.isnan(values))
        return found

    def is_rounded_on_the_way(self) -> bool:
        # Roundings creep: the first row that they spoil is off by little.
        row = self.wrong_rows[0]
        if not abs(self._logged[row] - self.key[row]) < 100 * self._units[row]:
            return False
        return any(self._reach(Guess(rounding=each)) == len(self.key) for each in roundings(min(9, self._places)))

    def explanation(self, first_wrong: int) -> Guess | None:
        """The simplest guess that gives every row."""
        for guess in self._guesses(first_wrong):
            if self._reach(guess) == len(self.key):
                return guess
            if self._steps_left < 0:
                break
        return None

    def _guesses(self, first_wrong: int) -> Iterator[Guess]:
        singles = [Guess((slip,)) for slip in (*self._task.slips, Slip.LOGGED_BEFORE)]
        yield from singles
        for slips in (*((slip,) for slip in FITTED), tuple(FITTED)):
            yield self._fit((), slips, first_wrong)
        # Each of two slips agrees with the log for at least as long as the key does.
        reaches = {guess.slips[0]: self._reach(guess) for guess in singles}
        alive = sorted((slip for slip in reaches if reaches[slip] >= first_wrong), key=lambda slip: -reaches[slip])
        telling = {slip for slip in alive if Guess((slip,)) not in self._silent}
        yield from (Guess(pair) for pair in pairs_of(alive) if telling.intersection(pair))
        for slip, fitted in product(alive, FITTED):
            if can_go_together(slip, fitted):
                yield self._fit((slip,), (fitted,), reaches[slip])

    def _fit(self, made: Slips, fitted: Slips, row: int) -> Guess:
        """With the roundest α or γ that gives the rows. Where it fails late, more rows tell it more precisely."""
        names, settings = [FITTED[slip] for slip in fitted], self._task.settings
        if self._is_nearly_right or not all(takes(settings.learner, name) for name in names):
            return Guess(made)
        usual = {"gamma": settings.gamma, "alpha": settings.rate if isinstance(settings.rate, float) else 0.5}
        highs = np.array([10.0 if name == "alpha" and settings.has_features else 1.0 for name in names])
        lows = np.array([_LEAST_ALPHA if name == "alpha" else 0.0 for name in names])

        def having(numbers: Floats) -> Guess:
            return Guess((*made, *fitted), tuple(zip(names, numbers.clip(lows, highs).tolist(), strict=True)))

        numbers, rows = np.array([usual[name] for name in names]), 0
        while row >= rows and self._steps_left > 0:
            rows = row + row // 4 + _FITTED_ROWS
            numbers = self._least_squares(having, numbers, rows, lows, highs)
            for places in range(1, 6):
                guess = having(numbers.round(places))
                row = self._reach(guess)
                if row == len(self.key):
                    return guess
        return Guess(made)

    def _least_squares(
        self, having: Callable[[Floats], Guess], numbers: Floats, rows: int, lows: Floats, highs: Floats
    ) -> Floats:
        """The method of Gauss and Newton, over the first rows."""

        def misses(numbers: Floats) -> Floats:
            values, found = self._advance(self._learner(having(numbers)), rows), np.zeros(rows)
            found[: len(values)] = np.nan_to_num(values - self._logged[: len(values)])
            return found

        for _ in range(_ROUNDS):
            here = misses(numbers)
            nudges = np.diag(np.where(numbers > 0.5, -_NUDGE, _NUDGE))
            slopes = np.column_stack([(misses(numbers + nudge) - here) / nudge.sum() for nudge in nudges])
            numbers, before = (numbers - np.linalg.lstsq(slopes, here)[0]).clip(lows, highs), numbers
            if np.abs(numbers - before).max() < _NUDGE or self._steps_left < 0:
                break
        return numbers

    def _learner(self, guess: Guess) -> Learner:
        fitted: dict[str, Any] = dict(guess.fitted)
        task = replace(self._task, settings=replace(self._task.settings, **fitted))
        return task.learner(guess.slips, guess.rounding)

    def _advance(self, learner: Learner, step: int) -> Floats:
        before = learner.progress.steps
        bring(learner, min(step, len(self.key)))
        self._steps_left -= learner.progress.steps - before
        values: Floats = learner.memory.arrays[ROW_VALUES][: learner.progress.steps]
        return values

    def _reach(self, guess: Guess) -> int:
        """How many rows it gives before the first that it does not."""
        if guess not in self._reaches:
            learner, step = self._learner(guess), _FIRST_BLOCK
            while True:
                values = self._advance(learner, step)
                misses = np.flatnonzero(self.misses(values))
                if len(misses) or len(values) == len(self.key) or learner.progress.has_diverged:
                    break
                step += max(_FIRST_BLOCK, step // 2)
            reach = self._reaches[guess] = int(misses[0]) if len(misses) else len(values)
            if np.array_equal(values[: reach + 1], self.key[: min(len(values), reach + 1)], equal_nan=True):
                self._silent.add(guess)
        return self._reaches[guess]


def _printed_precision(cells: Sequence[LoggedValue], logged: Floats) -> tuple[int, Floats]:
    """The most decimals in the column, and the unit of each cell's last digit.

    A program prints a set number of decimals or of significant digits, but may drop the zeros at the end.
    """
    places, digits = 0, 1
    for text, value in {(cell.text, cell.value) for cell in cells}:
        if value:
            own = decimals_of(text)
            places = max(places, own)
            digits = max(digits, own + 1 + int(np.floor(np.log10(abs(value)))))
    sizes = np.abs(np.nan_to_num(logged))
    if places == 0:  # as in a typed answer, a bare 0 or 7 is not taken for a rounding
        return 0, np.where(sizes < 10, 10.0**-FEWEST_PLACES, 1.0)
    leading = np.floor(np.log10(np.where(sizes > 0, sizes, 1e-300)))
    return places, 10.0 ** np.maximum(-min(places, 300), leading + 1 - digits)
