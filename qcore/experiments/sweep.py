"""A free sweep: some settings, each over many seeds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from qcore import limits
from qcore.experiments.answer import AVERAGES, TOTALS, Answer, Measure, Plot, answer_from, curves, epoch_table
from qcore.experiments.combinations import combinations
from qcore.experiments.exact import exact_values, greedy_worths, value_errors
from qcore.experiments.statistics import compare, estimate
from qcore.learning.settings import Settings
from qcore.runs.batch import Batch, Effort, run_batches
from qcore.runs.course import Event
from qcore.runs.readings import RUNAWAY
from qcore.runtime.arrays import Floats, Integers
from qcore.text.numerals import counted, percent, short
from qcore.text.typed_numbers import require_whole
from qcore.worlds.world import World

__all__ = ["combinations", "sweep"]

DEFAULT_RUNS = 200
MOST_Q_VALUES = 30_000_000
DISTANCE, WORTH = "V's error (RMS)", "Greedy policy's worth"
_CURVE_POINTS, _MOST_NAMED_RIVALS = 20, 4


def step_cap(world: World) -> int:
    """Lower than a single run's, since thousands of runs may each be stuck in a loop."""
    return min(world.step_cap, 1000 * len(world.states))


def run_all(
    world: World,
    settings: Mapping[str, Settings],
    runs: int,
    marks: Iterable[int],
    effort: Effort | None = None,
    changes: Sequence[Event] = (),
    *,
    by_steps: bool = False,
    keep_q: bool = False,
) -> dict[str, Batch]:
    """`marks` are counts of epochs, or of steps."""
    marks, each = checked_marks(runs, marks, by_steps, least=0), list(settings.values())
    if keep_q:
        entries = sum(len(world.states) if one.learner.learns == "V" else world.legal.size for one in each)
        limits.at_most(entries * runs * len(marks), MOST_Q_VALUES, "values to keep (settings × runs × points × table)")
    batches = run_batches(world, each, runs, marks, keep_q, effort, changes=changes, marks_are_steps=by_steps)
    return dict(zip(settings, batches, strict=True))


def checked_marks(runs: int, marks: Iterable[int], by_steps: bool = False, least: int = 1) -> list[int]:
    require_whole("The number of runs", runs, 1, limits.SWEEP_RESULTS)
    marks = list(marks)
    for count in marks:
        require_whole(f"The number of {'steps' if by_steps else 'epochs'}", count, least, limits.EPOCHS)
    return sorted(set(marks))


def curve_marks(last: int, points: int) -> list[int]:
    """At most this many, evenly spread, and ending at `last`."""
    stride = math.ceil(last / points)
    return [*range(stride, last, stride), last]


def lately(total: str) -> Measure:
    """The mean for each epoch since the mark before."""

    def mean(batch: Batch) -> Floats:
        epochs = np.diff(batch.epochs, prepend=0)
        gained: Floats = np.diff(getattr(batch, total), prepend=0)
        return gained / np.where(batch.diverged | (epochs == 0), np.nan, epochs)

    return mean


def middles(marks: Integers) -> list[float]:
    """Where to draw `lately`: in the middle of the epochs that each point averages."""
    return [float(middle) for middle in marks - (np.diff(marks, prepend=0) - 1) / 2]


def epochs_at(marks: Integers, place: int) -> str:
    """Those that a point of `lately` averages, in words."""
    first, last = np.concatenate([[0], marks[:-1]])[place] + 1, marks[place]
    return f"episode {last:,}" if first == last else f"episodes {first:,} to {last:,}"


def since(batch: Batch, total: str, mark: int) -> Floats:
    """Each run's mean for an epoch, or for a step, from one of the batch's marks (or 0) to its last."""
    totals = getattr(batch, total)
    before = totals[:, np.searchsorted(batch.marks, mark)] if mark else 0
    return np.where(batch.diverged[:, -1], np.nan, (totals[:, -1] - before) / (batch.marks[-1] - mark))


def sweep(
    world: World,
    settings: Mapping[str, Settings],
    runs: int,
    epochs: Sequence[int],
    effort: Effort | None = None,
    changes: Sequence[Event] = (),
    *,
    by_steps: bool = False,
) -> Answer:
    """Learning curves, with the distance from the exact values and the greedy policy's exact worth.

    With `by_steps`, `epochs` holds counts of steps.
    """
    effort, asked = effort or Effort(), checked_marks(runs, epochs, by_steps)
    marks = sorted({*asked, *curve_marks(asked[-1], _CURVE_POINTS)})
    exact = world.has_model and runs * len(marks) * world.legal.size <= MOST_Q_VALUES
    batches: dict[str, Batch] = {}
    judged: dict[str, dict[Settings, Floats]] = {DISTANCE: {}, WORTH: {}}
    # One setting at a time, so that only one setting's Q tables are held.
    for number, (name, each) in enumerate(settings.items()):
        share = effort.share(number, len(settings))
        batch = run_all(world, {name: each}, runs, marks, share, changes, by_steps=by_steps, keep_q=exact)[name]
        if exact:
            judged[DISTANCE][each] = value_errors(world, batch, changes)
            judged[WORTH][each] = greedy_worths(world, batch, changes, share.nearly_done)
        batches[name] = replace(batch, q=np.zeros(0))
    against_exact = {}
    for title, results in judged.items():
        if any(np.isfinite(each).any() for each in results.values()):
            against_exact[title] = _looked_up(results)
    if by_steps:
        shown = {title: TOTALS[title] for title in ("Total reward", "Epochs finished")}
    else:
        shown = {"Reward per epoch": lately("reward"), "Steps per epoch": lately("steps")}
    plots = []
    for title, measure in (shown | against_exact).items():
        plots.append(Plot("Step" if by_steps else "Epoch", title, marks, curves(batches, measure)))
    table = epoch_table(batches, (TOTALS if by_steps else AVERAGES) | against_exact, asked, by_steps)
    sentences = [
        _leader(batches, against_exact.get(DISTANCE), by_steps),
        _about_worths(batches, judged[WORTH]) if exact else _why_not_exact(world),
        _running_away(world, batches, judged[DISTANCE]) if exact else "",
        divergence(batches),
    ]
    finding = " ".join(filter(None, sentences))
    return answer_from(world, batches, plots, table, finding, by_steps=by_steps, changes=changes)


