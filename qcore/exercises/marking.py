"""Marks typed numbers, tells a rounding from a slip, and names the slip. It never gives a right number away."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qcore.errors import listed
from qcore.exercises.blanks import Blanks
from qcore.exercises.slips import Slip, Slips, pairs_of, slip_sentence
from qcore.exercises.task import Task
from qcore.exercises.twists import Rounding
from qcore.text.typed_lists import Typed, parse_list
from qcore.text.typed_numbers import require_whole

type Verdict = Literal["right", "last digit", "wrong"]

FEWEST_PLACES = 2  # that a bare 0 or 7 is taken to mean, and that anyone rounds to along the way
_MOST_PLACES = 12
_MOST_DIAGNOSES = 3
_STEPS_FOR_PAIRS = 100_000  # about a second


class Mark(NamedTuple):
    label: str
    typed: float
    verdict: Verdict


class Diagnosis(NamedTuple):
    slip: Slip
    episode: int  # of the first step that is affected
    step: int
    sentence: str
    second: Slip | None = None  # where it takes two slips at once

    @property
    def trial(self) -> int:
        return self.episode

    @property
    def slips(self) -> Slips:
        return (self.slip, self.second) if self.second else (self.slip,)


@dataclass(frozen=True)
class Checked:
    marks: list[Mark]
    diagnoses: list[Diagnosis]
    missing: list[str]  # the labels of what was asked for and not given

    @property
    def is_right(self) -> bool:
        return not self.missing and all(mark.verdict == "right" for mark in self.marks)

    @property
    def passes(self) -> bool:
        """Whole, and right but for rounding at most."""
        return not self.missing and all(mark.verdict != "wrong" for mark in self.marks)

    @property
    def summary(self) -> str:
        missing = f" Still missing: {listed(self.missing)}." if self.missing else ""
        return self._finding() + missing

    def _finding(self) -> str:
        verdicts = {mark.verdict for mark in self.marks}
        if verdicts == {"right"}:
            return "Right so far, but not complete." if self.missing else "All right."
        if "wrong" not in verdicts:
            return "Right but for a last digit: that comes from cutting off, or from rounding along the way."
        if not self.diagnoses:
            return "These numbers match none of the known slips. Go through the steps one at a time."
        if len(self.diagnoses) > 1:
            opening = "These numbers match several slips:"
        elif self.diagnoses[0].second:
            opening = "These numbers match two slips at once:"
        else:
            opening = "These numbers match a known slip:"
        return f"{opening} " + " Or: ".join(diagnosis.sentence for diagnosis in self.diagnoses)


def mark_answer(task: Task, blanks: Blanks, text: str, episode: int) -> Checked:
    """`text` is what someone has after this episode. The first is 1."""
    require_whole(f"The {task.episode}", episode, 1, len(task.ends))
    typed = parse_list(text, "Each number")
    filled = blanks.filled(typed)
    places = _places(typed)

    def verdicts(slips: Slips = (), rounding: Rounding | None = None) -> list[Verdict]:
        standing = task.after(episode, slips, rounding)
        truths = [blank.value_in(standing) for blank in filled]
        return [_verdict(number.value, truth, own) for number, truth, own in zip(typed, truths, places, strict=True)]

    found = verdicts()
    if "wrong" in found and any(set(verdicts((), rounding)) == {"right"} for rounding in roundings(max(places))):
        found = ["right" if verdict == "right" else "last digit" for verdict in found]
    marks = [Mark(blank.label, number.value, each) for blank, number, each in zip(filled, typed, found, strict=True)]
    missing = blanks.missing(filled)
    # Among hundreds of pairs, some would fit a part of an answer, or a row of zeros, by chance.
    with_pairs = not missing and any(number.value for number in typed)
    explanations = _simplest(task, episode, verdicts, with_pairs) if "wrong" in found else []
    return Checked(marks, [_diagnosis(task, slips) for slips in explanations[:_MOST_DIAGNOSES]], missing)


def roundings(places: int) -> list[Rounding]:
    """What someone who writes this many decimals may have done after each update."""
    places = max(FEWEST_PLACES, places)
    return [Rounding(places), Rounding(places + 1), Rounding(places, cuts_off=True)]


def _places(typed: Sequence[Typed]) -> list[int]:
    """A bare 0 or 1 says nothing of its precision, so it takes that of its neighbours."""
    usual = max((number.decimals for number in typed if number.value and number.decimals > 0), default=4)
    places = []
    for number in typed:
        is_bare = number.decimals < FEWEST_PLACES if number.value == 0 else number.decimals <= 0
        if is_bare and abs(number.value) < 10:
            places.append(max(FEWEST_PLACES, usual))
        else:
            places.append(max(0, number.decimals))
    return [min(_MOST_PLACES, each) for each in places]


def _verdict(value: float, truth: float, places: int) -> Verdict:
    miss, noise, unit = abs(value - truth), 1e-12 * max(1, abs(truth)), 10.0**-places
    if miss <= unit / 2 + noise:
        return "right"
    return "last digit" if miss < unit - noise else "wrong"


def _simplest(task: Task, episode: int, verdicts: Callable[[Slips], list[Verdict]], with_pairs: bool) -> list[Slips]:
    """One slip that fits exactly; or else one that fits but for rounding; or else two at once."""
    right = task.after(episode)
    telling = [slip for slip in task.slips if not task.after(episode, (slip,)).is_like(right)]
    fits: dict[Slips, set[Verdict]] = {(slip,): set(verdicts((slip,))) for slip in telling}
    exact = [slips for slips, fit in fits.items() if fit == {"right"}]
    near = [slips for slips, fit in fits.items() if "wrong" not in fit]
    if near or not with_pairs:
        return exact or near
    pairs = [pair for pair in pairs_of(task.slips) if set(pair).intersection(telling)]
    pairs.sort(key=lambda pair: not set(pair).issubset(telling))
    work = max(1, task.ends[episode - 1]) * task.settings.learner.work(task.log, task.settings)
    return [pair for pair in pairs[: int(_STEPS_FOR_PAIRS / work)] if set(verdicts(pair)) == {"right"}]


def _diagnosis(task: Task, slips: Slips) -> Diagnosis:
    episode, step = task.first_affected(slips)
    said = ". And ".join(slip_sentence(slip, task.settings, task.episode) for slip in slips)
    affects = "It first affects" if len(slips) == 1 else "They first affect"
    return Diagnosis(slips[0], episode, step, f"{said}. {affects} {task.episode} {episode}, step {step}.", *slips[1:])
