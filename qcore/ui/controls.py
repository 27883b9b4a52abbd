"""The buttons, sliders and notices that go inside a stage."""

from collections.abc import Mapping

from qcore.lessons import LESSONS
from qcore.markup import Markup, tag
from qcore.numerals import counted
from qcore.ui import options
from qcore.ui.option_types import Choice, Flag, Whole
from qcore.ui.stage import Event
from qcore.ui.workspace import Workspace

STEP_KEYS, BACK_KEYS = "ArrowRight PageDown", "ArrowLeft PageUp"  # a presentation clicker sends the Page keys
_KEY_CAPS = {"ArrowRight": "→", "ArrowLeft": "←", "ArrowUp": "↑", "ArrowDown": "↓"}


def button(
    label: object,
    act: str,
    keys: str = "",
    value: object = None,
    kind: str = "",
    off: bool = False,
    pressed: bool | None = None,
) -> Markup:
    """A button that is `off` still reports its key: the press before it may be about to turn it on."""
    cap = keys and tag("kbd", _KEY_CAPS.get(first := keys.split()[0], first), aria_hidden="true")
    return tag(
        f"button.{kind}",
        label,
        cap,
        type="button",
        data_act=act,
        value=value,
        aria_keyshortcuts=keys or None,
        aria_disabled=off and "true",
        aria_pressed=None if pressed is None else str(pressed).lower(),
    )


def select(act: str, titles: Mapping[str, str], chosen: str, label: str) -> Markup:
    items = [tag("option", title, value=value, selected=value == chosen) for value, title in titles.items()]
    return tag("select", items, data_act=act, aria_label=label, title=label)


def option_select(workspace: Workspace, option: Choice, label: str) -> Markup:
    return select(f"set:{option.name}", option.titles, workspace.get(option), label)


def option_number(workspace: Workspace, option: Whole, label: str) -> Markup:
    bounds = {"min": option.low, "max": option.high}
    return tag(
        "input", type="number", value=workspace.get(option), data_act=f"set:{option.name}", aria_label=label, **bounds
    )


def option_toggle(workspace: Workspace, option: Flag, label: str, keys: str = "") -> Markup:
    return button(label, f"flip:{option.name}", keys, pressed=workspace.get(option))


def play_button(workspace: Workspace) -> Markup:
    return button("Pause" if workspace.playing else "Play", "play", "Space", kind="play")


def transport(workspace: Workspace, at: int, end: int) -> list[Markup]:
    """The buttons that `move_position` answers."""
    return [
        button("Reset", "reset", "R", off=at == 0),
        button("Back", "back", BACK_KEYS, off=at == 0),
        button("Step", "step", STEP_KEYS, kind="primary", off=at == end),
        play_button(workspace),
    ]


def timeline(at: int, end: int, *readout: object) -> Markup:
    slider = tag("input", type="range", min=0, max=end, value=at, data_act="seek", aria_label="Timeline")
    return tag("div.timeline", slider, tag("output", readout))


def move_position(workspace: Workspace, event: Event, at: int, end: int) -> int:
    """Where the transport buttons put a player whose whole sequence is known."""
    if event.act == "play":
        workspace.playing = not workspace.playing
        return 0 if workspace.playing and at >= end else at
    if event.act == "tick" and workspace.playing:
        workspace.playing = at + 1 < end
        return min(at + 1, end)
    targets = {"step": at + 1, "back": at - 1, "reset": 0, "end": end}
    if event.act in targets or event.act == "seek":
        workspace.playing, workspace.notice = False, None
        return max(0, min(end, int(event.value) if event.act == "seek" else targets[event.act]))
    return at


def notice_line(workspace: Workspace, hint: object = None, undo: bool = True) -> Markup:
    """The latest notice, or else a hint; and the way back to the previous run."""
    notice, back = workspace.notice, None
    if undo and workspace.earlier_runs:
        run = workspace.earlier_runs[-1]
        back = button(f"Undo: back to {run.world.name}, {counted(run.steps, 'step')}", "undo", "U", kind="quiet")
    close = tag("button.quiet", "×", type="button", data_act="dismiss", aria_label="Dismiss")
    if notice is None:
        lesson = lesson_text(workspace)
        return (
            tag("div.notice.news", tag("span", lesson), back, close)
            if lesson
            else tag("div.notice", tag("span", hint), back)
        )
    kind, role = ("problem", "alert") if notice.is_problem else ("news", "status")
    return tag(f"div.notice.{kind}", tag("span", notice.text, role=role), back, close)


def lesson_text(workspace: Workspace) -> str:
    lesson = LESSONS.get(workspace.get(options.LESSON))
    return lesson.text if lesson and lesson.page == workspace.page else ""


def panel(title: object, *content: object, kind: str = "", share: float | None = None) -> Markup:
    return tag(f"section.panel.{kind}", tag("h3", title), content, style=share and f"flex-grow:{share:.2f}")


def save_button(figure_name: str) -> Markup:
    return tag("button.quiet", "Save as SVG", type="button", data_save=figure_name)
