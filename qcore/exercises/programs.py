"""Marks a program's log, whose q column holds the value after each update."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from qcore.errors import InputError, quoted
from qcore.exercises.slipping import updates_late
from qcore.exercises.slips import FITTED, Slip, Slips, slip_sentence
from qcore.exercises.task import Task, episode_ends
from qcore.exercises.tracing import Guess, Tracer
from qcore.learning.settings import Settings, takes
from qcore.learning.terms import equation_text
from qcore.runs import given
from qcore.runs.course import Event
from qcore.runs.run import Run
from qcore.runs.worked import equation_terms, worked_lines
from qcore.text.numerals import counted, short
from qcore.text.typed_numbers import is_number
from qcore.worlds import load_log
from qcore.worlds.world import World

MARKS_HEADER = ("file", "mark", "steps", "first wrong", "slip", "marked by")


@dataclass(frozen=True)
class MarkedLog:
    file: str
    right: bool = False
    steps: int = 0
    wrong_steps: int = 0
    first_wrong_step: int | None = None  # the first step is 1
    line: int | None = None  # of that step, in the file
    logged: str = ""  # their number there
    expected: float | None = None
    worked: tuple[str, ...] = ()  # that step, worked out
    slips: Slips = ()  # that explain every row
    fitted: dict[str, float] = field(default_factory=dict)  # the gamma or alpha that does
    explanation: str = ""
    rule: str = ""  # that it was marked by
    error: str = ""  # why it could not be marked

    @property
    def slip(self) -> str | None:
        return "+".join(slip.name.lower() for slip in self.slips) or None

    @property
    def row(self) -> list[str]:
        """Under MARKS_HEADER."""
        mark = "not marked" if self.error else "right" if self.right else "wrong"
        return [self.file, mark, str(self.steps or ""), str(self.first_wrong_step or ""), self.finding, self.rule]

    @property
    def place(self) -> str:
        return f"step {self.first_wrong_step:,} (line {self.line:,}): {self.worked[0]}" if self.worked else ""

    @property
    def comparison(self) -> str:
        if self.expected is None:
            return ""
        logged = self.logged if is_number(self.logged) else f"{quoted(self.logged)}, which is no number"
        return f"The log has {logged}, and should have {short(self.expected, 10, '-')}."

    @property
    def finding(self) -> str:
        """In a few words, for a table."""
        if self.error or self.right:
            return ""
        words = [
            f"{FITTED[slip]} = {self.fitted[FITTED[slip]]:g}" if slip in FITTED else slip.name.lower().replace("_", " ")
            for slip in self.slips
        ]
        return " and ".join(words) or "no known slip"


def check_log(log: World | str | PathLike[str], world: World | str | None = None, **options: Any) -> MarkedLog:
    """`log` is a path, or what `load_log` returns. Keywords are the settings that the program should have had."""
    log = log if isinstance(log, World) else load_log(log, world)
    return mark_log(log, Settings.for_world(log, **given.with_files_read(options)))


def mark_log(log: World, settings: Settings, changes: Sequence[Event] = ()) -> MarkedLog:
    if log.logged_q is None:
        raise InputError("There is no column named q, with the value after each update.")
    if settings.learner.draws and settings.planning != 0:
        raise InputError(f"{settings.learner.title} draws at random, so its rows do not decide its numbers.")
    cells, log = log.logged_q, given.world_for(log, settings)
    task = Task(log, settings, episode_ends(log), changes=tuple(changes))
    tracer = Tracer(task, cells)
    wrong = tracer.wrong_rows
    common: dict[str, Any] = {"file": log.name, "steps": len(cells), "rule": _rule(settings)}
    if tracer.length < len(cells) and not wrong:
        raise InputError(f"Under these settings the values diverge at step {tracer.length:,}, so the rest has no key.")
    if not wrong:
        return MarkedLog(**common, right=True)
    if tracer.is_rounded_on_the_way():
        return MarkedLog(**common, right=True, explanation="It rounds each value before going on.")
    row, guess = wrong[0], tracer.explanation(wrong[0])
    return MarkedLog(
        **common,
        wrong_steps=len(wrong),
        first_wrong_step=row + 1,
        line=cells[row].line,
        logged=cells[row].text,
        expected=float(tracer.key[row]),
        worked=_worked(task, row, float(tracer.key[row])),
        slips=guess.slips if guess else (),
        fitted=dict(guess.fitted) if guess else {},
        explanation=_explanation(task, guess, len(wrong), len(cells)),
    )


def _rule(settings: Settings) -> str:
    rate = settings.rate if isinstance(settings.rate, str) else short(settings.rate)
    alpha = f", α = {rate}" if takes(settings.learner, "alpha") else ""
    return f"{settings.learner.title}{alpha}, γ = {short(settings.gamma)}"


def _worked(task: Task, row: int, expected: float) -> tuple[str, ...]:
    run = Run(task.log, task.settings, change=task.changes, engine="interpreted").seek(row)
    own = step = run.step()
    title = f"{own.state}, {own.action}, {own.next_state}, reward {short(own.reward)}" + ", an end" * own.terminal
    while updates_late(task.settings):
        for update in step.updates:
            if update.state == own.state and update.new == expected:
                return title, equation_text(equation_terms(update, step.settings))
        if step.terminal or step.truncated or run.steps == run.length:
            return (title,)
        step = run.step()
    return title, *map(equation_text, worked_lines(own)[:4])


def _explanation(task: Task, guess: Guess | None, wrong: int, rows: int) -> str:
    if guess is None:
        return f"No known slip explains it. {wrong:,} of {counted(rows, 'row')} {'is' if wrong == 1 else 'are'} wrong."
    fitted = dict(guess.fitted)
    values = {slip: fitted.get(name, 0.0) for slip, name in FITTED.items()}
    said = ". And ".join(slip_sentence(slip, task.settings, "epoch", values.get(slip, 0.0)) for slip in guess.slips)
    opening = "One slip explains" if len(guess.slips) == 1 else "Two slips explain"
    is_guessed = Slip.ILLEGAL_ACTIONS in guess.slips and not any(task.log.outcomes)
    doubt = " If the states do have those actions, and the log just never shows them, name the actions or the world."
    return f"{opening} every row: {said}.{doubt if is_guessed else ''}"
