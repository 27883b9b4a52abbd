"""Pyodide and its NumPy, in pinned versions, fetched once by npm and pip as the user has set them up."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from qcore.errors import InputError
from qcore.hosts.site.cache import VARIABLE, cache_folder
from qcore.text.files import write_bytes

_COMPLAINT_LINES = 4


class Download(NamedTuple):
    title: str
    file: str
    sha256: str
    command: str  # puts the file in the current folder


# The two belong together: a wheel is built for one version of Pyodide's Python and platform.
PYODIDE = Download(
    "Pyodide 314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm pack pyodide@314.0.8",
)
NUMPY = Download(
    "NumPy 2.6.0 for Pyodide",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "pip download numpy==2.6.0 --no-deps --only-binary=:all: --python-version=3.14 "
    "--platform=pyemscripten_2026_0_wasm32",
)


def fetched(download: Download, tell: Callable[[str], object]) -> bytes:
    path = cache_folder() / download.file
    if path.exists() and _is_genuine(download, data := path.read_bytes()):
        return data
    tell(f"Fetching {download.title}, once.")
    try:
        data = _fetch(download)
    except InputError as error:
        raise InputError(
            f"{download.title} could not be fetched. {error}\nOr run this on another computer, and put "
            f"{download.file} in {path.parent} (which {VARIABLE} can change):\n  {download.command}"
        ) from None
    write_bytes(path, data)
    return data


def run_tool(tool: str, *arguments: str, folder: Path) -> None:
    """Runs pip, npm or node quietly. A failure quotes its last words."""
    if tool == "pip":
        program = [sys.executable, "-m", "pip"]
    elif found := shutil.which(tool):
        program = [found]
    else:
        raise InputError(f"Building a site needs {tool}, which is not on the PATH. Install Node.js 26 or later.")
    done = subprocess.run([*program, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        last_words = done.stderr.strip().splitlines()[-_COMPLAINT_LINES:]
        raise InputError("\n  ".join([f"{tool} failed:", *last_words]))


def _fetch(download: Download) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        run_tool(*download.command.split(), folder=Path(folder))
        path = Path(folder, download.file)
        data = path.read_bytes() if path.exists() else b""
    if not _is_genuine(download, data):
        raise InputError("The file that came is not the one that Qstep was tested with: its checksum differs.")
    return data


def _is_genuine(download: Download, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == download.sha256
