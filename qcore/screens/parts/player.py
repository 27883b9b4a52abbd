"""The one player: the transport, keys and actions of anything that can be stepped through."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts.controls import box, button
from qcore.text.markup import Markup, tag
from qcore.text.typed_numbers import parse_whole

STEP_KEYS, BACK_KEYS = "ArrowRight PageDown", "ArrowLeft PageUp"  # a presentation clicker sends the Page keys


class Timeline(ABC):
    """Positions from 0 to `end`. It keeps its place in the workspace, so it can be made anew at any time."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @property
    @abstractmethod
    def at(self) -> int: ...

    @property
    @abstractmethod
    def end(self) -> int: ...

    @property
    @abstractmethod
    def pace_ms(self) -> int:
        """The time from one tick of Play to the next."""

    @abstractmethod
    def seek(self, position: int) -> None: ...

    @abstractmethod
    def readout(self) -> object:
        """The position in words."""

    @property
    def slider_end(self) -> int:
        return self.end

    @property
    def is_over(self) -> bool:
        return self.at >= self.end

    @property
    def step_label(self) -> str:
        return "Step"

    def step(self) -> None:
        self.seek(min(self.end, self.at + 1))

    def tick(self) -> None:
        self.step()

    def reset(self) -> None:
        self.seek(0)

    def marks(self) -> dict[int, str]:
        """Positions worth a mark on the slider, with what happens there."""
        return {}

    def longer_steps(self) -> object:
        """The buttons that follow Step."""
        return button("To the end", "end", "E", off=self.is_over)

    def speed_control(self) -> Markup | None:
        return None


def transport(timeline: Timeline, after_step: object = None) -> list[object]:
    play = button("Pause" if timeline.workspace.playing else "Play", "play", "Space", kind="play")
    speed = timeline.speed_control()
    return [
        button("Reset", "reset", "R", off=timeline.at == 0),
        button("Back", "back", BACK_KEYS, off=timeline.at == 0),
        button(timeline.step_label, "step", STEP_KEYS, kind="primary", off=timeline.is_over),
        after_step,
        timeline.longer_steps(),
        tag("span.joined", play, speed) if speed else play,
    ]


def slider(timeline: Timeline) -> Markup:
    handle = tag(
        "input", type="range", min=0, max=timeline.slider_end, value=timeline.at, data_act="seek", aria_label="Timeline"
    )
    end = max(1, timeline.slider_end)
    marks = [
        button("", "seek", value=at, kind="mark", aria_label=label, title=label, style=f"--at:{at / end:.4f}")
        for at, label in timeline.marks().items()
        if at <= end
    ]
    return tag("div.timeline", tag("div.track-of-time", handle, marks), tag("output", timeline.readout()))


def position_box(workspace: Workspace, label: str) -> Markup:
    return box(workspace, "seek", label, "", kind="go-to", placeholder=label, inputmode="numeric", data_enter="")


def tick_ms(timeline: Timeline) -> int | None:
    return timeline.pace_ms if timeline.workspace.playing else None


def pause(workspace: Workspace) -> None:
    """A move by hand stops Play, and outdates the last notice."""
    workspace.playing = False
    workspace.notice = None


def _typed_position(text: str, at: int) -> int:
    """It may be copied from the readout, which groups thousands."""
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", text.strip()):
        text = text.replace(",", "")
    return parse_whole(text, "The position") if text.strip() else at


def actions(timeline_of: Callable[[Workspace], Timeline]) -> dict[str, Action]:
    def move(workspace: Workspace, event: Event) -> None:
        pause(workspace)
        timeline = timeline_of(workspace)
        if event.verb == "step":
            timeline.step()
        elif event.verb == "back":
            timeline.seek(max(0, timeline.at - 1))
        elif event.verb == "reset":
            timeline.reset()
        elif event.verb == "end":
            timeline.seek(timeline.slider_end)
        else:
            timeline.seek(max(0, min(timeline.end, _typed_position(event.value, timeline.at))))

    def play(workspace: Workspace, _: Event) -> None:
        timeline = timeline_of(workspace)
        workspace.playing = not workspace.playing
        if workspace.playing and timeline.is_over:
            timeline.seek(0)

    def tick(workspace: Workspace, _: Event) -> None:
        if workspace.playing:
            timeline = timeline_of(workspace)
            timeline.tick()
            workspace.playing = not timeline.is_over

    return {"step": move, "back": move, "reset": move, "end": move, "seek": move, "play": play, "tick": tick}
