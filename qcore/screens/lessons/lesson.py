"""What a lesson is: a page, the parts of a link, and what to watch for."""

import json
from typing import NamedTuple


class Lesson(NamedTuple):
    title: str
    text: str  # stays above the page until it is closed
    page: str
    parameters: dict[str, str]
    settings: tuple[str, ...] = ()  # those that its text asks to change; they stay in view without the sidebar


class Card(NamedTuple):
    """A lesson as the Lessons page offers it."""

    lesson: Lesson
    summary: str
    # The parts of the lesson's link that differ in its picture; with `page`, a whole link. None gives nothing away.
    picture: dict[str, str] | None


class Chapter(NamedTuple):
    """Lessons go by their names in links, which must never change."""

    title: str
    cards: dict[str, Card]
    more_title: str
    more: dict[str, Lesson]  # offered as plain buttons


def book_figure(experiment: str, title: str, text: str) -> Lesson:
    return Lesson(title, text, "experiments", {"e_view": experiment})


def log_file(name: str, text: str, world: str | None = None) -> str:
    """A link's `file`, for a log to replay."""
    return json.dumps({"version": 2, "name": name, "text": text, "is_log": True, "replayed_in": world})
