"""Repeat runs over seeds and settings, and print means with 95% intervals.

-k, -e, -p, --epsilon, --alpha, --gamma and --method take lists such as 1,2,5; several of -m -r -w -g
may be given. Run i of every setting has the first seed plus i.
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from qcore import limits
from qcore.batch import Batch, Effort
from qcore.cli import flags
from qcore.cli.output import note, output_path, print_table, progress_bar
from qcore.experiments.answer import epoch_table, measures, truncated_epochs
from qcore.experiments.sweep import DEFAULT_RUNS, checked_marks, combinations, run_all, sweep
from qcore.numerals import counted, parse_many, parse_whole
from qcore.settings import DEFAULT_EPOCHS
from qcore.sheet import format_rows
from qcore.textfile import writing


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_batch_flags(parser)
    flags.add_learner_flags(parser)
    flags.add_world_flags(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--exact", action="store_true", help="add the distance from the exact values, and the greedy policy's worth"
    )
    output.add_argument("--json", action="store_true", help="print every run as JSON, at full precision")
    parser.add_argument(
        "-o", dest="output", metavar="FILE.csv", help="also write a row for every run; with --exact, the table"
    )


def main(options: Namespace) -> None:
    path = options.output and output_path(options.output, *options.world_files)
    world, given = flags.world_from(options), flags.given_settings(options, lists=True)
    runs = flags.whole(options.runs, "--runs", DEFAULT_RUNS, 1, limits.SWEEP_RESULTS)
    epochs = checked_marks(
        runs, parse_many(options.epochs or str(DEFAULT_EPOCHS), lambda text: parse_whole(text, "-e"))
    )
    settings = combinations(world, **given)
    flags.note_idle_flags(given, list(settings.values()), world)
    if "seed" not in given:
        flags.note_seed(next(iter(settings.values())).seed)
    with progress_bar() as report:
        effort = Effort(flags.threads_from(options), report)
        answer = sweep(world, settings, runs, epochs, effort) if options.exact else None
        batches = {} if answer else run_all(world, settings, runs, epochs, effort)
    if truncated := answer.truncated if answer else truncated_epochs(batches):
        note(f"{counted(truncated, 'epoch')} met the step cap (--max-steps), and counted as truncated.")
    rows = list(_rows(batches)) if path or options.json else []
    if path:
        with writing(path) as file:
            file.write(answer.table.csv() if answer else format_rows([rows[0], *(row.values() for row in rows)]))
    if options.json:
        print(json.dumps({"world": world.name, "runs": rows}))
        return
    table = answer.table if answer else epoch_table(batches, measures(world), epochs)
    print_table(table.header, [[cell.replace("−", "-") for cell in row] for row in table.texts()])
    if answer:
        print(answer.finding)


def _rows(batches: Mapping[str, Batch]) -> Iterator[dict[str, Any]]:
    names = ("reward_per_epoch", "steps_per_epoch", "reward_per_step")
    for batch in batches.values():
        columns = [
            each.T.tolist()
            for each in (batch.steps.astype(int), batch.truncated.astype(int), *(getattr(batch, n) for n in names))
        ]
        for epochs, *results in zip(batch.marks.tolist(), *columns, strict=True):
            for seed, values in enumerate(zip(*results, strict=True), batch.settings.seed):
                yield (
                    vars(batch.settings)
                    | {"seed": seed, "epochs": epochs}
                    | dict(zip(("steps", "truncated_epochs", *names), values, strict=True))
                )
