"""Steps per second, against a plain C loop and the usual NumPy loop over Gymnasium."""

import subprocess
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

from benchmarks.common import Result, in_turns, limit_result, open_grid, processor_seconds, ratio_result, seconds
from qcore import Run, Settings, World, load_world
from qcore.experiments.homework import QUESTIONS
from qcore.runs.batch import Effort, run_batches
from qcore.runs.warm_up import load_loops

_LONG_RUN = 10_000_000


def c_rate(folder: Path, world: World, settings: Settings, runs: int, epochs: int) -> float:
    table = world.table(settings.p)
    head = [*world.legal.shape, table.chances.shape[1], world.starts[0][0], settings.k, settings.gamma]
    parts = (head, table.action_counts, table.chances, table.next_states, table.rewards, table.terminals)
    np.concatenate([np.ravel(part) for part in parts]).astype(float).tofile(folder / "table")
    command = [folder / "plain_loop", folder / "table", runs, epochs, int(settings.deterministic)]
    steps, duration, _ = map(float, subprocess.check_output(list(map(str, command))).split())
    return steps / duration


def gymnasium_rate(name: str, steps: int = 30_000) -> float:
    env, rng = gymnasium.make(name), np.random.default_rng(0)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    visits = np.zeros_like(q)
    state, _ = env.reset(seed=0)
    started = time.process_time()
    for _ in range(steps):
        odds = 2.0 ** q[state]
        action = rng.choice(len(odds), p=odds / odds.sum())
        landing, reward, terminated, truncated, _ = env.step(action)
        visits[state, action] += 1
        target = reward + 0.9 * q[landing].max() * (not terminated)
        q[state, action] += (target - q[state, action]) / (1 + visits[state, action])
        state = env.reset()[0] if terminated or truncated else landing
    return steps / (time.process_time() - started)


def run_rate(world: World, settings: Settings) -> float:
    return _LONG_RUN / processor_seconds(lambda: Run(world, settings).seek(_LONG_RUN))


def sweep_rate(world: World, settings: Settings, runs: int, epochs: int) -> float:
    started = time.perf_counter()
    [batch] = run_batches(world, [settings], runs, [epochs], effort=Effort(threads=2))
    return float(batch.steps.sum()) / (time.perf_counter() - started)


def side_by_side(what: str, ours: Callable[[], float], theirs: Callable[[], float], target: float) -> Result:
    quick, slow, ratio = in_turns(ours, theirs)
    return ratio_result(what, f"{quick / 1e6:.1f} M steps/s", f"{slow / 1e6:.3g} M", ratio, target)


def measure(folder: Path) -> Iterator[Result]:
    source = Path(__file__).with_name("plain_loop.c")
    subprocess.run(["gcc", "-O2", source, "-o", folder / "plain_loop", "-lm"], check=True)
    load_loops()
    mystery, large = load_world("mystery"), load_world(open_grid(folder, 20))
    for world, p in ((mystery, None), (mystery, 0.1), (large, 0.1)):
        settings, label = Settings.for_world(world, p=p, seed=1), f"{world.name}, p = {p or 0}"
        epochs = Run(world, settings).seek(_LONG_RUN).epochs
        plain = partial(c_rate, folder, world, settings)
        yield side_by_side(
            f"One long run against C: {label}", partial(run_rate, world, settings), partial(plain, 1, epochs), 2
        )
        runs = 200 if world is large else 2000
        swept = partial(sweep_rate, world, settings, runs, 100)
        yield side_by_side(f"A sweep on two cores against C: {label}", swept, partial(plain, runs, 100), 2)
    for name in ("FrozenLake-v1", "CliffWalking-v1", "Taxi-v4"):
        world = load_world(f"gym:{name}")
        ours = partial(run_rate, world, Settings.for_world(world, deterministic=False, p=0, seed=1))
        yield side_by_side(f"One long run against Gymnasium: {name}", ours, partial(gymnasium_rate, name), 200)

    def experiments() -> None:
        for question in QUESTIONS.values():
            question.answer(mystery)

    yield limit_result("All five experiments, 200 seeds, warm", seconds(experiments, 3), 5, "s")
    for world in (mystery, large, load_world(open_grid(folder, 100))):
        world.table(0.1)
        tracemalloc.start()
        run = Run(world, p=0.1, seed=1).seek(_LONG_RUN)
        kept = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        targets = np.random.default_rng(0).integers(0, _LONG_RUN, 100).tolist()
        slowest = max(seconds(partial(run.seek, target), 1) for target in targets)
        yield limit_result(f"Slowest of 100 seeks in 10 million steps: {world.name}", slowest * 1000, 100, "ms")
        yield limit_result(f"Memory kept by that run: {world.name}", kept, 100, "MB")
