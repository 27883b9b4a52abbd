import numpy as np
import pytest

from qcore import Run
from qcore.figures.scale import signed_scale
from qcore.figures.scenes import run_scene


def test_zero_has_a_colour_of_its_own():
    scale = signed_scale(-5, 10)
    assert scale.bins(np.array([-99, -5, -1e-300, -0.0, 0, 1e-300, 5, 10, 99])).tolist() == [
        0,
        0,
        7,
        8,
        8,
        9,
        12,
        16,
        16,
    ]
    assert len(set(scale.colours)) == 17


@pytest.mark.parametrize(
    ("world", "settings"),
    [("bias", {}), ("baird", {}), ("cliff", {"features": "coordinates"}), ("maze", {"features": "regions"})],
)
def test_no_other_value_takes_the_colour_of_zero(world, settings):
    run = Run(world, seed=1, **settings).seek(900)
    scale = run_scene(run, run, "values").scale
    values = np.array([-1e-9, 1e-9, *run.q[run.q != 0]])
    assert scale.bins(np.zeros(1))[0] not in scale.bins(values)
