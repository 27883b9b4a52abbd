"""Tags on the Q heatmap, for the states that an equation names."""

from collections.abc import Sequence

from qcore.figures import drawing as draw
from qcore.figures.board import Panel
from qcore.figures.drawing import LIGHT, MARK, Part
from qcore.figures.grid_board import CELL
from qcore.text.letters import state_label
from qcore.worlds.world import World

_LONGEST, _FITS_A_CORNER = 9, 3  # letters
_LETTER_WIDTH, _HEIGHT = 0.5, 0.95  # ems
_CLEAR_OF_NUMBER = 23  # from a cell's middle


def name_tags(panel: Panel, world: World, states: Sequence[int]) -> tuple[Part, Part]:
    """One shape and one trace."""
    size = panel.font if panel.numbered else max(panel.font, panel.width / 32, panel.height / 24)
    boxes, points, words = "", [], []
    if not panel.numbered:
        states = states[:1]  # a tag is then larger than a cell, and a second would cover the first
    for state in [] if panel.names_states else states:
        label = state_label(world.states[state])
        width, height = size * (_LETTER_WIDTH * min(len(label), _LONGEST) + 0.15), size * _HEIGHT
        x, y = panel.centres[state]
        if not panel.numbered:
            left, top = x - width / 2, y - CELL - height if y > CELL + height else y + CELL
        elif len(label) <= _FITS_A_CORNER:
            left, top = x - max(CELL / 2, _CLEAR_OF_NUMBER + width), y - CELL / 2
        else:
            left, top = x - CELL / 2, y - 18 - height / 2  # between the upper number and the middle ones
        left = max(0, min(left, panel.width - width))
        boxes += draw.rectangle(left, top, width, height)
        points.append((left + width / 2, top + height / 2))
        words.append(draw.plain(label, _LONGEST))
    return draw.shape("name tags", boxes, MARK), draw.texts("named states", points, words, size, LIGHT)
