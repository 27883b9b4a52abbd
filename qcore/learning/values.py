"""The two ways to hold values: a table, and a weighted sum of features. Methods work on either.

A method that learns V has a single column, ONLY_COLUMN, in place of the actions.
"""

from typing import NamedTuple

from qcore.learning.equations import blend, weight_change
from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable

ONLY_COLUMN = 0


@compilable
class Tabular(NamedTuple):
    # States by actions. An action that a state lacks is −∞, so that it is never the best;
    # but a state without any keeps its first column, which is its value.
    q: Floats

    def of(self, state: int, action: int) -> float:
        value: float = self.q[state, action]
        return value

    def best(self, state: int) -> float:
        best: float = self.q[state, 0]
        for action in range(1, self.q.shape[1]):
            if self.q[state, action] > best:
                best = self.q[state, action]
        return best

    def move_towards(self, state: int, action: int, target: float, alpha: float) -> None:
        self.q[state, action] = blend(self.q[state, action], target, alpha)

    def move_by(self, state: int, action: int, td_error: float, alpha: float) -> None:
        self.q[state, action] += alpha * td_error


@compilable
class Linear(NamedTuple):
    weights: Floats
    column_counts: Integers
    # Only the features that are not 0 are listed: an entry's are from `firsts` up to `ends`.
    firsts: Integers
    ends: Integers
    features: Integers
    amounts: Floats

    def of(self, state: int, action: int) -> float:
        total = 0.0
        for place in range(self.firsts[state, action], self.ends[state, action]):
            total += self.weights[self.features[place]] * self.amounts[place]
        return total

    def best(self, state: int) -> float:
        best = self.of(state, 0)
        for action in range(1, self.column_counts[state]):
            best = max(best, self.of(state, action))
        return best

    def move_towards(self, state: int, action: int, target: float, alpha: float) -> None:
        first = self.firsts[state, action]
        if self.ends[state, action] == first + 1 and self.amounts[first] == 1:
            # The same sum, rounded as a table rounds it. One-hot features then break ties as a table does.
            self.weights[self.features[first]] = blend(self.weights[self.features[first]], target, alpha)
        else:
            self.move_by(state, action, target - self.of(state, action), alpha)

    def move_by(self, state: int, action: int, td_error: float, alpha: float) -> None:
        """All weights move together, by one TD error that was worked out from the old ones."""
        for place in range(self.firsts[state, action], self.ends[state, action]):
            self.weights[self.features[place]] += weight_change(alpha, td_error, self.amounts[place])


type Values = Tabular | Linear
