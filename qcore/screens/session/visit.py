"""One visit: its events handled once and in order, and its frames reduced to what has changed."""

import base64
import secrets
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from qcore.errors import InputError
from qcore.runs import packing
from qcore.screens.base import addresses
from qcore.screens.base.jobs import JOB_TICK_MS, Jobs
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.catalogue import SCREENS
from qcore.screens.session import backup, events
from qcore.screens.session.changes import Changes, with_long_paths_apart
from qcore.screens.session.drawing import Drawing, draw, draw_fault
from qcore.screens.session.long_actions import CANCEL, Underway
from qcore.screens.session.solving import solving_in_jobs
from qcore.text.files import file_bytes

type Message = Mapping[str, Any]
type Frame = dict[str, Any]

_FAULT = "Qstep met a fault of its own here. Your work is kept, and the log has the details."


class _Shown(NamedTuple):
    page: str
    query: str
    drawing: Drawing
    backup: dict[str, str]


class Visit:
    """A workspace, and what its browser has sent and seen so far."""

    def __init__(
        self, name: str, jobs: Jobs, on_fault: Callable[[Exception], object], workspace: Workspace | None = None
    ) -> None:
        self.name = name
        self.workspace = workspace or Workspace(addresses.first_run(), jobs)
        # A host may hand an old opening to a new server. This tells the browser that it is not the same visit.
        self._token = secrets.token_hex(8)
        self._on_fault = on_fault
        self._events: deque[Message] = deque()  # that wait their turn
        self._next_page: str | None = None
        self._underway: Underway | None = None
        self._before_work: _Shown
        self._handled = 0  # the last event
        self._drawn = 0  # the last frame
        self._seen = 0  # the last frame that the browser is known to have
        self._bad_link: str | None = None  # stays in the address bar, to be mended, until the visitor acts
        self._changes = {kind: Changes() for kind in ("regions", "figures", "backup", "stored")}
        self._stored: dict[str, str] = {}
        self._downloads: list[dict[str, Any]] = []

    def open(self, page: str, opening: Message) -> None:
        self.workspace.go_to(page)
        with self._surviving_faults():
            self._open(page, opening)

    def turn_to(self, page: str) -> None:
        self._next_page = page

    def take(self, message: Message) -> None:
        """A message repeats every event that is unanswered."""
        self._seen = max(self._seen, message["seen"])
        last = self._events[-1]["id"] if self._events else self._handled
        self._events += [event for event in message["events"] if event["id"] > last]

    def next_frame(self) -> Frame:
        self._catch_up()
        self._drawn += 1
        shown = self._with_progress(self._underway) if self._underway else self._look()
        frame = {
            "visit": self.name,
            "token": self._token,
            "number": self._drawn,
            "handled": self._handled,
            "page": shown.page,
            "query": shown.query,
            "tick": shown.drawing.tick_ms,
            "working": self._underway is not None,
            "downloads": self._unseen_downloads(),
        }
        texts = {
            "regions": with_long_paths_apart(shown.drawing.regions),
            "figures": shown.drawing.figures,
            "backup": shown.backup,
            "stored": self._stored_values(shown.backup),
        }
        for kind, changes in self._changes.items():
            changes.record(self._drawn, texts[kind])
            frame[kind] = changes.since(self._seen)
        return frame

    def _catch_up(self) -> None:
        """Handle each event once and in order, as far as a long action allows."""
        while not self._must_wait():
            page, self._next_page = self._next_page, None
            if page and page != self.workspace.page:
                self.workspace.go_to(page)
                self.workspace.notice = None
                self._bad_link = None
                with self._surviving_faults():
                    SCREENS[page].arrive(self.workspace)
            if not self._events:
                return
            self._handle(self._events.popleft())

    def _handle(self, event: Message) -> None:
        self._handled = event["id"]
        self._bad_link = None
        with self._surviving_faults():
            # The visitor may have left the page since, as when a click on a link ends their typing.
            events.handle(self.workspace, SCREENS[event["page"]], event)
        action, self.workspace.long_action = self.workspace.long_action, None
        if action:
            self._underway = Underway(self.workspace, action)
            self._before_work = self._look()

    def _must_wait(self) -> bool:
        if self._underway is None:
            return False
        # Cancel alone does not wait its turn.
        if any(event["act"] == CANCEL for event in self._events):
            self._underway.cancel()
        if self._underway.carry_on():
            return True
        with self._surviving_faults():
            self._underway.conclude()
        self._underway = None
        return False

    def _look(self) -> _Shown:
        drawing = self._draw()
        query = addresses.query_of(self.workspace, SCREENS[self.workspace.page])
        kept = backup.backup_of(self.workspace, query) | {"bad link": self._bad_link or ""}
        return _Shown(self.workspace.page, self._bad_link or query, drawing, kept)

    def _with_progress(self, underway: Underway) -> _Shown:
        """The workspace is changing, and cannot be looked at. Another page has to wait, empty."""
        page, query, drawing, kept = self._before_work
        regions = dict(drawing.regions)
        if self._next_page and self._next_page != page:
            page, query = self._next_page, ""
            regions.update(sidebar="", main="", below="")
        regions["main"] = str(underway.progress()) + regions["main"]
        return _Shown(page, query, drawing._replace(regions=regions, tick_ms=JOB_TICK_MS), kept)

    def _open(self, page: str, opening: Message) -> None:
        """Take up the work that the browser kept, and then its address, if that is a link and not its own."""
        for text in opening.get("stored", []):
            packing.store(base64.b64decode(text))
        kept = opening.get("backup", {})
        query = opening.get("query")
        is_same_page = kept.get("address", "").startswith(f"{page}?")
        if query is None and is_same_page:
            # A reload tries a link again that could not be opened.
            query = kept.get("bad link") or None
        if query is None or kept.get("address") == f"{page}?{query}":
            backup.restore(self.workspace, kept, with_run=True)
            if not is_same_page:
                SCREENS[page].arrive(self.workspace)
            return
        backup.restore(self.workspace, kept, with_run=not addresses.names_a_run(parse_qs(query)))
        try:
            addresses.follow(self.workspace, SCREENS[page], packing.from_query(query))
        except InputError as error:
            self.workspace.complain(f"This link cannot be opened. {error}")
            self._bad_link = query

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._on_fault(error)
            self.workspace.complain(_FAULT)

    def _draw(self) -> Drawing:
        try:
            with solving_in_jobs(self.workspace.jobs):
                return draw(self.workspace, SCREENS[self.workspace.page])
        except Exception as error:
            self._on_fault(error)
            return draw_fault(self.workspace, _FAULT)

    def _stored_values(self, kept: Mapping[str, str]) -> dict[str, str]:
        """What the backup relies on, but is too long for a link."""
        labels = packing.labels_in(" ".join(kept.values()))
        self._stored = {label: self._stored.get(label) or _encoded(packing.stored(label) or b"") for label in labels}
        return self._stored

    def _unseen_downloads(self) -> list[dict[str, Any]]:
        unseen = [each for each in self._downloads if each["frame"] > self._seen]
        self._downloads = unseen + [self._packed(download) for download in self.workspace.downloads]
        self.workspace.downloads.clear()
        return self._downloads

    def _packed(self, download: Download) -> dict[str, Any]:
        name, content = download
        if isinstance(content, str):
            name, content = file_bytes(name, content)
        return {"frame": self._drawn, "name": name, "data": _encoded(content)}


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
