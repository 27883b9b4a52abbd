"""What the benchmarks share: worlds to time, a clock, and the form of a result."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Result(NamedTuple):
    what: str
    ours: str
    theirs: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None


def ratio_result(what: str, ours: str, theirs: str, ratio: float, target: float) -> Result:
    return Result(what, ours, theirs, ratio, f"≥ {target:g}×", bool(ratio >= target))


def limit_result(what: str, value: float, limit: float, unit: str) -> Result:
    return Result(what, f"{value:.3g} {unit}", target=f"< {limit:g} {unit}", met=bool(value < limit))


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """The median time."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def in_turns(one: Callable[[], float], other: Callable[[], float], rounds: int = 9) -> tuple[float, float, float]:
    """The median of each, and of each round's ratio by itself, so that a slow spell slows both sides of it."""
    pairs = [(one(), other()) for _ in range(rounds)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    return first, second, statistics.median(above / below for above, below in pairs)


def processor_seconds(job: Callable[[], object]) -> float:
    """Of all threads together. Other programs hardly change it."""
    started = time.process_time()
    job()
    return time.process_time() - started


def milliseconds(duration: float) -> str:
    return f"{duration * 1000:,.{1 if duration < 0.01 else 0}f} ms"


def open_grid(folder: Path, side: int) -> Path:
    """A square with the start and a prize of 1 in opposite corners."""
    rows = [["."] * side for _ in range(side)]
    rows[-1][0], rows[0][-1] = "S", "+1"
    path = folder / f"grid{side}.toml"
    path.write_text('map = """\n' + "\n".join(map(" ".join, rows)) + '\n"""\n', encoding="utf-8")
    return path
