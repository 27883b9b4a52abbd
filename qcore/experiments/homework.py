"""The homework's experimental questions: each one's set-up, and the finding that its data give."""

from itertools import pairwise
from typing import Any

import numpy as np

from qcore import limits
from qcore.experiments import reasons
from qcore.experiments.answer import AVERAGES, NONZERO, Answer, Measure, Plot, Table, answer_from, epoch_table, measures
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.runs.batch import Batch
from qcore.runtime.arrays import Floats
from qcore.text.numerals import counted, percent, short

_THREE = ["max-first", "random", "weighted"]


def _max_first(setup: Setup) -> Answer:
    marks = setup.several("epochs")
    batches = setup.run(strategy="max-first")
    [batch] = batches.values()
    firsts = batch.start_valued_epoch
    columns: dict[str, Measure] = {
        "Non-zero Q values": lambda batch: batch.nonzero.astype(float),
        "% of runs whose start has a value": lambda batch: (
            100.0 * ((firsts > 0)[:, None] & (firsts[:, None] <= batch.marks))
        ),
    }
    plots = [
        Plot("Epochs", title, marks, {"Max-first": estimate(measure(batch))}) for title, measure in columns.items()
    ]
    growth = _change(batch.nonzero[:, 0], batch.nonzero[:, -1])
    finding = (
        f"Between epochs {marks[0]} and {marks[-1]}, the number of non-zero Q values {growth}, "
        f"out of {setup.world.legal.sum():,}. "
    )
    valued = float((firsts > 0).mean())
    if valued > 0.5:
        median = np.sort(np.where(firsts > 0, firsts, limits.EPOCHS))[(len(firsts) - 1) // 2]
        finding += (
            f"The start first gets a value in epoch {median} (the median; "
            f"the earliest was {firsts[firsts > 0].min()}), and "
        )
    else:
        finding += "The start usually needs longer than this: "
    finding += f"{percent(valued)} of runs have one by epoch {marks[-1]}."
    return answer_from(
        setup.world,
        batches,
        plots,
        epoch_table(batches, columns, marks),
        finding,
        reasons.why_the_start_waits(setup.world),
    )


def _random_against_max_first(setup: Setup) -> Answer:
    batches, columns = setup.run(strategy=["max-first", "random"]), measures(setup.world)
    greedy, random = (
        {title: measure(batch)[:, -1] for title, measure in columns.items()} for batch in batches.values()
    )
    filled = _against(random[NONZERO], greedy[NONZERO], "%")
    per_epoch = _against(random["Reward per epoch"], greedy["Reward per epoch"])
    per_step = _against(random["Reward per step"], greedy["Reward per step"])
    finding = (
        f"After {counted(max(setup.values['epochs']), 'epoch')}, the share of the Q table that is non-zero {filled}. "
        f"Reward per epoch {per_epoch}. Reward per step {per_step}."
    )
    holds = all(compare(random[title], greedy[title]) > 0 for title in (NONZERO, "Steps per epoch"))
    plots = [setup.by_epoch(batches, title) for title in (NONZERO, "Reward per epoch", "Reward per step")]
    table = epoch_table(batches, columns, sorted(set(setup.values["epochs"])))
    why = reasons.why_greed_learns_less(setup.world) if holds else ""
    return answer_from(setup.world, batches, plots, table, finding, why)


def _k_sweep(setup: Setup) -> Answer:
    ks, epochs = setup.several("k"), setup.one("epochs")
    batches = setup.run(strategy=["weighted", "random"], k=ks)
    *weighted, random = batches.values()
    results = {
        title: np.hstack([measure(batch) for batch in weighted]) for title, measure in measures(setup.world).items()
    }
    plots = [Plot("k", title, ks, {"Weighted": estimate(values)}, log_x=True) for title, values in results.items()]
    trends = {title: compare(values[:, -1], values[:, 0]) for title, values in results.items()}
    finding = ""
    if 1 in ks and all(
        (getattr(weighted[ks.index(1)], name) == getattr(random, name)).all() for name in ("steps", "reward")
    ):
        finding = "At k = 1 every run is identical to the random strategy's. "
    ends = {
        title: _change(values[:, 0], values[:, -1], "%" if title.startswith("%") else "")
        for title, values in results.items()
    }
    finding += (
        f"From k = {short(ks[0])} to {short(ks[-1])}, the number of steps per epoch {ends['Steps per epoch']}, "
        f"reward per step {ends['Reward per step']}, and the non-zero share of Q {ends[NONZERO]}. "
    )
    rewards = results["Reward per epoch"]
    peak = int(rewards.mean(axis=0).argmax())
    peaks = all(compare(rewards[:, peak], rewards[:, end], 2 * len(ks)) > 0 for end in (0, -1))
    if peaks:
        finding += (
            f"Reward per epoch is highest in between: {short(rewards[:, peak].mean(), 3)} at k = {short(ks[peak])}."
        )
    else:
        finding += f"Reward per epoch {ends['Reward per epoch']}."
    trade = trends["Steps per epoch"] < 0 and trends[NONZERO] < 0
    if trade:
        finding += " The trade-off: a higher k finishes sooner, but learns less of the world."
    why = reasons.why_greed_learns_less(setup.world) if trade else ""
    if trade and peaks:
        why += " " + reasons.why_reward_peaks(setup.world)
    return answer_from(
        setup.world, batches, plots, epoch_table(batches, measures(setup.world), [epochs]), finding, why.strip()
    )


def _strategies_under_noise(setup: Setup) -> Answer:
    batches = setup.run(strategy=_THREE, k=setup.one("k"), p=setup.one("p"))
    marks = sorted(set(setup.values["epochs"]))
    orders: dict[str, list[str]] = {}
    for place, mark in enumerate(marks):
        rewards = {batch.settings.strategy: batch.reward_per_step[:, place] for batch in batches.values()}
        ranked = sorted(rewards, key=lambda name: -rewards[name].mean())
        signs = [" > " if compare(rewards[high], rewards[low], 3) > 0 else " ≈ " for high, low in pairwise(ranked)]
        order = "".join(name + sign for name, sign in zip(ranked, [*signs, ""], strict=True))
        orders.setdefault(order, []).append(str(mark))
    lines = "; ".join(f"at {', '.join(counts)} epochs, {order}" for order, counts in orders.items())
    finding = f"Reward per step, in order: {lines}. "
    if "≈" in lines:
        finding += "Here ≈ marks a difference that is not significant. "
    if ">" not in lines:
        finding += "So no consistent order was found."
    else:
        finding += (
            "The order is the same throughout."
            if len(orders) == 1
            else "So the relation is not the same at every length."
        )
    greedy, random, _ = batches.values()
    earns_more = compare(greedy.reward_per_step[:, -1], random.reward_per_step[:, -1]) > 0
    ends_sooner = compare(greedy.steps[:, -1], random.steps[:, -1]) < 0
    why = reasons.why_short_epochs_pay(setup.world) if earns_more and ends_sooner else ""
    plots = [setup.by_epoch(batches, title) for title in ("Reward per step", "Steps per epoch")]
    return answer_from(setup.world, batches, plots, epoch_table(batches, measures(setup.world), marks), finding, why)


def _p_sweep(setup: Setup) -> Answer:
    world, ps, epochs = setup.world, setup.several("p"), setup.one("epochs")
    if world.is_random:
        finding = f"{world.name} has its own probabilities, so there is no p to vary."
        return Answer(world, [], Table([], []), finding, "", 0, 0)
    batches = setup.run(strategy=_THREE, k=setup.one("k"), p=ps)
    groups: dict[str, list[Batch]] = {}
    for batch in batches.values():
        groups.setdefault(batch.settings.exploration, []).append(batch)
    columns = AVERAGES
    plots = [
        Plot("p", title, ps, {name: estimate(np.hstack([measure(b) for b in group])) for name, group in groups.items()})
        for title, measure in columns.items()
    ]
    changes = [
        f"under {group[0].settings.strategy} it "
        f"{_change(group[0].reward_per_step[:, 0], group[-1].reward_per_step[:, 0], comparisons=3)}"
        for group in groups.values()
    ]
    finding = f"Reward per step, from p = {short(ps[0])} to {short(ps[-1])}: {'; '.join(changes)}."
    why = f"{reasons.how_p_changes_the_optimum(world, ps[0], ps[-1])} {reasons.why_random_ignores_p(world, ps[-1])}"
    return answer_from(world, batches, plots, epoch_table(batches, columns, [epochs]), finding, why.strip())


def _change(before: Any, after: Any, unit: str = "", comparisons: int = 1) -> str:
    start, end = (short(float(np.mean(values)), 3) + unit for values in (before, after))
    if (direction := compare(after, before, comparisons)) == 0:
        return f"does not change significantly ({start} and {end})"
    return f"{'rises' if direction > 0 else 'falls'} from {start} to {end}"


def _against(random: Floats, greedy: Floats, unit: str = "") -> str:
    verdicts = {0: "does not differ significantly", 1: "is higher under random", -1: "is higher under max-first"}
    means = f"random {short(random.mean(), 3)}{unit}, max-first {short(greedy.mean(), 3)}{unit}"
    return f"{verdicts[compare(random, greedy)]} ({means})"


QUESTIONS = {
    "d1": Question(
        "Max-first",
        "Deterministic 1. Under max-first, what do more epochs do to the Q table, "
        "and when does the start first get a value?",
        {"epochs": list(range(1, 16))},
        _max_first,
    ),
    "d2": Question(
        "Random",
        "Deterministic 2. Which fills in more of the Q table, random or max-first, and which earns more?",
        {"epochs": [10, 50, 100]},
        _random_against_max_first,
    ),
    "d3": Question(
        "What k does",
        "Deterministic 3. As k grows, what gets better and what gets worse?",
        {"k": [1, 1.1, 1.25, 1.5, 2, 3, 5, 10], "epochs": [100]},
        _k_sweep,
    ),
    "n1": Question(
        "Strategies with noise",
        "Non-deterministic 1. With mismoves, how do the three strategies rank by reward per step?",
        {"epochs": [5, 10, 50, 100], "p": [0.1], "k": [2]},
        _strategies_under_noise,
    ),
    "n2": Question(
        "What p does",
        "Non-deterministic 2. Does the chance of a mismove make a real difference?",
        {"p": [0, 0.1, 0.2, 0.3, 0.4, 0.5], "epochs": [500], "k": [2]},
        _p_sweep,
    ),
}
