"""What `solve` returns."""

from dataclasses import dataclass

import numpy as np

from qcore.planning.evaluation import Values
from qcore.planning.unbounded import UnboundedError
from qcore.runtime.arrays import Flags, Floats
from qcore.text.numerals import short
from qcore.worlds.world import World


@dataclass(frozen=True)
class Solution:
    world: World
    q: Floats
    values: Floats
    optimal: Flags  # the best actions by `q`
    chances: Floats | None = None  # of the policy that these are the values of, if one was evaluated
    steps: tuple[Solution, ...] = ()  # each policy or sweep, if a method was named
    note: str = ""  # why some values are NaN, or why the last step differs from them

    @classmethod
    def of(cls, world: World, values: Values, chances: Floats | None = None, partial: bool = False) -> Solution:
        """Refuses values that are not all finite, unless `partial` is set and those of the start are."""
        note = values.fault.describe(world) if values.fault else ""
        solution = cls(world, values.q, values.v, values.ties, chances, note=note)
        if note and np.isnan(solution.start_value):
            raise UnboundedError(f"{note} Use a gamma below 1.")
        if note and not partial:
            start = short(solution.start_value)
            raise UnboundedError(f"{note} The start is still worth {start}. For the rest, use a gamma below 1.")
        return solution

    @property
    def Q(self) -> dict[str, dict[str, float]]:
        return self.world.named_q(self.q)

    @property
    def V(self) -> dict[str, float]:
        return self.world.named_values(self.values)

    @property
    def policy(self) -> dict[str, list[str]]:
        """Each state's best actions by Q."""
        return {state: list(actions) for state, actions in self._named(self.optimal.astype(float)).items()}

    @property
    def followed(self) -> dict[str, dict[str, float]] | None:
        """The probability of each action that the evaluated policy takes."""
        return None if self.chances is None else self._named(self.chances)

    @property
    def start_value(self) -> float:
        return float(sum(chance * self.values[state] for state, chance in self.world.starts))

    def _named(self, weights: Floats) -> dict[str, dict[str, float]]:
        named = {}
        for state, actions in self.world.named_q(weights).items():
            named[state] = {action: weight for action, weight in actions.items() if weight > 0}
        return named
