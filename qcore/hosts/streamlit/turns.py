"""Frames go before jobs. Python runs one thread at a time, and would otherwise give a sweep as much as a class."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# However busy the server is, a job works this long after each wait, and no wait is longer than the second.
_LEAST_TURN_SECONDS, _LONGEST_WAIT_SECONDS = 0.003, 0.03

_frames_under_way = 0
_changed = threading.Condition()
_this_thread = threading.local()


@contextmanager
def making_a_frame() -> Iterator[None]:
    global _frames_under_way
    with _changed:
        _frames_under_way += 1
    try:
        yield
    finally:
        with _changed:
            _frames_under_way -= 1
            if _frames_under_way == 0:
                _changed.notify_all()


def give_way() -> None:
    """A job calls this often."""
    if _frames_under_way and time.monotonic() > getattr(_this_thread, "turn_ends", 0):
        with _changed:
            _changed.wait_for(lambda: _frames_under_way == 0, _LONGEST_WAIT_SECONDS)
        _this_thread.turn_ends = time.monotonic() + _LEAST_TURN_SECONDS
