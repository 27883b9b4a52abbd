"""What the commands for exercises share: writing a sheet and a key, and printing marks."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from qcore.cli.output import output_path, print_json, print_table, require_different
from qcore.errors import InputError, listed
from qcore.exercises.marking import Checked
from qcore.exercises.paper import Paper, decimal
from qcore.text.files import writing

FLAGS = {"output": "-o", "sheet": "--sheet", "key": "--key"}
_WRITERS = {".html": Paper.html, ".tex": Paper.latex}


def add_paper_flags(parser: ArgumentParser, also: str = "") -> None:
    parser.add_argument("-o", dest="output", metavar="FILE", help=f"write the sheet with its key (.html, .tex){also}")
    parser.add_argument("--sheet", metavar="FILE", help="write the questions alone (.html, .tex)")
    parser.add_argument("--key", metavar="FILE", help="write the key alone (.html, .tex)")


def paper_paths(options: Namespace, *inputs: str, other_suffix: str = "") -> dict[str, Path]:
    """By flag. -o may also have the other suffix."""
    paths = {}
    for name, flag in FLAGS.items():
        if (text := getattr(options, name)) is not None:
            paths[flag] = output_path(text, *inputs)
            suffixes = [*_WRITERS, other_suffix] if other_suffix and flag == "-o" else list(_WRITERS)
            if paths[flag].suffix.lower() not in suffixes:
                raise InputError(
                    f"Cannot write {text}: the name must end in {listed(suffixes[:-1])} or {suffixes[-1]}."
                )
    require_different(paths)
    return paths


def write_papers(paths: Mapping[str, Path], sheet: Paper, key: Paper, other: str = "") -> None:
    papers = {"-o": sheet.followed_by(key, "Key"), "--sheet": sheet, "--key": key}
    for flag, path in paths.items():
        writer = _WRITERS.get(path.suffix.lower())
        with writing(path) as file:
            file.write(writer(papers[flag]) if writer else other)


def episode_and_answer(text: str) -> tuple[int | None, str]:
    """An answer may begin with its episode's number and a colon. Without one, it is to the last episode."""
    episode = re.match(r"\s*([0-9]{1,9})\s*:", text)
    return (int(episode[1]), text[episode.end() :]) if episode else (None, text)


def print_checks(checked: Sequence[Checked], as_json: bool, episode: str) -> int:
    """Returns the exit status. A rounding is no fault."""
    if as_json:
        print_json({"checks": [_document(each, episode) for each in checked]})
    else:
        for each in checked:
            rows = [[mark.label, decimal(mark.typed, minus="-"), mark.verdict] for mark in each.marks]
            print_table(["", "yours", ""], rows)
            print(each.summary)
    return 0 if all(each.passes for each in checked) else 1


def _document(checked: Checked, episode: str) -> dict[str, object]:
    slips = []
    for each in checked.diagnoses:
        second = {"second_slip": each.second.name.lower()} if each.second else {}
        slips.append({"slip": each.slip.name.lower(), **second, episode: each.episode, "step": each.step})
    return {
        "right": checked.is_right,
        "passes": checked.passes,
        "marks": [mark._asdict() for mark in checked.marks],
        "missing": checked.missing,
        "slips": slips,
        "summary": checked.summary,
    }
