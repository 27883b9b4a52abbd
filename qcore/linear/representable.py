"""Can any weights make the greedy policy optimal? A linear feasibility problem."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qcore.linear.features import ACTIONS, LEFT, RIGHT
from qcore.linear.problem import Problem
from qcore.numerals import short

Demands = dict[int, int]  # cell: the action that must have the strictly higher Q


@dataclass(frozen=True)
class Representability:
    demands: Demands  # cells whose actions tie are not in it
    witness: tuple[float, ...] | None
    conflict: tuple[int, ...]  # cells that cannot all be served, though any fewer can
    start_witness: tuple[float, ...] | None  # weights that act optimally from the start cell
    verdict: str
    start_verdict: str

    @property
    def representable(self) -> bool:
        return self.witness is not None


def can_represent(problem: Problem | None = None) -> Representability:
    problem = problem or Problem()
    optimal = problem.solution.optimal
    demands = {cell: int(row.argmax()) for cell, row in enumerate(optimal) if row.sum() == 1}
    witness = _witness(problem, demands)
    conflict = () if witness is not None else _conflict(problem, demands)
    witnesses = (_witness(problem, route) for route in _optimal_routes(problem))
    start_witness = witness or next(filter(None, witnesses), None)
    if witness is not None:
        verdict = "Yes. With the weights shown, the greedy action is an optimal one in every cell."
    else:
        verdict = f"No. {_conflict_sentence(problem, demands, conflict)}"
    outcome = "can be" if start_witness is not None else "still cannot be"
    start_verdict = (
        f"If only the route from the start, cell {problem.start}, matters, an optimal one {outcome} expressed"
    )
    start_actions = " or ".join(ACTIONS[action] for action in np.flatnonzero(optimal[problem.start]))
    return Representability(
        demands, witness, conflict, start_witness, verdict, f"{start_verdict}: it goes {start_actions}."
    )


def _witness(problem: Problem, demands: Demands) -> tuple[float, ...] | None:
    """The smallest weights under which each demanded action leads by 1. Any strict lead scales to that."""
    from scipy.optimize import linprog

    table, count = problem.features.table, len(problem.features.names)
    if not demands:
        return (0.0,) * count
    leads = np.array([table[cell, action] - table[cell, 1 - action] for cell, action in demands.items()])
    # The solver ignores very small coefficients, so each feature is brought to a common size.
    sizes = np.abs(leads).max(axis=0)
    sizes[sizes == 0] = 1
    leads /= sizes
    result = linprog(np.ones(2 * count), A_ub=np.hstack([-leads, leads]), b_ub=-np.ones(len(leads)))
    return tuple(((result.x[:count] - result.x[count:]) / sizes + 0.0).tolist()) if result.success else None


def _conflict(problem: Problem, demands: Demands) -> tuple[int, ...]:
    """Drop every cell that the conflict survives without. The closest calls go last, so they remain."""
    q, kept = problem.solution.q, dict(demands)
    for cell in sorted(demands, key=lambda cell: -abs(q[cell, LEFT] - q[cell, RIGHT])):
        without = {other: action for other, action in kept.items() if other != cell}
        if _witness(problem, without) is None:
            kept = without
    return tuple(sorted(kept))


def _optimal_routes(problem: Problem) -> Iterator[Demands]:
    """From the start a policy walks one way: to an exit, or until it turns and paces for ever."""
    optimal, last = problem.solution.optimal, problem.cells - 1
    pacing_is_optimal = problem.solution.start_value == 0
    for action, shift in ((LEFT, -1), (RIGHT, 1)):
        route: Demands = {}
        cell = problem.start
        while 0 < cell < last:
            if route and pacing_is_optimal and optimal[cell, 1 - action]:
                yield route | {cell: 1 - action}
            if not optimal[cell, action]:
                break
            route[cell] = action
            cell += shift
        else:
            yield route


def _conflict_sentence(problem: Problem, demands: Demands, conflict: tuple[int, ...]) -> str:
    q, table = problem.solution.q, problem.features.table
    needs = [
        f"cell {cell} should go {ACTIONS[action]} ({short(q[cell, action])} against {short(q[cell, 1 - action])})"
        for cell, action in ((cell, demands[cell]) for cell in conflict)
    ]
    if len(conflict) == 1:
        reason = "its two actions have the same features, so neither can be preferred"
    elif len(conflict) == 2 and (table[conflict[0]] == table[conflict[1]]).all():
        reason = "the two have the same features, so any weights give them the same action"
    else:
        reason = "no weights do all of that at once"
    sentence = f"{' and '.join(needs)}, but {reason}."
    return sentence[0].upper() + sentence[1:]
