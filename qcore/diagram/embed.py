"""Lays a connected graph on a lattice by backtracking, always placing the most constrained state.

The problem is NP-complete, so the search has a budget. It is counted in placements, not seconds,
so that the answer does not depend on the machine.
"""

from collections import Counter
from dataclasses import dataclass

from qcore.diagram.lattices import Cell, Lattice, Placement

_RESTARTS = 6
_LOOK_AHEAD_STATES = 120


@dataclass(frozen=True)
class Puzzle:
    joined: list[frozenset[int]]  # each state's neighbours
    loose: frozenset[int]  # two of these may lie side by side without an edge having been seen
    firmness: list[int]  # how much a state's surroundings pin it down; 0 on a dead end


@dataclass
class Budget:
    placements: int


def embed(puzzle: Puzzle, lattice: Lattice, walls: bool, budget: Budget, variation: int = 0) -> Placement | None:
    """Every edge joins neighbouring cells. Without `walls`, all neighbouring cells are joined too.

    Each `variation` starts elsewhere, and odd ones would rather be compact than avoid a wall.
    """
    trouble = Counter[int]()
    firsts = sorted(range(len(puzzle.joined)), key=lambda state: -puzzle.firmness[state])
    reserve = budget.placements // 2  # for the lattices still to be tried
    for attempt in range(_RESTARTS):
        # A fresh start where the last search got stuck meets the difficulty before the easy choices.
        first = trouble.most_common(attempt)[-1][0] if attempt and trouble else firsts[variation * len(firsts) // 5]
        search = _Search(puzzle, lattice, walls, trouble, compact=variation % 2 == 1)
        allowance = min(budget.placements - reserve, 2 * len(firsts) + 150 * (attempt + 1))
        finished = search.run(first, allowance)
        budget.placements -= search.placements
        if finished or budget.placements <= reserve:
            return search.cells if len(search.cells) == len(firsts) else None
    return None


def cannot_lie_on(puzzle: Puzzle, lattice: Lattice, placements: int) -> bool:
    """True only if a whole search, within this many placements, shows that no way exists."""
    search = _Search(puzzle, lattice, True, Counter(), compact=True)
    first = max(range(len(puzzle.joined)), key=puzzle.firmness.__getitem__)
    return search.run(first, placements) and len(search.cells) < len(puzzle.joined)


class _Search:
    def __init__(self, puzzle: Puzzle, lattice: Lattice, walls: bool, trouble: Counter[int], compact: bool) -> None:
        self.puzzle, self.lattice, self.walls, self.trouble = puzzle, lattice, walls, trouble
        self.compact = compact
        self.cells: Placement = {}
        self.placements = 0
        self._occupants: dict[Cell, int] = {}
        self._options: dict[int, tuple[Cell, ...]] = {}  # of unplaced states next to placed ones
        self._forced: set[int] = set()
        self._wanted: dict[Cell, set[int]] = {}  # states that have, or had, the cell as an option
        self._bounds: list[tuple[tuple[int, ...], tuple[int, ...]]] = []

    def run(self, first: int, allowance: int) -> bool:
        """True if the search came to an answer, yes or no, within the allowance."""
        self._place(first, (0, 0), [])
        stack: list[tuple[int, list[Cell], list[tuple[int, tuple[Cell, ...] | None]]]] = []
        alive = True
        while self.placements < allowance:
            if alive:
                if not self._options:
                    return True
                state = self._most_constrained()
                stack.append((state, self._ranked(state), []))
            while stack and not stack[-1][1]:
                self.trouble[stack[-1][0]] += stack[-1][0] not in self.cells
                self._lift(*stack.pop()[::2])
            if not stack:
                return True
            state, cells, changes = stack[-1]
            self._lift(state, changes)
            alive = self._place(state, cells.pop(), changes)
        return alive and not self._options

    def _most_constrained(self) -> int:
        if self._forced:
            return next(iter(self._forced))
        firmness, joined, cells = self.puzzle.firmness, self.puzzle.joined, self.cells
        return min(
            self._options,
            key=lambda s: (
                not firmness[s],
                len(self._options[s]) / (1 + self.trouble[s]) / len(cells.keys() & joined[s]),
                -firmness[s],
            ),
        )

    def _ranked(self, state: int) -> list[Cell]:
        """The cells worth trying, best last."""
        cells = self._options[state]
        if len(self.cells) == 1:
            return list(self.lattice.first_moves[::-1])
        if len(cells) == 1:
            return list(cells)
        reach, distance = self._routes(state), self.lattice.distance
        low, high = self._bounds[-1]

        def badness(cell: Cell) -> tuple[int, int]:
            outside = sum(not a <= x <= b for a, x, b in zip(low, self.lattice.extent(cell), high, strict=True))
            walls = self._walls_at(state, cell)
            return (outside, walls) if self.compact else (walls, outside)

        possible = [cell for cell in cells if all(distance(cell, other) <= moves for other, moves in reach)]
        return sorted(possible, key=badness)[::-1]

    def _routes(self, state: int) -> list[tuple[Cell, int]]:
        """Placed cells that paths of unplaced states lead to, with the paths' lengths."""
        moves, queue, found = {state: 0}, [state], []
        for current in queue:
            for other in self.puzzle.joined[current]:
                if other not in moves:
                    moves[other] = moves[current] + 1
                    if other in self.cells:
                        found.append((self.cells[other], moves[other]))
                    elif len(queue) < _LOOK_AHEAD_STATES:
                        queue.append(other)
        return found

    def _walls_at(self, state: int, cell: Cell) -> int:
        beside = (self._occupants.get(other) for other in self.lattice.neighbours(cell))
        return sum(other is not None and self._is_wall(state, other) for other in beside)

    def _is_wall(self, one: int, other: int) -> bool:
        return other not in self.puzzle.joined[one] and not (one in self.puzzle.loose and other in self.puzzle.loose)

    def _place(self, state: int, cell: Cell, changes: list[tuple[int, tuple[Cell, ...] | None]]) -> bool:
        """False if some state is left with nowhere to go. `changes` records what `_lift` must undo."""
        self.placements += 1
        self.cells[state], self._occupants[cell] = cell, state
        extent = self.lattice.extent(cell)
        low, high = self._bounds[-1] if self._bounds else (extent, extent)
        self._bounds.append((tuple(map(min, low, extent, strict=True)), tuple(map(max, high, extent, strict=True))))
        changes.append((state, self._set(state, None)))
        if self.lattice.box:
            sides = sorted(last - first + 1 for first, last in zip(*self._bounds[-1], strict=True))
            if any(side > most for side, most in zip(sides, self.lattice.box, strict=False)):
                return False
        around, options, joined = self.lattice.neighbours(cell), self._options, self.puzzle.joined[state]
        narrowed = {}
        for other in joined:
            if other in options:
                narrowed[other] = tuple(each for each in options[other] if each in around)
            elif other not in self.cells:
                free = (each for each in around if each not in self._occupants)
                narrowed[other] = tuple(each for each in free if self.walls or not self._walls_at(other, each))
                for each in narrowed[other]:
                    self._wanted.setdefault(each, set()).add(other)
        for barred in (cell,) if self.walls else (cell, *around):
            for other in self._wanted.get(barred, ()):
                if other in options and other not in joined and (barred == cell or self._is_wall(state, other)):
                    narrowed[other] = tuple(each for each in narrowed.get(other, options[other]) if each != barred)
        for other, cells in narrowed.items():
            if not cells:
                self.trouble[other] += 1
                return False
            changes.append((other, self._set(other, cells)))
        return True

    def _lift(self, state: int, changes: list[tuple[int, tuple[Cell, ...] | None]]) -> None:
        if state in self.cells:
            del self._occupants[self.cells.pop(state)]
            self._bounds.pop()
        while changes:
            self._set(*changes.pop())

    def _set(self, state: int, cells: tuple[Cell, ...] | None) -> tuple[Cell, ...] | None:
        before = self._options.pop(state, None)
        self._forced.discard(state)
        if cells is not None:
            self._options[state] = cells
            if len(cells) == 1:
                self._forced.add(state)
        return before
