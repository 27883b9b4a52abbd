"""Settings and changes as a program or a command line gives them. Only here may a setting name a file."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from qcore.errors import InputError, quoted
from qcore.learning.parameters import TableOrName
from qcore.learning.progress import FOREVER
from qcore.learning.settings import PARAMETERS, Settings, parameter_named
from qcore.runs.course import WORLD, Event
from qcore.text.files import naming, read_text
from qcore.text.sheet import format_rows
from qcore.text.typed_numbers import parse_whole, require_whole
from qcore.worlds.world import World

_CHANGE = re.compile(r"([^:=]+):([^:=]+)=(.*)", re.DOTALL)
_FILE_NAME = re.compile(r"[^\n]*\.[A-Za-z]{2,4}")


def with_files_read(options: Mapping[str, Any]) -> dict[str, Any]:
    """A path or a mapping, where a setting takes a table, becomes that table's text."""
    return {name: _as_table(parameter_named(name).name, value) for name, value in options.items()}


def text_or_file(name: str, text: str) -> str:
    """What was typed for a setting; or, if that names a table's file, the file's text."""
    is_file = isinstance(PARAMETERS[name].kind, TableOrName) and _FILE_NAME.fullmatch(text)
    return read_text(Path(text)) + "\n" if is_file else text


def changes_from(
    given: str | Iterable[str | Event],
    open_world: Callable[[str], World],
    read: Callable[[str, str], str] = text_or_file,
) -> list[Event]:
    """`300:epsilon=0` makes step 300 the first with ε = 0."""
    events = []
    for item in [given] if isinstance(given, str) else given:
        events.append(item if isinstance(item, Event) else _change(item, open_world, read))
    if len({(event.before, event.name) for event in events}) < len(events):
        raise InputError("A setting is changed twice at the same step. Keep one of the two.")
    return sorted(events, key=lambda event: event.before)


def idle_notes(given: Mapping[str, Any], settings: Sequence[Settings], world: World, as_flags: bool) -> list[str]:
    """A sentence for each setting that was given and has no effect on any of these."""
    notes = []
    for name, value in given.items():
        parameter = parameter_named(name)
        reasons = [each.why_idle(parameter.name, world) for each in settings]
        # Neither of these two can mislead: nothing varies with the seed, and -n is already so.
        if value is not None and all(reasons) and parameter.name not in ("seed", "deterministic"):
            what = "The strategy" if name == "strategy" else parameter.flag if as_flags else name
            notes.append(f"{what} has no effect: {reasons[0]}.")
    return notes


def world_for(world: World, settings: Settings) -> World:
    """First values or features may tell of states and actions that a log never shows."""
    tables = [text for text in (settings.q0, settings.features) if isinstance(text, str) and "\n" in text]
    if world.script is None or not tables:
        return world
    from qcore.learning.sheets import with_listed_entries

    with naming("The features" if settings.has_features else "The first values"):
        return with_listed_entries(world, tables[0], settings.learner.learns)


def _change(text: str, open_world: Callable[[str], World], read: Callable[[str, str], str]) -> Event:
    if not (found := _CHANGE.fullmatch(text.strip(" "))):
        raise InputError(f"A change is written STEP:SETTING=VALUE, as in 300:epsilon=0, not {quoted(text)}.")
    step = parse_whole(found[1], "The step of a change")
    require_whole("The step of a change", step, 0, FOREVER)
    before, typed = max(0, step - 1), found[3].strip(" ")
    if found[2].strip().lower() == WORLD:
        return Event(before, WORLD, open_world(typed))
    parameter = parameter_named(found[2])
    return Event(before, parameter.name, parameter.parse(read(parameter.name, typed)) if typed else None)


def _as_table(name: str, value: Any) -> Any:
    if not isinstance(PARAMETERS[name].kind, TableOrName):
        return value
    if isinstance(value, PathLike):
        return read_text(Path(value)) + "\n"
    if isinstance(value, Mapping):
        return format_rows(_rows(name, value))
    return text_or_file(name, value) if isinstance(value, str) else value


def _rows(name: str, mapping: Mapping[Any, Any]) -> list[tuple[object, ...]]:
    if name == "features":
        raise InputError("features must be a name, a path or the text of a table, not a mapping.")
    rows: list[tuple[object, ...]] = []
    for state, entry in mapping.items():
        if isinstance(entry, Mapping):
            rows += [(state, action, number) for action, number in entry.items()]
        elif name == "q0":
            rows.append((state, entry))
        else:
            actions = entry if isinstance(entry, list | tuple | set) else [entry]
            rows += [(state, action, 1 / len(actions)) for action in actions]
    if name == "policy":
        return [("state", "action", "probability"), *rows]
    return [("state", "action", "q") if rows and len(rows[0]) == 3 else ("state", "v"), *rows]
