"""The worlds that ship with Qstep."""

from dataclasses import replace

from qcore.worlds.build import make_world
from qcore.worlds.grid import grid_world, prize_label
from qcore.worlds.grid_file import parse_grid
from qcore.worlds.world import GridMap, Outcome, World

_FOUR_BY_THREE = '''
map = """
.  .  .  +1
.  #  .  -1
S  .  .  .
"""
pay = "exit"
slip = "sideways"
p = 0.2
'''

GRID_FILES = {
    "starter": '''
map = """
.  .  .  +10
.  #  .  -5
S  .  .  .
"""
''',
    "mitchell": '''
map = """
.  .  +100
S  .  .
"""
walls = "block"
''',
    "aima": _FOUR_BY_THREE + "step_reward = -0.04\ngamma = 1\n",
    "book": _FOUR_BY_THREE,
    "cliff": '''
map = """
. . . . . . . . . . . .
. . . . . . . . . . . .
. . . . . . . . . . . .
S C C C C C C C C C C 0
"""
step_reward = -1
gamma = 1
''',
    "maze": '''
map = """
. . . . . . . # +1
. . # . . . . # .
S . # . . . . # .
. . # . . . . . .
. . . . . # . . .
. . . . . . . . .
"""
gamma = 0.95
''',
    "prizes": '''
map = """
+2  .  S  .  .  .
.   .  .  .  .  +10
"""
walls = "block"
''',
}

DESCRIPTIONS = {
    "starter": "A small first grid: a prize of 10, a pit that costs 5, and one wall.",
    "mystery": "The homework's hidden world: numbered states and actions, and no map.",
    "corridor": "The CS444 corridor: ten cells; leaving the ends pays 0.75 and 1.",
    "mitchell": "Mitchell, Machine Learning, chapter 13: six cells and a goal worth 100.",
    "aima": "Russell and Norvig's 4×3 world: each step costs 0.04, moves slip sideways, γ = 1.",
    "book": "Berkeley CS188's version of the 4×3 world: free steps, γ = 0.9.",
    "cliff": "Sutton and Barto, example 6.6: a fall costs 100 and sends the agent back to the start.",
    "maze": "Sutton and Barto, example 8.1: a 6×9 maze whose goal pays 1, γ = 0.95.",
    "prizes": "A small prize close to the start, and a large one further away.",
}


def corridor_world(cells: int = 10, rewards: tuple[float, float] = (0.75, 1.0), start: int = 3) -> World:
    """A row of cells. Either action in an end cell pays that end's reward and ends the epoch."""
    ends = {0: rewards[0], cells - 1: rewards[1]}
    dynamics = {
        str(cell): {
            action: [Outcome(cell, ends[cell], terminal=True) if cell in ends else Outcome(cell + shift)]
            for action, shift in (("left", -1), ("right", 1))
        }
        for cell in range(cells)
    }
    world = make_world("corridor", dynamics, [(start, 1.0)])
    labels = {cell: prize_label(reward) for cell, reward in ends.items()}
    grid = GridMap(1, cells, tuple((0, cell) for cell in range(cells)), world.actions, labels=labels)
    return replace(world, description=DESCRIPTIONS["corridor"], grid=grid)


def textbook_world(name: str) -> World:
    if name == "corridor":
        return corridor_world()
    return grid_world(parse_grid(GRID_FILES[name]), name, DESCRIPTIONS[name])
