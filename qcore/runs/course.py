"""All that decides a run: its world, its settings, and what is done to it on the way."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from qcore import limits
from qcore.errors import InputError
from qcore.learning.progress import FOREVER
from qcore.learning.settings import PARAMETERS, Settings
from qcore.worlds.world import World

ACTION, WORLD = "action", "world"

_WHEN = attrgetter("before")


class Event(NamedTuple):
    """An action chosen by hand, as a place among the state's actions; or a new world, or a new value of a setting."""

    before: int  # the steps taken before it
    name: str
    value: Any


class Stage(NamedTuple):
    """A stretch of a run in which nothing changes."""

    before: int
    world: World
    settings: Settings
    changed: frozenset[str] = frozenset()  # since the stage before


class Course:
    def __init__(
        self, world: World, settings: Settings, events: Iterable[Event] = (), stages: Sequence[Stage] = ()
    ) -> None:
        self.world, self.settings = world, settings
        self.events = tuple(events)
        self.stages = stages or _stages(world, settings, self.changes)

    @property
    def changes(self) -> list[Event]:
        return [event for event in self.events if event.name != ACTION]

    @property
    def work(self) -> float:
        """The cost of its dearest step, roughly, in steps of Q-learning."""
        return max(settings.learner.work(world, settings) for _, world, settings, _ in self.stages)

    def events_before(self, step: int) -> tuple[Event, ...]:
        return self.events[: bisect_left(self.events, step, key=_WHEN)]

    def events_at(self, step: int) -> tuple[Event, ...]:
        return self.events[bisect_left(self.events, step, key=_WHEN) : bisect_right(self.events, step, key=_WHEN)]

    def forced_at(self, step: int) -> int | None:
        return next((event.value for event in self.events_at(step) if event.name == ACTION), None)

    def stage_at(self, step: int) -> Stage:
        """The one in which the next step is taken."""
        return self.stages[bisect_right(self.stages, step, key=_WHEN) - 1]

    def chosen_world_at(self, step: int) -> World:
        """As it was given, without the states that other worlds of the course have added to it."""
        chosen = [event.value for event in self.changes if event.name == WORLD and event.before <= step]
        return chosen[-1] if chosen else self.world

    def next_pause(self, step: int) -> int:
        """The next step before which something is done."""
        pause = FOREVER
        for ordered in (self.events, self.stages):
            if (place := bisect_right(ordered, step, key=_WHEN)) < len(ordered):
                pause = min(pause, ordered[place].before)
        return pause

    def branch(self, step: int, new: Sequence[Event], furthest: int) -> Course:
        """With new events after this many steps, in place of those up to `furthest`. Any still to come stay."""
        replaced = {ACTION, *(event.name for event in new)}
        kept = [event for event in self.events_at(step) if event.name not in replaced]
        later = self.events[bisect_right(self.events, step, key=_WHEN) :]
        to_come = [event for event in later if event.before > furthest]
        events = (*self.events_before(step), *kept, *new, *to_come)
        limits.at_most(len(events), limits.FORCED_ACTIONS, "actions chosen by hand")
        only_actions = all(event.name == ACTION for event in (*new, *later))
        return Course(self.world, self.settings, events, self.stages if only_actions else ())


def describe(change: Event) -> str:
    return "another map" if change.name == WORLD else PARAMETERS[change.name].phrase(change.value)


def _stages(world: World, settings: Settings, changes: Sequence[Event]) -> list[Stage]:
    limits.at_most(len(changes), limits.CHANGES, "changes in one run")
    worlds = _worlds_by_step(world, changes)
    stages = [Stage(0, worlds[0], settings)]
    for step in sorted({*worlds, *map(_WHEN, changes)}):
        values = {event.name: event.value for event in changes if event.before == step and event.name != WORLD}
        for name in values:
            if PARAMETERS[name].is_fixed:
                raise InputError(
                    f"{PARAMETERS[name].key} cannot change in mid-run, since all learning so far rests on it."
                )
        if values or step > 0:
            now = worlds.get(step, stages[-1].world)
            stages.append(Stage(step, now, stages[-1].settings.changed(now, **values), frozenset({*values, WORLD})))
    return stages


def _worlds_by_step(world: World, changes: Sequence[Event]) -> dict[int, World]:
    """The worlds from each step on, all with the same states. A world may bring changes of its own."""
    worlds: dict[int, World] = {}
    for step, chosen in [(0, world), *((event.before, event.value) for event in changes if event.name == WORLD)]:
        worlds = {before: each for before, each in worlds.items() if before < step} | {step: chosen}
        worlds |= {before: each for before, each in chosen.changes if before > step}
    if len(worlds) == 1:
        return worlds
    from qcore.worlds.align import aligned

    return dict(zip(worlds, aligned(list(worlds.values())), strict=True))
