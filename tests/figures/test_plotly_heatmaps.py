"""The heatmaps as Plotly figures, for Python."""

from qcore import Run
from qcore.figures.grid_board import cell_centre, cell_square
from qcore.figures.notebook import heatmaps


def test_they_show_the_walls_as_they_now_stand():
    def walls(step):
        v, _ = heatmaps(Run("blocking", seed=1).seek(step))
        [path] = [shape.path for shape in v.layout.shapes if shape.name == "walls"]
        return [column for column in (0, 8) if cell_square(cell_centre(3, column)) in path]

    assert (walls(500), walls(1500)) == ([0], [8])
