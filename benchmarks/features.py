"""Each feature through the Python API, the command and the app, at the usual size and at ten times it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import Browser

from benchmarks.common import Result, milliseconds, open_grid, seconds
from benchmarks.exercises import program_log
from qcore import Run, linear, load_log, load_world, solve
from qcore.diagram import infer_diagram
from qcore.exercises import Exercise, check_log
from qcore.experiments.homework import QUESTIONS
from qcore.experiments.sweep import combinations, sweep
from qcore.handout.files import library_files
from qcore.learning.methods import METHODS
from qcore.runs.links import run_parameters
from qcore.runs.packing import to_query
from qcore.runs.warm_up import load_loops
from tests.browser.driver import QLEARN, ROOT, chromium, serving

_READY = """() => document.querySelector('[data-test-script-state=notRunning]')
    && document.querySelector('.stage[aria-busy=false]') && !document.querySelector('.stage progress')
    && [...document.querySelectorAll('[data-figure]:not([data-later])')].every(box => box.querySelector('svg'))"""


class Feature(NamedTuple):
    name: str
    api: Callable[[int], object]  # gets a fresh seed, so that nothing is answered from a cache
    command: str  # empty if there is none
    link: str  # likewise; SEED stands for a fresh seed


def features(folder: Path, scale: int) -> Iterator[Feature]:
    mystery, epochs, side = load_world("mystery"), 100 * scale, round(6 * scale**0.5)
    grid, log, script = open_grid(folder, side), folder / f"log{scale}.csv", ["3:LRLLLL", "8:RL"] * scale
    subprocess.run([*QLEARN, "--seed", "1", "-e", str(epochs), "--log", log], cwd=ROOT, check=True, capture_output=True)
    steps, walk = Run(seed=1).train(epochs).steps, 200 * side**2
    grid_link = urlencode({"file": json.dumps({"name": grid.name, "text": grid.read_text()})})
    log_link = to_query(run_parameters(Run(load_log(log))))
    yield Feature(
        f"Learn, {epochs:,} epochs",
        lambda seed: Run(seed=seed).train(epochs),
        f"-e {epochs}",
        f"?world=mystery&seed=SEED&step={steps}",
    )
    yield Feature(
        f"Solve, {side**2} states",
        lambda _: solve(grid, p=0.1),
        f"solve --world {grid} -p 0.1",
        f"value_iteration?{grid_link}&p=0.1&sweep=1000",
    )
    yield Feature(
        f"Replay, {steps:,} steps",
        lambda _: Run(load_log(log)).seek(steps),
        f"replay {log}",
        f"?{log_link}&step={steps}" * ("~h" not in log_link),
    )
    yield Feature(
        f"CS444, {len(script)} trials",
        lambda _: (linear.work(trials=list(map(linear.parse_trial, script))), linear.can_represent()),
        f"trials --trial {' '.join(script)}",
        "cs444_weights?" + urlencode({"c_trials": "\n".join(script), "c_at": 5000}),
    )
    yield Feature(
        f"CS444, training for {5 * epochs:,} trials",
        lambda seed: linear.train(trials=5 * epochs, seed=seed),
        f"trials --train {5 * epochs}",
        f"cs444_weights?c_view=train&c_train={5 * epochs}&c_seed=SEED",
    )
    yield Feature(
        f"Diagram, {side**2} states",
        lambda seed: infer_diagram(Run(grid, strategy="random", seed=seed).seek(walk)),
        f"diagram --world {grid}",
        f"state_diagram?{grid_link}&strategy=random&seed=SEED&step={walk}&d_arranged=1",
    )
    yield Feature(
        f"Sweep with exact values, {200 * scale:,} seeds",
        lambda seed: sweep(
            mystery, combinations(mystery, strategy=["max-first", "random", "weighted"], seed=seed), 200 * scale, [100]
        ),
        f"sweep -m -r -w --exact --runs {200 * scale}",
        f"experiments?e_view=sweep&e_runs={200 * scale}&e_seed=SEED",
    )
    yield Feature(
        f"The p experiment, {200 * scale:,} seeds",
        lambda seed: QUESTIONS["n2"].answer(mystery, 200 * scale, seed),
        f"sweep -m -r -w -e 500 -p 0,0.1,0.2,0.3,0.4,0.5 --runs {200 * scale}",
        f"experiments?e_view=n2&e_runs={200 * scale}&e_seed=SEED",
    )
    yield from _for_teaching(folder, scale, grid)
    for name in METHODS:
        yield Feature(
            f"{name} in maze, {epochs:,} epochs",
            lambda seed, name=name: Run("maze", method=name, seed=seed).train(epochs),
            f"--world maze --method {name} -e {epochs}",
            "",
        )


def _for_teaching(folder: Path, scale: int, grid: Path) -> Iterator[Feature]:
    """Exercises, marking, the C library and Compare."""
    episodes, rows, epochs = folder / f"episodes{scale}.csv", 1000 * scale, 100 * scale
    write_episodes = [
        *QLEARN,
        "--world",
        "mitchell",
        "-r",
        "--seed",
        "1",
        "--steps",
        str(10 * scale),
        "--log",
        episodes,
    ]
    subprocess.run(write_episodes, cwd=ROOT, check=True, capture_output=True)
    yield Feature(
        f"An exercise's key, {10 * scale} steps",
        lambda _: Exercise(episodes.read_text(), alpha=0.5, gamma=1).key().html(),
        f"exercise {episodes} --alpha 0.5 --gamma 1 --key {folder / 'key.html'}",
        "",
    )
    log = folder / f"program{scale}.csv"
    lines = program_log(log, gamma=0.9).read_text(encoding="utf-8").splitlines()
    log.write_text("\n".join(lines[: rows + 1]), encoding="utf-8")
    yield Feature(
        f"Mark a program's log, {rows:,} rows",
        lambda _: check_log(log, "cliff", alpha=0.5, gamma=0.9),
        f"check {log} --world cliff --alpha 0.5 --gamma 0.9",
        "",
    )
    yield Feature(
        f"A C library, {len(load_world(grid).states)} states",
        lambda _: library_files(grid),
        f"library --world {grid} -o {folder / 'library'}",
        "",
    )
    pair = [{"method": method, "epsilon": 0.1, "alpha": 0.5} for method in ("q-learning", "sarsa")]
    yield Feature(
        f"Compare two learners, {epochs:,} epochs",
        lambda seed: [Run("cliff", seed=seed, **settings).train(epochs) for settings in pair],
        "",
        f"compare?v_both=strategy:epsilon-greedy,alpha:0.5,seed:SEED&v_moves={epochs}e",
    )


def _load(browser: Browser, url: str) -> None:
    page = browser.contexts[0].pages[0]
    page.goto(url)
    page.wait_for_function(_READY, timeout=120_000)
    if page.locator(".problem").count():
        raise AssertionError(page.locator(".problem").inner_text())


def measure(folder: Path) -> Iterator[Result]:
    load_loops()
    seeds = count(1)
    with serving() as server, chromium() as browser:
        browser.new_page(viewport={"width": 1366, "height": 768})
        _load(browser, f"{server.url}/experiments")
        yield Result(
            "Loading the app's first page, for comparison", milliseconds(seconds(partial(_load, browser, server.url)))
        )
        for feature in (each for pair in zip(features(folder, 1), features(folder, 10), strict=True) for each in pair):
            jobs = {
                "API": lambda feature=feature: feature.api(next(seeds)),
                "command": partial(
                    subprocess.run, [*QLEARN, *feature.command.split()], cwd=ROOT, check=True, capture_output=True
                ),
                "page load": lambda link=feature.link: _load(
                    browser, f"{server.url}/{link.replace('SEED', str(next(seeds)))}"
                ),
            }
            times = [
                f"{way} {milliseconds(seconds(job, 3))}"
                for way, job in jobs.items()
                if {"command": feature.command, "page load": feature.link}.get(way, True)
            ]
            yield Result(feature.name, ", ".join(times))
