"""The package imports nothing until it is asked, so no order of imports may run in a circle."""

import subprocess
import sys
from pathlib import Path

import qcore

EACH_FIRST = """
import importlib, pathlib, sys
for folder in ("learning", "runs", "runtime", "text", "worlds", "planning"):
    for path in sorted(pathlib.Path("qcore", folder).rglob("*.py")):
        for name in [name for name in sys.modules if name.startswith("qcore")]:
            del sys.modules[name]
        if path.stem != "numba_extensions":
            importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
"""


def test_any_module_of_the_core_can_be_the_first():
    done = subprocess.run([sys.executable, "-c", EACH_FIRST], cwd=Path(__file__).parent.parent, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_every_public_name_is_listed_and_found():
    assert set(qcore.__all__) <= set(dir(qcore))
    assert [getattr(qcore, name).__name__ for name in qcore.__all__] == qcore.__all__
