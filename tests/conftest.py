import json
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest

from qcore import cli

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def qlearn(capsys):
    """Runs the command in this process."""

    def call(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        document = json.loads(out) if "--json" in arguments and status == 0 else None
        return SimpleNamespace(status=status, out=out, err=err, json=document)

    return call
