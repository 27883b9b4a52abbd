"""TD against Monte Carlo on the five-state random walk."""

from collections.abc import Mapping

import numpy as np

from qcore.experiments.answer import Answer, Plot, answer_from, interval, summary_table
from qcore.experiments.exact import exact_values, value_errors
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.learning.settings import PARAMETERS
from qcore.runs.batch import Batch
from qcore.runtime.arrays import Floats
from qcore.text.numerals import counted
from qcore.worlds.world import World

_WHY = (
    "A return here is all or nothing, so Monte Carlo's targets are as noisy as can be, and it needs a small α, which "
    "is slow. TD's target is a neighbour's estimate, which varies far less, so it can afford a larger one."
)
_VERDICTS = {0: "the difference is not significant", 1: "TD is closer", -1: "Monte Carlo is closer"}


def _walk(setup: Setup) -> Answer:
    world, epochs, shared = setup.world, setup.one("epochs"), setup.ones("q0", "gamma")
    learners = {}
    for label, rates, method in (
        ("TD", "alpha", {"method": "td"}),
        ("MC", "mc_alpha", {"method": "mc-prediction", "every_visit": True}),
    ):
        for each in setup.learners(alpha=setup.values[rates], **method, **shared).values():
            learners[f"{label}, {PARAMETERS['alpha'].phrase(each.alpha)}"] = each
    moments = sorted({0, 1, min(10, epochs), epochs})
    batches = setup.follow(learners, 200, moments, keep_q=True)
    errors = {name: value_errors(world, batch) for name, batch in batches.items()}
    td = [name for name in batches if learners[name].method == "td"]
    mc = [name for name in batches if name not in td]

    lines = {name: estimate(each) for name, each in errors.items()}
    plots = [
        _estimates(world, batches, td[len(td) // 2], moments),
        Plot("Episodes", "RMS error of V", batches[td[0]].marks.tolist(), lines, dashed=mc),
    ]
    last = {name: each[:, -1] for name, each in errors.items()}
    best_td, best_mc = _least(last, td), _least(last, mc)
    order = compare(last[best_mc], last[best_td], len(td) * len(mc))
    finding = (
        f"After {counted(epochs, 'episode')}, the least error is {interval(estimate(last[best_td]))} for {best_td}, "
        f"and {interval(estimate(last[best_mc]))} for {best_mc}: {_VERDICTS[order]}."
    )
    td_rate, mc_rate = learners[best_td].rate, learners[best_mc].rate
    affords_more = isinstance(td_rate, float) and isinstance(mc_rate, float) and td_rate > mc_rate
    why = _WHY if order > 0 and affords_more and shared["gamma"] == 1 else ""
    table = summary_table({f"RMS error after {counted(epochs, 'episode')}": last})
    return answer_from(world, batches, plots, table, finding, why)


def _estimates(world: World, batches: Mapping[str, Batch], name: str, moments: list[int]) -> Plot:
    batch, inner = batches[name], np.flatnonzero(world.legal[:, 0])
    lines = {}
    for moment in moments:
        values = batch.q[:, np.searchsorted(batch.marks, moment), :, 0]
        lines[counted(moment, "episode")] = estimate(values[:, inner])
    truth = ("True values", exact_values(world, batch.settings)[inner])
    names = [world.states[state] for state in inner]
    return Plot("State", f"V learned by {name}", inner.tolist(), lines, reference=truth, x_names=names)


def _least(errors: Mapping[str, Floats], names: list[str]) -> str:
    return min(names, key=lambda name: errors[name].mean())


WALK = Question(
    "TD or MC",
    "Example 6.2. On a random walk of five states, which gets closer to the true values: TD or Monte Carlo?",
    {"epochs": [100], "alpha": [0.05, 0.1, 0.15], "mc_alpha": [0.01, 0.02, 0.03, 0.04], "q0": [0.5], "gamma": [1]},
    _walk,
    own_world="walk",
    runs=100,
)
