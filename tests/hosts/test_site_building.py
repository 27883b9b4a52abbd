"""What `qlearn site` does around the building itself, which tests/browser/test_site.py covers."""

import hashlib
import json
import sys

import pytest

from qcore import InputError, load_world
from qcore.hosts.site import course, downloads
from qcore.hosts.site.folder import RECORD, write_site
from qcore.screens.base import offered
from qcore.screens.experiments import prepared, request
from tests.screens.tab import Tab

CHOOSER = "Set by your instructor"


@pytest.fixture(autouse=True)
def nothing_offered(monkeypatch, tmp_path_factory):
    monkeypatch.setattr(offered, "_offered", {})
    monkeypatch.setattr(offered, "_exercises", {})
    monkeypatch.setenv("QSTEP_CACHE", str(tmp_path_factory.mktemp("cache")))


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != RECORD]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_new_site_replaces_the_old_one_and_nothing_else(tmp_path):
    write_site(tmp_path, {"old/deep/a.js": b"a", "used/b.js": b"b", "used/c.js": b"c", "index.html": b"1"})
    theirs = {"syllabus.pdf": b"mine", "used/notes.txt": b"mine", "used/c.js": b"edited"}
    for name, data in theirs.items():
        (tmp_path / name).write_bytes(data)
    write_site(tmp_path, {"new/a.js": b"a", "index.html": b"2"})
    assert contents(tmp_path) == theirs | {"new/a.js": b"a", "index.html": b"2"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("was_built", [False, True])
def test_a_page_of_the_users_own_is_never_replaced(tmp_path, qlearn, was_built):
    if was_built:
        write_site(tmp_path, {"index.html": b"1"})
    (tmp_path / "index.html").write_bytes(b"My course")
    result = qlearn("site", "-o", tmp_path)
    assert (result.status, contents(tmp_path)) == (2, {"index.html": b"My course"})
    assert "it would replace index.html" in result.err


def test_a_build_that_was_cut_short_can_be_run_again(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "last.html": b"1"})
    (tmp_path / "blocked").write_bytes(b"")
    with pytest.raises(InputError, match="blocked"):
        write_site(tmp_path, {"index.html": b"2", "blocked/a.js": b"a", "last.html": b"2"})
    write_site(tmp_path, {"index.html": b"3", "last.html": b"3"})
    assert contents(tmp_path) == {"index.html": b"3", "last.html": b"3", "blocked": b""}


def test_the_record_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "outside").write_bytes(b"mine")
    record = {"written": {"../outside": [hashlib.sha256(b"mine").hexdigest()]}}
    (tmp_path / "site" / RECORD).write_text(json.dumps(record))
    write_site(tmp_path / "site", {"index.html": b"1"})
    assert (tmp_path / "outside").exists()


def test_a_missing_npm_is_named_with_the_way_round_it(tmp_path, qlearn, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = qlearn("site", "-o", tmp_path / "site")
    assert result.status == 2
    assert "needs npm, which is not on the PATH. Install Node.js" in result.err
    assert downloads.PYODIDE.command in result.err
    assert not (tmp_path / "site").exists()


def test_a_download_is_checked_and_then_kept(tmp_path, monkeypatch):
    script, told = tmp_path / "fetch.py", []
    monkeypatch.setattr(downloads.shutil, "which", lambda _: sys.executable)
    wanted = downloads.Download("Thing", "thing.tgz", hashlib.sha256(b"right").hexdigest(), f"npm {script}")
    script.write_text("raise SystemExit('no network')")
    with pytest.raises(InputError, match=r"Thing could not be fetched. npm failed:\s+no network"):
        downloads.fetched(wanted, told.append)
    script.write_text("open('thing.tgz', 'w').write('wrong')")
    with pytest.raises(InputError, match="checksum differs"):
        downloads.fetched(wanted, told.append)
    script.write_text("open('thing.tgz', 'w').write('right')")
    assert downloads.fetched(wanted, told.append) == b"right"
    script.unlink()
    assert downloads.fetched(wanted, told.append) == b"right"


def test_two_worlds_or_exercises_of_one_name_are_refused(tmp_path, qlearn, examples):
    for flag, name in {"--world": "bridge.toml", "--exercise": "exercise.toml"}.items():
        (tmp_path / name).write_bytes((examples / name).read_bytes())
        result = qlearn("site", "-o", tmp_path / "site", flag, examples / name, flag, tmp_path / name)
        assert (result.status, result.err[:12]) == (2, "qlearn: Two ")


def test_every_kind_of_world_reaches_the_browser_whole_and_without_its_path(examples):
    sources = [examples / "bridge.toml", examples / "racing.csv", "mystery:7", "gym:FrozenLake-v1,is_slippery=false"]
    worlds = list(map(load_world, sources))
    for world in worlds:
        offered.offer(world)
    text = course.course_text()
    assert str(examples) not in text
    offered._offered.clear()
    course.take_up(text)
    assert offered.offered_names() == [world.name for world in worlds]
    assert all(offered.open_named(world.name).behaves_like(world) for world in worlds)


def test_a_prepared_answer_is_found_again_and_not_worked_out(monkeypatch):
    address = "experiments?e_view=d1&e_runs=3&e_seed=4040"
    tab = Tab(address)
    key = request.answer_request(tab.workspace).key
    answers = prepared.unpacked(prepared.packed({key: request._answers.pop(key)}))
    monkeypatch.setattr(request, "prepared_answers", lambda: answers)
    monkeypatch.delattr(request.Request, "run")
    assert Tab(address).texts("finding") == tab.texts("finding") != []


def test_a_set_exercise_opens_for_students_and_undo_brings_the_answers_back():
    assert CHOOSER not in Tab("exercises").labels()
    offered.offer_exercise("Quiz <1>", {"episodes": "a, go, b, 4", "alpha": "0.5", "variant": "2"})
    offered.offer_exercise("Quiz 2", {"episodes": "c, go, d, 6", "alpha": "0.5"})
    tab, box = Tab("exercises"), "After episode 1: Q(c, go)"
    tab.choose(CHOOSER, "Quiz <1>")
    tab.fill("Variant", "5")
    assert (tab.value(CHOOSER), "Hand out" in tab.labels()) == ("Quiz <1>", False)
    tab.choose(CHOOSER, "Quiz 2")
    tab.fill(box, "3")
    tab.choose(CHOOSER, "None: my own episodes")
    assert "hall" in tab.value("Episodes")
    tab.click("Undo: what was here before")
    assert (tab.value(CHOOSER), tab.value(box)) == ("Quiz 2", "3")
