"""Q-learning against SARSA beside the cliff."""

import numpy as np

from qcore.batch import run_batches
from qcore.experiments.answer import Answer, Measure, Plot, answer_from, epoch_table, interval
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.experiments.sweep import checked_marks, combinations, lately, step_cap
from qcore.numerals import percent, short
from qcore.settings import METHODS
from qcore.solve import greedy_worth, solve
from qcore.worlds import named_world

_WHY = (
    "Q-learning values the greedy policy, which never falls, so it walks the edge, where an exploring step sometimes "
    "costs 100. SARSA values the policy that it really follows, exploration included, so it keeps its distance."
)
_VERDICTS = {0: "the difference is not significant", 1: "Q-learning earns more", -1: "Q-learning earns less"}


def _cliff(setup: Setup) -> Answer:
    world, epochs = named_world("cliff"), setup.one("epochs")
    marks = sorted({max(1, round(epochs * part / 20)) for part in range(1, 21)})
    given = {name: setup.one(name) for name in ("alpha", "epsilon")}
    settings = combinations(world, method=list(METHODS), seed=setup.seed, max_steps=step_cap(world), **given)
    checked_marks(setup.runs, [epochs])
    batches = dict(
        zip(settings, run_batches(world, list(settings.values()), setup.runs, marks, True, setup.effort), strict=True)
    )
    best = solve(world).start_value
    worths = {b.settings: greedy_worth(world.table(), world.legal, world.gamma, b.q[:, -1]) for b in batches.values()}
    columns: dict[str, Measure] = {
        f"Reward per epoch, last {marks[-1] - [0, *marks][-2]}": lately("reward"),
        "% whose greedy path is the edge": lambda b: np.repeat(
            100.0 * np.isclose(worths[b.settings], best)[:, None], len(marks), axis=1
        ),
    }
    # The first epochs cost hundreds, which would flatten the rest of the plot.
    shown = slice(len(marks) // 7, None)
    lines = {name: estimate(lately("reward")(batch)[:, shown]) for name, batch in batches.items()}
    plot = Plot("Epoch", "Reward per epoch", marks[shown], lines, reference=("Edge path, without exploring", best))
    (q_late, q_edge), (sarsa_late, sarsa_edge) = (
        [m(batches[name])[:, -1] for m in columns.values()] for name in ("Q-learning", "SARSA")
    )
    order = compare(q_late, sarsa_late)
    finding = (
        f"Q-learning's greedy path is the {short(-best)}-step one along the edge in {percent(q_edge.mean() / 100)} "
        f"of runs, SARSA's in {percent(sarsa_edge.mean() / 100)}. While still exploring, Q-learning earns "
        f"{interval(estimate(q_late))} per epoch and SARSA {interval(estimate(sarsa_late))}: "
        f"{_VERDICTS[order]}."
    )
    why = _WHY if order < 0 < compare(q_edge, sarsa_edge) else ""
    return answer_from(world, batches, [plot], epoch_table(batches, columns, [epochs]), finding, why)


CLIFF = Question(
    "The cliff",
    "Sutton and Barto, example 6.6. Beside a cliff, which earns more while it learns: Q-learning or SARSA?",
    {"epochs": [500], "alpha": [0.5], "epsilon": [0.1]},
    _cliff,
)
