"""What is slow to fetch or to work out, kept from one build to the next."""

import hashlib
import os
from collections.abc import Callable, Mapping
from pathlib import Path

import platformdirs

from qcore.text.files import naming, write_bytes

type Files = dict[str, bytes]  # by their paths, written with /

VARIABLE = "QSTEP_CACHE"


def cache_folder() -> Path:
    folder = Path(os.environ.get(VARIABLE) or platformdirs.user_cache_dir("qstep", appauthor=False))
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(files: Mapping[str, bytes]) -> str:
    whole = hashlib.sha256()
    for name in sorted(files):
        whole.update(name.encode() + hashlib.sha256(files[name]).digest())
    return whole.hexdigest()[:12]


def cached(name: str, inputs: Mapping[str, bytes], make: Callable[[], bytes]) -> bytes:
    """Only the latest result of each name is kept."""
    path = cache_folder() / f"{name}-{digest(inputs)}.made"
    if path.exists():
        return path.read_bytes()
    made = make()
    for older in path.parent.glob(f"{name}-*.made"):
        older.unlink(missing_ok=True)
    write_bytes(path, made)
    return made
