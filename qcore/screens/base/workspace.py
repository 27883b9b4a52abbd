"""All that one visitor has going: the run, every screen's options, and the way back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from qcore import limits
from qcore.errors import InputError
from qcore.runs import links, packing
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress
from qcore.screens.base.jobs import Jobs
from qcore.screens.base.offered import is_offered, open_named
from qcore.screens.base.options import OPTIONS, Option, options_about
from qcore.screens.base.undo import RUN, Snapshot, UndoList
from qcore.text.numerals import counted
from qcore.worlds.summary import called
from qcore.worlds.world import World


class Notice(NamedTuple):
    text: str
    is_problem: bool = False
    undo_topic: str | None = None  # the Undo list that takes back what it tells of


class Refusal(NamedTuple):
    """What was typed in a box, and why it could not be used."""

    text: str
    reason: str


class Download(NamedTuple):
    name: str
    content: str | bytes


class Upload(NamedTuple):
    """One of many files, such as a class's logs. No link holds them, but the browser keeps each by its label."""

    name: str
    text: str = ""
    label: str = ""
    error: str = ""  # why it has no text


class LongAction(NamedTuple):
    label: str
    work: Callable[[OnProgress], Any]
    then: Callable[[Any], object]


class Workspace:
    def __init__(self, run: Run, jobs: Jobs | None = None) -> None:
        self.run = run
        self.page = ""
        self.options: dict[str, str] = {}  # those that differ from their defaults
        self.undo_lists: defaultdict[str, UndoList] = defaultdict(UndoList)
        self.uploads: list[Upload] = []
        # The rest is passing state, which neither a link nor the browser keeps.
        self.jobs = jobs or Jobs()
        self.long_action: LongAction | None = None  # to begin once the present event has been handled
        self.playing = False
        self.notice: Notice | None = None
        self.refusals: dict[str, Refusal] = {}  # by the box's act
        self.downloads: list[Download] = []  # to go out with the next frame
        self.scratch: dict[str, Any] = {}
        self._memos: dict[str, tuple[object, Any]] = {}

    def get[Value](self, option: Option[Value]) -> Value:
        return option.parse(self.text_of(option), option.label)

    def text_of(self, option: Option[Any]) -> str:
        return self.options.get(option.name, option.default)

    def set(self, option: Option[Any], value: object) -> None:
        text = option.format(option.parse(option.format(value), option.label))
        if text == option.default:
            self.options.pop(option.name, None)
        else:
            self.options[option.name] = text

    def set_all(self, texts: Mapping[str, str]) -> None:
        """Options by name, as a link has them. One bad value changes none."""
        for name, text in texts.items():
            OPTIONS[name].parse(text, name)
        for name, text in texts.items():
            self.set(OPTIONS[name], text)

    def clear(self, options: Iterable[Option[Any]]) -> None:
        for option in options:
            self.options.pop(option.name, None)

    def memo[Value](self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """The last result under this name, unless the key has changed since."""
        if name not in self._memos or self._memos[name][0] != key:
            self._memos[name] = key, compute()
        result: Value = self._memos[name][1]
        return result

    def take_time[Value](
        self, label: str, work: Callable[[OnProgress], Value], then: Callable[[Value], object]
    ) -> None:
        """The rest of an action, which may take long: the page shows progress and Cancel, and later events wait.

        `work` may be stopped at any report of progress, and begun again. `then` gets its result, unless cancelled.
        """
        self.long_action = LongAction(label, work, then)

    def say(self, text: str, undo_topic: str | None = None) -> None:
        self.notice = Notice(text, undo_topic=undo_topic) if text else None

    def complain(self, text: str) -> None:
        self.notice = Notice(text, is_problem=True)
        self.playing = False

    def require_no_refusals(self) -> None:
        """For work that would otherwise use an older value than the one in its box."""
        for refusal in self.refusals.values():
            raise InputError(refusal.reason)

    def go_to(self, page: str) -> None:
        if page != self.page:
            self.page = page
            self.playing = False
            self.refusals.clear()

    @property
    def has_work(self) -> bool:
        """Whether the run is worth a place on the Undo list."""
        run = self.run
        has_table = any(isinstance(value, str) and "\n" in value for value in vars(run.settings).values())
        has_own_world = run.course.world.file and not is_offered(run.course.world)
        return bool(run.furthest or has_own_world or run.course.events or has_table)

    @property
    def run_label(self) -> str:
        return f"{called(self.run.world)}, {counted(self.run.steps, 'step')}"

    def run_parameters(self) -> dict[str, str]:
        return links.run_parameters(self.run, open_named)

    def replace_run(self, run: Run, news: str = "") -> None:
        """Undo brings the present run back."""
        require_showable(run.world)
        if self.has_work:
            self.undo_lists[RUN].add(self._run_snapshot())
        if run.course.world is not self.run.course.world:
            self.clear(options_about("world"))
        self._switch_to(run)
        self.say(news, RUN)

    def set_aside(self, label: str, run_query: str) -> None:
        """Put a run on the Undo list without replaying it. The options about its world go with it."""
        self.undo_lists[RUN].add(self._snapshot(label, options_about("world"))._replace(run_query=run_query))

    def remember(self, topic: str, label: str, options: Iterable[Option[Any]]) -> None:
        """Call this before an edit replaces these options. The label says what Undo would bring back."""
        self.undo_lists[topic].add(self._snapshot(label, options))

    def undo(self, topic: str) -> None:
        undo_list = self.undo_lists[topic]
        self._travel(topic, undo_list.earlier, undo_list.later)

    def redo(self, topic: str) -> None:
        undo_list = self.undo_lists[topic]
        self._travel(topic, undo_list.later, undo_list.earlier)

    def _travel(self, topic: str, source: list[Snapshot], destination: list[Snapshot]) -> None:
        if not source:
            return
        snapshot = source.pop()
        texts = packing.from_query(snapshot.options)
        self.notice = None
        self.refusals.clear()
        if snapshot.run_query:
            run = snapshot.run or links.run_from_parameters(packing.from_query(snapshot.run_query), open_named)
            destination.append(self._run_snapshot())
            self._switch_to(run)
            self.say(f"Back in {called(run.world)}, after {counted(run.steps, 'step')}.", topic)
        else:
            destination.append(self._snapshot(snapshot.label, [OPTIONS[name] for name in texts]))
        self.set_all(texts)

    def _switch_to(self, run: Run) -> None:
        self.run = run
        self.playing = False
        self._memos.clear()

    def _snapshot(self, label: str, options: Iterable[Option[Any]]) -> Snapshot:
        return Snapshot(label, packing.to_query({option.name: self.text_of(option) for option in options}))

    def _run_snapshot(self) -> Snapshot:
        snapshot = self._snapshot(self.run_label, options_about("world"))
        return snapshot._replace(run_query=packing.to_query(self.run_parameters()), run=self.run)


def require_showable(world: World) -> None:
    if len(world.states) > limits.STATES:
        raise InputError(
            f"{world.name} has {len(world.states):,} states, and the app shows at most {limits.STATES:,}. "
            f"The command qlearn replay takes up to {limits.LOG_STATES:,}."
        )
