"""How long work tells of its progress, and is cancelled."""

from collections.abc import Callable

type OnProgress = Callable[[float], object]  # is told the share done, and may raise to cancel
type Pulse = Callable[[], object]  # is called every few milliseconds of work, and may raise to cancel


def carry_on(*_: float) -> None:
    """The OnProgress or Pulse of work that nobody watches."""
