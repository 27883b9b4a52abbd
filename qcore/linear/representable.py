"""Can any weights make the corridor's greedy policy optimal: everywhere, or just on the way from the start?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qcore.exercises.expressible import Expressibility, Words, decide, demands_of
from qcore.exercises.inequalities import Search, UndecidedError
from qcore.linear.features import ACTIONS, LEFT, RIGHT
from qcore.linear.problem import Problem

type Route = dict[int, int]  # cell: the action that must have the strictly higher Q


@dataclass(frozen=True)
class Representability(Expressibility):
    demands: Route  # cells whose actions tie are not in it
    representable_from_start: bool | None
    start_witness: tuple[float, ...] | None  # weights that act optimally from the start cell
    start_verdict: str


def can_represent(problem: Problem | None = None) -> Representability:
    problem = problem or Problem()
    optimal = problem.solution.optimal
    everywhere = decide(problem.solution, problem.features.table, problem.gamma, Words("cell", "go", ACTIONS))
    opening = f"If only the route from the start, cell {problem.start}, matters"
    try:
        start_witness = everywhere.witness or _start_witness(problem)
    except UndecidedError as error:
        from_start, start_witness, start_verdict = None, None, f"{opening}, Qstep could not decide: {error}."
    else:
        from_start = start_witness is not None
        actions = " or ".join(ACTIONS[action] for action in np.flatnonzero(optimal[problem.start]))
        outcome = "can be" if from_start else "still cannot be"
        start_verdict = f"{opening}, an optimal one {outcome} expressed: it goes {actions}."
    return Representability(
        **vars(everywhere),
        demands={cell: int(row.argmax()) for cell, row in enumerate(optimal) if row.sum() == 1},
        representable_from_start=from_start,
        start_witness=start_witness,
        start_verdict=start_verdict,
    )


def _start_witness(problem: Problem) -> tuple[float, ...] | None:
    legal, search = problem.world.legal, Search(len(problem.features.names))
    for route in _optimal_routes(problem):
        wanted = np.zeros_like(legal)
        wanted[list(route), list(route.values())] = True
        weights = search.decide(demands_of(problem.features.table, legal, wanted)).weights
        if weights is not None:
            return tuple(weights.tolist())
    return None


def _optimal_routes(problem: Problem) -> Iterator[Route]:
    """From the start a policy walks one way: to an exit, or until it turns and paces for ever."""
    optimal, last = problem.solution.optimal, problem.cells - 1
    pacing_is_optimal = problem.solution.start_value == 0
    for action, shift in ((LEFT, -1), (RIGHT, 1)):
        route: Route = {}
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
