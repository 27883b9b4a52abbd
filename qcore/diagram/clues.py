"""Placements and sizes suggested by the states' numbers, the actions' names and the graph's squares.

These are only guesses. Each is checked against every edge before it is believed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import networkx as nx

from qcore.diagram.lattices import Cell, Placement
from qcore.worlds.world import MOVES

_COMPASS = dict(zip(("north", "south", "west", "east"), MOVES.values(), strict=True))
_DIRECTIONS = MOVES | _COMPASS | {name[0]: step for name, step in (MOVES | _COMPASS).items()}

type Pair = tuple[int, int]
type Across = Mapping[tuple[int, int], list[tuple[int, int]]]
type Steps = Mapping[tuple[int, int], str]  # the action that takes one state to another, where just one does


@dataclass(frozen=True)
class Sighting:
    """What has been seen of a graph, besides its edges. Node i is the state `names[i]`; names are in natural order."""

    names: tuple[str, ...]
    loose: frozenset[int] = frozenset()  # two of these may lie side by side without an edge having been seen
    thin: bool = False  # edges may well be lacking, so less is asked of a fit
    steps: tuple[tuple[Pair, str], ...] = ()  # the items of `Steps`
    one_way: tuple[Pair, ...] = ()  # moves that the state they lead to has no action to undo
    final: bool = True  # the counts rule out any further edge

    def on(self, graph: nx.Graph) -> Sighting:
        """For the same states with fewer edges."""
        return replace(self, steps=tuple(step for step in self.steps if graph.has_edge(*step[0])))


def by_coordinates(names: Sequence[str]) -> Iterator[Placement]:
    """Names that hold two numbers, such as `(0, 1)` or `cell_0_1`."""
    matches = [re.fullmatch(r"[^0-9]*?(-?[0-9]{1,9})(?:[^0-9]*?[^0-9])(-?[0-9]{1,9})[^0-9]*", name) for name in names]
    if all(matches):
        yield {state: (int(match[1]), int(match[2])) for state, match in enumerate(matches) if match}


def facing(cells: Placement, steps: Steps) -> Placement:
    """Turned so that compass actions point their way: (x, y) with y upwards is as common as (row, column)."""
    named = {pair: _DIRECTIONS[name.lower()] for pair, name in steps.items() if name.lower() in _DIRECTIONS}

    def agreement(way: Placement) -> int:
        return sum((way[b][0] - way[a][0], way[b][1] - way[a][1]) == shift for (a, b), shift in named.items())

    swapped = {state: (column, row) for state, (row, column) in cells.items()}
    flipped = [{state: (-row, column) for state, (row, column) in way.items()} for way in (cells, swapped)]
    return max(cells, swapped, *flipped, key=agreement)


def rough_placements(names: Sequence[str], edges: Iterable[Pair]) -> Iterator[Placement]:
    """Those that the names suggest, even if some edges disagree."""
    yield from by_coordinates(names)
    if numbers := state_numbers(names):
        gaps = Counter(abs(numbers[one] - numbers[other]) for one, other in edges)
        for width, _ in gaps.most_common(2):
            if width > 1:
                yield from _row_by_row(numbers, width)


def are_beside(one: Cell, other: Cell) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


def _row_by_row(numbers: Sequence[int], width: int) -> Iterator[Placement]:
    for first in dict.fromkeys((0, 1, min(numbers))):
        yield {state: divmod(number - first, width) for state, number in enumerate(numbers)}


def state_numbers(names: Sequence[str]) -> list[int] | None:
    """`7` or `s7`: the same prefix everywhere, then a number."""
    matches = [re.fullmatch(r"([^0-9]*)([0-9]{1,15})", name) for name in names]
    if not all(matches) or len({match[1] for match in matches if match}) != 1:
        return None
    numbers = [int(match[2]) for match in matches if match]
    return numbers if len(set(numbers)) == len(numbers) else None


def number_gaps(numbers: Sequence[int], edges: Iterable[tuple[int, int]]) -> list[int]:
    return sorted({abs(numbers[one] - numbers[other]) for one, other in edges})


def by_numbers(numbers: Sequence[int] | None, edges: Iterable[tuple[int, int]]) -> Iterator[tuple[Placement, int]]:
    """Numbered row by row, for each width that the gaps suggest. Also yields the width."""
    gaps = number_gaps(numbers, edges) if numbers else []
    if numbers and len(gaps) <= 4:
        for width in (gap for gap in gaps if gap > 1):
            for cells in _row_by_row(numbers, width):
                yield cells, width


def by_actions(steps: Steps, joined: Sequence[frozenset[int]]) -> Iterator[Placement]:
    """If each action means the same direction everywhere, following them places every state."""
    names = sorted(set(steps.values()))
    if len(names) > 4 or len({frozenset(pair) for pair in steps}) < sum(map(len, joined)) // 2:
        return
    named = [tuple(_DIRECTIONS[name.lower()] for name in names)] if all(n.lower() in _DIRECTIONS for n in names) else []
    for directions in named or [each for each in permutations(MOVES.values(), len(names)) if each[0] == (0, 1)]:
        shifts = dict(zip(names, directions, strict=True))
        cells: Placement = {0: (0, 0)}
        for state in (queue := [0]):
            for other in joined[state].difference(cells):
                sign, name = (1, steps[state, other]) if (state, other) in steps else (-1, steps[other, state])
                cells[other] = (cells[state][0] + sign * shifts[name][0], cells[state][1] + sign * shifts[name][1])
                queue.append(other)
        if all(
            (cells[b][0] - cells[a][0], cells[b][1] - cells[a][1]) == shifts[name] for (a, b), name in steps.items()
        ):
            yield cells


def squares_by_edge(joined: Sequence[frozenset[int]]) -> Across:
    """For each edge (a, b), both ways round, the edges (c, d) across a square: c beside a, d beside b."""
    return {
        (a, b): [(c, d) for c in joined[a] - {b} for d in joined[c] & joined[b] - {a}]
        for a, others in enumerate(joined)
        for b in others
    }


def periods(across: Across) -> list[int]:
    """Unroll the squares onto a plane. A state that turns up twice shows how far round the surface is."""
    found = Counter[int]()
    visited: set[frozenset[int]] = set()
    for (a, b), opposite in across.items():
        if len(opposite) != 2 or frozenset((a, b, *opposite[0])) in visited:
            continue
        cells: dict[int, Cell] = {}
        # Each entry is an edge, its ends' cells, and the direction in which to go on from it.
        queue = [(a, b, (0, 0), (0, 1), (1, 0), opposite[0])]
        for one, other, here, there, (down, right), (beside_one, beside_other) in queue:
            corners = (one, other, beside_other, beside_one)
            if frozenset(corners) in visited:
                continue
            visited.add(frozenset(corners))
            places = (here, there, (there[0] + down, there[1] + right), (here[0] + down, here[1] + right))
            for side in range(4):
                state, at, behind = corners[side], places[side], places[side - 1]
                earlier = cells.setdefault(state, at)
                found.update(gap for gap in (abs(earlier[0] - at[0]), abs(earlier[1] - at[1])) if gap > 2)
                following = corners[(side + 1) % 4]
                onward = [edge for edge in across[state, following] if edge[0] not in corners]
                if len(onward) == 1:
                    outward = (at[0] - behind[0], at[1] - behind[1])
                    queue.append((state, following, at, places[(side + 1) % 4], outward, onward[0]))
    return [period for period, _ in found.most_common(3)]
