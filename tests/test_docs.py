"""The manual's commands, examples, links and limits are real."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import qcore.runs.run
from qcore import limits, solve
from qcore.worlds import world_from_file
from qcore.worlds.world import WorldFile

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.fixture
def scratch(tmp_path, monkeypatch, examples):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_run(page, scratch):
    script = f'set -ex\nqlearn() {{ "{sys.executable}" -m qcore "$@"; }}\n' + "".join(blocks(page, "sh"))
    result = subprocess.run(
        ["sh", "-c", script], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert result.returncode == 0, result.stderr
    assert "no effect" not in result.stderr


def test_the_python_examples_give_what_they_show(scratch):
    for results in (
        doctest.testfile(ROOT / "docs" / "python.md", module_relative=False, encoding="utf-8"),
        doctest.testfile(ROOT / "docs" / "planning.md", module_relative=False, encoding="utf-8"),
        doctest.testmod(qcore.runs.run),
    ):
        assert (results.failed, results.attempted > 0) == (0, True)


def test_the_method_in_the_architecture_works_once_saved(tmp_path):
    shutil.copytree(ROOT / "qcore", tmp_path / "qcore", ignore=shutil.ignore_patterns("__pycache__"))
    [source] = blocks(ROOT / "docs" / "architecture.md", "python")
    (tmp_path / "qcore" / "learning" / "methods" / "cautious.py").write_text(source, encoding="utf-8")
    program = "from qcore import Run; print(Run('cliff', method='cautious', seed=1, engine='compiled').seek(500).last)"
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "Step 500" in result.stdout, result.stderr


@pytest.mark.parametrize("kind", ["toml", "csv"])
def test_the_example_worlds_load(kind):
    [text] = blocks(ROOT / "docs" / "worlds.md", kind)
    assert solve(world_from_file(WorldFile(f"example.{kind}", text))).start_value != 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            assert f"## {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text(encoding="utf-8").lower()


def test_the_stated_limits_are_the_real_ones():
    stated = set(re.findall(r"[0-9][0-9,]*[0-9]", (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")))
    real = {name: value for name, value in vars(limits).items() if isinstance(value, int) and name != "SEED"}
    assert {name for name, value in real.items() if f"{value:,}" not in stated} == set()
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["maxUploadSize"] == limits.UPLOAD_MEGABYTES
