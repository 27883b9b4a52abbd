"""Reading and writing users' files, with errors that name the file."""

import io
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from qcore import limits
from qcore.errors import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".md", *WORKBOOK_SUFFIXES)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")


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
    from charset_normalizer import from_bytes

    # Its scores are made for prose, and prefer "âˆ’1" to "−1". So they are switched off, and the order decides.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InputError('This is not text in UTF-8, UTF-16 or Windows-1252. In Excel, save it as "CSV UTF-8".')
    return str(match)


def file_text(name: str, data: bytes) -> str:
    """The text of an upload or a file. That of a workbook is CSV."""
    suffix = Path(name).suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise InputError(f"Qstep cannot read {suffix} files. Save it as .xlsx or .csv.")
    if suffix in WORKBOOK_SUFFIXES:
        from qcore.text.workbook import workbook_text

        return workbook_text(data)
    return decode(data)


def file_bytes(name: str, text: str) -> tuple[str, bytes]:
    """The name and contents under which to offer a text for download."""
    if Path(name).suffix.lower() in WORKBOOK_SUFFIXES:
        name = str(Path(name).with_suffix(".csv"))
    return name, text.encode(_encoding(name, text.isascii()))


def read_text(path: Path) -> str:
    most = limits.FILE_MEGABYTES * 2**20
    with naming(path), path.open("rb") as file:
        if path.stat().st_size > most or len(data := file.read(most + 1)) > most:
            raise InputError(f"The file is larger than the limit of {limits.FILE_MEGABYTES} MB.")
        return file_text(path.name, data)


def require_writable(path: Path) -> None:
    """Find out before the work what would stop its result from being written."""
    with _writing_errors(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: no such folder.")
        # The mode counts even for an administrator, whom the system would let through.
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only.")
        if not _is_stream(path):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """A file that replaces `path` only once it is complete, so that a failure destroys nothing."""
    require_writable(path)
    stream = _is_stream(path)
    folder = None if stream else path.resolve().parent
    # Nameless until it is complete, so that not even a crash leaves a part behind.
    with _writing_errors(path), tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=folder) as file:
        yield file
        file.seek(0)
        is_ascii = all(map(str.isascii, iter(lambda: file.read(2**20), "")))
        file.seek(0)
        with _replacing(path) as binary:
            target = io.TextIOWrapper(binary, _encoding(path.name, is_ascii), newline="")
            shutil.copyfileobj(file, target)
            target.detach()


def write_bytes(path: Path, data: bytes) -> None:
    """As `writing`, for a picture."""
    require_writable(path)
    with _writing_errors(path), _replacing(path) as file:
        file.write(data)


def _encoding(name: str, is_ascii: bool) -> str:
    """Excel shows ε and ± rightly only after a byte-order mark. Programs are better off without one."""
    return "utf-8-sig" if name.lower().endswith((".csv", ".tsv")) and not is_ascii else "utf-8"


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which must not be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _replacing(path: Path) -> Iterator[io.BufferedWriter]:
    if _is_stream(path):
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    draft = target.with_name(f".qstep.{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _writing_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
