"""Worlds for the planning tests and benchmarks."""

import numpy as np

from qcore.worlds.build import make_world
from qcore.worlds.grid import Grid, grid_world
from qcore.worlds.world import Outcome


def random_table(size, actions=4, outcomes=3, scale=1.0, ending=0.01, seed=0):
    rng = np.random.default_rng(seed)
    shape = (size, actions, outcomes)
    columns = [rng.integers(size, size=shape), scale * rng.normal(size=shape), rng.random(shape) < ending]
    columns.append(rng.dirichlet(np.ones(outcomes), shape[:2]))
    dynamics = {}
    for state, rows in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        dynamics[str(state)] = {
            str(a): list(map(Outcome, *row, strict=True)) for a, row in enumerate(zip(*rows, strict=True))
        }
    return make_world("random", dynamics)


def square(side, step_reward=-0.04, slip="sideways", pits=0.0):
    """The start and a prize of 1 are in opposite corners."""
    is_pit = np.random.default_rng(0).random((side, side)) < pits
    rows = [[-1.0 if pit else "." for pit in row] for row in is_pit]
    rows[-1][0], rows[0][-1] = "S", 1.0
    return grid_world(Grid(tuple(map(tuple, rows)), step_reward=step_reward, slip=slip), "square")


def line(size, strides=(-1, 1), left=0.0, step_reward=0.0):
    """A walk from the middle of states 1 to size. The right end pays 1."""
    prizes = {0: left, size + 1: 1.0}
    dynamics = {str(state): {} for state in range(size + 2)}
    for state in range(1, size + 1):
        for stride in strides:
            landing = min(max(state + stride, 0), size + 1)
            dynamics[str(state)][str(stride)] = [Outcome(landing, step_reward + prizes.get(landing, 0))]
    return make_world("line", dynamics, [((size + 1) // 2, 1.0)])


def rows_world(rows):
    """From `state,action,next_state,reward` rows between spaces."""
    cells = [row.split(",") for row in rows.split()]
    names = list(dict.fromkeys([row[0] for row in cells] + [row[2] for row in cells]))
    dynamics = {name: {} for name in names}
    for state, action, landing, reward in cells:
        dynamics[state][action] = [Outcome(names.index(landing), float(reward))]
    return make_world("rows", dynamics)
