"""Results on stdout; notes and progress on stderr."""

import errno
import json
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any

lazy from tqdm import tqdm

from qcore.errors import InputError
from qcore.runtime.watching import OnProgress
from qcore.text.files import require_writable
from qcore.text.numerals import fixed

_QUIET_SECONDS = 0.7


def note(text: str) -> None:
    print(f"qlearn: {text}", file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1, allow_nan=False))


def print_values(values: Mapping[str, float], places: int = 1) -> None:
    print("\n".join(f"state: {state} V: {fixed(value, places)}" for state, value in values.items()))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [list(map(str, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:], strict=True)]).rstrip())


def output_path(text: str, *inputs: str | None) -> Path:
    """Checked before the work, so that none is lost, and never one of the command's own inputs."""
    path = Path(text)
    require_writable(path)
    for source in inputs:
        if source and path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(f"Cannot write {text}: this command also reads it.")
    return path


def require_different(outputs: Mapping[str, str | Path | None]) -> None:
    """`outputs` holds each flag's file, as in {"--log": "x.csv", "--save": None}."""
    paths = [(flag, Path(text)) for flag, text in outputs.items() if text]
    for (flag, path), (other_flag, other) in combinations(paths, 2):
        if path.exists() and other.exists():
            same = path.is_file() and path.samefile(other)  # two outputs may share a terminal or a pipe
        else:
            same = os.path.normcase(path.resolve()) == os.path.normcase(other.resolve())
        if same:
            raise InputError(f"{flag} and {other_flag} would both write {path}. Give each a file of its own.")


def discard_stdout() -> None:
    """After a failed write: what is still buffered would fail again when Python exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def checked_stdout() -> Iterator[None]:
    """Around a whole command: a full disk under its results becomes a message."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        discard_stdout()
        raise InputError(f"Cannot write the results: {error.strerror}.") from None


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """Yields a function that takes the share done. The bar appears on a terminal, once a wait begins."""
    started, bars = time.monotonic(), list[Any]()

    def report(share: float) -> None:
        if not bars and time.monotonic() - started > _QUIET_SECONDS and sys.stderr.isatty():
            bars.append(tqdm(total=1.0, initial=share, leave=False, bar_format="{l_bar}{bar}| {remaining} left"))
        for bar in bars:
            bar.update(min(1.0, share) - bar.n)

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()
