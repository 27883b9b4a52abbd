"""Several worlds on one set of states and actions, so that a run can go on from one into another."""

from collections.abc import Sequence
from dataclasses import replace

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.text.spelling import ordered_names
from qcore.worlds.grid import Place
from qcore.worlds.world import MOVES, GridMap, Outcome, Outcomes, World


def aligned(worlds: Sequence[World]) -> list[World]:
    """Each world on the union of their states, by name. A world that lacks nothing is returned as it is.

    A cell that is a wall in one grid cannot be entered there, but an agent that stands in it walks out.
    """
    union = _Union([phase for world in worlds for phase in (world, *(later for _, later in world.changes))])
    results = []
    for world in worlds:
        result = union.fitted(world)
        if result is not world:
            result = replace(result, changes=tuple((step, union.fitted(later)) for step, later in world.changes))
        results.append(result)
    return results


class _Union:
    def __init__(self, worlds: list[World]) -> None:
        for world in worlds:
            if not world.has_model:
                raise InputError(f"{world.name} has no table of moves, so a run cannot change to or from it.")
            if set(world.states).isdisjoint(worlds[0].states):
                raise _misfit(worlds[0], world, "they have no state in common")
        self._places = _places(worlds)
        names = list(dict.fromkeys(name for world in worlds for name in world.states))
        limits.at_most(len(names), limits.STATES, "states")
        if len(names) > len(worlds[0].states):
            names = sorted(names, key=self._places.__getitem__) if self._places else ordered_names(names)
        self._numbers = {name: number for number, name in enumerate(names)}
        self._owners = _owners(worlds)
        self._actions = tuple(_actions_of(self._owners[name], name) for name in names)

    def fitted(self, world: World) -> World:
        states = tuple(self._numbers)
        if (world.states, world.actions) == (states, self._actions):
            return world
        own = set(world.states)
        walker = _Walker(world, world.grid) if world.grid and self._places else None
        outcomes = []
        for name, actions in zip(states, self._actions, strict=True):
            if name in own:
                outcomes.append(self._row(world, name, actions))
            elif walker:
                outcomes.append(self._way_out(walker, name))
            else:
                outcomes.append(self._row(self._owners[name], name, actions))
        has_all = len(own) == len(states)
        positions = world.positions and has_all and tuple(world.positions[world.state_number(n)] for n in states)
        return replace(
            world,
            states=states,
            actions=self._actions,
            outcomes=tuple(outcomes),
            starts=tuple((self._numbers[world.states[state]], chance) for state, chance in world.starts),
            grid=self._grid(world, world.grid) if world.grid and self._places else None,
            positions=positions or None,
            file=None,
            changes=(),
        )

    def _row(self, world: World, name: str, actions: tuple[str, ...]) -> tuple[Outcomes, ...]:
        state = world.state_number(name)
        if not world.actions[state]:
            return ((Outcome(self._numbers[name], terminal=True),),) * len(actions)
        row = [world.outcomes[state][world.action_number(state, action)] for action in actions]
        return tuple(tuple(self._renumbered(world, outcome) for outcome in outcomes) for outcomes in row)

    def _renumbered(self, world: World, outcome: Outcome) -> Outcome:
        return outcome._replace(next_state=self._numbers[world.states[outcome.next_state]])

    def _way_out(self, walker: _Walker, name: str) -> tuple[Outcomes, ...]:
        moves = [walker.move(self._places[name], direction) for direction in self._directions(name)]
        # With no way out at all, the epoch ends.
        stay = Outcome(self._numbers[name], walker.grid.bump_reward, terminal=not any(moves))
        return tuple((self._renumbered(walker.world, move) if move else stay,) for move in moves)

    def _directions(self, name: str) -> tuple[str, ...]:
        owner = self._owners[name]
        return owner.grid.directions[owner.state_number(name)] if owner.grid else ()

    def _grid(self, world: World, grid: GridMap) -> GridMap:
        new = [self._numbers[name] for name in world.states]
        ends = {state for state, actions in enumerate(world.actions) if not actions and self._actions[new[state]]}
        return replace(
            grid,
            cells=tuple(self._places[name] for name in self._numbers),
            directions=tuple(map(self._directions, self._numbers)),
            labels={new[state]: label for state, label in grid.labels.items()},
            goals=frozenset(new[state] for state in grid.goals | ends),
            payments={new[state]: label for state, label in grid.payments.items()},
            jumps={new[state]: new[target] for state, target in grid.jumps.items()},
            walls=frozenset(self._numbers.values()).difference(new) | {new[state] for state in grid.walls},
        )


class _Walker:
    """Moves from a wall into a grid's open cells, paid as entering them is from elsewhere."""

    def __init__(self, world: World, grid: GridMap) -> None:
        self.world, self.grid = world, grid
        self._entries = {
            cell: Outcome(state, grid.bump_reward, terminal=not world.actions[state])
            for state, cell in enumerate(grid.cells)
            if state not in grid.walls and cell not in grid.cliffs
        }
        for state, (row, directions) in enumerate(zip(world.outcomes, grid.directions, strict=True)):
            for outcomes, direction in zip(row, directions, strict=True):
                target = _beside(grid.cells[state], direction)
                for outcome in outcomes:
                    if direction in MOVES and grid.cells[outcome.next_state] == target and state not in grid.jumps:
                        self._entries[target] = outcome._replace(probability=1.0)

    def move(self, place: Place, direction: str) -> Outcome | None:
        return self._entries.get(_beside(place, direction))


def _beside(place: Place, direction: str) -> Place:
    down, right = MOVES.get(direction, (0, 0))
    return place[0] + down, place[1] + right


def _places(worlds: list[World]) -> dict[str, Place]:
    """The cell of each state, if all the worlds are grids."""
    first, places = worlds[0], dict[str, Place]()
    names: dict[Place, str] = {}
    for world in worlds:
        if world.grid is None or first.grid is None:
            return {}
        if (world.grid.rows, world.grid.columns) != (first.grid.rows, first.grid.columns):
            sizes = f"{first.grid.rows}×{first.grid.columns} and {world.grid.rows}×{world.grid.columns}"
            raise _misfit(first, world, f"their maps are {sizes}")
        for name, place in zip(world.states, world.grid.cells, strict=True):
            if places.setdefault(name, place) != place:
                raise _misfit(first, world, f"state {quoted(name)} is in different cells")
            if names.setdefault(place, name) != name:
                raise _misfit(first, world, f"one cell is named both {quoted(names[place])} and {quoted(name)}")
    return places


def _owners(worlds: list[World]) -> dict[str, World]:
    """For each state, the first world that gives it actions. Elsewhere it has the same ones, or is an end."""
    owners: dict[str, World] = {}
    for world in worlds:
        for name, actions in zip(world.states, world.actions, strict=True):
            known = _actions_of(owners.setdefault(name, world), name)
            if not known:
                owners[name] = world
            elif actions and set(actions) != set(known):
                fault = (
                    f"state {quoted(name)} has the actions {listed(known)} in one, and {listed(actions)} in the other"
                )
                if world.grid and {*actions, *known} <= MOVES.keys():
                    fault += '. With walls = "bump" every cell keeps its four moves, and then a wall can move'
                raise _misfit(owners[name], world, fault)
    return owners


def _actions_of(world: World, name: str) -> tuple[str, ...]:
    return world.actions[world.state_number(name)]


def _misfit(one: World, other: World, cause: str) -> InputError:
    return InputError(f"{one.name} and {other.name} do not fit together: {cause}.")
