"""What an experiment gives back: plots, a table and sentences, as data."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from qcore.experiments.statistics import Estimate, estimate
from qcore.learning.settings import PARAMETERS, TITLES, Settings, parameter_named
from qcore.runs.batch import Batch
from qcore.runs.course import WORLD, Event
from qcore.runtime.arrays import Floats
from qcore.text.numerals import counted, short
from qcore.text.sheet import format_rows
from qcore.worlds.world import World

type Measure = Callable[[Batch], Floats]
AVERAGES: dict[str, Measure] = {
    "Reward per epoch": lambda batch: batch.reward_per_epoch,
    "Steps per epoch": lambda batch: batch.steps_per_epoch,
    "Reward per step": lambda batch: batch.reward_per_step,
}
# For results taken after some steps, when an epoch may be unfinished
TOTALS: dict[str, Measure] = {
    "Total reward": lambda batch: np.where(batch.diverged, np.nan, batch.reward),
    "Epochs finished": lambda batch: np.where(batch.diverged, np.nan, batch.epochs),
    "Reward per step": AVERAGES["Reward per step"],
}
NONZERO = "% of Q non-zero"
_TOO_LONG_TO_WRITE = 1e9
_STATED_ELSEWHERE = ("strategy", "method", "deterministic", "max_steps", "seed")


@dataclass(frozen=True)
class Plot:
    x_title: str
    y_title: str
    x: Sequence[float]
    lines: Mapping[str, Estimate]
    log_x: bool = False
    reference: tuple[str, float | Floats] | None = None  # a named level, or a value for each x
    log_y: bool = False
    y_range: tuple[float, float] | None = None  # lines may run beyond it
    x_names: Sequence[str] = ()  # in place of the numbers
    event: tuple[str, float] | None = None  # something that happens at this x
    dashed: Collection[str] = ()  # the names of a second family of lines


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Estimate]]
    conditions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # of each row, by its first cell

    def texts(self) -> list[list[str]]:
        return [[cell if isinstance(cell, str) else interval(cell) for cell in row] for row in self.rows]

    def csv(self) -> str:
        """At full precision, with a column of its own for each interval's half-width, and for each condition."""
        header = []
        for title, cell in zip(self.header, self.rows[0], strict=True):
            header += [title] if isinstance(cell, str) else [title, f"{title}, 95% ±"]
        names = list(dict.fromkeys(name for each in self.conditions.values() for name in each))
        lines: list[list[Any]] = [header + names]
        for row in self.rows:
            line: list[Any] = []
            for cell in row:
                line += [cell] if isinstance(cell, str) else map(float, cell)
            conditions = self.conditions.get(str(row[0]), {})
            lines.append(line + [conditions.get(name, "") for name in names])
        return format_rows(lines)


@dataclass(frozen=True)
class Answer:
    world: World
    plots: Sequence[Plot]
    table: Table
    finding: str
    why: str  # empty unless it has been checked to hold in this world
    runs: int
    epochs: int  # of each run; or its steps, if `by_steps`
    settings: Mapping[str, Settings] = field(default_factory=dict)  # each with its first seed
    truncated: int = 0
    by_steps: bool = False
    changes: Sequence[Event] = ()
    most_steps: int = 0  # that any run took

    @property
    def method(self) -> str:
        if not self.settings:
            return ""
        first = next(iter(self.settings.values()))
        own = " It has randomness of its own, so p does not apply." if self.world.is_random else ""
        changes = "".join(map(self._change, self.changes))
        caps = ", ".join(dict.fromkeys(f"{each.max_steps:,}" for each in self.settings.values()))
        cut = f"; {counted(self.truncated, 'episode')} reached it" if self.truncated else "; none reached it"
        return (
            f"World {self.world.name}, {self._numbers()}.{own} {self._learners()}.{changes} "
            f"Means of {counted(self.runs, 'run')} with seeds {first.seed} to {first.seed + self.runs - 1}; "
            f"± gives 95% intervals. Episodes (epochs) were capped at {caps} {'step' if caps == '1' else 'steps'}{cut}."
        )

    def _change(self, event: Event) -> str:
        what = f"the world is {event.value.name}" if event.name == WORLD else PARAMETERS[event.name].phrase(event.value)
        unreached = ", but no run got that far" if event.before >= self.most_steps else ""
        return f" From step {event.before + 1:,}, {what}{unreached}."

    def _learners(self) -> str:
        methods = dict.fromkeys(PARAMETERS["method"].kind.title(each.method) for each in self.settings.values())
        strategies = dict.fromkeys(TITLES[each.strategy] for each in self.settings.values())
        return f"Method: {', '.join(methods)}. Exploration: {', '.join(strategies)}"

    def _numbers(self) -> str:
        """γ, p, α and whatever else was set, with every value that each took."""
        taken: dict[str, list[str]] = {}
        for settings in self.settings.values():
            for name, value in _in_use(settings, self.world).items():
                taken.setdefault(name, []).append(PARAMETERS[name].kind.title(value))
        if set(taken.get("n_step", ())) == {"1"}:
            del taken["n_step"]  # the method as it is usually meant
        names = dict.fromkeys(["gamma", "p", "alpha", *taken])
        return "; ".join(
            f"{PARAMETERS[name].symbol or PARAMETERS[name].label} = {', '.join(dict.fromkeys(taken[name]))}"
            for name in names
            if name in taken and name not in _STATED_ELSEWHERE
        )


