"""What an experiment gives back: plots, a table and sentences, as data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from qcore.batch import Batch
from qcore.experiments.statistics import Estimate, estimate
from qcore.kernel import Floats
from qcore.numerals import counted, short
from qcore.settings import Settings
from qcore.sheet import format_rows
from qcore.worlds.world import World

Measure = Callable[[Batch], Floats]
AVERAGES: dict[str, Measure] = {
    "Reward per epoch": lambda batch: batch.reward_per_epoch,
    "Steps per epoch": lambda batch: batch.steps_per_epoch,
    "Reward per step": lambda batch: batch.reward_per_step,
}


@dataclass(frozen=True)
class Plot:
    x_title: str
    y_title: str
    x: Sequence[float]
    lines: Mapping[str, Estimate]
    log_x: bool = False
    reference: tuple[str, float] | None = None


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Estimate]]

    def texts(self) -> list[list[str]]:
        return [[cell if isinstance(cell, str) else interval(cell) for cell in row] for row in self.rows]

    def csv(self) -> str:
        """At full precision, with a column of its own for each interval's half-width."""
        pairs = zip(self.header, self.rows[0], strict=True)
        header = [
            name for title, cell in pairs for name in ([title] if isinstance(cell, str) else [title, f"{title}, 95% ±"])
        ]
        rows = [
            [part for cell in row for part in ([cell] if isinstance(cell, str) else map(float, cell))]
            for row in self.rows
        ]
        return format_rows([header, *rows])


@dataclass(frozen=True)
class Answer:
    world: World
    plots: Sequence[Plot]
    table: Table
    finding: str
    why: str  # empty unless it has been checked to hold in this world
    runs: int
    epochs: int
    settings: Mapping[str, Settings] = field(default_factory=dict)  # each with its first seed
    truncated: int = 0

    @property
    def method(self) -> str:
        if not self.settings:
            return ""
        first = next(iter(self.settings.values()))
        gammas = ", ".join(map(short, dict.fromkeys(each.gamma for each in self.settings.values())))
        own = (
            " It has randomness of its own, so updates use equation 3 and p does not apply."
            if self.world.is_random
            else ""
        )
        cut = f"; {counted(self.truncated, 'epoch')} reached it" if self.truncated else "; none reached it"
        return (
            f"World {self.world.name}, γ = {gammas}.{own} Means of {counted(self.runs, 'run')} with seeds "
            f"{first.seed} to {first.seed + self.runs - 1}; ± gives 95% intervals. Epochs were capped at "
            f"{counted(first.max_steps, 'step')}{cut}."
        )


def answer_from(
    world: World, batches: Mapping[str, Batch], plots: Sequence[Plot], table: Table, finding: str, why: str = ""
) -> Answer:
    first = next(iter(batches.values()))
    truncated = truncated_epochs(batches)
    settings = {name: batch.settings for name, batch in batches.items()}
    return Answer(world, plots, table, finding, why, len(first.steps), int(first.marks[-1]), settings, truncated)


def truncated_epochs(batches: Mapping[str, Batch]) -> int:
    return int(sum(batch.truncated[:, -1].sum() for batch in batches.values()))


def measures(world: World) -> dict[str, Measure]:
    """What the homework asks about, by title. Each is over the whole run up to a mark."""
    return AVERAGES | {"% of Q non-zero": lambda batch: 100 * batch.nonzero / world.legal.sum()}


def epoch_table(batches: Mapping[str, Batch], columns: Mapping[str, Measure], marks: Sequence[int]) -> Table:
    rows: list[list[str | Estimate]] = []
    for name, batch in batches.items():
        values = [measure(batch) for measure in columns.values()]
        for place in np.searchsorted(batch.marks, marks):
            rows.append([name, str(batch.marks[place]), *(estimate(each[:, place]) for each in values)])
    return Table(["Setting", "Epochs", *columns], rows)


def interval(value: Estimate) -> str:
    mean, margin = float(value.mean), float(value.margin)
    if np.isnan(mean):
        return "none"
    if not margin > 1e-9 * abs(mean):
        return short(mean, 4) + (" ± 0" if not np.isnan(margin) else "")
    # Both are shown down to the margin's second digit.
    places = min(8, max(0, 1 - int(np.floor(np.log10(margin)))))
    return f"{mean:z,.{places}f} ± {margin:,.{places}f}".replace("-", "−")
