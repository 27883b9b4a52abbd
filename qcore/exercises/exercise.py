"""An exercise: episodes as an exam prints them, with the settings to work them by."""

import functools
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.exercises import printed
from qcore.exercises.blanks import Blank, Blanks, value_blank, value_blanks, weight_blanks
from qcore.exercises.expressible import Expressibility, expressibility
from qcore.exercises.marking import Checked, mark_answer
from qcore.exercises.paper import Paper
from qcore.exercises.task import Task, episode_ends
from qcore.exercises.texts import VERSION, checked_texts, format_toml, log_under, parse_toml, settings_in
from qcore.exercises.variants import MOST_VARIANTS, Variants, why_long
from qcore.learning.settings import Settings
from qcore.runs import given
from qcore.runs.assumptions import assumptions
from qcore.runs.run import Run
from qcore.runs.step import Step
from qcore.runs.worked import FORMS, Form
from qcore.text.files import naming, read_text, writing
from qcore.text.numerals import counted
from qcore.text.typed_numbers import parse_whole, require_whole
from qcore.worlds.transitions import ACTION, STATE

type Kind = Literal["weights", "values"]

_WORDING = ("title", "question", "form", "variant")


class Exercise:
    """Keywords are the keys of an exercise file. Nothing in them is ever taken for a path.

    >>> Exercise("A, go, B, 4", alpha=0.5).answer()
    {'Q(A, go)': 2.0}
    """

    def __init__(self, episodes: str = "", **others: Any) -> None:
        if isinstance(others.get("q0"), Mapping):
            others |= given.with_files_read({"q0": others["q0"]})
        self.texts = checked_texts({"episodes": episodes, **others})
        if "episodes" not in self.texts:
            raise InputError("An exercise needs episodes, with rows such as A, east, B, -1.")
        self.title = self.texts.get("title", "Exercise").strip()
        self.question = self.texts.get("question", "").strip()
        self.form = cast(Form, self.texts.get("form", "blend").strip().lower())
        if self.form not in FORMS:
            raise InputError(f"form must be {' or '.join(FORMS)}, not {quoted(self.form)}.")
        self.variant = parse_whole(self.texts.get("variant", "0"), "The variant")
        require_whole("The variant", self.variant, 0, MOST_VARIANTS)
        self._original = _original(tuple(item for item in self.texts.items() if item[0] not in _WORDING))
        self.task = self._original.variants.numbered(self.variant) if self.variant else self._original.task

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, str]) -> Exercise:
        return cls(**checked_texts(parameters))

    @classmethod
    def from_toml(cls, text: str) -> Exercise:
        return cls(**parse_toml(text))

    def parameters(self) -> dict[str, str]:
        return {"version": VERSION, **self.texts}

    def toml(self) -> str:
        return format_toml(self.texts)

    def changed(self, **changes: Any) -> Exercise:
        """None takes a key away."""
        return Exercise(**self.texts | {name.removesuffix("_"): value for name, value in changes.items()})

    def __repr__(self) -> str:
        return f"<Exercise {self.title!r}: {self.contents}>"

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def contents(self) -> str:
        log, ends = self.task.log, self.task.ends
        return f"{counted(len(ends), 'episode')}, {counted(ends[-1], 'step')}, {counted(len(log.states), 'state')}"

    def run(self) -> Run:
        """Before its first step."""
        return Run(self.task.log, self.settings, engine="interpreted")

    @cached_property
    def steps(self) -> list[Step]:
        run, steps = self.run(), []
        while run.steps < run.length:
            steps.append(run.step())
        return steps

    @property
    def notes(self) -> list[str]:
        """What its author should know: what had to be assumed, and what has no effect. They may hold answers."""
        return [*self._original.notes, *filter(None, [why_long(self.task) if self.variant else ""])]

    @property
    def notes_without_answers(self) -> list[str]:
        return [note for note in self.notes if "Q(" not in note]

    def blanks(self, episode: int | None = None, kind: Kind | None = None) -> Blanks:
        """The weights if there are features; or else the values that the episodes so far act on."""
        log, learns, features = self.task.log, self.settings.learner.learns, self.task.features
        episode = self._episode(episode)
        if kind not in (None, "values") and (kind != "weights" or features is None):
            raise InputError(f"This exercise has no {quoted(kind)} to give, only values.")
        names = features.names if features else ()
        if features and kind != "values":
            hint = f"Type all {counted(len(names), 'weight')}, from w0 on, with 0 for an unused one."
            return Blanks(log, learns, [weight_blanks(len(names))], hint, names)
        every = value_blanks(log, learns)
        asked = self._acted_on(episode)
        labels = listed((blank.label for blank in asked), 8)
        hint = f"Type {counted(len(asked), 'value')}, each with its label or in this order: {labels}."
        return Blanks(log, learns, [asked, self._acted_on(len(self.task.ends)), every], hint, names)

    def answer(self, episode: int | None = None, kind: Kind | None = None) -> dict[str, float]:
        """What is asked for, by label, after an episode. The first is 1, and the default is the last."""
        standing = self.task.after(self._episode(episode))
        return {blank.label: blank.value_in(standing) + 0.0 for blank in self.blanks(episode, kind).orders[0]}

    def check(self, text: str, episode: int | None = None, kind: Kind | None = None) -> Checked:
        return mark_answer(self.task, self.blanks(episode, kind), text, self._episode(episode))

    @cached_property
    def expressibility(self) -> Expressibility:
        """Can its features express the optimal policy?"""
        return expressibility(self.task.log, self.settings, self._original.given.get("p"))

    def sheet(self) -> Paper:
        return printed.sheet(self)

    def key(self) -> Paper:
        return printed.key(self)

    def _episode(self, episode: int | None) -> int:
        episode = len(self.task.ends) if episode is None else episode
        require_whole("The episode", episode, 1, len(self.task.ends))
        return episode

    def _acted_on(self, episode: int) -> list[Blank]:
        log, learns = self.task.log, self.settings.learner.learns
        assert log.script is not None
        rows = log.script[: self.task.ends[episode - 1], [STATE, ACTION]].astype(int).tolist()
        entries = {(state, action if learns == "Q" else 0) for state, action in rows}
        return [value_blank(log, learns, *entry) for entry in sorted(entries)]


