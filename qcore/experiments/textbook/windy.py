"""SARSA's finished episodes against its steps, in the windy gridworld."""

import numpy as np

from qcore.experiments import reasons
from qcore.experiments.answer import Answer, Plot, answer_from, curves, interval, summary_table
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.experiments.sweep import since
from qcore.text.numerals import counted, short

_VERDICTS = {0: "the pace does not change significantly", 1: "the curve steepens", -1: "the curve flattens"}
_WHY = (
    "Every step costs 1, so actions that have been tried look worse than those that have not, and SARSA is pushed "
    "on until it finds the goal. Its exploring steps keep its episodes longer than the shortest way."
)


def _windy(setup: Setup) -> Answer:
    steps, given = setup.one("steps"), setup.ones("alpha", "epsilon", "gamma")
    quarter = max(1, steps // 4)
    [settings] = setup.learners(method="sarsa", **given).values()
    batches = setup.follow({"SARSA": settings}, 200, [0, quarter, steps - quarter])
    batch, shortest = batches["SARSA"], reasons.fewest_steps(setup.world)
    early = batch.epochs[:, np.searchsorted(batch.marks, quarter)]
    late = since(batch, "epochs", steps - quarter) * quarter
    order = compare(late, early)
    finding = (
        f"SARSA finishes {interval(estimate(batch.epochs[:, -1]))} episodes in {counted(steps, 'step')}: "
        f"{short(early.mean(), 3)} in the first {quarter:,} and {short(late.mean(), 3)} in the last, "
        f"so {_VERDICTS[order]}."
    )
    why = ""
    if late.any():
        length = quarter / late.mean()
        finding += f" By then an episode takes {short(length, 3)} steps; the shortest way takes {shortest}."
        if order > 0 and settings.epsilon > 0 and settings.gamma > 0 and length > shortest:
            why = _WHY
    columns = {
        "Episodes finished": batch.epochs[:, -1],
        f"In the first {counted(quarter, 'step')}": early,
        f"In the last {counted(quarter, 'step')}": late,
    }
    table = summary_table({title: {"SARSA": values} for title, values in columns.items()})
    plot = Plot("Steps", "Episodes finished by SARSA", batch.marks.tolist(), curves(batches, lambda each: each.epochs))
    return answer_from(setup.world, batches, [plot], table, finding, why, by_steps=True)


WINDY = Question(
    "Wind",
    "Example 6.5. In the windy gridworld, does SARSA get to the goal more and more quickly?",
    {"steps": [8000], "alpha": [0.5], "epsilon": [0.1], "gamma": [1]},
    _windy,
    own_world="windy",
    runs=50,
)
