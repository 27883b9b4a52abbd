"""The worlds that visitors may open by name. Only whoever starts the app can add to them."""

from qcore.worlds import CATALOGUE, named_world
from qcore.worlds.world import World

_offered: dict[str, World] = {}


def offer(world: World) -> None:
    _offered[world.name] = world


def offered_names() -> list[str]:
    return list(_offered)


def world_names() -> list[str]:
    return list(dict.fromkeys([*_offered, *CATALOGUE]))


def open_named(name: str) -> World:
    return _offered.get(name) or named_world(name)
