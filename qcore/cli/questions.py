"""Run experiments, and print what they find.

Without names, it answers the homework's six questions in one HTML report that works offline.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from qcore import limits
from qcore.cli import flags
from qcore.cli.output import note, output_path, progress_bar
from qcore.cli.sweep import print_results
from qcore.errors import InputError, listed, quoted
from qcore.experiments.catalogue import EXPERIMENTS, GROUPS
from qcore.experiments.homework import QUESTIONS
from qcore.experiments.question import LISTABLE, Question
from qcore.experiments.sweep import DEFAULT_RUNS
from qcore.figures.report import answers_report, homework_report
from qcore.learning.settings import PARAMETERS, new_seed
from qcore.runs.batch import Effort
from qcore.text.files import naming, writing
from qcore.worlds import load_world
from qcore.worlds.world import World

_LISTS = [name for name in LISTABLE if any(name in each.defaults for each in EXPERIMENTS.values())]


def add_arguments(parser: ArgumentParser) -> None:
    groups = "; ".join(f"{group}, or any of {', '.join(names)}" for group, names in GROUPS.items())
    parser.add_argument("names", nargs="*", metavar="NAME", help=groups)
    parser.add_argument(
        "-o", dest="output", metavar="FILE.html", help="write a report with the figures; or one table, to a .csv file"
    )
    flags.add_world_flags(parser, default=None)
    parser.add_argument("--runs", metavar="N", help=f"seeds for each setting (default: {DEFAULT_RUNS}, or the book's)")
    flags.add_threads_flag(parser)
    parser.add_argument("--max-steps", metavar="N", help="cut an epoch short here (default: 1,000 for each state)")
    flags.add_setting_flags(parser, "seed")
    lists = parser.add_argument_group("in place of an experiment's own values")
    for name in _LISTS:
        if name != "gamma":
            users = ", ".join(key for key, each in EXPERIMENTS.items() if name in each.defaults)
            lists.add_argument(_flag(name), dest=name, metavar="LIST", help=f"for {users}")


def main(options: Namespace) -> None:
    questions = _named(options.names) if options.names else QUESTIONS
    path = _output(options, len(questions))
    values = _values(options, questions)
    world = _world(options, questions)
    runs = options.runs and flags.whole(options.runs, "--runs", DEFAULT_RUNS, 2, limits.SWEEP_RESULTS)
    cap = options.max_steps and flags.whole(options.max_steps, "--max-steps", 1, 1, limits.MAX_STEPS)
    seed = flags.whole(options.seed, "--seed", new_seed(), 0, limits.SEED)
    if options.seed is None:
        flags.note_seed(seed)
    threads = flags.threads_from(options)
    if path and not options.names:
        with progress_bar() as report:
            _write(path, homework_report(world, runs or DEFAULT_RUNS, seed, cap, Effort(threads, report), values))
        return
    answers = []
    for key, question in questions.items():
        with progress_bar() as report, naming(key):
            where = None if question.own_world else world
            answer = question.answer(where, runs or None, seed, cap, Effort(threads, report), **values[key])
        print(f"{key}: {question.text}\n")
        print_results(answer.table, answer.finding, answer.why and f"Why: {answer.why}", answer.method)
        print(flush=True)
        answers.append((question, answer, {**question.defaults, **values[key]}))
    if path:
        _write(path, answers[0][1].table.csv() if _is_csv(path) else answers_report(answers))


def _flag(name: str) -> str:
    return "-e" if name == "epochs" else LISTABLE[name].flag


def _named(names: list[str]) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    for typed in names:
        name = typed.lower()
        if name not in GROUPS and name not in EXPERIMENTS:
            raise InputError(
                f"There is no experiment {quoted(typed)}. There are {listed([*GROUPS, *EXPERIMENTS], 30)}."
            )
        questions |= GROUPS[name] if name in GROUPS else {name: EXPERIMENTS[name]}
    return questions


def _output(options: Namespace, experiments: int) -> Path | None:
    if options.output is None:
        if not options.names:
            raise InputError("Name some experiments, or give -o FILE.html for the homework's report.")
        return None
    path = output_path(options.output, *options.world_files)
    if path.suffix.lower() not in (".html", ".htm") and not (_is_csv(path) and experiments == 1):
        raise InputError(f"Cannot write {path}: the name must end in .html, or for one experiment's table in .csv.")
    return path


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _values(options: Namespace, questions: Mapping[str, Question]) -> dict[str, dict[str, Any]]:
    """A list goes to the experiments that have it, and is refused only if none of them does."""
    values: dict[str, dict[str, Any]] = {key: {} for key in questions}
    for name in _LISTS:
        if (text := getattr(options, name)) is None:
            continue
        users = [key for key, each in questions.items() if name in each.defaults]
        if name == "gamma":
            users += [key for key, each in questions.items() if not each.own_world]  # through their world
        if not users:
            raise InputError(f"{_flag(name)} has no meaning for {listed(questions)}.")
        if others := [key for key in questions if key not in users]:
            note(f"{_flag(name)} has no effect on {listed(others)}.")
        for key in users:
            if name in questions[key].defaults:
                values[key][name] = LISTABLE[name].parse_list(text, _flag(name))
    return values


def _world(options: Namespace, questions: Mapping[str, Question]) -> World:
    """For the questions that have none of their own."""
    if options.world is None:
        options.world = load_world("mystery")
    elif own := [key for key, each in questions.items() if each.own_world]:
        if len(own) == len(questions):
            raise InputError(f"--world has no meaning for {listed(own)}: the book's experiments have their own worlds.")
        note(f"--world has no effect on {listed(own)}.")
    world = flags.world_from(options)
    if options.gamma is None or all(each.own_world for each in questions.values()):
        return world
    gamma = PARAMETERS["gamma"]
    return replace(world, gamma=gamma.kind.checked(gamma.parse(options.gamma, "--gamma"), "gamma"))


def _write(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text)
    note(f"wrote {path}.")
