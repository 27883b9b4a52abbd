"""Changes to a grid. Each leaves it with exactly one start, and with no jump that leads nowhere."""

from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from qcore.errors import InputError, quoted
from qcore.text.typed_numbers import require_whole
from qcore.worlds import is_grid_file, source_of, world_from_file
from qcore.worlds.builtin_maps import CHANGING, GRID_FILES
from qcore.worlds.formats.grid_file import STRONGEST_WIND, format_grid, parse_grid, require_token
from qcore.worlds.grid import OPEN, START, USUAL_MEANINGS, Cell, Grid, Meaning, Place
from qcore.worlds.world import World, WorldFile

_LETTERS = tuple("mnpqrtuvwxyz")  # none that a map knows already


def grid_of(world: World) -> Grid | None:
    """The grid that a world was made from, if it is just that."""
    source = source_of(world) if world.grid and world.has_model else None
    if isinstance(source, str) and source in GRID_FILES and source not in CHANGING:
        return parse_grid(GRID_FILES[source])
    if isinstance(source, WorldFile) and is_grid_file(source):
        return parse_grid(source.text)
    return None


def world_of(grid: Grid, name: str) -> World:
    """A world that can be saved and linked, as in `world_of(replace(grid, step_reward=-2), world.name)`."""
    return world_from_file(WorldFile(f"{Path(name).stem}.toml", format_grid(grid)))


def painted(grid: Grid, row: int, column: int, cell: Cell) -> Grid:
    """Painting a cell with what it already holds clears it. Painting the start moves it."""
    meaning = USUAL_MEANINGS[cell] if isinstance(cell, str) else Meaning(cell, end=True)
    return _painted(grid, (row, column), meaning)


def paying(grid: Grid, row: int, column: int, reward: float) -> Grid:
    """Paint a cell that pays on entering, without ending the epoch."""
    return _painted(grid, (row, column), Meaning(reward))


def named(grid: Grid, row: int, column: int, name: str) -> Grid:
    """Give a cell a name of its own, and keep what it does."""
    require_token(name)
    tokens, meaning = grid.tokens(), grid.meanings()[row, column]
    old = tokens[row, column]
    if meaning.wall or meaning.cliff:
        raise InputError("Walls and cliffs are not states, so they have no names.")
    if name in [token for place, token in tokens.items() if place != (row, column)]:
        raise InputError(f"{quoted(name)} already stands on the map. Choose another name.")
    cells = dict(grid.cells) | {name: meaning}
    cells = {token: each._replace(to=name) if each.to == old else each for token, each in cells.items()}
    return _tidied(_put(replace(grid, cells=tuple(cells.items())), (row, column), name))


def unnamed(grid: Grid, row: int, column: int) -> Grid:
    """Take a cell's name away, and keep what it does."""
    name = grid.map[row][column]
    if any(meaning.to == name for _, meaning in grid.cells):
        raise InputError(f"A jump leads to {quoted(name)}, so it needs a name. Clear the jump first.")
    return _given(_tidied(_put(grid, (row, column), OPEN)), (row, column), grid.meanings()[row, column])


def jumping(grid: Grid, origin: Place, target: Place, reward: float = 0.0) -> Grid:
    """Send every action in one cell to another."""
    if origin == target:
        raise InputError("A jump needs two cells.")
    tokens = grid.tokens()
    token = tokens[target]
    if token not in dict(grid.cells) or list(tokens.values()).count(token) > 1:
        token = _unused_token(grid)
    grid = named(grid, *target, str(token))
    return _given(grid, origin, Meaning(reward, start=grid.meanings()[origin].start, to=str(token)))


def with_wind(grid: Grid, column: int, push: int) -> Grid:
    require_whole("The wind", push, -STRONGEST_WIND, STRONGEST_WIND)
    wind = list(grid.wind or [0] * len(grid.map[0]))
    wind[column] = push
    return replace(grid, wind=tuple(wind) if any(wind) else ())


def resized(grid: Grid, rows: int, columns: int) -> Grid:
    """Grows or shrinks at the bottom and on the right. A start that is cut off moves to the bottom left."""
    lines = [(*line, *[OPEN] * columns)[:columns] for line in [*grid.map, *[()] * rows][:rows]]
    wind = (*grid.wind, *[0] * columns)[:columns]
    grid = _tidied(replace(grid, map=tuple(lines), wind=wind if any(wind) else ()))
    if any(meaning.start for meaning in grid.meanings().values()):
        return grid
    return _given(grid, (rows - 1, 0), USUAL_MEANINGS[START])


def _painted(grid: Grid, place: Place, meaning: Meaning) -> Grid:
    meanings = grid.meanings()
    there = meanings[place]
    if there.start and not meaning.start:
        raise InputError("That cell is the start. Move the start first.")
    if there.start:
        return grid
    if meaning.start:
        for old, each in meanings.items():
            if each.start:
                grid = _given(grid, old, each._replace(start=False))
    return _given(grid, place, Meaning() if there == meaning else meaning)


def _given(grid: Grid, place: Place, meaning: Meaning) -> Grid:
    """Give a cell a meaning, under its own name if it has one, or else under the plainest token."""
    cells, tokens = dict(grid.cells), grid.tokens()
    token = tokens[place]
    is_named = token in cells and list(tokens.values()).count(token) == 1
    # The letters that this module hands out are no names, unless a jump needs them.
    is_kept = is_named and (str(token) not in _LETTERS or any(each.to == token for each in cells.values()))
    if is_kept and not (meaning.wall or meaning.cliff):
        cells[str(token)] = meaning
    elif meaning.end:
        token = meaning.reward
    else:
        shared = {each: cells[each] for each in cells if each in _LETTERS and cells[each].reward and not cells[each].to}
        token = next((each for each, other in (USUAL_MEANINGS | shared).items() if other == meaning), "")
        if not token or cells.get(token, meaning) != meaning or any(each.to == token for each in cells.values()):
            token = _unused_token(grid)
            cells[token] = meaning
    return _tidied(_put(replace(grid, cells=tuple(cells.items())), place, token))


def _put(grid: Grid, place: Place, token: Cell) -> Grid:
    lines = list(map(list, grid.map))
    lines[place[0]][place[1]] = token
    return replace(grid, map=tuple(map(tuple, lines)))


def _tidied(grid: Grid) -> Grid:
    """Without the meanings of tokens that have left the map, or the jumps that led to them."""
    standing = set(grid.tokens().values())
    cells = {token: meaning for token, meaning in grid.cells if token in standing}
    for token, meaning in cells.items():
        if meaning.to is not None and meaning.to not in standing:
            cells[token] = Meaning(start=meaning.start)
    return replace(grid, cells=tuple(cells.items()))


def _unused_token(grid: Grid) -> str:
    taken = dict(grid.cells)
    return next(token for token in chain(_LETTERS, (f"m{number}" for number in count(2))) if token not in taken)
