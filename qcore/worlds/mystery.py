"""Hidden worlds for the homework. The course's own library is lost, so these are Qstep's.

Each has numbered states and actions in shuffled order, absorbing states, and moves that can all
be undone except those into an absorbing state. Saved runs name these worlds, so what a number
generates must never change.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from qcore.runtime.draws import uniform
from qcore.worlds import shapes
from qcore.worlds.build import make_world
from qcore.worlds.builtin import described
from qcore.worlds.grid import prize_label
from qcore.worlds.shapes import Shape
from qcore.worlds.world import MOVES, GridMap, Outcome, World

SHAPES = ("tree", "grid", "triangular", "ring", "king", "honeycomb", "cylinder", "line", "torus", "hypercube")
_FAR_PRIZE, _NEAR_PRIZE, _SINK = 10.0, 4.0, 0.0
# Placed so that max-first values the start at about epoch 10, and k = 2 lies between random and greedy.
_FIRST_LAYOUT = 24, {10: _FAR_PRIZE, 28: _NEAR_PRIZE, 0: _SINK}


class _Dice:
    """The learner's generator, whose numbers no library release can change."""

    def __init__(self, variant: int) -> None:
        self._numbers = (uniform(variant * 0x2545F4914F6CDD1D, draw, 0) for draw in count())

    def between(self, low: int, high: int) -> int:
        return low + int(next(self._numbers) * (high - low + 1))

    def shuffled[Item](self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: next(self._numbers))


def shape_of(variant: int) -> str:
    return SHAPES[variant % len(SHAPES)] if variant else "grid"


def mystery_world(variant: int = 0) -> World:
    dice = _Dice(variant)
    shape = _shape(shape_of(variant), dice) if variant else shapes.grid(5, 6)
    neighbours: list[list[int]] = [[] for _ in shape.positions]
    for one, other in shape.edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    start, prizes = _start_and_prizes(neighbours, dice) if variant else _FIRST_LAYOUT

    places = dice.shuffled(range(len(neighbours)))
    numbers = {place: state for state, place in enumerate(places)}
    targets = [[] if place in prizes else dice.shuffled(neighbours[place]) for place in places]
    dynamics = {
        str(state): {str(action): [Outcome(numbers[to], prizes.get(to, 0.0))] for action, to in enumerate(row)}
        for state, row in enumerate(targets)
    }
    world = make_world(f"mystery:{variant}" if variant else "mystery", dynamics, [(numbers[start], 1.0)])
    world = replace(described(world, "mystery"), hidden=True)
    world = replace(world, positions=tuple(shape.positions[place] for place in places))
    if shape_of(variant) not in ("grid", "line"):
        return world
    cells = [(int(y), int(x)) for x, y in shape.positions]
    names = {shift: name for name, shift in MOVES.items()}
    directions = tuple(
        tuple(names[cells[to][0] - cells[place][0], cells[to][1] - cells[place][1]] for to in row)
        for place, row in zip(places, targets, strict=True)
    )
    labels = {numbers[place]: prize_label(prize) for place, prize in prizes.items()}
    rows, columns = cells[-1][0] + 1, cells[-1][1] + 1
    return replace(world, grid=GridMap(rows, columns, tuple(cells[p] for p in places), directions, labels=labels))


def _shape(name: str, dice: _Dice) -> Shape:
    if name == "line":
        return shapes.grid(1, dice.between(9, 16))
    if name == "ring":
        return shapes.cylinder(1, dice.between(9, 18))
    if name == "hypercube":
        return shapes.hypercube(dice.between(3, 5))
    if name == "tree":
        # The first three hang from the root, so that it never comes out as a line.
        return shapes.tree([0, 0, 0] + [dice.between(size // 3, size - 1) for size in range(4, dice.between(14, 24))])
    if name == "honeycomb":
        return shapes.honeycomb(dice.between(3, 5), 2 * dice.between(3, 4) + 1)
    lattices = {f.__name__: f for f in (shapes.grid, shapes.king, shapes.triangular, shapes.cylinder, shapes.torus)}
    return lattices[name](dice.between(4, 6), dice.between(5, 8))


def _start_and_prizes(neighbours: list[list[int]], dice: _Dice) -> tuple[int, dict[int, float]]:
    """A large prize far away, then a small one and a sink wherever they cut nothing off."""
    start = dice.shuffled([place for place, others in enumerate(neighbours) if len(others) > 1])[0]
    distances = _distances(neighbours, start, {})
    prizes: dict[int, float] = {}
    furthest = max(distances.values())
    for prize, ideal in ((_FAR_PRIZE, furthest), (_NEAR_PRIZE, max(2, furthest // 3)), (_SINK, furthest // 2 + 1)):
        for place in sorted(dice.shuffled(sorted(distances)), key=lambda place: abs(distances[place] - ideal)):
            trial = prizes | {place: prize}
            # Two absorbing neighbours would hide the edge between them for good.
            apart = place != start and not any(other in prizes for other in (place, *neighbours[place]))
            if apart and len(_distances(neighbours, start, trial)) == len(neighbours):
                prizes = trial
                break
    return start, prizes


def _distances(neighbours: list[list[int]], start: int, absorbing: dict[int, float]) -> dict[int, int]:
    distances, queue = {start: 0}, [start]
    for place in queue:
        for other in [] if place in absorbing else neighbours[place]:
            if other not in distances:
                distances[other] = distances[place] + 1
                queue.append(other)
    return distances
