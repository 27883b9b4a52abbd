"""Repeat runs over seeds and settings, and print means with 95% intervals.

-e, --steps and every setting but the seed take a list, such as 1,2,5 or a.csv,b.csv. Several of -m -r -w -g may be
given, and --weights may be repeated. Run i of every setting has the first seed plus i.
"""

import json
import math
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from qcore import limits
from qcore.cli import flags
from qcore.cli.output import note, output_path, print_table, progress_bar
from qcore.errors import InputError
from qcore.experiments.answer import AVERAGES, NONZERO, TOTALS, Table, answer_from, changes_text, epoch_table, measures
from qcore.experiments.question import LISTABLE
from qcore.experiments.sweep import DEFAULT_RUNS, checked_marks, combinations, divergence, run_all, sweep
from qcore.learning.parameters import Parameter, TableOrName
from qcore.learning.settings import DEFAULT_EPOCHS, PARAMETERS, Settings, parameter_named
from qcore.runs.batch import Batch, Effort
from qcore.runs.course import Course
from qcore.runs.given import text_or_file
from qcore.text.files import writing
from qcore.text.numerals import counted
from qcore.text.sheet import format_rows

_RESULTS_BY_EPOCHS = ("reward_per_epoch", "steps_per_epoch", "reward_per_step")
_RESULTS_BY_STEPS = ("reward", "reward_per_step")
_TABLES = [name for name, each in PARAMETERS.items() if isinstance(each.kind, TableOrName)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--runs", metavar="N", help=f"seeds for each setting (default: {DEFAULT_RUNS})")
    flags.add_threads_flag(parser)
    flags.add_learner_flags(parser)
    flags.add_world_flags(parser)
    parser.add_argument("--steps", metavar="N", help="take the results after this many steps, instead of epochs")
    # These two are declared again, to take several values.
    several = parser.add_argument_group("as lists", conflict_handler="resolve")
    several.add_argument(
        "--every-visit", nargs="?", const="true", metavar="true,false", help=PARAMETERS["every_visit"].about
    )
    several.add_argument("--weights", action="append", metavar="W,…", help=PARAMETERS["weights"].about)
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--exact", action="store_true", help="add the distance from the exact values, and the greedy policy's worth"
    )
    output.add_argument("--json", action="store_true", help="print every run as JSON, at full precision")
    parser.add_argument(
        "-o", dest="output", metavar="FILE.csv", help="also write a row for every run; with --exact, the table"
    )


def main(options: Namespace) -> None:
    tables = [item for name in _TABLES for item in _items(getattr(options, name) or "")]
    path = options.output and output_path(options.output, *options.world_files, *tables)
    world, given, changes = flags.world_from(options), _given(options), flags.changes_from(options)
    runs = flags.whole(options.runs, "--runs", DEFAULT_RUNS, 1, limits.SWEEP_RESULTS)
    by_steps = options.steps is not None
    marks = checked_marks(runs, _marks(options), by_steps)
    settings = combinations(world, **given)
    stages = [stage for each in settings.values() for stage in Course(world, each, changes).stages]
    flags.note_idle_flags(given, [stage.settings for stage in stages], world)
    if "seed" not in given:
        flags.note_seed(next(iter(settings.values())).seed)
    with progress_bar() as report:
        effort = Effort(flags.threads_from(options), report)
        if options.exact:
            batches, answer = {}, sweep(world, settings, runs, marks, effort, changes, by_steps=by_steps)
        else:
            batches = run_all(world, settings, runs, marks, effort, changes, by_steps=by_steps)
            columns = TOTALS if by_steps else AVERAGES
            if any(each.learner.learns == "Q" for each in settings.values()):
                columns = columns | {NONZERO: measures(world)[NONZERO]}
            table = epoch_table(batches, columns, marks, by_steps)
            answer = answer_from(world, batches, [], table, divergence(batches), by_steps=by_steps, changes=changes)
    if answer.truncated:
        note(f"{counted(answer.truncated, 'epoch')} met the step cap (--max-steps), and counted as truncated.")
    conditions = {"world": world.name} | ({"changes": changes_text(changes)} if changes else {})
    rows = list(_rows(batches, by_steps)) if path or options.json else []
    if path:
        with writing(path) as file:
            file.write(answer.table.csv() if options.exact else _csv(rows, conditions))
    if not options.json:
        print_results(answer.table, answer.finding, answer.method)
        if not options.exact and world.has_model and any(each.learner.learns == "V" for each in settings.values()):
            note("learning V does not change what is earned. --exact shows how close V has come.")
        return
    if any(event.before >= answer.most_steps for event in changes):
        note("a --change has no effect: no run got as far as its step.")
    if answer.finding:
        note(answer.finding)
    print(json.dumps(conditions | {"runs": rows}))


