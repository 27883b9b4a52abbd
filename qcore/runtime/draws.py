"""Random numbers that depend on the seed and the step alone. Saved runs rest on these, so they never change."""

import math

import numpy as np

from qcore.runtime.arrays import Floats
from qcore.runtime.compiling import compilable, compiled_as

# Each step owns three numbers of the run's main stream, so the step count is the generator's whole state.
ACTION_DRAW, OUTCOME_DRAW, START_DRAW, DRAWS_PER_STEP = range(4)
# Any further randomness gets a stream of its own, which leaves the main one as it is.
METHOD_STREAM, NOISE_STREAM = 1, 2
_ALL_BITS = 0xFFFFFFFFFFFFFFFF


@compiled_as(lambda number: np.uint64(number))
def _uint64(number: int) -> int:
    return number & _ALL_BITS


@compilable
def _mix(bits: int) -> int:
    """The output function of SplitMix64."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 & _ALL_BITS
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB & _ALL_BITS
    return bits ^ (bits >> 31)


@compilable
def stream_key(seed: int) -> int:
    return _mix(_uint64(seed))


@compilable
def side_key(key: int, stream: int) -> int:
    return _mix(key ^ _mix(_uint64(stream)))


@compilable
def uniform(key: int, step: int, draw: int) -> float:
    """A number in [0, 1)."""
    position = _uint64(step * DRAWS_PER_STEP + draw + 1)
    return (_mix((key + position * 0x9E3779B97F4A7C15) & _ALL_BITS) >> 11) * 2.0**-53


@compilable
def normal(key: int, step: int) -> float:
    """A number from the standard normal distribution, by Box and Muller's method."""
    radius = math.sqrt(-2 * math.log(1 - uniform(key, step, 0)))
    return radius * math.cos(2 * math.pi * uniform(key, step, 1))


@compilable
def pick(odds: Floats, row: int, threshold: float) -> int:
    """The column whose share of the row's total holds the threshold. Counts, so as not to branch."""
    column = 0
    passed = 0.0
    for candidate in range(odds.shape[1] - 1):
        passed += odds[row, candidate]
        column += passed <= threshold
    return column
