"""The planner's single steps, from a world's table."""

import numpy as np

from qcore.planning.dynamics import Dynamics
from qcore.planning.ties import best_in_sweep
from qcore.planning.value_iteration import has_settled, sweep


def backup(table, gamma, values):
    return Dynamics.of(table, gamma).backup(values)


def value_sweeps(table, legal, gamma):
    """Q after each sweep from zero, until it has settled."""
    dynamics, values = Dynamics.of(table, gamma), np.zeros(len(legal))
    while True:
        earlier = values
        q, values = sweep(dynamics, earlier)
        yield q
        if has_settled(earlier, values):
            return


def greedy_actions(table, gamma, q):
    return best_in_sweep(Dynamics.of(table, gamma), q)
