"""A Run: one learner in one world, which can step, train, be steered and go back in time."""

import copy
import warnings
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from typing import Any, Self

from qcore import limits
from qcore.errors import InputError
from qcore.learning.progress import FOREVER, Stop
from qcore.learning.settings import DEFAULT_EPOCHS, Settings, parameter_named
from qcore.runs import given
from qcore.runs.assembly import DIVERGED, checked
from qcore.runs.course import ACTION, WORLD, Course, Event
from qcore.runs.learner import Learner
from qcore.runs.playback import RECENT_STEPS, OnSteps, Playback
from qcore.runs.readings import Readings
from qcore.runs.step import Step
from qcore.runtime.arrays import Floats
from qcore.runtime.engine import Engine
from qcore.text.numerals import counted
from qcore.text.typed_numbers import require_whole
from qcore.worlds import load_world
from qcore.worlds.world import World

__all__ = ["FOREVER", "Run", "Watcher"]

type Watcher = Callable[["Run"], object]


class Run(Readings):
    """A learner in a world. Keywords are the fields of `Settings`; `change` is as for `--change`.

    >>> run = Run("mitchell", strategy="random", seed=1).train(100)
    >>> run.V["3"]
    81.0
    """

    def __init__(
        self,
        world: World | str | PathLike[str] = "mystery",
        settings: Settings | None = None,
        *,
        engine: Engine = "auto",
        change: str | Iterable[str | Event] = (),
        bound: float = DIVERGED,
        **options: Any,
    ) -> None:
        if settings is not None and options:
            raise TypeError("Give either settings or keywords, not both.")
        world = load_world(world)
        if settings is None:
            options = given.with_files_read(options)
            settings = Settings.for_world(world, **options)
            for note in given.idle_notes(options, [settings], world, as_flags=False):
                warnings.warn(note, stacklevel=2)
        self._engine, self._bound = engine, bound
        self._begin(Course(given.world_for(world, settings), settings, given.changes_from(change, load_world)))

    def step(self, action: str | int | None = None) -> Step:
        """Take one step, with the named action if one is given, and return its record."""
        if self.steps >= self.length:
            raise InputError(self.warning if self.has_diverged else f"The trajectory ends at step {self.length:,}.")
        if action is not None:
            self._force(self.world.action_number(self.position, action))
        return self._playback.step()

    def epoch(self) -> Self:
        """Finish the current epoch."""
        return self.train(1)

    def train(
        self,
        epochs: int = DEFAULT_EPOCHS,
        *,
        last_step: int = FOREVER,
        progress: Watcher | None = None,
        on_steps: OnSteps | None = None,
        by_epoch: bool = False,
    ) -> Self:
        """Finish this many more epochs, but stop at `last_step`.

        `progress` is called with the run now and then, and with `by_epoch` after every epoch too.
        `on_steps` gets every step's row, in blocks.
        """
        require_whole("The number of epochs", epochs, 0, limits.EPOCHS)
        stop = Stop(int(last_step), self.epochs + int(epochs))
        self._playback.advance(stop, self._watching(progress), on_steps, by_epoch)
        return self

    def until_start_valued(self, most_steps: int = 1_000_000) -> bool:
        """Run until some value of the start is not zero. False if that did not happen in time."""
        self._playback.advance(Stop(self.steps + int(most_steps), FOREVER, True))
        return self.start_valued is not None

    def until_change(self, most_steps: int = 1_000_000) -> bool:
        """Run until a step changes a value. False if none did in time."""
        before = self.steps
        self._playback.advance(Stop(before + int(most_steps), change_after=before))
        return self._learner.progress.last_change > before

    def seek(self, step: int, progress: Watcher | None = None) -> Self:
        """Stand exactly where the run is after this many steps, earlier or later."""
        require_whole("The step", step, 0, self._playback.length)
        self._playback.seek(int(step), self._watching(progress))
        return self

    def back(self, steps: int = 1) -> Self:
        return self.seek(max(0, self.steps - steps))

    def change(self, **changes: Any) -> Self:
        """Go on from here with other settings, or in another `world`. This replaces any steps that came next."""
        values = given.with_files_read({name: value for name, value in changes.items() if name != WORLD})
        events = [Event(self.steps, parameter_named(name).name, value) for name, value in values.items()]
        if WORLD in changes:
            events.append(Event(self.steps, WORLD, load_world(changes[WORLD])))
        self._branch(events)
        return self

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._playback = self._playback.copy()
        return twin

    def become(self, other: Run) -> None:
        """Be that run from now on, as when a notebook's stepper starts a new one. The two then move together."""
        vars(self).update(vars(other))

    @property
    def furthest(self) -> int:
        """The last step reached so far. Going back keeps it; forcing an action or a change cuts it."""
        return self._playback.furthest

    @property
    def length(self) -> int:
        """The step after which there can be no other."""
        return self.steps if self.has_diverged else self._playback.length

    @property
    def last_in_app(self) -> int:
        """The app's limit is lower where each step is more work."""
        return min(self.length, int(limits.APP_STEPS / self.course.work))

    @property
    def last(self) -> Step | None:
        return self._playback.trail[0]

    @property
    def forced(self) -> dict[int, int]:
        """Actions chosen by hand, as positions in the state's actions, by the steps taken before them."""
        return self.forced_before(FOREVER)

    def forced_before(self, step: int) -> dict[int, int]:
        return {event.before: event.value for event in self.course.events_before(step) if event.name == ACTION}

    def recent(self, count: int = RECENT_STEPS) -> Floats:
        """The rows of the latest few steps, oldest first. The columns are named in `worlds.transitions`."""
        rows = self._playback.trail[1]
        return rows[max(0, len(rows) - count) :]

    def rows(self, first: int = 0) -> Iterator[Floats]:
        """The rows of all steps after the `first` ones, in blocks, found by replay."""
        return self._playback.rows(first)

    def changes_of(self, state: int, first: int = 0) -> Iterator[Any]:
        """The updates that changed a state's values after the `first` steps, as arrays of `UpdateRow`."""
        return self._playback.changes(state, first)

    def __repr__(self) -> str:
        progress = f"{counted(self.steps, 'step')}, {counted(self.epochs, 'epoch')}"
        return f"<Run on {self.world.name}: {self.settings.exploration}, seed {self.settings.seed}, {progress}>"

    def _ipython_display_(self) -> None:
        from qcore.hosts.notebook.display import show

        show(self)

    @property
    def _learner(self) -> Learner:
        return self._playback.learner

    def _begin(self, course: Course) -> None:
        self._playback = Playback(Learner(checked(course), self._engine, bound=self._bound))

    def _branch(self, events: list[Event]) -> None:
        step, course = self.steps, self.course.branch(self.steps, events, self.furthest)
        first = course.stages[0].world
        if first is self.world or (first.states, first.actions) == (self.world.states, self.world.actions):
            self._playback.follow(checked(course))
        else:
            # The memory is laid out for other states. Those that differ were out of reach until now.
            self._begin(course)
            self.seek(step)

    def _watching(self, progress: Watcher | None) -> Callable[[], object] | None:
        return None if progress is None else lambda: progress(self)

    def _force(self, action: int) -> None:
        if self.world.script is not None:
            raise InputError("A replayed trajectory has its own actions; they cannot be chosen by hand.")
        if self.course.forced_at(self.steps) != action:
            self._branch([Event(self.steps, ACTION, action)])
