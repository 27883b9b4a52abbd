import base64
import io
import zipfile

from qcore.handout import library_files
from qcore.screens.session.session import Session


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_it_writes_the_files_and_names_what_was_added(qlearn, tmp_path):
    result = qlearn("library", "--world", "aima", "-o", tmp_path / "new" / "folder")
    assert contents(tmp_path / "new" / "folder") == library_files("aima")
    assert "qlearn --world world.so --gamma 1 -n -p 0.2\n" in result.out
    assert "State 12 is added: an exit leads there" in result.err


def test_writing_again_replaces_the_world_and_keeps_an_edited_starter(qlearn, tmp_path):
    qlearn("library", "-o", tmp_path)
    (tmp_path / "walk.c").write_text("my learner")
    assert "walk.c has been edited" in qlearn("library", "--world", "cliff", "-o", tmp_path).err
    assert contents(tmp_path) == library_files("cliff") | {"walk.c": "my learner"}


def test_someone_elses_world_is_not_replaced(qlearn, tmp_path):
    (tmp_path / "world.c").write_text("the course's own")
    result = qlearn("library", "-o", tmp_path)
    assert (result.status, "did not write" in result.err) == (2, True)
    assert contents(tmp_path) == {"world.c": "the course's own"}
    assert "not a folder" in qlearn("library", "-o", tmp_path / "world.c").err


def test_the_worlds_page_offers_the_same_files():
    click = {"id": 1, "page": "worlds", "act": "save-library"}
    message = {"visit": "1", "seen": 0, "events": [click], "opening": {"query": "world=cliff&w_view=files"}}
    frame = Session().answer(message, "worlds")
    assert "As a C library (zip)" in frame["regions"]["main"]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(frame["downloads"][0]["data"]))) as archive:
        assert archive.read("world.c").decode() == library_files("cliff")["world.c"]
