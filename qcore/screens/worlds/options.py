"""The Worlds screen's options."""

from qcore import limits
from qcore.screens.base.options import Choice, Flag, Real, Text, Whole
from qcore.worlds.builtin import GRID_FILES
from qcore.worlds.formats.grid_file import STRONGEST_WIND

PAGE = "worlds"
_TABS = {"gallery": "Gallery", "editor": "Grid editor", "files": "Upload and download", "replay": "Replay a trajectory"}
_BRUSHES = {
    "#": "Wall",
    ".": "Open",
    "S": "Start",
    "C": "Cliff",
    "end": "Terminal",
    "pays": "Paying cell",
    "name": "Named cell",
    "jump": "Jump",
    "wind": "Wind",
}

TAB = Choice("w_view", "View", _TABS)

GRID = Text("w_grid", "The same as text", GRID_FILES["starter"].strip())
BRUSH = Choice("w_brush", "Brush", _BRUSHES)
MORE_BRUSHES = Flag("w_more", "More brushes", False)
BRUSH_REWARD = Real("w_reward", "What the cell pays", 1.0, -limits.MAGNITUDE, limits.MAGNITUDE)
BRUSH_NAME = Text("w_name", "The cell's name", "A")
BRUSH_WIND = Whole("w_wind", "The wind", 1, -STRONGEST_WIND, STRONGEST_WIND)
EDITOR = (GRID, BRUSH, MORE_BRUSHES, BRUSH_REWARD, BRUSH_NAME, BRUSH_WIND)

PASTED_LOG = Text("w_log", "One transition a line", "")
LOG_COLUMNS = Text("w_columns", "Order of the columns", "")
LOG_ACTIONS = Text("w_actions", "Every state's actions", "")
REPLAY_HERE = Flag("w_here", "It took place in the current world", False)
REPLAY = (PASTED_LOG, LOG_COLUMNS, LOG_ACTIONS, REPLAY_HERE)
