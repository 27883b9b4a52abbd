"""Work an exercise: print its key, write its sheet, draw a variant of it, or mark an answer."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from qcore.cli import flags, papers
from qcore.cli.output import note, output_path, print_json, print_table, require_different
from qcore.cli.replay import add_log_flags
from qcore.errors import InputError
from qcore.exercises import Exercise, save_exercise
from qcore.exercises.exercise import Kind
from qcore.exercises.marking import Checked
from qcore.exercises.paper import Heading, Lines, Paper, Paragraph, Table
from qcore.exercises.texts import parse_toml, world_texts
from qcore.learning.settings import PARAMETERS
from qcore.runs.worked import FORMS
from qcore.text.files import naming, read_text

_OWN_FLAGS = ("title", "question", "variant", "form", "columns", "actions")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an exercise (.toml), or episodes as for replay; flags go before the file's keys")
    add("--title", metavar="TEXT", help="of the sheet")
    add("--question", metavar="TEXT", help="your own words, above the episodes")
    add("--form", choices=FORMS, help="write updates as a blend (default), or with the TD error")
    add("--variant", metavar="N", help="the same episodes with other rewards; 0 is the exercise as given")
    marked = "mark this answer, by default to the last episode, and show no key; exit status 1 if wrong"
    add("--check", action="append", default=[], metavar="[EPISODE:]ANSWER", help=marked)
    add("--check-q", action="append", default=[], metavar="[EPISODE:]ANSWER", help="with features: mark Q or V values")
    add("--save", metavar="FILE.toml", help="write the exercise as one file")
    papers.add_paper_flags(parser)
    add_log_flags(parser)
    flags.add_json_flag(parser)


def main(options: Namespace) -> int:
    inputs = (options.file, *options.world_files)
    paths = papers.paper_paths(options, *inputs)
    saved = None if options.save is None else output_path(options.save, *inputs)
    if saved and saved.suffix.lower() != ".toml":
        raise InputError(f"Cannot write {saved}: the name of an exercise ends in .toml.")
    require_different({**paths, "--save": saved})
    exercise = _exercise(options)
    checked = [_checked(exercise, text, None) for text in options.check]
    checked += [_checked(exercise, text, "values") for text in options.check_q]
    for text in exercise.notes_without_answers if checked else exercise.notes:
        note(text)
    if saved:
        save_exercise(exercise, saved)
    if paths:
        papers.write_papers(paths, exercise.sheet(), exercise.key())
    if checked:
        return papers.print_checks(checked, options.json, "episode")
    if options.json:
        print_json(_document(exercise))
    else:
        _print_paper(exercise.key())
    return 0


def _exercise(options: Namespace) -> Exercise:
    if options.change:
        raise InputError("--change has no meaning for an exercise, which is worked by one set of settings.")
    given: dict[str, Any] = {name: getattr(options, name) for name in _OWN_FLAGS if getattr(options, name) is not None}
    for name, value in flags.given_settings(options).items():
        given[PARAMETERS[name].key] = PARAMETERS[name].format(value)
    if options.world:
        given |= world_texts(flags.table_world_from(options))
    elif options.header:
        note("--header has no effect without --world.")
    path = Path(options.file)
    text = read_text(path)
    with naming(path):
        texts = parse_toml(text) if path.suffix.lower() == ".toml" else {"episodes": text}
        return Exercise(**texts | given)


def _checked(exercise: Exercise, text: str, kind: Kind | None) -> Checked:
    episode, answer = papers.episode_and_answer(text)
    return exercise.check(answer, episode, kind)


def _document(exercise: Exercise) -> dict[str, object]:
    log, episodes, run = exercise.task.log, [], exercise.run()
    for end in exercise.task.ends:
        run.seek(end)
        values = {"V": run.V} | ({"Q": run.Q} if run.method.learns == "Q" else {})
        episodes.append(values | ({"weights": run.weights} if run.weights else {}))
    document: dict[str, object] = {
        "title": exercise.title,
        "variant": exercise.variant,
        "answer": exercise.answer(),
        "rewards": [step.reward for step in exercise.steps],
        "episodes": episodes,
    }
    if exercise.settings.has_features:
        found = exercise.expressibility
        document |= vars(found) | {"conflict": [log.states[state] for state in found.conflict]}
    return document


def _print_paper(paper: Paper) -> None:
    print(paper.title)
    for block in paper.blocks:
        if isinstance(block, Table):
            print(f"\n{block.caption}".rstrip(" "), end="\n" if block.caption else "")
            print_table(block.header, [[cell.replace("−", "-") for cell in row] for row in block.rows])
        elif isinstance(block, Lines):
            print(block.title, *block.lines, sep="\n  ")
        elif isinstance(block, Heading | Paragraph):
            print(f"\n{block.text}" if isinstance(block, Heading) else block.text)
