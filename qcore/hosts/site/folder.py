"""Writes a site into a folder that may hold other things, and may hold an earlier site."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from qcore.errors import InputError, listed
from qcore.hosts.site.cache import Files
from qcore.text.files import naming, write_bytes

RECORD = "qstep-files.json"  # what qlearn wrote, with each file's checksum


def require_room(folder: Path, names: list[str]) -> None:
    """Refuses if a file of one of these names is there, and is not as qlearn left it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot write into {folder}: it is not a folder.")
    ours = _untouched(folder)
    paths = {name: folder / name for name in names if name not in ours}
    if in_the_way := [name for name, path in paths.items() if path.exists() or path.is_symlink()]:
        raise InputError(
            f"Cannot write into {folder}: it would replace {listed(in_the_way)}, which qlearn did not write, or which "
            "has been edited since. Choose another folder, or move that away."
        )


def write_site(folder: Path, files: Files) -> None:
    """In the order given. What is left of an earlier site goes, unless it has been edited."""
    require_room(folder, list(files))
    earlier = _untouched(folder)
    present = {name: [_checksum(data)] for name, data in files.items()}
    # The record owns both sites meanwhile, so that a build that is cut short can be run again.
    _record(folder, {name: earlier.get(name, []) + present.get(name, []) for name in earlier | present})
    for name, data in files.items():
        if earlier.get(name) != present[name]:
            _write(folder / name, data)
    for name in earlier.keys() - files.keys():
        _remove(folder, name)
    _record(folder, present)


def _untouched(folder: Path) -> dict[str, list[str]]:
    """The recorded files that are still as they were written, and lie inside the folder."""
    untouched = {}
    for name, checksums in _recorded(folder).items():
        path = folder / name
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            with naming(path):
                checksum = _checksum(path.read_bytes())
            if checksum in checksums:
                untouched[name] = [checksum]
    return untouched


def _recorded(folder: Path) -> dict[str, list[str]]:
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        return {name: list(checksums) for name, checksums in json.loads(path.read_bytes())["written"].items()}
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        raise InputError(f"Cannot write into {folder}: its {RECORD} is damaged, or is not qlearn's.") from None


def _record(folder: Path, checksums: dict[str, list[str]]) -> None:
    _write(folder / RECORD, json.dumps({"written": checksums}, indent=1).encode())


def _write(path: Path, data: bytes) -> None:
    with naming(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(path, data)


def _remove(folder: Path, name: str) -> None:
    with naming(folder / name):
        (folder / name).unlink()
    with suppress(OSError):  # at the first folder that still holds something
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
