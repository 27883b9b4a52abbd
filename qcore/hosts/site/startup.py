"""What the browser's worker calls first."""

import gc
import importlib
import io
import sys
import sysconfig
import zipfile
from collections.abc import Callable, Iterable

from qcore.errors import InputError
from qcore.hosts.site import course
from qcore.hosts.site.worker import Worker
from qcore.runtime.engine import slice_watchers

type Fetch = Callable[[str], memoryview | None]


class _LaterPackages:
    """Fetches a package when it is first imported. Most visitors need none of them."""

    def __init__(self, names: Iterable[str], fetch: Fetch) -> None:
        self._missing = set(names)
        self._fetch = fetch

    def find_spec(self, name: str, *_: object) -> None:
        """Leaves the finding itself to the usual finders, which come next."""
        if name not in self._missing:
            return
        data = self._fetch(name)
        if not data:
            raise InputError("A part of this site could not be fetched. Check the connection, and try again.")
        zipfile.ZipFile(io.BytesIO(data)).extractall(sysconfig.get_path("purelib"))
        self._missing.remove(name)
        importlib.invalidate_caches()


def start(
    course_text: str,
    later: Iterable[str],
    fetch: Fetch,
    post: Callable[[str], object],
    is_letter_waiting: Callable[[], bool],
) -> Worker:
    sys.meta_path.insert(0, _LaterPackages(later, fetch))
    course.take_up(course_text)
    worker = Worker(post, is_letter_waiting)
    slice_watchers.append(worker.on_slice)
    # The libraries' objects never die; spare the collector from walking them in the middle of a step.
    gc.freeze()
    gc.enable()
    return worker
