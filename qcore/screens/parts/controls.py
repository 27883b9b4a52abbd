"""Buttons, lists and boxes. Each names the act that it sends."""

from collections.abc import Callable, Mapping
from typing import Any

from qcore.screens.base.jobs import Job
from qcore.screens.base.options import OPTIONS, Choice, Flag, Option
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.text.markup import Markup, tag

_KEY_CAPS = {"ArrowRight": "→", "ArrowLeft": "←", "ArrowUp": "↑", "ArrowDown": "↓"}


def button(
    label: object,
    act: str,
    keys: str = "",
    value: object = None,
    kind: str = "",
    off: bool = False,
    pressed: bool | None = None,
    **attributes: object,
) -> Markup:
    """A button that is `off` still reports its key: the press before it may be about to turn it on."""
    first_key = keys.partition(" ")[0]
    return tag(
        f"button.{kind}",
        label,
        first_key and tag("kbd", _KEY_CAPS.get(first_key, first_key), aria_hidden="true"),
        type="button",
        data_act=act,
        value=value,
        aria_keyshortcuts=keys or None,
        aria_disabled=off and "true",
        aria_pressed=None if pressed is None else str(pressed).lower(),
        **attributes,
    )


def select(
    act: str,
    label: str,
    titles: Mapping[str, str],
    chosen: str,
    groups: Mapping[str, str] | None = None,
    **attributes: Any,
) -> Markup:
    """`groups` gives the heading that a value stands under, if any."""
    options: dict[str, list[Markup]] = {}
    for value, title in titles.items():
        option = tag("option", title, value=value, selected=value == chosen)
        options.setdefault(groups[value] if groups else "", []).append(option)
    items = [tag("optgroup", some, label=heading) if heading else some for heading, some in options.items()]
    return tag("select", items, data_act=act, aria_label=label, **attributes)


def box(
    workspace: Workspace, act: str, label: str, text: str, lines: int = 1, kind: str = "", **attributes: object
) -> Markup:
    """Numbers too are typed as text, so that Python reads `1/2` and explains `abc`. What it refused stays."""
    refusal = workspace.refusals.get(act)
    shown = refusal.text if refusal else text
    attributes |= {"data_act": act, "aria_label": label, "aria_invalid": refusal and "true", "spellcheck": "false"}
    if lines > 1:
        # HTML drops the first line break in a text area.
        return tag("textarea", "\n", shown, rows=lines, **attributes)
    return tag(f"input.{kind}", type="text", value=shown, autocomplete="off", **attributes)


def setting(option: Option[Any]) -> str:
    """The act that sets this option to the control's value."""
    return f"set:{option.name}"


def option_select(workspace: Workspace, option: Choice) -> Markup:
    return select(setting(option), option.label, option.titles, workspace.get(option), title=option.label)


def option_box(workspace: Workspace, option: Option[Any], **attributes: Any) -> Markup:
    return box(workspace, setting(option), option.label, workspace.text_of(option), **attributes)


def option_toggle(workspace: Workspace, option: Flag, keys: str = "") -> Markup:
    return button(option.label, f"flip:{option.name}", keys, pressed=workspace.get(option))


def tabs(workspace: Workspace, option: Choice, kind: str = "") -> Markup:
    chosen = workspace.get(option)
    buttons = [
        button(title, setting(option), value=name, kind=kind, pressed=name == chosen)
        for name, title in option.titles.items()
    ]
    return tag("div.tabs", buttons, role="group", aria_label=option.label)


def panel(title: object, *content: object, kind: str = "", share: float | None = None) -> Markup:
    return tag(f"section.panel.{kind}", tag("h3", title), content, style=share and f"flex-grow:{share:.2f}")


def progress(job: Job[Any], label: str, cancel_act: str | None = None) -> Markup:
    bar = tag("progress", value=f"{job.share:.3f}" if job.share else None, aria_label=label)
    return tag("div.progress", tag("span", label), bar, cancel_act and button("Cancel", cancel_act))


def download_button(label: str, act: str, value: str | None = None) -> Markup:
    return button(label, act, value=value, kind="download")


def downloading(make: Callable[[Workspace, Event], Download]) -> Action:
    """The action of a download button. The file is made from all that was typed before the click."""

    def download(workspace: Workspace, event: Event) -> None:
        workspace.require_no_refusals()
        workspace.downloads.append(make(workspace, event))

    return download


def set_option(workspace: Workspace, event: Event) -> None:
    workspace.set(OPTIONS[event.subject], event.value)


def flip_option(workspace: Workspace, event: Event) -> None:
    option = OPTIONS[event.subject]
    workspace.set(option, not workspace.get(option))


ACTIONS: dict[str, Action] = {"set": set_option, "flip": flip_option}
