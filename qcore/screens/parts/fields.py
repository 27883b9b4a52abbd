"""Controls under a caption, for sidebars and forms."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from qcore import limits
from qcore.screens.base.options import Choice, Flag, Option
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls
from qcore.text.markup import Markup, tag
from qcore.text.numerals import exact


class Steps(NamedTuple):
    """The − and + buttons of a number."""

    size: float
    low: float = -math.inf
    high: float = math.inf


def text(workspace: Workspace, act: str, label: str, value: str, about: str = "", **attributes: Any) -> Markup:
    box = controls.box(workspace, act, label, value, aria_description=about or None, **attributes)
    return _field(label, box, about, _refusal(workspace, act))


def number(workspace: Workspace, act: str, label: str, value: float, steps: Steps, about: str = "") -> Markup:
    box = controls.box(workspace, act, label, _written(value), kind="stepped", aria_description=about or None)
    buttons = []
    for sign, verb, change in (("−", "Lower", -steps.size), ("+", "Raise", steps.size)):
        stepped = min(steps.high, max(steps.low, round(value + change, 12)))
        name = f"{verb} {label}"
        buttons.append(
            controls.button(sign, act, value=_written(stepped), off=stepped == value, aria_label=name, tabindex=-1)
        )
    return _field(label, box, about, tag("span.steps", buttons), _refusal(workspace, act))


def choice(
    act: str,
    label: str,
    titles: Mapping[str, str],
    chosen: str,
    about: str = "",
    groups: Mapping[str, str] | None = None,
    note: object = None,
) -> Markup:
    select = controls.select(act, label, titles, chosen, groups, aria_description=about or None)
    return _field(label, select, about, note)


def switch(act: str, label: str, is_on: bool, about: str = "") -> Markup:
    """Sends 1 or 0."""
    box = tag(
        "input",
        type="checkbox",
        role="switch",
        checked=is_on,
        data_act=act,
        aria_label=label,
        aria_description=about or None,
    )
    return tag("div.field.switch", tag("label", box, label), _help(about))


def several(act: str, label: str, titles: Mapping[str, str], chosen: Collection[str]) -> Markup:
    """A button for each name. It sends the name, for the action to turn on or off."""
    pills = [
        controls.button(title, act, value=name, kind="quiet", pressed=name in chosen) for name, title in titles.items()
    ]
    return tag("div.field", tag("span.caption", label), tag("div.toolbar.pills", pills, role="group", aria_label=label))


def upload(act: str, label: str, suffixes: Sequence[str], multiple: bool = False) -> Markup:
    """A file can be chosen, or dropped on it."""
    chooser = tag(
        "input",
        multiple=multiple,
        type="file",
        accept=",".join(suffixes),
        data_act=act,
        data_most_bytes=limits.UPLOAD_MEGABYTES * 2**20,
        aria_label=label,
    )
    kinds = tag("small", f"{' '.join(suffixes)} · up to {limits.UPLOAD_MEGABYTES} MB")
    return _field(label, tag("span.drop", chooser, tag("b", "Choose a file, or drop it here"), kinds), "")


def option(workspace: Workspace, shown: Option[Any], about: str = "", **attributes: Any) -> Markup:
    """The usual field for this kind of option."""
    act = controls.setting(shown)
    if isinstance(shown, Flag):
        return switch(act, shown.label, workspace.get(shown), about)
    if isinstance(shown, Choice):
        return choice(act, shown.label, shown.titles, workspace.get(shown), about)
    return text(workspace, act, shown.label, workspace.text_of(shown), about, **attributes)


def side_by_side(*fields: object) -> Markup:
    return tag("div.side-by-side", fields)


def section(title: str, *content: object) -> Markup:
    """Closed at first. The browser remembers whether it is open."""
    return tag("details", tag("summary", title), tag("div.fields", content), data_key=title)


def _field(label: str, control: Markup, about: str, *extras: object) -> Markup:
    return tag("div.field", tag("label", tag("span.caption", label), control), _help(about), extras)


def _help(about: str) -> Markup | None:
    """Screen readers get the same words from the control itself."""
    return tag("span.help", "?", data_tip=about, tabindex=-1, aria_hidden="true") if about else None


def _refusal(workspace: Workspace, act: str) -> Markup | None:
    refusal = workspace.refusals.get(act)
    return tag("small.refusal", refusal.reason) if refusal else None


def _written(value: float) -> str:
    return exact(value) if isinstance(value, float) else str(value)
