"""The layout of a small world whose actions do the same in every state, so that each need be drawn only once."""

from typing import NamedTuple

from qcore.figures.drawing import Point
from qcore.figures.slide_layout import RADIUS
from qcore.worlds.world import World

_ACROSS, _REACH, _LABEL_ROOM, _MARGIN = 2 * RADIUS + 22, 135, 66, 14


class Fan(NamedTuple):
    """One action: its arrows spread from a point beside its label."""

    label: Point
    hub: Point


class Fans(NamedTuple):
    centres: list[Point]
    fans: list[Fan]
    size: Point


def acts_alike_everywhere(world: World) -> bool:
    """With one action or two, since a fan goes above the states or below them."""
    rules = set(zip(world.actions, world.outcomes, strict=True))
    return len(rules) == 1 and len(world.actions[0]) <= 2


def fanned(world: World) -> Fans:
    """The states that only the second action leads to stand in a row of their own, on its side."""
    states = range(len(world.states))
    reached = [{outcome.next_state for outcome in outcomes} for outcomes in world.outcomes[0]]
    lower = sorted(reached[-1]) if reached[0].isdisjoint(reached[-1]) else []
    rows = [row for row in ([state for state in states if state not in lower], lower) if row]

    width = max(map(len, rows)) * _ACROSS + 2 * _MARGIN
    middle, top = width / 2, _LABEL_ROOM + _REACH + RADIUS
    centres: dict[int, Point] = {}
    for number, row in enumerate(rows):
        for place, state in enumerate(row):
            centres[state] = middle + (place - (len(row) - 1) / 2) * _ACROSS, top + number * _ACROSS

    fans = [Fan((middle, _LABEL_ROOM / 2), (middle, _LABEL_ROOM))]
    bottom = top + (len(rows) - 1) * _ACROSS + RADIUS
    if len(reached) == 1:
        return Fans([centres[state] for state in states], fans, (width, bottom + _MARGIN))
    hub = bottom + (_REACH if len(reached[1]) > 1 else _REACH / 2)
    fans.append(Fan((middle, hub + _LABEL_ROOM / 2), (middle, hub)))
    return Fans([centres[state] for state in states], fans, (width, hub + _LABEL_ROOM))
