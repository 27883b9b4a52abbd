"""How the time of an exact solution grows with the world, and how soon it can be cancelled."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.common import Result, limit_result, milliseconds, seconds
from qcore import World, solve
from qcore.planning.planner import Planner
from tests.planning.generated import line, random_table, square


def measure(_folder: Path) -> Iterator[Result]:
    small, large, grid = random_table(1_000), random_table(10_000), square(100)
    quick, slow = _solving(small, 0.9), _solving(large, 0.9)
    yield Result("Solve a random table of 10,000 states × 4 actions × 3 outcomes", milliseconds(slow))
    yield limit_result("The same, against 1,000 states", slow / quick, 15, "×")
    discounted, undiscounted = _solving(grid, 0.9, 0.2), _solving(grid, 1, 0.2)
    yield Result("Solve a slippery 100×100 grid at γ = 1", milliseconds(undiscounted))
    yield limit_result("The same, against γ = 0.9", undiscounted / discounted, 3, "×")
    yield Result("Solve a chain of 10,000 states at γ = 0.999", milliseconds(_solving(line(9_998), 0.999)))
    wait = max(_longest_silence(large, 0.999, None), _longest_silence(grid, 1, 0.2))
    yield limit_result("Longest wait to cancel a solve of 10,000 states", wait, 0.2, "s")
    planner = Planner(grid, "policy-evaluation", 1, 0.2, most=1_000)
    back = max(seconds(partial(planner.__getitem__, index), 1) for index in range(999, 950, -1))
    yield limit_result("Slowest step back among 1,000 sweeps of that grid", back * 1000, 100, "ms")


def _solving(world: World, gamma: float, p: float | None = None) -> float:
    return seconds(partial(solve, world, gamma=gamma, p=p), 3)


def _longest_silence(world: World, gamma: float, p: float | None) -> float:
    times = [time.perf_counter()]
    solve(world, gamma=gamma, p=p, progress=lambda _: times.append(time.perf_counter()))
    times.append(time.perf_counter())
    return max(later - earlier for earlier, later in pairwise(times))
