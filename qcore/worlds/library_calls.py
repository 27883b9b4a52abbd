"""What can be asked of a C library. library_shim.c answers."""

from collections.abc import Callable

type Library = Callable[[int, int], float]  # takes a question and its argument

BEGIN_RUN, BEGIN_EPOCH, APPLY_ACTION, ASK_LANDING, ASK_ENDED = range(5)
