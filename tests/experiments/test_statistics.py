import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from qcore.experiments.statistics import compare, estimate, student_quantile


@pytest.mark.parametrize("risk", [0.5, 0.05, 0.05 / 45, 1e-7])
def test_students_quantile_matches_scipy(risk):
    for freedom in [*range(1, 60), 199, 1000, 1999, 100_000]:
        assert student_quantile(freedom, risk) == pytest.approx(stats.t.isf(risk / 2, freedom), rel=1e-5)
    assert student_quantile(9, 0.05) == pytest.approx(2.262157162798, abs=1e-11)


def test_samples_that_are_not_finite_are_left_out():
    mean, margin = estimate([[1, 1, np.nan], [2, np.nan, np.nan], [3, np.inf, np.nan]])
    assert mean == pytest.approx([2, 1, np.nan], nan_ok=True)
    assert margin == pytest.approx([4.302653 / 3**0.5, np.nan, np.nan], nan_ok=True)
    assert compare([5, 5.1, 5.2, np.nan], [1, 1, 1, 1]) == 1


def test_intervals_need_no_scipy():
    program = "import sys, qcore.experiments.statistics as s; s.estimate([1, 2]); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
