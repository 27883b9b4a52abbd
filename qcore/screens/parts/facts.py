"""The settings that a class needs to know, in one line. It shows while the sidebar is closed."""

from qcore.learning.settings import PARAMETERS
from qcore.runs.run import Run
from qcore.text.markup import Markup, tag
from qcore.worlds.summary import called


def of_world(run: Run) -> Markup:
    return tag("span.facts", _listed(_world_words(run)))


def of_learner(run: Run) -> Markup:
    _, world, settings, _ = run.now
    own = settings.on_offer(world)["method"]
    given = [each for each in own if getattr(settings, each.name) not in (None, each.usual) or each.name == "planning"]
    words = [
        settings.learner.title,
        *(each.phrase(getattr(settings, each.name)) for each in given),
        PARAMETERS["alpha"].phrase(settings.rate),
        *([settings.exploration] if world.script is None else []),
    ]
    return tag("span.facts", _listed(_world_words(run)), " · ", _listed(words))


def _listed(phrases: list[str]) -> str:
    """A line never breaks at an equals sign."""
    return ", ".join(phrases).replace(" = ", "\xa0=\xa0")


def _world_words(run: Run) -> list[str]:
    _, world, settings, _ = run.now
    mismoves = [PARAMETERS["p"].phrase(settings.p)] if settings.p else []
    return [called(world), PARAMETERS["gamma"].phrase(settings.gamma), *mismoves]
