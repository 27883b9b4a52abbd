"""Q-learning against SARSA beside the cliff."""

import numpy as np

from qcore.experiments import reasons
from qcore.experiments.answer import Answer, Plot, answer_from, curves, interval, summary_table
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.experiments.sweep import lately, middles, since
from qcore.runtime.arrays import Flags, Floats
from qcore.text.numerals import counted, percent
from qcore.worlds.world import World

_WHY = (
    "Q-learning values the greedy policy, which never falls, so it walks the edge, where an exploring step sometimes "
    "costs 100. SARSA values the policy that it really follows, exploration included, so it keeps its distance."
)
_VERDICTS = {0: "the difference is not significant", 1: "Q-learning earns more", -1: "Q-learning earns less"}
_FIRST_EPOCHS = range(1, 10)
_FLOOR = -100


def _cliff(setup: Setup) -> Answer:
    world, epochs = setup.world, setup.one("epochs")
    span = max(1, epochs // 5)
    learners = setup.learners(method=["sarsa", "q-learning"], **setup.ones("alpha", "epsilon"))
    # Falls make single epochs noisy, so after the first few each point is a mean over several.
    batches = setup.follow(learners, 50, [*_FIRST_EPOCHS, max(1, epochs - span)], keep_q=True)
    shortest = reasons.fewest_steps(world)
    late: dict[str, Floats] = {}
    edge: dict[str, Floats] = {}
    for name, batch in batches.items():
        late[name] = since(batch, "reward", epochs - span)
        edge[name] = np.where(_arrives(world, batch.q[:, -1], shortest), 100.0, 0.0)

    lines = curves(batches, lately("reward"))
    # The first epochs cost thousands, which would flatten the rest.
    worst = min(float(each.mean()) for each in late.values())
    floor = min(_FLOOR, round(1.5 * worst, -1))
    marks, reference = middles(batches["SARSA"].marks), ("The edge, without exploring", -shortest)
    plot = Plot("Episode", "Reward per episode", marks, lines, reference=reference, y_range=(floor, 0))
    order = compare(late["Q-learning"], late["SARSA"])
    finding = (
        f"In the last {counted(span, 'episode')}, Q-learning earns {interval(estimate(late['Q-learning']))} "
        f"per episode and SARSA {interval(estimate(late['SARSA']))}: {_VERDICTS[order]}. "
        f"Q-learning's greedy path is the {shortest}-step one along the edge in "
        f"{percent(edge['Q-learning'].mean() / 100)} of runs, SARSA's in {percent(edge['SARSA'].mean() / 100)}."
    )
    why = _WHY if order < 0 < compare(edge["Q-learning"], edge["SARSA"]) and setup.one("epsilon") > 0 else ""
    columns = {
        "Reward in the first episode": {name: batch.reward[:, 0] for name, batch in batches.items()},
        f"Reward per episode, last {span:,}": late,
        "% whose greedy path is the edge": edge,
    }
    return answer_from(world, batches, [plot], summary_table(columns), finding, why)


def _arrives(world: World, qs: Floats, steps: int) -> Flags:
    """Whether each table's greedy path ends with this step, and meets no tie on the way."""
    table, runs = world.table(), np.arange(len(qs))
    states, is_sure = np.full(len(qs), world.starts[0][0]), np.ones(len(qs), bool)
    for _ in range(steps):
        values = qs[runs, states]
        is_sure &= (values == values.max(axis=1, keepdims=True)).sum(axis=1) == 1
        outcomes = states * values.shape[1] + values.argmax(axis=1), 0
        states, ends = table.next_states[outcomes], table.terminals[outcomes]
    return np.asarray(is_sure & (ends > 0))


CLIFF = Question(
    "The cliff",
    "Example 6.6. Beside a cliff, which earns more while it learns: Q-learning or SARSA?",
    {"epochs": [500], "alpha": [0.5], "epsilon": [0.1]},
    _cliff,
    own_world="cliff",
    runs=50,
)
