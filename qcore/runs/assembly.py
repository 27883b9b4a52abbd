"""Puts the loop's parts together for a world and its settings, over a learner's memory."""

import math
from typing import NamedTuple

import numpy as np

from qcore.errors import InputError
from qcore.learning import exploration
from qcore.learning.agent import Agent
from qcore.learning.exploration import Strategy
from qcore.learning.features import FeatureTable, features_of
from qcore.learning.first_values import first_values
from qcore.learning.ledger import new_ledger
from qcore.learning.method import Rule, Setup
from qcore.learning.progress import Progress
from qcore.learning.schedules import schedule_for
from qcore.learning.scores import Scores, Sums, Totals
from qcore.learning.settings import Settings
from qcore.learning.values import Linear, Tabular, Values
from qcore.runs.course import Course
from qcore.runtime.arrays import Floats
from qcore.runtime.memory import Memory
from qcore.text.files import naming
from qcore.worlds.environments import (
    Environment,
    LibraryEnvironment,
    log_environment,
    table_environment,
)
from qcore.worlds.world import World

DIVERGED = 1e30  # far beyond any true value, and far from overflowing
_KINDS = {"max-first": exploration.GREEDY, "epsilon-greedy": exploration.GREEDY, "ucb": exploration.UCB}
_NO_LEDGER = new_ledger()


class Parts(NamedTuple):
    environment: Environment
    agent: Agent
    rule: Rule
    scores: Scores


def setup_of(world: World, settings: Settings, memory: Memory) -> Setup:
    return Setup(world, settings, memory, first_values(world, settings.q0, settings.learner.learns).table)


def assemble(world: World, settings: Settings, memory: Memory, curve_points: int, bound: float) -> Parts:
    setup, table = setup_of(world, settings, memory), world.table(settings.p)
    agent = Agent(
        values=_values(setup),
        strategy=_strategy(world, settings, memory),
        schedule=schedule_for(settings.rate),
        progress=memory.record("progress", Progress),
        ledger=_NO_LEDGER,
        action_counts=table.action_counts,
        visits=memory.integers("visits", world.legal.shape),
        counts=memory.integers("counts", setup.first_values.shape),
        learns_v=settings.learner.learns == "V",
        alpha_decay=settings.alpha_decay,
        epsilon_decay=settings.epsilon_decay,
        bound=float(bound),
    )
    scores = Scores(
        memory.record("sums", Sums),
        memory.records("curve", Totals, curve_points),
        table.start_states,
        table.start_chances,
        table.start_total,
    )
    return Parts(_environment(world, settings), agent, settings.learner.build(setup), scores)


def checked(course: Course) -> Course:
    """A bad policy is refused now, not when its stage is reached."""
    for stage in course.stages:
        if stage.settings.policy != "random":
            policy_odds(stage.world, stage.settings)
    return course


def feature_table(world: World, settings: Settings) -> FeatureTable:
    with naming("The features"):
        return features_of(world, settings.features, settings.learner.learns)


def first_estimates(world: World, settings: Settings) -> Floats:
    """Every value before any learning, in no order."""
    if settings.has_features:
        table = feature_table(world, settings)
        return table.values(np.array(settings.weights or [0.0] * len(table.names))).ravel()
    first = first_values(world, settings.q0, settings.learner.learns).table
    return first[np.isfinite(first)]


def _environment(world: World, settings: Settings) -> Environment:
    if world.library is not None:
        return LibraryEnvironment(world.library(settings.deterministic, settings.p), settings.max_steps)
    if world.script is None:
        return table_environment(world, settings.p, settings.max_steps)
    # A method that waits for the end of an epoch would otherwise drop the last one.
    return log_environment(world, settings.draws_in_logs, settings.learner.waiting(1) > 0)


def _values(setup: Setup) -> Values:
    world, settings, memory, first = setup
    if not settings.has_features:
        return Tabular(memory.floats("values", first.shape, first))
    table = feature_table(world, settings)
    if settings.weights and len(settings.weights) != len(table.names):
        raise InputError(f"There are {len(table.names):,} features, but {len(settings.weights):,} first weights.")
    weights = memory.floats("weights", len(table.names), settings.weights or 0.0)
    column_counts = np.minimum(world.table(settings.p).action_counts, first.shape[1])
    return Linear(weights, column_counts, table.firsts, table.ends, table.features, table.amounts)


def _strategy(world: World, settings: Settings, memory: Memory) -> Strategy:
    is_weighted = settings.strategy == "weighted" and settings.k != 1
    kind = exploration.WEIGHTED if is_weighted else _KINDS.get(settings.strategy, exploration.FIXED)
    return Strategy(
        kind=kind,
        log_k=math.log(settings.k),
        epsilon=settings.epsilon if settings.strategy == "epsilon-greedy" else 0.0,
        bonus_weight=settings.ucb,
        policy=policy_odds(world, settings) if kind == exploration.FIXED else np.zeros((0, 0)),
        keeps_odds=not settings.has_features and (is_weighted or settings.epsilon_decay == 1),
        odds=memory.floats("odds", world.legal.shape),
        totals=memory.floats("odds totals", len(world.states)),
        is_current=memory.integers("odds are current", len(world.states)),
    )


def policy_odds(world: World, settings: Settings) -> Floats:
    if settings.policy == "random" or settings.why_idle("policy", world):
        return world.derived("even odds", lambda: world.legal.astype(float))
    from qcore.planning.policies import policy_chances

    arguments = (settings.policy, settings.gamma, settings.p)
    with naming("The policy"):
        return world.derived(("policy", *arguments), lambda: np.ascontiguousarray(policy_chances(world, *arguments)))
