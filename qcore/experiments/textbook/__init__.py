"""The figures of Sutton and Barto's second edition, in the book's order."""

from qcore.experiments.textbook.baird import BAIRD
from qcore.experiments.textbook.bias import BIAS
from qcore.experiments.textbook.changing_mazes import BLOCKING, SHORTCUT
from qcore.experiments.textbook.cliff import CLIFF
from qcore.experiments.textbook.maze import MAZE
from qcore.experiments.textbook.walk import WALK
from qcore.experiments.textbook.walk19 import WALK19
from qcore.experiments.textbook.windy import WINDY

TEXTBOOK = {each.own_world: each for each in (WALK, WINDY, CLIFF, BIAS, WALK19, MAZE, BLOCKING, SHORTCUT, BAIRD)}
