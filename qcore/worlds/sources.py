"""A world as it stands in a saved run or a link."""

from collections.abc import Callable
from typing import Any

from qcore.errors import InputError, quoted
from qcore.worlds import named_world, source_of, world_from_file
from qcore.worlds.world import World, WorldFile

type WorldOpener = Callable[[str], World]

VERSION = 2  # of the rules by which a text is read. A source without one is version 1.
_LOG_OPTIONS = ("columns", "actions", "added")


def world_source(world: World) -> str | dict[str, Any]:
    """A built-in world's name, or the whole text of the file that it came from."""
    source = world.file or source_of(world)
    return {"version": VERSION} | _file_source(source) if isinstance(source, WorldFile) else str(source)


def open_world(source: object, open_named: WorldOpener = named_world) -> World:
    if isinstance(source, str):
        return open_named(source)
    file = _world_file(source)
    version = source.get("version", 1) if isinstance(source, dict) else None
    if version == 1:
        from qcore.worlds.version_1 import migrated

        return migrated(file)
    if version != VERSION:
        raise InputError(f"The world has version {quoted(version)}, and this Qstep reads {VERSION}. Update Qstep.")
    return world_from_file(file)


def _file_source(file: WorldFile) -> dict[str, Any]:
    source = {key: value for key, value in file._asdict().items() if value or key not in _LOG_OPTIONS}
    if isinstance(file.replayed_in, WorldFile):
        source["replayed_in"] = _file_source(file.replayed_in)
    return source


def _world_file(source: object, nested: bool = False) -> WorldFile:
    if not isinstance(source, dict) or not all(isinstance(source.get(key), str) for key in ("name", "text")):
        raise InputError("The world is damaged: it needs a name and a text.")
    base = None if nested else source.get("replayed_in")
    base = base if base is None or isinstance(base, str) else _world_file(base, nested=True)
    try:
        columns = _texts([source["columns"]])[0] if source.get("columns") else None
        actions = _texts(source["actions"]) if source.get("actions") else None
        added = tuple((_texts([state])[0], _texts(more)) for state, more in source.get("added", ()))
    except TypeError, ValueError:
        raise InputError("The world is damaged: its columns and actions must be texts.") from None
    return WorldFile(source["name"], source["text"], bool(source.get("is_log")), base, columns, actions, added)


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not all(isinstance(value, str) for value in values):
        raise TypeError
    return tuple(values)
