"""Learn a world by Q-learning, then print each state's V and three averages."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from qcore import limits
from qcore.cli import flags
from qcore.cli.output import note, output_path, print_json, print_values, progress_bar
from qcore.errors import InputError
from qcore.kernel import Floats
from qcore.numerals import counted, fixed
from qcore.run import FOREVER, Run
from qcore.saved import load_run, run_to_json, save_run, steer
from qcore.settings import DEFAULT_EPOCHS
from qcore.textfile import writing
from qcore.worlds.log_file import LOG_HEADER, format_log_rows


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_learner_flags(parser)
    flags.add_world_flags(parser)
    parser.add_argument("--steps", metavar="N", help="stop after this many steps, even inside an epoch")
    parser.add_argument("--force", metavar="STEP:ACTION,…", help="choose the actions of these steps by hand")
    parser.add_argument("--log", metavar="FILE.csv", help="write every transition")
    parser.add_argument("--save", metavar="FILE.json", help="save the run, for the app or --open")
    parser.add_argument("--open", metavar="FILE.json", help="take up a saved run; -e adds epochs to it")
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    log_path = options.log and output_path(options.log, *options.world_files, options.open)
    save_path = options.save and output_path(options.save, *options.world_files)
    last_step = flags.whole(options.steps, "--steps", FOREVER, 0, FOREVER)
    usual_epochs = limits.EPOCHS if options.steps else 0 if options.open else DEFAULT_EPOCHS
    epochs = flags.whole(options.epochs, "The number of epochs (-e)", usual_epochs, low=int(bool(options.epochs)))
    run = _opened(options) if options.open else _new(options, last_step)
    if save_path:
        run_to_json(run)  # refuses a run that cannot be saved before the work, not after
    if last_step < run.steps:
        run.seek(last_step)
    first_epoch = run.epochs
    with ExitStack() as stack:
        report = stack.enter_context(progress_bar())
        log = stack.enter_context(writing(log_path)) if log_path else None

        def write_log(rows: Floats) -> None:
            assert log is not None
            log.write(format_log_rows(run.world, rows))

        if log:
            log.write(LOG_HEADER)
            for rows in run.rows():
                write_log(rows)
        run.train(
            epochs,
            last_step=last_step,
            progress=lambda run: report(max((run.epochs - first_epoch) / epochs, run.steps / last_step)),
            on_steps=write_log if log else None,
        )
    if save_path:
        save_run(run, save_path)
    if run.truncated_epochs and run.world.script is None:
        cap = counted(run.settings.max_steps, "step")
        note(f"{run.truncated_epochs:,} of {counted(run.epochs, 'epoch')} were truncated at {cap} (--max-steps).")
    print_run(run, options.json)


def print_run(run: Run, as_json: bool) -> None:
    if as_json:
        print_json(run_document(run))
        return
    print_values(run.V)
    titles = ("reward per epoch", "steps per epoch", "reward per step")
    for title, value in zip(titles, run.averages, strict=True):
        print(f"Average {title}: {'none' if value is None else fixed(value, 1)}")


def run_document(run: Run) -> dict[str, Any]:
    counts = {"steps": run.steps, "epochs": run.epochs, "truncated_epochs": run.truncated_epochs}
    setup = {"seed": run.settings.seed, "world": run.world.name, "settings": asdict(run.settings)}
    return {"V": run.V, "Q": run.Q, **counts, **run.averages._asdict(), **setup}


def _new(options: Namespace, last_step: int) -> Run:
    world = flags.world_from(options)
    run = Run(world, flags.settings_from(options, world))
    if options.force:
        if world.library is not None or options.epochs:
            raise InputError("--force goes with --steps, not with -e or a C library.")
        steer(run, options.force, last_step)
        run.seek(0)
    return run


def _opened(options: Namespace) -> Run:
    if flags.given_settings(options) or options.force or options.world != "mystery":
        raise InputError("A saved run brings its own world and settings; --open takes only -e and --steps.")
    return load_run(options.open)
