"""The built-in grids, as their files."""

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

_WALLED_MAZE = '''
map = """
. . . . . . . . +1
. . . . . . . . .
. . . . . . . . .
{left} # # # # # # # {right}
. . . . . . . . .
. . . S . . . . .
"""
gamma = 0.95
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
    "jumps": '''
map = """
. A . B .
. . . . .
. . S b .
. . . . .
. a . . .
"""
bump_reward = -1

[cells]
A = { to = "a", reward = 10 }
B = { to = "b", reward = 5 }
''',
    "corners": '''
map = """
0 . . .
. . . .
. . . .
S . . 0
"""
step_reward = -1
gamma = 1
''',
    "walk": '''
map = """
0 A B C D E +1
"""
walls = "block"
gamma = 1

[cells]
A = {}
B = {}
C = { start = true }
D = {}
E = {}
''',
    "walk19": '''
map = """
-1 . . . . . . . . . S . . . . . . . . . +1
"""
walls = "block"
gamma = 1
''',
    "windy": '''
map = """
. . . . . . . . . .
. . . . . . . . . .
. . . . . . . . . .
S . . . . . . 0 . .
. . . . . . . . . .
. . . . . . . . . .
. . . . . . . . . .
"""
wind = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
step_reward = -1
gamma = 1
''',
    "blocking": _WALLED_MAZE.format(left="#", right="."),
    "shortcut": _WALLED_MAZE.format(left=".", right="#"),
    "crossroads": '''
map = """
# A #
B C D
# E #
"""
step_reward = -1
pay = "exit"
gamma = 1

[cells]
A = { end = true, reward = -10 }
B = { start = true }
C = {}
D = { end = true, reward = 10 }
E = {}
''',
}

# The step after which a world's map changes, and the map from then on.
CHANGING = {
    "blocking": (1000, _WALLED_MAZE.format(left=".", right="#")),
    "shortcut": (3000, _WALLED_MAZE.format(left=".", right=".")),
}
