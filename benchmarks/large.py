"""Large inputs. Times are the processor's; a target is a set share of what the first release took."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode

import numpy as np

from benchmarks.common import Result, limit_result, open_grid, processor_seconds
from qcore import InputError, load_world
from qcore.diagram.live import STEPS_BETWEEN_INFERENCES
from qcore.experiments import question
from qcore.experiments.homework import QUESTIONS
from qcore.runs.batch import Effort
from qcore.runs.warm_up import load_loops
from qcore.text.typed_numbers import parse_number
from tests.screens.tab import Tab

_ROOT = Path(__file__).parents[1]
_QLEARN = [sys.executable, "-m", "qcore"]
# A child's peak memory starts at its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""
_PRESSES = 20


def measure(folder: Path) -> Iterator[Result]:
    load_loops()
    yield from _replay(folder)
    yield from _wide_table(folder)
    yield from _experiments("The p experiment in maze", "maze", ["n2"])
    yield from _experiments("All questions in an empty 10×10 grid", open_grid(folder, 10), list(QUESTIONS))
    yield _interrupted("questions", "n2", "--world", "maze")
    yield from _diagram_page(folder)
    for page, where in (("state_diagram?", "State diagram"), ("?state=3&", "Step through, with a state's history")):
        tab = Tab(f"{page}world=mystery&seed=1&p=0.1&step=50000000")
        slowest = max(processor_seconds(partial(tab.press, "ArrowLeft")) for _ in range(_PRESSES))
        yield limit_result(f"Slowest of {_PRESSES} Backs at step 50 million: {where}", slowest, 6.4 / 10, "s")
    yield _long_number()


def _command(what: str, arguments: list[object], most_seconds: float, most_megabytes: float) -> Iterator[Result]:
    """The best of three, after a first that may have to compile."""
    command = [sys.executable, "-c", _METER, *_QLEARN, *map(str, arguments)]
    used = [list(map(float, subprocess.check_output(command, cwd=_ROOT).split())) for _ in range(4)]
    duration, megabytes = np.min(used[1:], axis=0)
    yield limit_result(what, duration, most_seconds, "s")
    yield limit_result("The same: peak memory", megabytes, most_megabytes, "MB")


def _replay(folder: Path) -> Iterator[Result]:
    log = folder / "log.csv"
    flags = ["--seed", "1", "-p", "0.1", "--steps", "1000000", "--log", log]
    subprocess.run([*_QLEARN, *flags], cwd=_ROOT, check=True, capture_output=True)
    yield from _command("Replay a log of a million rows", ["replay", log], 8.6 / 4, 677 / 4)


def _wide_table(folder: Path) -> Iterator[Result]:
    """Every action leads to a random state, and the last state is the end."""
    states, actions, path = 10_000, 100, folder / "table.csv"
    landings = np.random.default_rng(0).integers(states, size=(states - 1, actions))
    with path.open("w", encoding="utf-8") as file:
        file.write("state,action,next_state,reward\n")
        for state, row in enumerate(landings.tolist()):
            file.writelines(f"{state},{action},{to},{int(to == states - 1)}\n" for action, to in enumerate(row))
    what = f"`qlearn -e 1` in a table of {states:,} states × {actions} actions"
    yield from _command(what, ["-e", 1, "--seed", 1, "--world", path], 26 / 5, 1400 / 5)


def _experiments(what: str, source: str | Path, keys: list[str]) -> Iterator[Result]:
    """These are long because of their steps, so the target is that next to nothing else takes time."""
    world, run_all = load_world(source), question.run_all
    steps = in_the_loop = 0.0
    reports: list[float] = []

    def timed_run_all(*arguments, **options):
        nonlocal steps, in_the_loop
        started = time.process_time()
        batches = run_all(*arguments, **options)
        in_the_loop += time.process_time() - started
        steps += sum(batch.steps[:, -1].sum() for batch in batches.values())
        return batches

    effort = Effort(progress=lambda _: reports.append(time.perf_counter()))
    reports.append(time.perf_counter())
    with patch.object(question, "run_all", timed_run_all):
        total = processor_seconds(lambda: [QUESTIONS[key].answer(world, effort=effort) for key in keys])
    yield Result(what, f"{total:.1f} s for {steps / 1e6:,.0f} million steps, {total / steps * 1e9:.0f} ns each")
    yield limit_result("The same: time outside the runs", 100 * (1 - in_the_loop / total), 10, "%")
    yield limit_result("The same: longest wait for progress, from the start", np.diff(reports).max(), 0.5, "s")


def _interrupted(*arguments: str) -> Result:
    with subprocess.Popen([*_QLEARN, *arguments], cwd=_ROOT, stderr=subprocess.DEVNULL) as process:
        time.sleep(2)
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() != 130:
            raise AssertionError("The command did not end by the interrupt.")
    return limit_result(f"Ctrl-C ends `qlearn {' '.join(arguments)}`", time.perf_counter() - started, 0.5, "s")


def _diagram_page(folder: Path) -> Iterator[Result]:
    grid = open_grid(folder, 100)
    link = "state_diagram?" + urlencode({"file": json.dumps({"name": grid.name, "text": grid.read_text()})})
    cases = {"fully explored": "step=3000000", "still being explored": "step=100000", "noisy": "step=3000000&p=0.1"}
    for name, query in cases.items():
        tab = Tab(f"{link}&strategy=random&seed=1&d_arranged=1&{query}")
        mean = processor_seconds(partial(tab.press, *["ArrowRight"] * _PRESSES)) / _PRESSES
        yield limit_result(f"A Step on the diagram of a 100×100 grid: {name}", mean, 2.5 / 10, "s")
        yield limit_result("The same: sent", len(json.dumps(tab.frame)) / 1e6, 8.6 / 10, "MB")
        tab.run.seek(tab.run.steps + STEPS_BETWEEN_INFERENCES - _PRESSES)
        slowest = processor_seconds(partial(tab.press, "ArrowRight"))
        yield Result(
            f"The same: the Step after {STEPS_BETWEEN_INFERENCES} others, which may infer afresh", f"{slowest:.2g} s"
        )


def _long_number() -> Result:
    def refuse(digits: int) -> None:
        for _ in range(100):
            with suppress(InputError):
                parse_number("1" * digits + "x", "The number")

    short, long = (processor_seconds(partial(refuse, digits)) / 100 for digits in (6_000, 60_000))
    what = "Refuse 60,000 digits and a letter, against 6,000"
    return Result(what, f"{long * 1000:.2f} ms", f"{short * 1000:.2f} ms", long / short, "< 15×", long < 15 * short)
