"""From bytes to text, and from text to files."""

import io
import multiprocessing
import stat
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, load_log, load_world
from qcore.cli.output import output_path, require_different
from qcore.text.files import decode, file_bytes, file_text, writing
from qcore.worlds.library import supervised

TABLE = "state,action,next_state,reward\ncafé,go,Zürich,–1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, tmp_path):
    (tmp_path / "w.csv").write_bytes(TABLE.encode(encoding))
    world = load_world(tmp_path / "w.csv")
    assert (world.states, world.outcomes[0][0][0].reward) == (("café", "Zürich"), -1)


@given(st.text(st.characters(categories=["L", "N", "P", "S"])), st.sampled_from(["utf-8", "utf-16"]))
def test_unicode_is_never_taken_for_something_else(name, encoding):
    assert decode(f"s,a\n{name},−1\n".encode(encoding)) == f"s,a\n{name},−1\n"


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"week {number}")
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_workbooks(tmp_path):
    rows = [["Week 3"], [], ["s", "a", "s'", "r", "done"], ["(0,1)", "go", 8, 1.25, True]]
    (path := tmp_path / "w.xlsx").write_bytes(workbook(rows))
    for world in (load_world(path), load_log(path)):
        assert world.states == ("(0,1)", "8")
    assert load_log(path).script[0, 3:5].tolist() == [1.25, 1]
    with pytest.raises(InputError, match="several sheets: 'week 0', 'week 1'"):
        file_text("w.xlsx", workbook(rows, rows))
    for name, message in (("w.xlsx", "not an Excel workbook"), ("w.csv", "not text"), ("w.xls", "Save it as .xlsx")):
        with pytest.raises(InputError, match=message):
            file_text(name, workbook(rows)[:-30])


def test_csv_that_needs_it_gets_the_mark_that_excel_looks_for(tmp_path):
    for name, text, start in (("a.csv", "ε,±\n", b"\xef\xbb\xbf"), ("b.csv", "k\n", b""), ("c.json", "ε", b"")):
        with writing(tmp_path / name) as file:
            file.write(text)
        assert (tmp_path / name).read_bytes() == file_bytes(name, text)[1] == start + text.encode()
    assert file_bytes("w.xlsx", "k\n") == ("w.csv", b"k\n")


def test_a_file_keeps_its_mode_and_a_read_only_one_its_contents(tmp_path):
    (path := tmp_path / "x.csv").write_text("old")
    path.chmod(0o640)
    with writing(path) as file:
        file.write("new")
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        output_path(str(path))
    with pytest.raises(InputError, match="read-only"), writing(path) as file:
        file.write("newer")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("x.csv", "new")]


def test_two_outputs_may_not_be_one_file(tmp_path):
    require_different({"--log": tmp_path / "x.csv", "--save": tmp_path / "y.csv", "--picture": None})
    (tmp_path / "link.csv").symlink_to(tmp_path / "x.csv")
    with pytest.raises(InputError, match="--log and --save would both write"):
        require_different({"--log": tmp_path / "x.csv", "--save": tmp_path / "link.csv"})


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_message():
    with pytest.raises(InputError, match="No space left"), writing(Path("/dev/full")) as file:
        file.write("x")
    program = "from qcore.cli.output import checked_stdout\nwith checked_stdout(): print(1)"
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([sys.executable, "-c", program], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.stderr.endswith("InputError: Cannot write the results: No space left on device.\n")


def test_without_fork_a_library_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: ["spawn"])
    with pytest.raises(InputError, match="needs Linux or macOS"):
        supervised("world.so", None, print)
