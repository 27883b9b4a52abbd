"""Maximization bias: how often Q-learning and Double Q take the action that only looks good."""

import numpy as np

from qcore.errors import InputError
from qcore.experiments.answer import Answer, Plot, answer_from, curves, summary_table
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare
from qcore.experiments.sweep import epochs_at, lately, middles, since
from qcore.runs.batch import Batch
from qcore.runtime.arrays import Floats
from qcore.text.numerals import counted, percent

_WHY = (
    "Every action in B loses on average, but the largest of ten noisy estimates is usually above 0, and Q-learning "
    "takes that for the value of going left. Double Q picks the action with one table and values it with the other, "
    "so luck in one does not count."
)
_FIRST_EPOCHS = range(1, 30)  # each has a point of its own, since the share changes quickly there
_POINTS = 30
_VERDICTS = {
    0: "Overall, the two do not differ significantly.",
    1: "Overall, Q-learning goes left more often.",
    -1: "Overall, Double Q goes left more often.",
}


def _left(batch: Batch) -> Floats:
    """In percent. An episode takes one step by the right, and two by the left."""
    return 100 * (lately("steps")(batch) - 1)


def _bias(setup: Setup) -> Answer:
    if setup.max_steps < 2:
        raise InputError("An episode that goes left takes two steps, so the step cap must be at least 2.")
    epochs, given = setup.one("epochs"), setup.ones("alpha", "epsilon", "gamma")
    batches = setup.follow(setup.learners(method=["q-learning", "double-q"], **given), _POINTS, _FIRST_EPOCHS)
    lines, marks = curves(batches, _left), batches["Q-learning"].marks
    least = given["epsilon"] / 2
    reference = ("By exploring alone", 100 * least)
    plot = Plot("Episode", "% of episodes that go left", middles(marks), lines, reference=reference, y_range=(0, 100))

    plain, double = lines["Q-learning"].mean / 100, lines["Double Q"].mean / 100
    peak = int(plain.argmax())
    overall = {name: 100 * (since(batch, "steps", 0) - 1) for name, batch in batches.items()}
    order = compare(overall["Q-learning"], overall["Double Q"])
    finding = (
        f"Q-learning's share of left peaks at {percent(plain[peak])} in {epochs_at(marks, peak)}, and ends at "
        f"{percent(plain[-1])}. Double Q's starts at {percent(double[0])}, and ends at {percent(double[-1])}. "
        f"Exploring alone accounts for {percent(least)}. {_VERDICTS[order]}"
    )
    shares = {name: _left(batch) for name, batch in batches.items()}
    columns = {}
    for place in sorted({0, peak, len(marks) - 1}):
        columns[f"% left in {epochs_at(marks, place)}"] = {name: each[:, place] for name, each in shares.items()}
    columns[f"% left over {counted(epochs, 'episode')}"] = overall
    prefers_left = compare(shares["Q-learning"][:, peak], np.full(setup.runs, 50), len(marks)) > 0
    why = _WHY if order > 0 and prefers_left else ""
    return answer_from(setup.world, batches, [plot], summary_table(columns), finding, why)


BIAS = Question(
    "Max bias",
    "Example 6.7. Going left loses 0.1 on average, but with much noise. How often do Q-learning and Double Q go there?",
    {"epochs": [300], "alpha": [0.1], "epsilon": [0.1], "gamma": [1]},
    _bias,
    own_world="bias",
    runs=1000,
)
