"""Learn a world by Q-learning, then print each state's V and three averages."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import Any

from qcore import limits
from qcore.cli import flags, pictures
from qcore.cli.output import note, output_path, print_json, print_values, progress_bar, require_different
from qcore.errors import InputError
from qcore.learning.settings import DEFAULT_EPOCHS
from qcore.runs.run import FOREVER, Run
from qcore.runs.saved import format_changes, load_run, require_repeatable, save_run, steer
from qcore.runtime.arrays import Floats
from qcore.text.files import writing
from qcore.text.numerals import counted, fixed, short
from qcore.worlds.formats.log_file import LOG_HEADER, format_log_rows


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_learner_flags(parser)
    flags.add_world_flags(parser)
    parser.add_argument("--steps", metavar="N", help="stop after this many steps, even inside an epoch")
    parser.add_argument("--force", metavar="STEP:ACTION,…", help="choose the actions of these steps by hand")
    parser.add_argument("--log", metavar="FILE.csv", help="write every transition")
    parser.add_argument("--save", metavar="FILE.json", help="save the run, for the app or --open")
    parser.add_argument("--open", metavar="FILE.json", help="take up a saved run; -e adds epochs to it")
    pictures.add_flags(parser)
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    require_different({"--log": options.log, "--save": options.save, "--picture": options.picture})
    log_path = options.log and output_path(options.log, *options.world_files, options.open)
    save_path = options.save and output_path(options.save, *options.world_files)
    last_step = flags.whole(options.steps, "--steps", FOREVER, 0, FOREVER)
    usual_epochs = limits.EPOCHS if options.steps else 0 if options.open else DEFAULT_EPOCHS
    epochs = flags.whole(options.epochs, "The number of epochs (-e)", usual_epochs, low=int(bool(options.epochs)))
    run = _opened(options) if options.open else _new(options, last_step)
    if save_path:
        require_repeatable(run)  # refuses a run that cannot be saved before the work, not after
    picture = pictures.checked(options, run, options.open)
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
    note_ending(run)
    _print_run(run, options.json)
    pictures.write(picture, run)


def note_ending(run: Run) -> None:
    if run.warning:
        note(run.warning)
    for change in run.course.changes:
        if change.before >= run.steps:
            note(f"the change at step {change.before + 1:,} has no effect: the run ends at step {run.steps:,}.")


def _print_run(run: Run, as_json: bool) -> None:
    if as_json:
        print_json(run_document(run))
        return
    print_values(run.V)
    titles = ("reward per epoch", "steps per epoch", "reward per step")
    for title, value in zip(titles, run.averages, strict=True):
        print(f"Average {title}: {'none' if value is None else fixed(value, 1)}")
    print_weights(run)


def print_weights(run: Run) -> None:
    for name, weight in zip(run.features.names if run.features else (), run.weights, strict=True):
        print(f"feature: {name} weight: {short(weight, 10, minus='-')}")


def run_document(run: Run) -> dict[str, Any]:
    counts = {"steps": run.steps, "epochs": run.epochs, "truncated_epochs": run.truncated_epochs}
    setup = {"seed": run.settings.seed, "world": run.world.name, "settings": run.settings.to_json()}
    learned: dict[str, Any] = {"V": run.V}
    if run.method.learns == "Q":
        learned["Q"] = run.Q
    if run.features:
        learned |= {"weights": run.weights, "features": run.features.names}
    if tables := run.tables:
        learned["tables"] = {name: run.world.named_q(table) for name, table in tables.items()}
    if model := run.model:
        learned["model"] = [estimate._asdict() for estimate in model]
    extras = {"changes": format_changes(run.course.changes), "diverged": run.has_diverged, "warning": run.warning}
    return learned | counts | run.averages._asdict() | setup | {name: value for name, value in extras.items() if value}


def _new(options: Namespace, last_step: int) -> Run:
    world = flags.world_from(options)
    run = flags.run_from(options, world)
    if options.force:
        if world.library is not None or options.epochs:
            raise InputError("--force goes with --steps, not with -e or a C library.")
        steer(run, options.force, last_step)
        run.seek(0)
    return run


def _opened(options: Namespace) -> Run:
    if flags.given_settings(options) or options.force or options.change or options.world != "mystery":
        raise InputError("A saved run brings its own world and settings; --open takes only -e and --steps.")
    return load_run(options.open)
