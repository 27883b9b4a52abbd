"""The way back from an edit that replaced something."""

from dataclasses import dataclass, field
from typing import NamedTuple

from qcore.runs.run import Run

RUN = "run"  # the topic of the shared run's list; any other topic is the name of a screen

_MOST_RUNS, _MOST_EDITS = 5, 50


class Snapshot(NamedTuple):
    """What an edit replaced. It is written as the queries of links, so that the browser can keep it."""

    label: str
    options: str
    run_query: str = ""
    run: Run | None = None  # saves replaying `run_query`


@dataclass
class UndoList:
    earlier: list[Snapshot] = field(default_factory=list)
    later: list[Snapshot] = field(default_factory=list)  # what Undo left behind, for Redo

    def add(self, snapshot: Snapshot) -> None:
        # A run that Undo left behind may be hours of work, so it moves to the far end and is not dropped.
        left_runs = [each for each in self.later if each.run_query]
        most = _MOST_RUNS if snapshot.run_query else _MOST_EDITS
        self.earlier = [*left_runs, *self.earlier, snapshot][-most:]
        self.later = []
