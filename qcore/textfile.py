"""Reading and writing users' files, with errors that name the file."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from qcore import limits
from qcore.errors import InputError


@contextmanager
def naming(name: str | Path) -> Iterator[None]:
    """Put the name of a file, or of a part of the input, before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.") from None


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError('This is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from None


def read_text(path: Path) -> str:
    most = limits.FILE_MEGABYTES * 2**20
    with naming(path), path.open("rb") as file:
        if path.stat().st_size > most or len(data := file.read(most + 1)) > most:
            raise InputError(f"The file is larger than the limit of {limits.FILE_MEGABYTES} MB.")
        return decode(data)


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """A file that replaces `path` only once it is complete, so that a failure destroys nothing."""
    direct = path.exists() and not path.is_file()  # a pipe or a device must not be replaced
    draft = path if direct else path.resolve().with_name(f".{path.name}.{os.getpid()}.part")
    try:
        # Nameless until it is complete, so that not even a crash leaves a part behind.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=None if direct else draft.parent) as file:
            yield file
            file.seek(0)
            with draft.open("w", encoding="utf-8", newline="") as target:
                shutil.copyfileobj(file, target)
        if not direct:
            draft.replace(path.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not direct and draft.exists():
            draft.unlink()
