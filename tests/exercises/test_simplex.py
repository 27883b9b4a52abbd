import numpy as np
import pytest
from scipy.optimize import linprog

from qcore.exercises.simplex import INFEASIBLE, SOLVED, least_cost


@pytest.mark.parametrize("is_degenerate", [False, True])
def test_it_agrees_with_scipy(is_degenerate):
    statuses = set()
    for seed in range(150):
        rng = np.random.default_rng(seed)
        shape = rng.integers(1, 30, 2)
        if is_degenerate:
            rows, bounds = rng.integers(-1, 2, shape), rng.integers(-1, 1, shape[0])
            costs = rng.integers(0, 2, shape[1])
        else:
            rows, bounds, costs = rng.normal(size=shape), rng.normal(size=shape[0]), rng.random(shape[1])
        found, expected = least_cost(costs, rows, bounds, seconds=600), linprog(costs, rows, bounds)
        assert found.status == expected.status
        if found.status == SOLVED:
            assert costs @ found.x == pytest.approx(expected.fun, abs=1e-7)
            assert (rows @ found.x <= bounds + 1e-7).all()
            assert (found.x >= -1e-7).all()
        statuses.add(found.status)
    assert statuses == {SOLVED, INFEASIBLE}
