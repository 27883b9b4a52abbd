"""The two learners in words: each by what is its own, and then what they share."""

from qcore.learning.settings import PARAMETERS, Settings
from qcore.screens.compare.comparison import LETTERS, Comparison
from qcore.text.markup import Markup, tag
from qcore.worlds.summary import called

_EXPLORATION = {"strategy", *(name for name, each in PARAMETERS.items() if each.strategy and each.group == "learner")}
_ALWAYS_TOLD = ("method", "strategy", "alpha", "gamma")


def own_names(comparison: Comparison) -> list[str]:
    """Two that are alike go by their method."""
    names = []
    for place, side in enumerate(comparison.sides):
        own = [name for name in PARAMETERS if _sets_apart(comparison, place, name)]
        if "p" in own and "deterministic" in own:
            own.remove("deterministic")
        names.append(_phrases(side, own or ["method"]))
    return names


def shared_words(comparison: Comparison) -> str:
    first = comparison.sides[0]
    told = [*_ALWAYS_TOLD, *first.as_given(comparison.world), "p"]
    shared = [name for name in PARAMETERS if name in told and all(comparison.uses(name))]
    shared = [name for name in shared if not comparison.differs(name) and name != "deterministic"]
    if any(comparison.differs(name) for name in _EXPLORATION):
        shared = [name for name in shared if name not in _EXPLORATION]
    if first.rate != comparison.sides[1].rate:
        shared = [name for name in shared if name != "alpha"]
    return ", ".join(filter(None, [called(comparison.world), _phrases(first, shared)]))


def badge(place: int) -> Markup:
    """In the colour of that side's curves."""
    return tag(f"b.badge.side-{place}", LETTERS[place])


def _sets_apart(comparison: Comparison, place: int, name: str) -> bool:
    uses, parameter = comparison.uses(name), PARAMETERS[name]
    if name == "alpha":  # its default depends on the method and the world
        return comparison.sides[0].rate != comparison.sides[1].rate
    if all(uses) or not uses[place]:
        return comparison.differs(name)
    # The other side has no such setting. It is worth a word unless it was left as it comes.
    value = getattr(comparison.sides[place], name)
    usual = getattr(Settings, name) if parameter.usual is None else parameter.usual
    return bool(value != usual)


def _phrases(side: Settings, names: list[str]) -> str:
    parts = [PARAMETERS["method"].kind.title(side.method)] if "method" in names else []
    if _EXPLORATION.intersection(names):
        parts.append(side.exploration)
    for name in names:
        if name == "deterministic":
            parts.append("deterministic" if side.deterministic else "non-deterministic")
        elif name != "method" and name not in _EXPLORATION:
            parts.append(PARAMETERS[name].phrase(side.rate if name == "alpha" else getattr(side, name)))
    return ", ".join(parts)
