"""The instructor's worlds and exercises, as the text that carries them into the browser."""

import json

from qcore.screens.base import offered
from qcore.worlds.sources import open_world, world_source


def course_text() -> str:
    """Of all that is on offer."""
    worlds = [world_source(offered.open_named(name)) for name in offered.offered_names()]
    return json.dumps({"worlds": worlds, "exercises": offered.offered_exercises()})


def take_up(text: str) -> None:
    course = json.loads(text)
    for source in course["worlds"]:
        offered.offer(open_world(source))
    for title, texts in course["exercises"].items():
        offered.offer_exercise(title, texts)