def load_exercise(path: str | PathLike[str]) -> Exercise:
    text = read_text(Path(path))
    with naming(Path(path)):
        return Exercise.from_toml(text)


def save_exercise(exercise: Exercise, path: str | PathLike[str]) -> None:
    with writing(Path(path)) as file:
        file.write(exercise.toml())


class _Original:
    """What an exercise shares with all of its variants and wordings."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.given = settings_in(texts)
        log = log_under(texts, "The episodes", texts["episodes"])
        assert log.script is not None
        limits.at_most(len(log.script), limits.TRIAL_ACTIONS, "steps in an exercise")
        settings = Settings.for_world(log, **{"seed": 0} | self.given)
        work = len(log.script) * settings.learner.work(log, settings)
        limits.at_most(work, limits.TRAINING_STEPS, "updates in an exercise")
        self.run = Run(log, settings, engine="interpreted").seek(len(log.script))
        if self.run.has_diverged:
            raise InputError(self.run.warning)
        self.task = Task(self.run.world, settings, episode_ends(log))

    @cached_property
    def variants(self) -> Variants:
        return Variants(self.task)

    @cached_property
    def notes(self) -> list[str]:
        run = self.run
        used = {"p"} if run.settings.has_features and any(run.world.outcomes) else set()  # by the policy question
        rest = {name: value for name, value in self.given.items() if name not in used}
        idle = given.idle_notes(rest, [run.settings], run.world, as_flags=False)
        assumed = [*run.world.remarks, *assumptions(run, rate_was_given=True)]
        sentences = [f"{text[0].upper()}{text[1:]}{'' if text[-1] in '.?' else '.'}" for text in assumed]
        return [*idle, *run.notes, *sentences, *filter(None, [run.warning])]


@functools.lru_cache(maxsize=16)
def _original(texts: tuple[tuple[str, str], ...]) -> _Original:
    return _Original(dict(texts))
