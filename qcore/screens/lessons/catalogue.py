"""Every lesson, in the order of a course."""

from qcore.screens.lessons.chapters.control import CONTROL
from qcore.screens.lessons.chapters.features import FEATURES
from qcore.screens.lessons.chapters.further import LOOKING_FURTHER
from qcore.screens.lessons.chapters.homework import HOMEWORK
from qcore.screens.lessons.chapters.models import MODELS
from qcore.screens.lessons.chapters.planning import PLANNING
from qcore.screens.lessons.chapters.prediction import PREDICTION
from qcore.screens.lessons.lesson import Lesson

COURSE = (PLANNING, PREDICTION, CONTROL, LOOKING_FURTHER, MODELS, FEATURES, HOMEWORK)
FIRST = "creep"  # for a newcomer
KEYS = {"creep": "1", "stuck": "2", "k": "3", "noise": "4", "cliff-paths": "5", "map": "6"}


def _by_name() -> dict[str, Lesson]:
    lessons: dict[str, Lesson] = {}
    for chapter in COURSE:
        lessons |= {name: card.lesson for name, card in chapter.cards.items()} | chapter.more
    return lessons


LESSONS = _by_name()
