"""Texts in saved runs and links of version 1, read by that version's rules so that they keep their numbers.

Those rules are frozen, faults included. Nothing else may use them.
"""

import csv
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from qcore.errors import InputError
from qcore.worlds import named_world, world_from_file
from qcore.worlds.formats.whole_file import whole_file
from qcore.worlds.version_1.logs import read_log
from qcore.worlds.version_1.models import read_grid, read_table
from qcore.worlds.world import World, WorldFile


def migrated(file: WorldFile) -> World:
    """The world that version 1 made of a file, with a source that today's rules read alike."""
    try:
        old = _read(file)
    except ValueError, TypeError, LookupError, AttributeError, RecursionError, csv.Error:
        return world_from_file(file)  # version 1 never saved this, and today's reader can name the fault
    with suppress(InputError):
        new = world_from_file(file)
        if new.behaves_like(old):
            return new
    return world_from_file(whole_file(old))


def _read(file: WorldFile) -> World:
    path, base = Path(file.name), file.replayed_in
    if not file.is_log:
        read = read_grid if path.suffix.lower() == ".toml" else read_table
        return replace(read(file.text, path.name), fixed_cap=1_000_000)
    if isinstance(base, WorldFile):
        return read_log(file.text, path.name, _read(base))
    return read_log(file.text, path.name, None if base is None else named_world(base))
