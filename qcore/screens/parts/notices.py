"""The line that tells what just happened, and offers the way back."""

from qcore.screens.base.options import LESSON
from qcore.screens.base.screen import Action, Event, View
from qcore.screens.base.undo import RUN
from qcore.screens.base.workspace import Workspace
from qcore.screens.lessons.catalogue import LESSONS
from qcore.screens.parts.controls import button
from qcore.text.markup import Markup, tag


def notice_line(workspace: Workspace, hint: object = None, undo_topic: str | None = None) -> Markup:
    """The lesson and the latest notice, or else a hint. Undo is for the screen's own edits by default."""
    notice = workspace.notice
    topic = (notice and notice.undo_topic) or undo_topic or workspace.page
    way_back = _undo_buttons(workspace, topic)
    close = button("×", "dismiss", kind="quiet", aria_label="Dismiss")
    lesson, lesson_line = LESSONS.get(workspace.get(LESSON)), Markup()
    if lesson and lesson.page == workspace.page:
        leave = button("×", "close-lesson", kind="quiet", aria_label="Close the lesson")
        lesson_line = tag("div.notice.news", tag("span", lesson.text), not notice and way_back, leave)
    if notice and notice.is_problem:
        return lesson_line + tag("div.notice.problem", tag("span", notice.text, role="alert"), way_back, close)
    if notice:
        return lesson_line + tag("div.notice.news", tag("span", notice.text, role="status"), way_back, close)
    if lesson_line:
        return lesson_line
    return tag("div.notice" if hint or way_back else "div.notice.empty", tag("span", hint), way_back)


def tip(*words: object) -> Markup:
    """A hint that can be done without, as it is in large type."""
    return tag("span.tip", words)


def problem(reason: object) -> Markup:
    return tag("p.problem", str(reason))


def failed_view(workspace: Workspace, reason: object) -> View:
    workspace.playing = False
    return View([notice_line(workspace), problem(reason)])


def _undo_buttons(workspace: Workspace, topic: str) -> list[Markup]:
    undo_list = workspace.undo_lists[topic]
    buttons = []
    if undo_list.earlier:
        label = undo_list.earlier[-1].label
        words = f"Undo: back to {label}" if topic == RUN else f"Undo: {label}"
        buttons.append(button(tag("span", words), "undo", "U Z", topic, "quiet"))
    if undo_list.later:
        buttons.append(button("Redo", "redo", "Y", topic, "quiet"))
    return buttons


def _dismiss(workspace: Workspace, _: Event) -> None:
    workspace.notice = None
    workspace.refusals.clear()


ACTIONS: dict[str, Action] = {
    "dismiss": _dismiss,
    "close-lesson": lambda workspace, _: workspace.clear([LESSON]),
    "undo": lambda workspace, event: workspace.undo(event.value),
    "redo": lambda workspace, event: workspace.redo(event.value),
}