def answer_from(
    world: World,
    batches: Mapping[str, Batch],
    plots: Sequence[Plot],
    table: Table,
    finding: str,
    why: str = "",
    *,
    by_steps: bool = False,
    changes: Sequence[Event] = (),
) -> Answer:
    first = next(iter(batches.values()))
    truncated = truncated_epochs(batches)
    settings = {name: batch.settings for name, batch in batches.items()}
    runs = len(first.steps)
    changed = {"Changes": changes_text(changes)} if changes else {}
    conditions = {name: _conditions(each, world, runs) | changed for name, each in settings.items()}
    table, length = replace(table, conditions=conditions), int(first.marks[-1])
    most_steps = int(max(batch.steps.max() for batch in batches.values()))
    return Answer(world, plots, table, finding, why, runs, length, settings, truncated, by_steps, changes, most_steps)


def changes_text(changes: Sequence[Event]) -> str:
    """As `--change` takes them."""
    texts = []
    for before, name, value in changes:
        setting = f"world={value.name}" if name == WORLD else f"{PARAMETERS[name].key}={PARAMETERS[name].format(value)}"
        texts.append(f"{before + 1}:{setting}")
    return " ".join(texts)


def _in_use(settings: Settings, world: World) -> dict[str, Any]:
    """The homework's settings and any others that were set, less those that have no effect."""
    values = {parameter_named(key).name: value for key, value in settings.to_json().items()}
    in_use = {name: value for name, value in values.items() if not settings.why_idle(name, world)}
    for name, parameter in PARAMETERS.items():
        if parameter.strategy == settings.strategy and parameter.group == "learner":
            in_use[name] = getattr(settings, name)
    if not settings.why_idle("alpha", world):
        in_use["alpha"] = settings.rate
    return in_use | ({"p": 0.0} if settings.deterministic else {})


def _conditions(settings: Settings, world: World, runs: int) -> dict[str, Any]:
    """What a row of a table needs beside it, to be understood or run again."""
    conditions: dict[str, Any] = {"World": world.name, "Runs": runs, "First seed": str(settings.seed)}
    for name, value in _in_use(settings, world).items():
        if name != "seed":
            parameter = PARAMETERS[name]
            conditions[parameter.key] = value if isinstance(value, float) else parameter.format(value)
    return conditions


def truncated_epochs(batches: Mapping[str, Batch]) -> int:
    return int(sum(batch.truncated[:, -1].sum() for batch in batches.values()))


def measures(world: World) -> dict[str, Measure]:
    """What the homework asks about, by title. Each is over the whole run up to a mark."""

    def nonzero(batch: Batch) -> Floats:
        has_no_q = batch.diverged | (batch.settings.learner.learns == "V")
        return np.where(has_no_q, np.nan, 100 * batch.nonzero / world.legal.sum())

    return AVERAGES | {NONZERO: nonzero}


def curves(batches: Mapping[str, Batch], measure: Measure) -> dict[str, Estimate]:
    return {name: estimate(measure(batch)) for name, batch in batches.items()}


def summary_table(columns: Mapping[str, Mapping[str, Floats]]) -> Table:
    """A row for each setting. A column holds, by the setting's name, a number from each run."""
    names = next(iter(columns.values()))
    rows: list[list[str | Estimate]] = []
    for name in names:
        rows.append([name, *(estimate(column[name]) for column in columns.values())])
    return Table(["Setting", *columns], rows)


def epoch_table(
    batches: Mapping[str, Batch], columns: Mapping[str, Measure], marks: Sequence[int], by_steps: bool = False
) -> Table:
    rows: list[list[str | Estimate]] = []
    for name, batch in batches.items():
        values = [measure(batch) for measure in columns.values()]
        for place in np.searchsorted(batch.marks, marks):
            rows.append([name, str(batch.marks[place]), *(estimate(each[:, place]) for each in values)])
    return Table(["Setting", "Steps" if by_steps else "Epochs", *columns], rows)


def interval(value: Estimate) -> str:
    mean, margin = float(value.mean), float(value.margin)
    if np.isnan(mean):
        return "none"
    if abs(mean) >= _TOO_LONG_TO_WRITE:
        return short(mean, 3) + ("" if np.isnan(margin) else f" ± {short(margin, 2)}")
    if not margin > 1e-9 * abs(mean):
        return short(mean, 4) + (" ± 0" if not np.isnan(margin) else "")
    # Both are shown down to the margin's second digit.
    places = min(8, max(0, 1 - int(np.floor(np.log10(margin)))))
    return f"{mean:z,.{places}f} ± {margin:,.{places}f}".replace("-", "−")
