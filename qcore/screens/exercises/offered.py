"""The exercises that the instructor has set. Each opens as it does from a link for students."""

from collections.abc import Mapping
from typing import Any

from qcore.errors import InputError, quoted
from qcore.screens.base.offered import offered_exercises
from qcore.screens.base.options import Option
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import options, question
from qcore.screens.parts import fields
from qcore.text.markup import Markup

_REPLACED: tuple[Option[Any], ...] = (options.FOR_STUDENTS, *options.TEXTS.values(), options.ANSWERS, options.MOMENT)


def student_options(texts: Mapping[str, str]) -> dict[str, str]:
    """The parts of an exercise's link for students."""
    parts = {options.TEXTS[key].name: options.TEXTS[key].parse(text, key) for key, text in texts.items()}
    return {options.FOR_STUDENTS.name: "1"} | parts


def chooser(workspace: Workspace) -> Markup | None:
    if not offered_exercises():
        return None
    shown = _shown(workspace)
    titles = {"": "None: my own episodes" if shown else "Choose one…"} | {title: title for title in offered_exercises()}
    return fields.choice("open-offered", "Set by your instructor", titles, shown)


def _shown(workspace: Workspace) -> str:
    """The title of the one on screen, in any of its variants."""
    if not workspace.get(options.FOR_STUDENTS):
        return ""
    texts = question.texts_of(workspace)
    same = [title for title, each in offered_exercises().items() if {**each, "variant": ""} == texts | {"variant": ""}]
    exact = [title for title in same if offered_exercises()[title] == texts]
    return next(iter(exact or same), "")


def _open(workspace: Workspace, event: Event) -> None:
    if event.value and event.value not in offered_exercises():
        raise InputError(f"The exercise {quoted(event.value)} is no longer set.")
    parts = student_options(offered_exercises()[event.value]) if event.value else {}
    if any(option.name in workspace.options for option in _REPLACED):
        workspace.remember(options.PAGE, "what was here before", _REPLACED)
    workspace.clear(_REPLACED)
    workspace.set_all(parts)
    workspace.notice = None
    workspace.refusals.clear()
    workspace.playing = False


ACTIONS: dict[str, Action] = {"open-offered": _open}
