"""States and actions by the names that people type for them."""

import functools
from collections.abc import Sequence

from qcore.errors import InputError, listed, quoted
from qcore.text.spelling import plain_form
from qcore.worlds.world import World

_DIRECTIONS = {"up": "north n u ↑", "down": "south s d ↓", "left": "west w l ←", "right": "east e r →"}
_DIRECTION_OF = {other: name for name, others in _DIRECTIONS.items() for other in (name, *others.split())}


class NameFinder:
    """Finds a name as it is written, or else the only one that differs just in case or form."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = {name: place for place, name in enumerate(names)}
        self._alike: dict[str, list[int]] = {}
        for name, place in self._exact.items():
            self._alike.setdefault(_key(name), []).append(place)

    def find(self, name: str) -> int | None:
        if name in self._exact:
            return self._exact[name]
        alike = self._alike.get(_key(name), [])
        return alike[0] if len(alike) == 1 else None


def state_or_none(world: World, name: str) -> int | None:
    return world.derived("state finder", lambda: NameFinder(world.states)).find(name)


def action_or_none(actions: Sequence[str], name: str) -> int | None:
    return actions.index(name) if name in actions else _action_alike(tuple(actions), name)


@functools.lru_cache(maxsize=4096)  # the states of a large log ask the same few questions
def _action_alike(actions: tuple[str, ...], name: str) -> int | None:
    place = NameFinder(actions).find(name)
    direction = _DIRECTION_OF.get(_key(name))
    if place is not None or direction is None:
        return place
    # Letters such as S and D may stand for anything, so only whole words in the world count.
    alike = [n for n, other in enumerate(actions) if len(other) > 1 and _DIRECTION_OF.get(_key(other)) == direction]
    return alike[0] if len(alike) == 1 else None


def find_state(world: World, name: str) -> int:
    """`Hall` finds `hall`, `(0, 1)` finds `(0,1)`, and `8.0` finds `8`."""
    state = state_or_none(world, name)
    if state is None:
        raise InputError(f"{world.name} has no state {quoted(name)}. It has {listed(world.states)}.")
    return state


def find_action(world: World, state: int, name: str) -> int:
    """As `find_state`; and `north`, `N` or `↑` finds `up`, and `up` finds `north`."""
    actions = world.actions[state]
    action = action_or_none(actions, name)
    if action is None:
        raise InputError(
            f"State {quoted(world.states[state])} has no action {quoted(name)}. It has {listed(actions) or 'none'}."
        )
    return action


def _key(name: str) -> str:
    return plain_form(" ".join(name.split())).casefold()
