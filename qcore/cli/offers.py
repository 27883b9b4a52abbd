"""The worlds and exercises that `qlearn app` and `qlearn site` offer to their visitors."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from qcore.errors import InputError, quoted
from qcore.exercises import load_exercise
from qcore.screens.base import offered
from qcore.screens.base.workspace import require_showable
from qcore.screens.exercises.offered import student_options
from qcore.text.files import naming
from qcore.worlds import LIBRARY_SUFFIXES, load_world
from qcore.worlds.world import World
lazy from qcore.worlds.library import supervised, surveyed


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--world", action="append", default=[], help="offer this world to visitors; may be repeated")
    parser.add_argument("--header", metavar="FILE.h", help="a C library's header (default: world.h beside it)")
    parser.add_argument(
        "--exercise", action="append", default=[], metavar="FILE.toml", help="set this exercise; may be repeated"
    )


def offer_all(options: Namespace) -> None:
    worlds = [_world(source, options.header) for source in dict.fromkeys(options.world)]
    _require_different([world.name for world in worlds], "worlds are called", "Rename one of the files.")
    exercises = [_exercise(Path(source)) for source in dict.fromkeys(options.exercise)]
    _require_different([title for title, _ in exercises], "exercises have the title", "Change one of them.")
    for world in worlds:
        require_showable(world)
        offered.offer(world)
    for title, texts in exercises:
        offered.offer_exercise(title, texts)


def _world(source: str, header: str | None) -> World:
    if not source.lower().endswith(LIBRARY_SUFFIXES):
        return load_world(source)
    # Visitors get a table, so native code never runs in the server.
    about = "The usual moves of a C library, surveyed beforehand. Mismoves follow Qstep's rule."
    return replace(supervised(source, header, surveyed), description=about)


def _exercise(path: Path) -> tuple[str, dict[str, str]]:
    texts = dict(load_exercise(path).texts)
    with naming(path):
        student_options(texts)  # refuses what the screen could not hold
    return " ".join(texts.get("title", path.stem).split()), texts


def _require_different(names: list[str], called: str, advice: str) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two {called} {quoted(name)}. {advice}")
