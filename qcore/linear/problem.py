"""The corridor with its features."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from qcore import limits
from qcore.errors import InputError
from qcore.exercises.paper import decimal as decimal
from qcore.learning.features import format_features
from qcore.linear.features import Features, halves
from qcore.planning.solve import Solution, solve
from qcore.runtime.arrays import Floats
from qcore.text.typed_numbers import require_number, require_whole
from qcore.worlds.builtin import corridor_world
from qcore.worlds.world import World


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

    @cached_property
    def settings(self) -> dict[str, Any]:
        """As the keywords of a `Run` in `world`."""
        numbered = [f"f{number}" for number in range(len(self.features.names))]
        features = format_features(self.world, numbered, self.features.table)
        return {"alpha": self.alpha, "gamma": self.gamma, "features": features, "weights": self.first_weights}

    def q_table(self, weights: Sequence[float]) -> Floats:
        q: Floats = self.features.table @ np.array(weights)
        return q

    def group_name(self, group: range) -> str:
        cells = f"cell {group[0]}" if len(group) == 1 else f"cells {group[0]}–{group[-1]}"
        if len(self.features.groups) == 2:
            return f"{'left' if group[0] == 0 else 'right'} half ({cells})"
        return cells
