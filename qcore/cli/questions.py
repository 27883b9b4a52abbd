"""Answer the homework's six questions in one HTML report that works offline."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from qcore import limits
from qcore.batch import Effort
from qcore.cli import flags
from qcore.cli.output import note, output_path, progress_bar
from qcore.errors import InputError
from qcore.experiments.sweep import DEFAULT_RUNS
from qcore.figures.report import homework_report
from qcore.textfile import writing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", dest="output", metavar="FILE.html", required=True, help="where to write the report")
    flags.add_world_flags(parser)
    flags.add_batch_flags(parser)
    parser.add_argument("--max-steps", metavar="N", help="cut an epoch short here (default: 1,000 for each state)")
    flags.add_seed_flag(parser)


def main(options: Namespace) -> None:
    path = output_path(options.output, *options.world_files)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {path}: the name must end in .html.")
    world = flags.world_from(options)
    runs = flags.whole(options.runs, "--runs", DEFAULT_RUNS, 2, limits.SWEEP_RESULTS)
    settings = flags.settings_from(options, world)
    with progress_bar() as report:
        effort = Effort(flags.threads_from(options), report)
        cap = settings.max_steps if options.max_steps else None
        text = homework_report(replace(world, gamma=settings.gamma), runs, settings.seed, cap, effort)
    with writing(path) as file:
        file.write(text)
    note(f"wrote {path}.")
