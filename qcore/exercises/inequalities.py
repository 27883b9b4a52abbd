"""Strict linear inequalities with choices: weights that meet them all, or a proof that none do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from qcore.exercises.simplex import INFEASIBLE, OUT_OF_TIME, SOLVED, Result, least_cost
from qcore.runtime.arrays import Floats

# Each row of a way is a lead: its product with the weights must be above 0. One way of each demand must be met.
type Demands = Mapping[int, Sequence[Floats]]

MOST_PROGRAMS = 1_500
_MOST_CELLS = 300_000_000  # rows x weights, over all programs
_SECONDS = 10
_ROUNDING = 1e-11


class UndecidedError(Exception):
    """Neither weights nor a proof were found. The message says why."""


@dataclass(frozen=True)
class Decision:
    weights: Floats | None
    conflict: frozenset[int] = frozenset()  # without weights: demands that cannot all be met


class Search:
    def __init__(self, weights: int, costs: Mapping[int, float] | None = None) -> None:
        """A conflict is sought first among the demands that cost least."""
        self._weights, self._costs = weights, costs or {}
        self._programs = self._cells = 0

    def decide(self, demands: Demands) -> Decision:
        certain = {name: ways[0] for name, ways in demands.items() if len(ways) == 1}
        if len(certain) < len(demands):
            # Where the features are rich, any choice will do, and one program finds that out.
            guess = self._solve({name: ways[0] for name, ways in demands.items()})
            if guess.weights is not None or guess.conflict <= certain.keys():
                return guess
        try:
            return self._branch(demands, certain)
        except RecursionError:
            raise UndecidedError("there are too many ties between optimal actions to try") from None

    def smallest_conflict(self, demands: Demands, conflict: frozenset[int]) -> frozenset[int]:
        """Drops each demand that the conflict survives without, for as long as the budget lasts."""
        for name in sorted(conflict, key=lambda name: -self._costs.get(name, 0)):
            if name in conflict:
                try:
                    without = self.decide({other: demands[other] for other in sorted(conflict - {name})})
                except UndecidedError:
                    break
                conflict = conflict if without.weights is not None else without.conflict
        return conflict

    def _branch(self, demands: Demands, chosen: dict[int, Floats]) -> Decision:
        found = self._solve(chosen)
        weights = found.weights
        if weights is None:
            return found
        unmet = (name for name in demands if name not in chosen and not _is_met(demands[name], weights))
        name = next(unmet, None)
        if name is None:
            return found
        conflict: frozenset[int] = frozenset()
        for way in sorted(demands[name], key=lambda way: -(way @ weights).min()):
            found = self._branch(demands, chosen | {name: way})
            # A proof that does not rest on this choice holds for the other choices too.
            if found.weights is not None or name not in found.conflict:
                return found
            conflict |= found.conflict
        return Decision(None, conflict)

    def _solve(self, chosen: Mapping[int, Floats]) -> Decision:
        """The smallest weights under which each lead is at least 1. Any strict leads scale to that."""
        if not chosen:
            return Decision(np.zeros(self._weights))
        leads = np.concatenate(list(chosen.values()))
        # The solver ignores very small coefficients, so each feature is brought to a common size.
        sizes = np.abs(leads).max(axis=0)
        sizes[sizes == 0] = 1
        scaled = leads / sizes
        result = self._program(np.ones(2 * len(sizes)), np.hstack([-scaled, scaled]), -np.ones(len(leads)))
        if result.status == SOLVED:
            weights = (result.x[: len(sizes)] - result.x[len(sizes) :]) / sizes + 0.0
            if _is_met([leads], weights):
                return Decision(weights)
        if result.status != INFEASIBLE:
            raise UndecidedError("the solver failed")
        owners = np.repeat(list(chosen), [len(way) for way in chosen.values()]).tolist()
        return Decision(None, frozenset(owners[row] for row in self._proof(scaled, owners)))

    def _proof(self, leads: Floats, owners: list[int]) -> list[int]:
        """Rows of which a positive mixture is 0, so that they cannot all be above 0 (Gordan's theorem)."""
        costs = np.array([self._costs.get(name, 0.0) for name in owners])
        sums = np.vstack([leads.T, np.ones(len(leads))])
        result = self._program(costs, sums, np.append(np.zeros(leads.shape[1]), 1), are_equal=True)
        if result.status != SOLVED:
            raise UndecidedError("the solver failed")
        shares = np.where(result.x > _ROUNDING, result.x, 0.0)
        if (np.abs(shares @ leads) > _ROUNDING * (shares @ np.abs(leads))).any():
            raise UndecidedError("some features differ by too little for the solver to tell")
        rows: list[int] = np.flatnonzero(shares).tolist()
        return rows

    def _program(self, costs: Floats, rows: Floats, bounds: Floats, are_equal: bool = False) -> Result:
        """The x ≥ 0 of least cost, with `rows @ x` at most the bounds, or equal to them."""
        self._programs += 1
        self._cells += rows.size + bounds.size
        if self._programs > MOST_PROGRAMS or self._cells > _MOST_CELLS:
            raise UndecidedError("the search grew too long")
        try:
            from scipy.optimize import linprog
        except ImportError:
            return _without_scipy(costs, rows, bounds, are_equal)
        constraints = {"A_eq": rows, "b_eq": bounds} if are_equal else {"A_ub": rows, "b_ub": bounds}
        found = linprog(costs, **constraints, options={"time_limit": _SECONDS})
        return Result(found.status, found.x)


def _without_scipy(costs: Floats, rows: Floats, bounds: Floats, are_equal: bool) -> Result:
    if are_equal:
        rows, bounds = np.vstack([rows, -rows]), np.concatenate([bounds, -bounds])
    result = least_cost(costs, rows, bounds, _SECONDS)
    if result.status == OUT_OF_TIME:
        raise UndecidedError("a problem of this size needs SciPy, which the Qstep app has")
    return result


def _is_met(ways: Sequence[Floats], weights: Floats) -> bool:
    """With room to spare, so that the weights still do it when they are shown rounded."""
    return any((way @ weights > 0.5).all() for way in ways)
