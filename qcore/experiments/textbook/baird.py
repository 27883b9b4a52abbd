"""Baird's counterexample: Q-learning's weights grow without bound, though nothing is ever paid."""

import numpy as np

from qcore.experiments.answer import Answer, Plot, answer_from, epoch_table
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.experiments.sweep import divergence
from qcore.runs.assembly import feature_table
from qcore.runs.batch import Batch
from qcore.runs.readings import RUNAWAY
from qcore.runtime.arrays import Floats
from qcore.text.numerals import short
from qcore.worlds.world import World

_WHY = (
    "Three things meet: states share weights, targets rest on other estimates, and Q-learning values the greedy "
    "policy while another is followed. Raising one value raises its own target, and the step that would pull that "
    "back is seldom taken. SARSA has the same features, but values the policy that it follows."
)
# Those of the action `solid`. The first six play the same part, so their lines would cover one another.
_BOOKS_WEIGHTS = {"w1 to w6 (mean)": slice(0, 6), "w7": slice(6, 7), "w8": slice(7, 8)}
_LARGEST = "Largest weight, in size"


def weights_of(world: World, batch: Batch) -> Floats:
    """[run, mark, weight], and NaN once a run has been stopped.

    Each update adds a multiple of one entry's features, so the weights are those nearest the first that give this Q.
    """
    first = np.array(batch.settings.weights)
    features = feature_table(world, batch.settings).dense().reshape(-1, len(first))
    moved = batch.q.reshape(*batch.steps.shape, -1) - features @ first
    return np.where(batch.diverged[..., None], np.nan, first + moved @ np.linalg.pinv(features).T)


def _baird(setup: Setup) -> Answer:
    world, steps = setup.world, setup.one("steps")
    moments = sorted({0, steps // 4, steps})
    learners = setup.learners(method=["q-learning", "sarsa"], **setup.ones("alpha", "gamma"))
    batches = setup.follow(learners, 100, moments, keep_q=True)
    weights = {batch.settings: weights_of(world, batch) for batch in batches.values()}

    def largest(batch: Batch) -> Floats:
        sizes: Floats = np.abs(weights[batch.settings]).max(axis=2)
        return sizes

    batch = batches["Q-learning"]
    marks, each_weight = batch.marks.tolist(), {}
    for name, places in _BOOKS_WEIGHTS.items():
        each_weight[name] = estimate(weights[batch.settings][..., places].mean(axis=2))
    plots = [
        Plot("Steps", "Q-learning's weights for solid", marks, each_weight),
        Plot("Steps", _LARGEST, marks, {name: estimate(largest(each)) for name, each in batches.items()}, log_y=True),
    ]
    fates = {name: _fate(each, largest(each)) for name, each in batches.items()}
    finding = "Nothing is paid, so every true value is 0. "
    for name, (_, words) in fates.items():
        finding += f"{name} {words}. "
    why = _WHY if fates["Q-learning"][0] and not fates["SARSA"][0] else ""
    table = epoch_table(batches, {_LARGEST: largest}, moments, by_steps=True)
    return answer_from(world, batches, plots, table, (finding + divergence(batches)).strip(), why, by_steps=True)


def _fate(batch: Batch, largest: Floats) -> tuple[bool, str]:
    """Whether the weights run away, and that in words."""
    if batch.diverged.any():
        return (
            True,
            f"diverges: a run's weights grow too large to go on by step {batch.steps[batch.diverged].min():,.0f}",
        )
    first, halfway, last = largest[:, 0], largest[:, largest.shape[1] // 2], largest[:, -1]
    course = f"its largest weight goes from {short(first.mean())} to {short(last.mean(), 3)}"
    if last.mean() > RUNAWAY * first.mean() and (last > halfway).all():
        return True, f"diverges: {course}, and is still growing"
    if compare(last, first) > 0 and compare(last, halfway) > 0:
        return False, f"is drifting away: {course}"
    return False, f"shows no sign of diverging: {course}"


BAIRD = Question(
    "Divergence",
    "Figure 11.1, with Q-learning. No step is ever paid, and the features can fit that exactly. Do the weights settle?",
    {"steps": [20_000], "alpha": [0.01], "gamma": [0.99]},
    _baird,
    own_world="baird",
    runs=20,
)
