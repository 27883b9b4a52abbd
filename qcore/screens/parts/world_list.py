"""The list from which a world is chosen: by title, under its source."""

from collections.abc import Iterable

from qcore.screens.base.offered import offered_names, world_names
from qcore.screens.parts import fields
from qcore.text.markup import Markup, tag
from qcore.worlds.builtin import ABOUT
from qcore.worlds.formats import gym

_OWN = "Your own"


def world_choice(act: str, chosen: str, others: Iterable[str] = (), about: str = "") -> Markup:
    """`others` are further names to offer. An empty one stands for no world."""
    known = {name: _title_and_source(name) for name in [*others, *world_names(), chosen]}
    titles = {name: title for name, (title, _) in known.items()}
    groups = {name: source.partition(",")[0] for name, (_, source) in known.items()}
    source = known[chosen][1]
    credit = source not in ("", "Qstep", _OWN) and tag("small", source)
    return fields.choice(act, "World", titles, chosen, about, groups, credit)


def _title_and_source(name: str) -> tuple[str, str]:
    """Without building the world, which for Taxi would take a while."""
    if not name:
        return "None", ""
    if name in offered_names():
        return name, _OWN
    if name in gym.TITLES:
        return gym.TITLES[name], "Gymnasium"
    return ABOUT[name][:2] if name in ABOUT else (name, _OWN)
