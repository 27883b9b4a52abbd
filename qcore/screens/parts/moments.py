"""A timeline over moments that are all known beforehand."""

from abc import ABC
from collections.abc import Sequence

from qcore.screens.base.options import Whole
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts.player import Timeline

_PACE_MS = 1400  # long enough to read an equation


class Moments[Moment](Timeline, ABC):
    def __init__(self, workspace: Workspace, position: Whole, moments: Sequence[Moment]) -> None:
        super().__init__(workspace)
        self._position = position
        self.moments = moments

    @property
    def at(self) -> int:
        return min(self.workspace.get(self._position), self.end)

    @property
    def end(self) -> int:
        return len(self.moments) - 1

    @property
    def pace_ms(self) -> int:
        return _PACE_MS

    @property
    def now(self) -> Moment:
        return self.moments[self.at]

    def seek(self, position: int) -> None:
        self.workspace.set(self._position, position)
