"""The textbook's experiments as one would write them in plain Python and NumPy. They share no code with qcore.

Each function is one run of every line in its figure, and returns that run's results.
"""

import math

import numpy as np

Array = np.ndarray[tuple[int, ...], np.dtype[np.float64]]
Cell = tuple[int, int]
Random = np.random.Generator

_MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))
_EPSILON = 0.1


def greedy(values: Array, rng: Random) -> int:
    best = np.flatnonzero(values == values.max())
    return int(best[0] if len(best) == 1 else best[rng.integers(len(best))])


def explore(values: Array, rng: Random) -> int:
    return int(rng.integers(len(values))) if rng.random() < _EPSILON else greedy(values, rng)


def moved(cell: Cell, action: int, rows: int, columns: int) -> Cell:
    row, column = cell[0] + _MOVES[action][0], cell[1] + _MOVES[action][1]
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


def cliff(rng: Random) -> Array:
    """The reward of each epoch, for SARSA and Q-learning."""
    rewards = np.zeros((2, 500))
    for line, is_sarsa in enumerate((True, False)):
        q = np.zeros((4, 12, 4))
        for epoch in range(500):
            cell = (3, 0)
            action = explore(q[cell], rng)
            while cell != (3, 11):
                landing, reward = moved(cell, action, 4, 12), -1
                if landing[0] == 3 and 0 < landing[1] < 11:
                    landing, reward = (3, 0), -100
                if is_sarsa:
                    next_action = explore(q[landing], rng)
                    q[cell][action] += 0.5 * (reward + q[landing][next_action] - q[cell][action])
                else:
                    q[cell][action] += 0.5 * (reward + q[landing].max() - q[cell][action])
                    next_action = explore(q[landing], rng)
                rewards[line, epoch] += reward
                cell, action = landing, next_action
    return rewards


def bias(rng: Random) -> Array:
    """Whether each epoch went left, for Q-learning and Double Q."""
    lefts = np.zeros((2, 300))
    for line, is_double in enumerate((False, True)):
        tables = [(np.zeros(2), np.zeros(10)) for _ in range(2)]  # each holds A's values and B's
        for epoch in range(300):
            for state in (0, 1):
                values = tables[0][state] + tables[1][state] if is_double else tables[0][state]
                action = explore(values, rng)
                own, other = tables[::-1] if is_double and rng.random() < 0.5 else tables
                goes_left = state == 0 and action == 0
                target = rng.normal(-0.1, 1) if state == 1 else 0.0
                if goes_left:
                    target = other[1][greedy(own[1], rng)] if is_double else own[1].max()
                    lefts[line, epoch] = 1
                own[state][action] += 0.1 * (target - own[state][action])
                if not goes_left:
                    break
    return lefts


def walk19(rng: Random) -> Array:
    """The error over ten epochs, for each n and α."""
    errors, truth = np.zeros((10, 10)), np.arange(-9, 10) / 10
    for power, tenths in np.ndindex(10, 10):
        values = np.zeros(21)
        for _ in range(10):
            _n_step_epoch(values, 2**power, (tenths + 1) / 10, rng)
            errors[power, tenths] += math.sqrt(((values[1:-1] - truth) ** 2).mean()) / 10
    return errors


def _n_step_epoch(values: Array, n: int, alpha: float, rng: Random) -> None:
    states, rewards = [10], [0]
    time, end = 0, math.inf
    while time - n + 1 < end:
        if time < end:
            states.append(states[-1] + (1 if rng.random() < 0.5 else -1))
            rewards.append({0: -1, 20: 1}.get(states[-1], 0))
            if states[-1] in (0, 20):
                end = time + 1
        due = time - n + 1
        if due >= 0:
            target = sum(rewards[due + 1 : due + n + 1]) + (values[states[due + n]] if due + n < end else 0)
            values[states[due]] += alpha * (target - values[states[due]])
        time += 1


class Dyna:
    """Dyna-Q in a 6×9 maze whose goal is at the top right; with κ, Dyna-Q+."""

    def __init__(self, start: Cell, alpha: float, planning: int, kappa: float, rng: Random) -> None:
        self.start = self.cell = start
        self.alpha, self.planning, self.kappa, self.rng = alpha, planning, kappa, rng
        self.q = np.zeros((6, 9, 4))
        self.model: dict[Cell, dict[int, tuple[int, Cell, int]]] = {}
        self.time = 0

    def step(self, walls: set[Cell]) -> int:
        cell, self.time = self.cell, self.time + 1
        action = explore(self.q[cell], self.rng)
        landing = moved(cell, action, 6, 9)
        landing = cell if landing in walls else landing
        reward = int(landing == (0, 8))
        self.update(cell, action, reward, landing)
        if cell not in self.model:
            self.model[cell] = dict.fromkeys(range(4), (0, cell, 0)) if self.kappa else {}
        self.model[cell][action] = reward, landing, self.time
        self.plan()
        self.cell = self.start if reward else landing
        return reward

    def plan(self) -> None:
        cells = list(self.model)
        for _ in range(self.planning):
            cell = cells[int(self.rng.random() * len(cells))]
            actions = list(self.model[cell])
            action = actions[int(self.rng.random() * len(actions))]
            reward, landing, time = self.model[cell][action]
            self.update(cell, action, reward + self.kappa * math.sqrt(self.time - time), landing)

    def update(self, cell: Cell, action: int, reward: float, landing: Cell) -> None:
        self.q[cell][action] += self.alpha * (reward + 0.95 * self.q[landing].max() - self.q[cell][action])


def maze(rng: Random) -> Array:
    """The steps of each epoch, for each amount of planning."""
    steps, walls = np.ones((3, 50)), {(1, 2), (2, 2), (3, 2), (0, 7), (1, 7), (2, 7), (4, 5)}
    for line, planning in enumerate((0, 5, 50)):
        learner = Dyna((2, 0), 0.1, planning, 0, rng)
        for epoch in range(50):
            while not learner.step(walls):
                steps[line, epoch] += 1
    return steps


def blocking(rng: Random) -> Array:
    return _changing_maze([range(8)] * 1000 + [range(1, 9)] * 2000, 10, 0.0001, rng)


def shortcut(rng: Random) -> Array:
    return _changing_maze([range(1, 9)] * 3000 + [range(1, 8)] * 3000, 50, 0.001, rng)


def _changing_maze(walled: list[range], planning: int, kappa: float, rng: Random) -> Array:
    """The reward so far, for Dyna-Q and Dyna-Q+. `walled` has the wall's columns at each step."""
    rewards = np.zeros((2, len(walled)))
    walls = {columns: {(3, column) for column in columns} for columns in set(walled)}
    for line, bonus in enumerate((0, kappa)):
        learner = Dyna((5, 3), 1, planning, bonus, rng)
        for step, columns in enumerate(walled):
            rewards[line, step] = learner.step(walls[columns])
    return rewards.cumsum(axis=1)
