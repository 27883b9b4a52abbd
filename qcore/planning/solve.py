"""A world's values from its rules: optimal or under a policy, exact or after some sweeps."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from qcore.errors import InputError, listed, quoted
from qcore.learning.settings import Settings
from qcore.planning.dynamics import Dynamics, best_values, evenly
from qcore.planning.evaluation import evaluate, greedy_worth
from qcore.planning.optimum import optimum
from qcore.planning.policies import mapping_chances, policy_chances, sheet_chances
from qcore.planning.policy_iteration import improved
from qcore.planning.solution import Solution
from qcore.planning.ties import best_in_sweep, nearly_best
from qcore.planning.unbounded import UnboundedError
from qcore.planning.value_iteration import gap_warning, has_settled, sweep
from qcore.runtime.arrays import Floats
from qcore.runtime.watching import OnProgress, carry_on
from qcore.text.files import naming, read_text
from qcore.text.typed_numbers import require_whole
from qcore.worlds import load_world
from qcore.worlds.world import World

__all__ = [
    "Solution",
    "UnboundedError",
    "best_values",
    "greedy_worth",
    "nearly_best",
    "solve",
]

METHODS = ("value-iteration", "policy-iteration")
MOST_SWEEPS = 1_000_000
MOST_LISTED_STEPS = 50_000
MOST_LISTED_VALUES = 5_000_000  # steps x states x actions

type Policy = str | PathLike[str] | Mapping[Any, Any]


def solve(
    world: World | str | PathLike[str] = "mystery",
    *,
    gamma: float | None = None,
    p: float | None = None,
    deterministic: bool | None = None,
    policy: Policy | None = None,
    sweeps: int | None = None,
    method: str | None = None,
    partial: bool = False,
    progress: OnProgress | None = None,
) -> Solution:
    """The optimal Q and V, or those of a `policy`. The first keywords have the same defaults as for a `Run`.

    `sweeps` gives the values after that many sweeps from 0, and `method` lists its policies or sweeps in `steps`.
    With `partial`, unbounded states that the start does not depend on are NaN instead of an UnboundedError.
    `progress` is called often with the rough share done, and may raise to cancel.
    """
    _refuse_senseless(policy, sweeps, method)
    world = load_world(world)
    settings = Settings.for_world(world, gamma=gamma, p=p, deterministic=deterministic)
    dynamics = Dynamics.of_world(world, settings.gamma, settings.p)
    progress = progress or carry_on
    chances = None if policy is None else _read_policy(world, policy, settings, lambda _: progress(0.0))
    if sweeps is not None and method is None:
        return _after_sweeps(world, dynamics, chances, sweeps, progress)
    if sweeps is not None:
        _require_listable(world, sweeps)
        steps = tuple(_each_sweep(world, dynamics, sweeps, progress))
        last = steps[-1] if steps else _after_sweeps(world, dynamics, None, 0, progress)
        return replace(last, steps=steps)
    if method is None and chances is not None:
        return Solution.of(world, evaluate(dynamics, chances, functools.partial(progress, 0.0)), chances, partial)
    if method is None:
        return Solution.of(world, optimum(dynamics, progress), partial=partial)
    # The exact values come first: where there are none, neither method would end.
    best = Solution.of(world, optimum(dynamics, lambda _: progress(0.0)))
    if method == "value-iteration":
        steps = tuple(_each_sweep(world, dynamics, None, progress))
        return replace(best, steps=steps, note=gap_warning(steps[-1].values, best.values))
    first = evenly(world.legal) if chances is None else chances
    return replace(best, steps=tuple(_each_policy(world, dynamics, first, progress)))


def _refuse_senseless(policy: Policy | None, sweeps: int | None, method: str | None) -> None:
    if sweeps is not None:
        require_whole("sweeps", sweeps, 0, MOST_SWEEPS)
    if method is not None and method not in METHODS:
        raise InputError(f"solve has no method {quoted(method)}. It has {listed(METHODS)}.")
    if method == "value-iteration" and policy is not None:
        raise InputError(
            "value-iteration follows no policy. Leave out the method to evaluate the policy, "
            "or choose policy-iteration to start from it."
        )
    if method == "policy-iteration" and sweeps is not None:
        raise InputError(
            "policy-iteration evaluates each policy exactly, so it takes no sweeps. "
            "Leave out the method to see one policy's values after some sweeps."
        )


def _read_policy(world: World, policy: Policy, settings: Settings, progress: OnProgress) -> Floats:
    if isinstance(policy, Mapping):
        return mapping_chances(world, policy, settings.p)
    if not isinstance(policy, str | PathLike):
        raise InputError(f"A policy is random, optimal, a CSV file or a mapping, not {quoted(policy)}.")
    if isinstance(policy, str) and ("\n" in policy or not ("/" in policy or Path(policy).suffix)):
        return policy_chances(world, policy, settings.gamma, settings.p, progress)
    text = read_text(Path(policy))
    with naming(Path(policy)):
        return sheet_chances(world, text, settings.p)


def _after_sweeps(
    world: World, dynamics: Dynamics, policy: Floats | None, sweeps: int, progress: OnProgress
) -> Solution:
    q, values = np.zeros(world.legal.shape), np.zeros(len(world.states))
    for done in range(sweeps):
        progress(done / sweeps)
        earlier = values
        q, values = sweep(dynamics, earlier, policy)
        if np.array_equal(earlier, values):
            break
    return Solution(world, q, values, best_in_sweep(dynamics, q), policy)


def _each_sweep(world: World, dynamics: Dynamics, sweeps: int | None, progress: OnProgress) -> Iterator[Solution]:
    """That many sweeps of value iteration, or as many as it takes to settle."""
    values = np.zeros(len(world.states))
    for done in count() if sweeps is None else range(sweeps):
        progress(done / (sweeps or done + 100))
        _require_listable(world, done + 1)
        earlier = values
        q, values = sweep(dynamics, earlier)
        yield Solution(world, q, values, best_in_sweep(dynamics, q))
        if sweeps is None and has_settled(earlier, values):
            return


def _each_policy(world: World, dynamics: Dynamics, policy: Floats, progress: OnProgress) -> Iterator[Solution]:
    for done in count():
        _require_listable(world, done + 1)
        pulse = functools.partial(progress, done / (done + 5))
        pulse()
        values = evaluate(dynamics, policy, pulse)
        yield Solution.of(world, values, policy)
        earlier, policy = policy, improved(dynamics, policy, values)
        if np.array_equal(earlier, policy):
            return


def _require_listable(world: World, steps: int) -> None:
    most = min(MOST_LISTED_STEPS, MOST_LISTED_VALUES // world.legal.size)
    if steps > most:
        raise InputError(
            f"A method can list at most {most:,} steps in a world of this size, and this needs more. "
            "Leave out the method to get only the last values."
        )
