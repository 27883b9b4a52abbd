"""The exercise that the options describe, and the edits of it."""

import functools
from collections.abc import Mapping

from qcore.errors import InputError, listed
from qcore.exercises import Exercise
from qcore.exercises.texts import SETTING_KEYS, checked_texts, parse_toml, world_texts
from qcore.learning.method import Method
from qcore.learning.settings import METHODS, TABLE, Settings, takes
from qcore.screens.base.offered import open_named
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import options
from qcore.screens.parts.setting_fields import say_what_was_read
from qcore.text.files import naming

EXAMPLE = {
    "episodes": """\
s, a, s', r
Episode 1
hall, east, den, 2
den, north, yard, 10
Episode 2
hall, north, study, -2
study, south, hall, 0
hall, east, den, 2
den, north, yard, 10
""",
    "alpha": "0.5",
    "gamma": "0.9",
}
OWN_TABLE = "own table"


def texts_of(workspace: Workspace) -> dict[str, str]:
    """Until episodes are given, the example fills in."""
    given = checked_texts({key: workspace.get(option) for key, option in options.TEXTS.items()})
    return given if "episodes" in given else EXAMPLE | given


def exercise_of(workspace: Workspace) -> Exercise:
    return _exercise(tuple(texts_of(workspace).items()))


def method_of(texts: Mapping[str, str]) -> Method:
    """Even of an exercise that is in error, so that the sidebar can mend it."""
    try:
        return METHODS[SETTING_KEYS["method"].parse(texts.get("method", str(Settings.method)))]
    except InputError:
        return METHODS[str(Settings.method)]


def change(workspace: Workspace, changes: Mapping[str, str], undo_label: str, news: str = "") -> None:
    """An edit may leave the exercise in error, since it may take a second one to mend it."""
    before = texts_of(workspace)
    after = checked_texts({**before, **changes})
    if "episodes" not in after:
        raise InputError("An exercise needs episodes, with rows such as A, east, B, -1.")
    for key, text in after.items():
        options.TEXTS[key].parse(text, options.TEXTS[key].label)
    if after != before:
        workspace.remember(options.PAGE, undo_label, [*options.TEXTS.values(), options.MOMENT])
        workspace.set_all({option.name: after.get(key, "") for key, option in options.TEXTS.items()})
        if after["episodes"] != before["episodes"]:
            workspace.clear([options.MOMENT])
    workspace.say(news, options.PAGE)


@functools.lru_cache(maxsize=32)
def _exercise(texts: tuple[tuple[str, str], ...]) -> Exercise:
    return Exercise.from_parameters(dict(texts))


def edit(workspace: Workspace, event: Event) -> None:
    key, text, option = event.subject, event.value, options.TEXTS[event.subject]
    if text == OWN_TABLE and key in SETTING_KEYS:
        return
    if key in SETTING_KEYS and text.strip():
        parameter = SETTING_KEYS[key]
        parameter.kind.checked(parameter.parse(text, option.label), option.label)
    texts, dropped = texts_of(workspace), []
    if key == "method":
        method = method_of({key: text})
        dropped = [name for name in texts if name in SETTING_KEYS and not takes(method, SETTING_KEYS[name].name)]
    elif key == "features":
        dropped = [name for name in ("weights", "q0") if name in texts and (name == "weights" or text != TABLE)]
    left_out = f"Left out, as it no longer applies: {listed(options.TEXTS[name].label for name in dropped)}."
    changes = {key: text} | dict.fromkeys(dropped, "")
    change(workspace, changes, f"the change of {option.label}", left_out if dropped else "")


def _type_table(workspace: Workspace, event: Event) -> None:
    text = event.value.strip()
    if text and "\n" not in text:
        raise InputError("A table needs a header, such as state,action,q, and rows under it.")
    edit(workspace, event._replace(value=text))


def _upload_table(workspace: Workspace, event: Event) -> None:
    text = event.file_text()
    with naming(event.value):
        _type_table(workspace, event._replace(value=text))
        say_what_was_read(workspace, event.value, text, options.TEXTS[event.subject].label)


def _choose_world(workspace: Workspace, event: Event) -> None:
    if event.value == texts_of(workspace).get("world", ""):
        return
    if not event.value:
        change(workspace, {"world": "", "world_text": ""}, "the world")
        return
    current = workspace.run.world
    world = current if event.value == current.name else open_named(event.value)
    has_actions = "actions" in texts_of(workspace)
    news = f"Left out, as {world.name} has its own: Actions." if has_actions else ""
    change(workspace, world_texts(world) | {"actions": ""}, "the world", news)
    workspace.set(options.HEATMAPS, world.grid is not None)


def _open(workspace: Workspace, event: Event) -> None:
    """An exercise file replaces everything, and a log just the episodes."""
    text = event.file_text()
    with naming(event.value):
        if event.value.lower().endswith(".toml"):
            changes = dict.fromkeys(options.TEXTS, "") | parse_toml(text)
            exercise = Exercise.from_parameters(changes)
            read = f"the exercise “{exercise.title}”, with {exercise.contents}"
        else:
            changes = {"episodes": text}
            read = Exercise.from_parameters(texts_of(workspace) | changes).contents
        change(workspace, changes, "what was here before", f"Read {event.value}: {read}.")
    workspace.refusals.clear()


ACTIONS: dict[str, Action] = {
    "edit": edit,
    "type-table": _type_table,
    "upload-table": _upload_table,
    "choose-world": _choose_world,
    "open-exercise": _open,
}
