"""A free sweep: every combination of some settings, over many seeds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from qcore import limits
from qcore.batch import Batch, Effort, run_batches
from qcore.experiments.answer import AVERAGES, Answer, Measure, Plot, answer_from, epoch_table
from qcore.experiments.statistics import compare, estimate
from qcore.kernel import Floats
from qcore.numerals import counted, percent, require_whole, short
from qcore.settings import TITLES, Settings, new_seed
from qcore.solve import UnboundedError, best_values, greedy_worth, solve
from qcore.worlds.world import World

DEFAULT_RUNS = 200
_CURVE_POINTS, _MOST_Q_VALUES = 20, 30_000_000
_SYMBOLS = {"p": "p", "alpha": "α", "gamma": "γ"}
DISTANCE, WORTH = "V's error (RMS)", "Greedy policy's worth"


def step_cap(world: World) -> int:
    """Lower than a single run's, since thousands of runs may each be stuck in a loop."""
    return min(Settings.max_steps, 1000 * len(world.states))


def combinations(world: World, most: int = limits.SWEEP_SETTINGS, **given: Any) -> dict[str, Settings]:
    """Named settings for each combination of the lists among `given`. Those that come to the same count once."""
    lists = {name: values if isinstance(values, list | tuple) else [values] for name, values in given.items()}
    lists["seed"] = [new_seed()] if given.get("seed") is None else lists["seed"]
    limits.at_most(math.prod(map(len, lists.values())), 20 * most, "combinations of settings")
    found: dict[Settings, None] = {}
    for values in product(*lists.values()):
        each = Settings.for_world(world, **dict(zip(lists, values, strict=True)))
        idle = {
            name: getattr(Settings, name)
            for name, user in (("k", "weighted"), ("epsilon", "epsilon-greedy"))
            if each.strategy != user
        }
        found[replace(each, **idle)] = None
    limits.at_most(len(found), most, "settings")
    varying = {name for name in Settings.__dataclass_fields__ if len({getattr(each, name) for each in found}) > 1}
    return {_name(each, varying): each for each in found}


def run_all(
    world: World, settings: Mapping[str, Settings], runs: int, epochs: Sequence[int], effort: Effort | None = None
) -> dict[str, Batch]:
    marks = checked_marks(runs, epochs)
    return dict(zip(settings, run_batches(world, list(settings.values()), runs, marks, effort=effort), strict=True))


def checked_marks(runs: int, epochs: Sequence[int]) -> list[int]:
    require_whole("The number of runs", runs, 1, limits.SWEEP_RESULTS)
    for count in epochs:
        require_whole("The number of epochs", count, 1, limits.EPOCHS)
    return sorted(set(epochs))


def sweep(
    world: World, settings: Mapping[str, Settings], runs: int, epochs: Sequence[int], effort: Effort | None = None
) -> Answer:
    """Learning curves, with the distance from the exact values and the greedy policy's exact worth."""
    effort, asked = effort or Effort(), checked_marks(runs, epochs)
    marks = sorted({*asked, *np.linspace(0, asked[-1], _CURVE_POINTS + 1).round().astype(int).tolist()} - {0})
    exact = world.has_model and runs * len(marks) * world.legal.size <= _MOST_Q_VALUES
    batches: dict[str, Batch] = {}
    judged: dict[Settings, tuple[Floats, Floats]] = {}
    # One setting at a time, so that only one setting's Q tables are held.
    for number, (name, each) in enumerate(settings.items()):
        [batch] = run_batches(world, [each], runs, marks, exact, effort.share(number, len(settings)))
        judged[each] = _judged(world, batch) if exact else (np.full(batch.steps.shape, np.nan),) * 2
        batches[name] = replace(batch, q=np.zeros(0))
    against_exact: dict[str, Measure] = {
        DISTANCE: lambda b: judged[b.settings][0],
        WORTH: lambda b: judged[b.settings][1],
    }
    against_exact = {
        title: m for title, m in against_exact.items() if any(np.isfinite(m(b)).any() for b in batches.values())
    }
    curves = {"Reward per epoch": lately("reward"), "Steps per epoch": lately("steps")} | against_exact
    plots = [
        Plot("Epoch", title, marks, {name: estimate(m(b)) for name, b in batches.items()})
        for title, m in curves.items()
    ]
    table = epoch_table(batches, AVERAGES | against_exact, asked)
    finding = _leader(batches)
    if not exact:
        reason = (
            "its table of transitions is not known"
            if not world.has_model
            else "this many Q tables would not fit in memory"
        )
        finding += f" There is no comparison with exact values, because {reason}."
    elif (endless := np.mean([np.isnan(worth[:, -1]) for _, worth in judged.values()])) > 0:
        finding += (
            f" {percent(float(endless))} of the final greedy policies may never end an epoch; "
            "with γ = 1 they have no worth, and are left out of it."
        )
    return answer_from(world, batches, plots, table, finding)


def lately(total: str) -> Measure:
    """The mean for each epoch since the mark before."""
    return lambda batch: np.diff(getattr(batch, total), prepend=0) / np.diff(batch.marks, prepend=0)


def _judged(world: World, batch: Batch) -> tuple[Floats, Floats]:
    settings, qs = batch.settings, batch.q.reshape(-1, *world.legal.shape)
    worth = greedy_worth(world.table(settings.p), world.legal, settings.gamma, qs).reshape(batch.steps.shape)
    try:
        errors = best_values(batch.q, world.legal) - solve(world, gamma=settings.gamma, p=settings.p).values
    except UnboundedError:
        return np.full_like(worth, np.nan), worth
    return np.sqrt((errors[..., world.legal[:, 0]] ** 2).mean(axis=-1)), worth


def _leader(batches: Mapping[str, Batch]) -> str:
    rewards = {name: batch.reward_per_epoch[:, -1] for name, batch in batches.items()}
    best, *others = sorted(rewards, key=lambda name: -rewards[name].mean())
    opening = (
        f"Over {counted(int(batches[best].marks[-1]), 'epoch')}, "
        f"{best} earned {short(rewards[best].mean(), 3)} per epoch"
    )
    if not others:
        return opening + "."
    close = [name for name in others if compare(rewards[best], rewards[name], math.comb(len(rewards), 2)) <= 0]
    if close:
        return f"{opening}, the most, but not significantly more than {'; '.join(close)}."
    return f"{opening}, significantly more than {'every other setting' if len(others) > 1 else others[0]}."


def _name(settings: Settings, varying: set[str]) -> str:
    parts = [TITLES[settings.method]] if "method" in varying else []
    if varying & {"strategy", "k", "epsilon"} or not varying:
        parts.append(settings.exploration)
    values = {name: getattr(settings, name) for name in _SYMBOLS if name in varying}
    return ", ".join(
        parts + [f"{_SYMBOLS[name]} = {'default' if v is None else short(v, 12)}" for name, v in values.items()]
    )