def divergence(batches: Mapping[str, Batch]) -> str:
    """A sentence, if any run diverged."""
    counts = {name: int(batch.diverged[:, -1].sum()) for name, batch in batches.items() if batch.diverged.any()}
    if not counts:
        return ""
    where = f" ({_some(list(counts))})" if len(batches) > 1 else ""
    runs = counted(sum(counts.values()), "run")
    return f"The values diverged in {runs}{where}, which the means leave out from then on."


def _running_away(world: World, batches: Mapping[str, Batch], errors: Mapping[Settings, Floats]) -> str:
    """Values can be far on their way out long before a run is stopped."""
    names = []
    for name, batch in batches.items():
        means = estimate(errors[batch.settings]).mean
        scale = max(means[0], np.abs(exact_values(world, batch.settings)).max())
        if (batch.settings.has_features or batch.settings.lambda_) and means[-1] > RUNAWAY * scale:
            names.append(name)
    return f"The values are diverging ({_some(names)}): their error has grown beyond any true value." if names else ""


def _looked_up(results: Mapping[Settings, Floats]) -> Measure:
    return lambda batch: results[batch.settings]


def _why_not_exact(world: World) -> str:
    reason = "this many Q tables would not fit in memory" if world.has_model else "its rules are not known"
    return f"There is no comparison with exact values, because {reason}."


def _about_worths(batches: Mapping[str, Batch], worths: Mapping[Settings, Floats]) -> str:
    endless: list[bool] = []
    for batch in batches.values():
        if batch.settings.learner.learns == "Q":
            endless += np.isnan(worths[batch.settings][:, -1])[~batch.diverged[:, -1]].tolist()
    if not any(endless):
        return ""
    return (
        f"{percent(sum(endless) / len(endless))} of the final greedy policies may never end an epoch; "
        "with γ = 1 they have no worth, and are left out of it."
    )


def _leader(batches: Mapping[str, Batch], error: Measure | None, by_steps: bool) -> str:
    """By reward; but where no learner acts on what it has learned, by V's error."""
    finished = {name: batch for name, batch in batches.items() if not batch.diverged.any()}
    if not finished:
        return "No setting finished all of its runs."
    length = counted(int(next(iter(finished.values())).marks[-1]), "step" if by_steps else "epoch")
    only_watch = all(batch.settings.strategy in ("random", "policy") for batch in batches.values())
    if only_watch and len({batch.settings.learner.learns for batch in batches.values()}) > 1:
        return (
            "These settings are not ranked: a method that learns V is measured against its own policy's values, "
            "and one that learns Q against the optimal ones."
        )
    if error and only_watch and all(np.isfinite(error(batch)[:, -1]).all() for batch in finished.values()):
        scores = {name: -error(batch)[:, -1] for name, batch in finished.items()}
        best = max(scores, key=lambda name: scores[name].mean())
        opening = f"After {length}, {best} had an error in V of {short(-scores[best].mean(), 3)}"
        return opening + _against_the_rest(scores, best, "less", "least")
    reward = AVERAGES["Reward per step" if by_steps else "Reward per epoch"]
    scores = {name: reward(batch)[:, -1] for name, batch in finished.items()}
    best = max(scores, key=lambda name: scores[name].mean())
    opening = f"Over {length}, {best} earned {short(scores[best].mean(), 3)} per {'step' if by_steps else 'epoch'}"
    return opening + _against_the_rest(scores, best, "more", "most")


def _against_the_rest(scores: Mapping[str, Floats], best: str, better: str, superlative: str) -> str:
    others = sorted(scores.keys() - {best}, key=lambda name: (-scores[name].mean(), name))
    if not others:
        return "."
    close = [name for name in others if compare(scores[best], scores[name], math.comb(len(scores), 2)) <= 0]
    if close:
        return f", the {superlative}, but not significantly {better} than {_some(close)}."
    return f", significantly {better} than {'every other setting' if len(others) > 1 else others[0]}."


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED_RIVALS
    return "; ".join(names[:_MOST_NAMED_RIVALS]) + (f"; and {rest:,} more" if rest > 0 else "")
