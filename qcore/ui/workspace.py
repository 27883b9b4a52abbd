"""All that one visitor has going: the run, the runs before it, and every page's options."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from qcore import links
from qcore.errors import InputError, listed, quoted
from qcore.lessons import LESSONS
from qcore.numerals import counted
from qcore.run import Run
from qcore.settings import Settings
from qcore.ui import options
from qcore.ui.offered import open_named
from qcore.ui.options import OPTIONS, Option
from qcore.worlds import world_from_file
from qcore.worlds.world import World, WorldFile

_Value = TypeVar("_Value")

_UNDO_DEPTH = 5
_LEARNER_FIELDS = ("strategy", "k", "epsilon", "method", "alpha", "max_steps", "seed")


class Notice(NamedTuple):
    text: str
    is_problem: bool = False


class Workspace:
    def __init__(self, query: Mapping[str, str]) -> None:
        self.notice: Notice | None = None
        self.earlier_runs: list[Run] = []
        self.playing = False
        self.page = ""
        self.destination: str | None = None  # a page to switch to
        self.needs_full_rerun = False
        self.handled: dict[str, int] = {}  # by stage: the last event dealt with
        self.widgets: dict[str, tuple[str, object]] = {}  # by name: its Streamlit key, and what it shows
        self.scratch: dict[str, Any] = {}  # passing state that a link need not carry
        self._memos: dict[str, tuple[object, Any]] = {}
        self._options: dict[str, str] = {}
        try:
            self.run = self._follow(query)
        except InputError as error:
            self.run = self._follow({})
            self.complain(f"This link cannot be opened. {error}")

    def get(self, option: Option[_Value]) -> _Value:
        return option.parse(self._options.get(option.name, option.default))

    def set(self, option: Option[Any], value: object) -> None:
        text = option.format(value)
        option.parse(text)
        if text == option.default:
            self._options.pop(option.name, None)
        else:
            self._options[option.name] = text

    def query(self) -> str:
        return links.to_query(self.run, self._options, open_named)

    def memo(self, name: str, key: object, compute: Callable[[], _Value]) -> _Value:
        """The last result under this name, unless the key has changed since."""
        if name not in self._memos or self._memos[name][0] != key:
            self._memos[name] = key, compute()
        result: _Value = self._memos[name][1]
        return result

    def say(self, text: str) -> None:
        self.notice = Notice(text)

    def complain(self, text: str) -> None:
        self.notice, self.playing = Notice(text, is_problem=True), False

    def change_settings(self, **changes: object) -> None:
        kept = vars(self.run.settings) | ({"p": None} if "deterministic" in changes else {})
        settings = Settings.for_world(self.run.world, **kept | changes)
        if settings != self.run.settings:
            self.replace_run(Run(self.run.world, settings), "The settings changed, so the run started again.")

    def change_world(self, world: World) -> None:
        """The learner's settings carry over; γ and p are the new world's."""
        kept = {name: getattr(self.run.settings, name) for name in _LEARNER_FIELDS}
        if world.script is not None:
            kept["method"] = None
        self.replace_run(Run(world, **kept), f"A new run began in {world.name}.")

    def open_file(self, file: WorldFile) -> None:
        self.change_world(world_from_file(file))
        self.go_to("step_through")

    def replace_run(self, run: Run, reason: str) -> None:
        self.remember(self.run)
        if run.world is not self.run.world:
            self._forget_world_options()
        self.run, self.playing = run, False
        self._memos.clear()
        self.say(reason)

    def remember(self, run: Run) -> None:
        if run.furthest or run.world.file:
            self.earlier_runs = [*self.earlier_runs, run][-_UNDO_DEPTH:]

    def undo(self) -> None:
        """Return to the previous run. The one left behind goes to the far end of the list."""
        if self.earlier_runs:
            left, self.run, self.playing = self.run, self.earlier_runs.pop(), False
            if left.furthest or left.world.file:
                self.earlier_runs.insert(0, left)
            if left.world is not self.run.world:
                self._forget_world_options()
            self.say(f"Back in {self.run.world.name}, after {counted(self.run.steps, 'step')}.")

    def begin_lesson(self, name: str) -> None:
        lesson = LESSONS[name]
        if "world" in lesson.parameters:
            self.replace_run(links.run_from_parameters(lesson.parameters, open_named), "")
            self._forget_world_options()
            for option in (options.VIEW, options.PANELS, options.PREDICT, options.SPEED):
                self.set(option, option.default)
        for key, text in lesson.parameters.items():
            if key in OPTIONS:
                self.set(OPTIONS[key], text)
        self.set(options.LESSON, name)
        self.go_to(lesson.page)

    def go_to(self, page: str) -> None:
        self.destination, self.needs_full_rerun = page, True

    def _forget_world_options(self) -> None:
        self._options = {name: text for name, text in self._options.items() if not OPTIONS[name].about_world}

    def _follow(self, query: Mapping[str, str]) -> Run:
        parameters = {name: links.unpack(name, text) for name, text in query.items() if not name.startswith("utm_")}
        for name, text in parameters.items():
            if name in OPTIONS:
                self.set(OPTIONS[name], text)
            elif name not in links.RUN_KEYS:
                raise InputError(f"It has an unknown part, {quoted(name)}. A run's are {listed(links.RUN_KEYS, 20)}.")
        return links.run_from_parameters(parameters, open_named)
