"""Runs whose numbers a release has fixed. digests.json and links.json hold what 602d1c7 gave for them."""

import hashlib
import json
from pathlib import Path

from qcore import Run, load_log, load_world

FOLDER = Path(__file__).parent
METHODS = ("q-learning", "sarsa", "expected-sarsa")
STRATEGIES = {
    "max-first": {"strategy": "max-first"},
    "random": {"strategy": "random"},
    "weighted": {"k": 3},
    "weighted-below-1": {"k": 0.5},
    "weighted-huge": {"k": 1e40},
    "epsilon-greedy": {"epsilon": 0.2},
}
WORLDS = {
    "deterministic": ("mystery", {}),
    "mismoves": ("mystery:4", {"p": 0.2}),
    "sideways-exits": ("aima", {}),
    "blocked-walls": ("prizes", {"p": 0.1, "alpha": 0.3}),
    "cliff-capped": ("cliff", {"alpha": 0.5, "max_steps": 40}),
    "corridor": ("corridor", {"deterministic": False}),
    "lake": ("gym:FrozenLake-v1", {"gamma": 0.99, "alpha": 0.1}),
    "large-lake": ("gym:FrozenLake8x8-v1", {}),
    "gym-cliff": ("gym:CliffWalking-v1", {"max_steps": 300}),
    "many-starts": ("gym:Taxi-v4", {"max_steps": 60}),
    "table": (FOLDER / "worlds" / "racing.csv", {"max_steps": 25}),
    "grid-file": (FOLDER / "worlds" / "bridge.toml", {}),
}
LOGS = {
    "log": (None, {}),
    "log-constant-alpha": (None, {"alpha": 0.3, "gamma": 1}),
    "log-in-its-world": (FOLDER / "worlds" / "bridge.toml", {}),
}
NAMES = [f"{world}/{method}/{strategy}" for world in WORLDS for method in METHODS for strategy in STRATEGIES]
NAMES += [f"{log}/{method}/random" for log in LOGS for method in ("q-learning", "expected-sarsa")]


def run_of(name, engine="auto"):
    """3,000 steps, two of them chosen by hand; or a whole log."""
    kind, method, strategy = name.split("/")
    options = {"method": method, "seed": 2027, "engine": engine} | STRATEGIES[strategy]
    if kind in LOGS:
        world, settings = LOGS[kind]
        run = Run(load_log(FOLDER / "worlds" / "bridge-log.csv", world), **options, **settings)
        return run.seek(run.length)
    world, settings = WORLDS[kind]
    run = Run(load_world(world), **options, **settings)
    for step in (7, 1500):
        run.seek(step).step(run.options[-1].action)
    return run.seek(3000)


def digest(run):
    """Of every number that a user can read off a run, to the last bit."""
    curve = [list(map(float, column)) for column in run.curve[:4]]
    counts = [run.steps, run.epochs, run.truncated_epochs, run.state, run.start_valued, run.visits.tolist()]
    numbers = [run.Q, run.V, counts, list(run.averages), curve]
    if step := run.last:
        numbers += [step.state, step.action, step.next_state, step.reward, step.target, step.alpha, step.new_q]
        numbers += [[round(option.probability, 12) for option in step.options]]
    return hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:16]