def print_results(table: Table, *paragraphs: str) -> None:
    if table.rows:
        print_table(table.header, [[cell.replace("−", "-") for cell in row] for row in table.texts()])
    for paragraph in filter(None, paragraphs):
        print(f"\n{paragraph}")


def _marks(options: Namespace) -> list[int]:
    if options.steps is None:
        return LISTABLE["epochs"].parse_list(options.epochs or str(DEFAULT_EPOCHS), "-e")
    if options.epochs is not None:
        raise InputError("Results are taken after some epochs (-e) or after some steps (--steps). Choose one.")
    return LISTABLE["steps"].parse_list(options.steps, "--steps")


def _given(options: Namespace) -> dict[str, Any]:
    """The settings that were typed, each as a list of its values."""
    given: dict[str, Any] = {}
    for name, parameter in PARAMETERS.items():
        if (typed := getattr(options, name, None)) is None:
            continue
        if name in ("strategy", "deterministic"):
            given[name] = typed
        elif name == "seed":
            given[name] = parameter.parse(typed, parameter.flag)
        elif name == "weights":
            given[name] = [parameter.parse(each, parameter.flag) for each in typed]
        else:
            given[name] = _axis(parameter, typed)
    return given


def _axis(parameter: Parameter, typed: str) -> list[Any]:
    if parameter.name in _TABLES:
        texts = [text_or_file(parameter.name, item) for item in _items(typed)]
        if any("\n" in text for text in texts):
            return [parameter.parse(text, parameter.flag) for text in texts]
    return parameter.parse_list(typed, parameter.flag)


def _items(typed: str) -> list[str]:
    """A file's own name may hold a comma."""
    is_one = "\n" in typed or os.path.isfile(typed)  # noqa: PTH113 - Path.is_file raises on a long list
    return [typed] if is_one else re.split(r"\s*[,;]\s*", typed.strip())


def _csv(rows: list[dict[str, Any]], conditions: Mapping[str, str]) -> str:
    return format_rows([[*rows[0], *conditions], *([*row.values(), *conditions.values()] for row in rows)])


def _rows(batches: Mapping[str, Batch], by_steps: bool) -> Iterator[dict[str, Any]]:
    # Every row has the same columns, though methods differ in their settings.
    keys = {key: None for batch in batches.values() for key in batch.settings.to_json()}
    results_wanted = _RESULTS_BY_STEPS if by_steps else _RESULTS_BY_EPOCHS
    for batch in batches.values():
        settings = {key: _cell(batch.settings, key) for key in keys}
        columns = {
            "epochs": batch.epochs.astype(int),
            "steps": batch.steps.astype(int),
            "truncated_epochs": batch.truncated.astype(int),
            **{name: getattr(batch, name) for name in results_wanted},
            "diverged": batch.diverged,
        }
        # A run that has diverged stands still, and is listed under the marks that it was meant to reach.
        columns["steps" if by_steps else "epochs"] = np.broadcast_to(batch.marks, batch.steps.shape)
        for results in zip(*(column.T.tolist() for column in columns.values()), strict=True):
            for seed, values in enumerate(zip(*results, strict=True), batch.settings.seed):
                numbers = [None if math.isnan(value) else value for value in values]
                yield settings | {"seed": seed} | dict(zip(columns, numbers, strict=True))


def _cell(settings: Settings, key: str) -> object:
    parameter = parameter_named(key)
    value = getattr(settings, parameter.name)
    return parameter.format(value) if isinstance(value, tuple) else value
