"""Write a world as world.h and world.c, with the homework's interface, for students to link.

Also writes starters in C and Python that walk at random, and a key and notes for the instructor.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from qcore.cli.output import note, output_path
from qcore.errors import InputError
from qcore.handout.files import MARK, NOTES, SOURCES, STARTERS, library_files, matching_flags, remarks_on
from qcore.text.files import naming, writing
from qcore.worlds import load_world


def add_arguments(parser: ArgumentParser) -> None:
    forms = "a name from `qlearn worlds`, mystery:N, gym:ID, or a .toml or .csv file"
    parser.add_argument("--world", default="mystery", help=f"{forms} (default: mystery)")
    parser.add_argument("-o", dest="output", metavar="DIR", required=True, help="the folder, which is made if need be")
    parser.set_defaults(header=None)


def main(options: Namespace) -> None:
    world = load_world(options.world)
    files, folder = library_files(world), Path(options.output)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot write into {folder}: it is not a folder.")
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    paths = {name: output_path(str(folder / name), *options.world_files) for name in files}
    for name in SOURCES:
        if paths[name].exists() and not _contents(paths[name]).startswith(MARK.encode()):
            raise InputError(f"Cannot write {paths[name]}: it would replace a file that qlearn did not write.")
    for name, text in files.items():
        if name in STARTERS and paths[name].exists() and _contents(paths[name]) != text.encode():
            note(f"{paths[name]} has been edited, and is left as it is.")
            continue
        with writing(paths[name]) as file:
            file.write(text)
    for remark in remarks_on(world):
        note(remark)
    print(f"Wrote {world.name} to {folder}. {NOTES} says what to hand out. To try it there:")
    print(f"  cc -shared -fPIC world.c -o world.so\n  qlearn --world world.so{matching_flags(world)}")


def _contents(path: Path) -> bytes:
    with naming(path):
        return path.read_bytes()
