"""The corridor with its features, and the one linear update."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from qcore import limits
from qcore.errors import InputError
from qcore.kernel import Floats
from qcore.linear.features import Features, halves
from qcore.numerals import require_number, require_whole, short
from qcore.solve import Solution, solve
from qcore.worlds.builtin import corridor_world
from qcore.worlds.world import World

Active = Sequence[tuple[int, float]]


@dataclass(frozen=True)
class Problem:
    """The defaults are the worksheet's. The features decide the corridor's length."""

    features: Features = field(default_factory=halves)
    rewards: tuple[float, float] = (0.75, 1.0)
    alpha: float = 0.1
    gamma: float = 0.9
    first_weights: tuple[float, ...] = ()  # none: all 0
    start: int = 3  # the cell marked S

    def __post_init__(self) -> None:
        require_whole("The number of cells", self.cells, 3, limits.CORRIDOR_CELLS)
        require_whole("The start cell", self.start, 0, self.cells - 1)
        require_number("alpha", self.alpha, 0, 10, above=True)
        require_number("gamma", self.gamma, 0, 1)
        if len(self.rewards) != 2:
            raise InputError(f"There are two rewards, for A and for B, not {len(self.rewards)}.")
        if self.first_weights and len(self.first_weights) != len(self.features.names):
            raise InputError(
                f"There are {len(self.features.names)} features, but {len(self.first_weights)} first weights."
            )
        for number in (*self.rewards, *self.first_weights):
            require_number("A reward or weight", number, -1e6, 1e6)

    @property
    def cells(self) -> int:
        return len(self.features.table)

    @property
    def weights(self) -> list[float]:
        return list(self.first_weights or [0.0] * len(self.features.names))

    @cached_property
    def world(self) -> World:
        return corridor_world(self.cells, self.rewards, self.start)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.world, gamma=self.gamma)

    def q_table(self, weights: Sequence[float]) -> Floats:
        q: Floats = self.features.table @ np.array(weights)
        return q

    def group_name(self, group: range) -> str:
        cells = f"cell {group[0]}" if len(group) == 1 else f"cells {group[0]}–{group[-1]}"
        if len(self.features.groups) == 2:
            return f"{'left' if group[0] == 0 else 'right'} half ({cells})"
        return cells


def q_value(weights: Sequence[float], active: Active) -> float:
    total = 0.0
    for feature, value in active:
        total += weights[feature] * value
    return total


def move_weights(weights: list[float], active: Active, alpha: float, td_error: float) -> None:
    """All weights move together, by one TD error that was worked out from the old ones."""
    for feature, value in active:
        weights[feature] += alpha * td_error * value


def decimal(value: float, places: int = 12, minus: str = "−") -> str:
    """A short decimal: what binary arithmetic adds after the twelfth digit is dropped."""
    return short(round(value, places), 12, minus)
