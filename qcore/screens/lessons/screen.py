"""The Lessons screen. Opening a lesson is following its link."""

import functools
from collections.abc import Iterable, Mapping

from qcore.screens.base import addresses
from qcore.screens.base.options import LESSON
from qcore.screens.base.screen import Event, Figures, Screen, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.lessons.catalogue import COURSE, FIRST, KEYS, LESSONS
from qcore.screens.lessons.lesson import Chapter
from qcore.screens.lessons.pictures import picture
from qcore.screens.parts import controls, notices, run_changes
from qcore.text.markup import Markup, joined, tag


def lessons_screen(taught: Iterable[Screen]) -> Screen:
    """`taught` are the screens that a lesson may open."""
    screens = {screen.name: screen for screen in taught}

    @functools.cache
    def course() -> Markup:
        """The same for every visitor."""
        return joined([_chapter(number, chapter, screens) for number, chapter in enumerate(COURSE, 1)])

    def view(workspace: Workspace, _: Figures) -> View:
        welcome = tag("span", "Each lesson opens ready to run, and what it replaces is one Undo away.")
        first = controls.button("New to Q-learning? Start here", "lesson", value=FIRST, kind="primary")
        return View([notices.notice_line(workspace), tag("div.toolbar.welcome", first, welcome)], course())

    def begin(workspace: Workspace, event: Event) -> None:
        lesson = LESSONS[event.value]
        addresses.follow(workspace, screens[lesson.page], lesson.parameters | {LESSON.name: event.value})
        workspace.clear([run_changes.CHOSEN_P])
        workspace.notice = None

    return Screen(name="lessons", title="Lessons", view=view, actions={"lesson": begin}, link=lambda _: [])


def _chapter(number: int, chapter: Chapter, screens: Mapping[str, Screen]) -> Markup:
    cards = [
        tag("div.card.lesson", picture(card, screens), _opener(name, "link"), tag("p", card.summary))
        for name, card in chapter.cards.items()
    ]
    more = [_opener(name, "quiet") for name in chapter.more]
    return tag(
        "section.chapter",
        tag("h2", f"{number}. {chapter.title}"),
        tag("div.cards", cards),
        bool(more) and tag("div.toolbar", tag("span", f"{chapter.more_title}:"), more),
    )


def _opener(name: str, kind: str) -> Markup:
    title = LESSONS[name].title
    return controls.button(title, "lesson", KEYS.get(name, ""), name, kind, aria_label=f"Open: {title}")
