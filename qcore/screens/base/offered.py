"""The worlds and exercises that visitors may open by name. Only whoever starts the app can add to them."""

from collections.abc import Mapping

from qcore.worlds import CATALOGUE, named_world
from qcore.worlds.world import World

_offered: dict[str, World] = {}
_exercises: dict[str, dict[str, str]] = {}


def offer(world: World) -> None:
    _offered[world.name] = world


def offered_names() -> list[str]:
    return list(_offered)


def is_offered(world: World) -> bool:
    return _offered.get(world.name) is world


def world_names() -> list[str]:
    return list(dict.fromkeys([*_offered, *CATALOGUE]))


def open_named(name: str) -> World:
    return _offered.get(name) or named_world(name)


def offer_exercise(title: str, texts: Mapping[str, str]) -> None:
    _exercises[title] = dict(texts)


def offered_exercises() -> Mapping[str, Mapping[str, str]]:
    """The keys of each one's file, by its title."""
    return _exercises
