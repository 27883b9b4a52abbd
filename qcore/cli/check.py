"""Mark programs' logs, whose q column holds the value after each update. The exit status is 1 if any is wrong."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from qcore.cli import flags
from qcore.cli.output import note, print_json, print_table, progress_bar
from qcore.cli.replay import add_log_flags, log_from
from qcore.errors import InputError
from qcore.exercises.programs import MARKS_HEADER, MarkedLog, mark_log
from qcore.learning.settings import Settings
from qcore.runs.given import idle_notes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("logs", nargs="+", metavar="LOG.csv", help="as for replay, with a column named q")
    add_log_flags(parser)
    flags.add_json_flag(parser)


def main(options: Namespace) -> int:
    # A fault in the flags is no fault of any one file, so it comes out first.
    given, changes = flags.given_settings(options), flags.changes_from(options)
    if options.world:
        options.world, options.header = flags.world_from(options), None
    results, notes = [], []
    with progress_bar() as report:
        for path in options.logs:
            try:
                log = log_from(options, path)
                settings = Settings.for_world(log, **given)
                notes += idle_notes(given, [settings], log, as_flags=True)
                results.append(replace(mark_log(log, settings, changes), file=path))
            except InputError as error:
                results.append(MarkedLog(path, error=str(error).removeprefix(f"{path}: ")))
            report(len(results) / len(options.logs))
    for text in dict.fromkeys(notes):
        note(text)
    if options.json:
        print_json({"results": [_document(result) for result in results]})
    else:
        _print_results(results)
    if all(result.error for result in results):
        raise InputError(f"{results[0].file}: {results[0].error}" if len(results) == 1 else "No log could be marked.")
    return 0 if all(result.right for result in results) else 1


def _document(result: MarkedLog) -> dict[str, object]:
    first = {"file": result.file, "right": result.right, "first_wrong_step": result.first_wrong_step}
    rest = {name: value for name, value in vars(result).items() if name != "slips"}
    return first | {"slip": result.slip} | rest | {"error": result.error or None}


def _print_results(results: list[MarkedLog]) -> None:
    print_table(MARKS_HEADER, [each.row for each in results])
    for each in results:
        if each.first_wrong_step:
            print(f"\n{each.file}, {each.place}", *each.worked[1:], each.comparison, each.explanation, sep="\n  ")
        elif each.explanation or (each.error and len(results) > 1):
            print(f"\n{each.file}: {each.error or each.explanation}")
