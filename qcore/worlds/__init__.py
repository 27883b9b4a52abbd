"""Worlds, by the names that `--world` takes."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from qcore.errors import InputError, listed, quoted
from qcore.text.cells import split_list
from qcore.text.files import SHEET_SUFFIXES, naming, read_text
from qcore.text.sheet import clean_name
from qcore.worlds import builtin
from qcore.worlds.formats import gym
from qcore.worlds.formats.grid_file import parse_grid
from qcore.worlds.formats.grid_map import is_map
from qcore.worlds.formats.log_file import read_log
from qcore.worlds.formats.table_file import parse_table
from qcore.worlds.formats.whole_file import is_whole, parse_whole_world, whole_file
from qcore.worlds.grid import grid_world
from qcore.worlds.mystery import mystery_world
from qcore.worlds.names import action_or_none, state_or_none
from qcore.worlds.world import World, WorldFile

LIBRARY_SUFFIXES = (".so", ".dylib")
CATALOGUE = builtin.DESCRIPTIONS | gym.DESCRIPTIONS


def load_world(source: World | str | PathLike[str]) -> World:
    """A built-in world, `gym:ID`, or a .toml or .csv file."""
    if isinstance(source, World):
        return source
    name, path = str(source).strip(), Path(source)
    if name.lower().startswith("gym:"):
        name = "gym:" + name[4:]
        return named_world(name) if name in gym.DESCRIPTIONS else gym.gym_world(name)
    if path.suffix.lower() in LIBRARY_SUFFIXES:
        raise InputError(f"{name}: a C library can only be used through the qlearn command.")
    if path.suffix:
        return world_from_file(WorldFile(str(path), read_text(path)))
    return named_world(name)


@functools.lru_cache(maxsize=64)
def named_world(name: str) -> World:
    """A world that is safe to open on anyone's word: it reads no file and imports no chosen module."""
    if name in gym.DESCRIPTIONS:
        return gym.frozen_world(name)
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
    return _read(file, None if file.replayed_in is None else _base_world(file.replayed_in))


def load_log(
    path: str | PathLike[str],
    world: World | str | PathLike[str] | None = None,
    *,
    columns: str | Sequence[str] | None = None,
    actions: str | Sequence[str] | None = None,
) -> World:
    """A logged or typed trajectory, as a world whose runs follow it.

    `columns` is their order where there is no header, as in "s,a,s',r". Every state has the `actions`.
    """
    text, base = read_text(Path(path)), None if world is None else load_world(world)
    if base and not base.has_model:
        raise InputError(f"A log can only be replayed in a world with a table of moves, which {base.name} lacks.")
    order = columns if columns is None or isinstance(columns, str) else ",".join(columns)
    return _read(WorldFile(str(path), text, True, source_of(base) if base else None, order, action_list(actions)), base)


def action_list(actions: str | Sequence[str] | None) -> tuple[str, ...] | None:
    """The `actions` of a WorldFile, from "left,right" or a list."""
    if isinstance(actions, str):
        with naming("The actions"):
            actions = split_list(actions)
    return tuple(clean_name(str(action), "An action") for action in actions or ()) or None


def with_actions(log: World, actions: Mapping[str, Iterable[str]]) -> World:
    """The log, with further states and actions. A state that gains one is no longer guessed to be an end.

    A world with a table of moves already has all of its own, and is returned as it is.
    """
    added = []
    for name, wanted in actions.items():
        state = state_or_none(log, name)
        lacking = tuple(each for each in wanted if state is None or action_or_none(log.actions[state], each) is None)
        if state is None or lacking:
            added.append((name, lacking))
    if not added or log.script is None or any(log.outcomes):
        return log
    file = log.file
    if file is None or is_whole(file):
        raise InputError(f"{log.name} has no rows as text, so it cannot gain actions. Open the log itself.")
    return replace(world_from_file(file._replace(added=tuple(dict.fromkeys([*file.added, *added])))), gamma=log.gamma)


def source_of(world: World) -> WorldFile | str | None:
    """A name or a text that reopens this world; for a log, the world that it took place in, if any."""
    if world.file:
        return world.file.replayed_in if world.file.is_log else world.file
    with suppress(InputError):
        if named_world(world.name).behaves_like(world):
            return world.name
    return whole_file(world)


def is_grid_file(file: WorldFile) -> bool:
    suffix = Path(file.name).suffix.lower()
    return not file.is_log and (suffix == ".toml" or (suffix == ".txt" and is_map(file.text)))


def _read(file: WorldFile, base: World | None) -> World:
    name, suffix = Path(file.name).name, Path(file.name).suffix.lower()
    with naming(file.name):
        file = file._replace(name=name)
        if is_whole(file):
            world = parse_whole_world(file.text)
            file = file._replace(is_log=world.script is not None)
        elif file.is_log:
            world = read_log(file, base)
        elif is_grid_file(file):
            world = grid_world(parse_grid(file.text), name)
        elif suffix in SHEET_SUFFIXES:
            world = parse_table(file.text, name)
        else:
            raise InputError("A world file ends in .toml or .txt (a grid), or in .csv or .xlsx (a table).")
    return replace(world, file=file)


def _base_world(source: WorldFile | str) -> World:
    return named_world(source) if isinstance(source, str) else world_from_file(source)
