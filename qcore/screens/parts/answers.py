"""A box for an answer, with its marks under it. It never shows the right numbers."""

from collections.abc import Callable

from qcore.errors import InputError
from qcore.exercises.marking import Checked
from qcore.exercises.paper import decimal
from qcore.screens.base.options import Text
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import fields, notices
from qcore.text.markup import Markup, tag

HINT = "Type what you have, rounded as you like, and press Enter. The right numbers are not shown here."
_SIGNS = {"right": "✓", "last digit": "≈", "wrong": "✗"}
_MOST_BOXES = 40


def box(
    workspace: Workspace, option: Text, place: int, label: str, check: Callable[[str], Checked], example: str = ""
) -> Markup:
    """The option holds a line for each place."""
    answer = _lines(workspace, option)[place]
    field = fields.text(workspace, f"answer:{place}", label, answer, placeholder=example or None)
    if not answer.strip():
        return tag("div", field)
    try:
        return tag("div", field, _marked(check(answer)))
    except InputError as error:
        return tag("div", field, notices.problem(error))


def actions(option: Text) -> dict[str, Action]:
    def record(workspace: Workspace, event: Event) -> None:
        lines = _lines(workspace, option)
        lines[int(event.subject)] = " ".join(event.value.splitlines())
        workspace.set(option, "\n".join(lines).rstrip("\n"))

    return {"answer": record}


def _lines(workspace: Workspace, option: Text) -> list[str]:
    lines = workspace.get(option).split("\n")
    return lines + [""] * (_MOST_BOXES - len(lines))


def _marked(checked: Checked) -> Markup:
    chips = [
        tag(
            f"span.chip.{mark.verdict.split()[0]}",
            f"{_SIGNS[mark.verdict]} {mark.label} = {decimal(mark.typed)}",
            title=mark.verdict,
        )
        for mark in checked.marks
    ]
    summary = tag("b", checked.summary) if checked.is_right else checked.summary
    return tag("div.checked", tag("div", chips), tag("p", summary), role="status")
