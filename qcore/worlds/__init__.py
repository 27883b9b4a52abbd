"""Worlds, by the names that `--world` takes."""

import functools
import re
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from qcore.errors import InputError, listed, quoted
from qcore.textfile import naming, read_text
from qcore.worlds import builtin, gym
from qcore.worlds.grid import grid_world
from qcore.worlds.grid_file import parse_grid
from qcore.worlds.log_file import parse_log
from qcore.worlds.mystery import mystery_world
from qcore.worlds.table_file import format_table, parse_table
from qcore.worlds.world import World, WorldFile

LIBRARY_SUFFIXES = (".so", ".dylib")
CATALOGUE = builtin.DESCRIPTIONS | gym.DESCRIPTIONS


def load_world(source: World | str | PathLike[str]) -> World:
    """A built-in world, `gym:ID`, or a .toml or .csv file."""
    if isinstance(source, World):
        return source
    name, path = str(source).strip(), Path(source)
    if name.lower().startswith("gym:"):
        return gym.gym_world("gym:" + name[4:])
    if path.suffix.lower() in LIBRARY_SUFFIXES:
        raise InputError(f"{name}: a C library can only be used through the qlearn command.")
    if path.suffix:
        return world_from_file(WorldFile(str(path), read_text(path)))
    return named_world(name)


@functools.lru_cache(maxsize=64)
def named_world(name: str) -> World:
    """A world that is safe to open on anyone's word: it reads no file and imports no chosen module."""
    if name in gym.DESCRIPTIONS:
        return gym.gym_world(name)
    name = name.lower()
    if variant := re.fullmatch(r"mystery(?::([0-9]{1,9}))?", name):
        return mystery_world(int(variant[1] or 0))
    if name.startswith("mystery:"):
        raise InputError(f"In mystery:N, N must be a whole number of up to nine digits, not {quoted(name[8:])}.")
    if name not in builtin.DESCRIPTIONS:
        raise InputError(
            f"There is no world {quoted(name)}. Choose {listed(builtin.DESCRIPTIONS)}, mystery:N, gym:ID, "
            "or a .toml or .csv file."
        )
    return builtin.textbook_world(name)


def world_from_file(file: WorldFile) -> World:
    """A grid, a table, or a log to replay, from text."""
    name, suffix = Path(file.name).name, Path(file.name).suffix.lower()
    base = None if file.replayed_in is None else _base_world(file.replayed_in)
    with naming(file.name):
        if file.is_log:
            world = parse_log(file.text, name, base)
        elif suffix == ".toml":
            world = grid_world(parse_grid(file.text), name)
        elif suffix in (".csv", ".tsv", ".txt"):
            world = parse_table(file.text, name)
        else:
            raise InputError("A world file ends in .toml (a grid) or .csv (a table).")
    return replace(world, file=file._replace(name=name))


def load_log(path: str | PathLike[str], world: World | str | PathLike[str] | None = None) -> World:
    """A logged or typed trajectory, as a world whose runs follow it."""
    text, base = read_text(Path(path)), None if world is None else load_world(world)
    with naming(str(path)):
        log = parse_log(text, Path(path).name, base)
    return replace(log, file=WorldFile(log.name, text, True, source_of(base) if base else None))


def source_of(world: World) -> WorldFile | str | None:
    """A name or a text that reopens this world; for a log, the world that it took place in, if any."""
    if world.file:
        return world.file.replayed_in if world.file.is_log else world.file
    with suppress(InputError):
        named = named_world(world.name)
        if (named.outcomes, named.starts) == (world.outcomes, world.starts):
            return world.name
    return WorldFile(f"{world.name}.csv", format_table(world))


def _base_world(source: WorldFile | str) -> World:
    return named_world(source) if isinstance(source, str) else world_from_file(source)
