"""n-step TD on the long random walk: the early error against α, for each n."""

import math

import numpy as np

from qcore import limits
from qcore.experiments.answer import Answer, Plot, Table, answer_from, interval
from qcore.experiments.exact import value_errors
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import Estimate, compare, estimate
from qcore.learning.settings import Settings
from qcore.runtime.arrays import Floats
from qcore.text.numerals import counted, short

_WHY = (
    "With a small n, the reward at an end gets only a few states further in each episode. With a large n, the target "
    "is nearly the whole return, which is −1 or 1 by luck, so it takes a small α to average that out."
)
_TICK = 0.05


def _walk19(setup: Setup) -> Answer:
    world, epochs, gamma = setup.world, setup.one("epochs"), setup.one("gamma")
    ns, alphas = sorted(set(setup.values["n_step"])), setup.several("alpha")
    limits.at_most(epochs, limits.SWEEP_RESULTS, "episodes")
    learners: dict[str, Settings] = {}
    for each in setup.learners(method="td", n_step=ns, alpha=alphas, gamma=gamma).values():
        learners[_name(each.n_step, each.alpha)] = each
    batches = setup.follow(learners, 1, range(1, epochs + 1), keep_q=True)
    errors: dict[int, Floats] = {}  # [run, α]
    for n in ns:
        errors[n] = np.column_stack([value_errors(world, batches[_name(n, alpha)]).mean(axis=1) for alpha in alphas])

    lines = {n: estimate(each) for n, each in errors.items()}
    places = {n: int(line.mean.argmin()) for n, line in lines.items()}
    least = {n: errors[n][:, place] for n, place in places.items()}
    best = min(ns, key=lambda n: least[n].mean())
    finding = f"Over the first {counted(epochs, 'episode')}, the least error, {interval(estimate(least[best]))}, "
    finding += f"is at {_name(best, alphas[places[best]])}."
    ends = [n for n in dict.fromkeys([ns[0], ns[-1]]) if n != best]
    for n in ends:
        finding += f" The best for n = {n:,} is {short(least[n].mean(), 3)}, at α = {short(alphas[places[n]])}."
    in_between = len(ends) == 2 and all(compare(least[n], least[best], 2 * len(ns)) > 0 for n in ends)
    if in_between:
        finding += " An n in between does significantly better than either extreme."
    why = _WHY if in_between and places[ns[-1]] < places[ns[0]] and gamma == 1 else ""

    title = f"RMS error, first {counted(epochs, 'episode')}"
    named = {f"n = {n:,}": line for n, line in lines.items()}
    plot = Plot("Learning rate α", "RMS error", alphas, named, y_range=_range(list(lines.values())))
    rows: list[list[str | Estimate]] = []
    for n in ns:
        rows.append([_name(n, alphas[places[n]]), estimate(least[n])])
    return answer_from(world, batches, [plot], Table(["Best α for each n", title], rows), finding, why)


def _name(n: int | None, alpha: float | str | None) -> str:
    return f"n = {n:,}, α = {short(float(alpha or 0), 12)}"


def _range(lines: list[Estimate]) -> tuple[float, float]:
    """Up to just beyond the worst line's best, so that every line shows and the valleys can be told apart."""
    bests = [float(line.mean.min()) for line in lines]
    low, high = 0.98 * min(bests), 1.02 * max(*bests, 2 * min(bests))
    return math.floor(low / _TICK) * _TICK, math.ceil(high / _TICK) * _TICK


WALK19 = Question(
    "n steps",
    "Figure 7.2. On a random walk of 19 states, how many rewards should TD sum before it looks ahead?",
    {
        "epochs": [10],
        "n_step": [2**power for power in range(10)],
        "alpha": [tenths / 10 for tenths in range(1, 11)],
        "gamma": [1],
    },
    _walk19,
    own_world="walk19",
    runs=100,
)
