import pytest

from qcore.exercises import Exercise
from qcore.learning.settings import METHODS
from tests.screens.tab import Tab

PASTED = "Episode 1:\nA, right, B, -1\nB, right, C, -2\nEpisode 2:\nA, right, B, -1\n"
LAST_BOX = "After episode 2: Q(A, right), Q(B, right)"


def pasted():
    tab = Tab("exercises")
    tab.fill("Episodes", PASTED)
    tab.fill("Discount γ", "1")
    return tab


def student_address(tab):
    [link] = [each.attributes["href"] for each in tab.elements() if each.name == "a"]
    return f"exercises{link}"


def test_it_opens_on_a_worked_example():
    tab = Tab("exercises")
    assert (tab.link, tab.texts("problem"), tab.texts("hint")) == ({}, [], [])
    tab.click("To the end")
    assert tab.texts("value") == ["3.75", "−1", "7.5", "0.45"]


def test_pasted_episodes_are_stepped_through_in_either_form():
    tab = pasted()
    assert "Q(A, right) = -1.25" not in tab.text
    tab.click("To the end")
    assert (tab.texts("taken"), "Q(A, right) = -1.25 or -0.75" in tab.text) == (["−1.25"], True)
    tab.fill("Actions", "left, right")
    assert (tab.texts("taken"), "1 − α" in tab.texts("equation")[0]) == (["−0.75"], True)
    tab.choose("Write the update", "With the TD error")
    assert "1 − α" not in tab.texts("equation")[0]
    tab.fill("Rate α", "1/n")
    tab.restart_server()
    assert tab.texts("taken") == ["−1"]


def test_a_step_with_several_updates_shows_them_one_at_a_time():
    tab = pasted()
    tab.choose("Method", "Monte Carlo prediction")
    tab.fill("Rate α", "")
    seen = []
    for _ in range(3):
        tab.click("Step")
        seen.append(tab.texts("value"))
    assert seen == [["0", "0"], ["−3", "0"], ["−3", "−2"]]


@pytest.mark.parametrize("features", ["table", "regions"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_plays_to_the_keys_values(method, features):
    tab = Tab("exercises?x_maps=1")
    tab.send("choose-features", features)
    tab.send("edit:method", method)
    for _ in range(3):
        tab.click("Step")
    tab.press("H", "E")
    texts = {name[2:]: text for name, text in tab.workspace.options.items() if name not in ("x_at", "x_maps")}
    shown = {float(text.replace("−", "-")) for text in tab.texts("value")}
    assert {float(f"{value:.6g}") for value in Exercise(**texts).answer(kind="values").values()} <= shown


def test_first_values_as_a_number_or_a_table():
    tab = pasted()
    tab.fill("First values", "4")
    tab.click("Step")
    assert tab.texts("taken") == ["3.5"]
    tab.upload("First values from a file", "q.csv", "state;action;q\nB;right;10,5\n")
    assert (tab.texts("taken"), tab.value("First values")) == (["4.75"], "own table")
    assert "Read q.csv: first values, in 1 row." in tab.notice
    tab.fill("First values as a table", "state,action,q\nB,right,3")
    assert tab.texts("taken") == ["1"]


def test_an_exercise_in_error_can_be_mended_or_undone():
    tab = Tab("exercises")
    tab.fill("Episodes", "1, 2, 3, 4")
    assert "could be" in tab.texts("problem")[0]
    tab.fill("Columns", "s,a,r,s'")
    tab.click("Step")
    assert tab.texts("taken") == ["1.5"]
    tab.press("U", "U")
    assert tab.link == {}


def test_what_a_change_leaves_without_meaning_is_named():
    tab = Tab("exercises")
    tab.choose("Method", "Model-based")
    assert ("Rate α" in tab.notice, tab.texts("problem")) == (True, [])


def test_features_are_filled_in_and_judged():
    tab = Tab("exercises")
    tab.choose("Features", "My own table")
    assert tab.texts("verdict")[0].startswith("No. State hall should take east")
    tab.fill("First weights", "1")
    tab.click("Add a feature")
    tab.fill("f1 in state hall, east", "1")
    assert (tab.texts("verdict")[0][:4], tab.value("First weights")) == ("Yes.", "1, 0")
    tab.fill("Name of f1", "bias")
    assert "two columns are named" in tab.notice
    tab.click("Watch")
    tab.click("Step")
    # δ = 2 + 0.9 × 1 − 1
    assert tab.texts("amount") == ["1.95", "0.95"]


def test_a_students_link_has_the_question_and_the_checker_alone():
    tab = pasted()
    tab.click("Check my answer")
    tab.fill(LAST_BOX, "-1.25 -1")
    assert "All right." in tab.text
    tab.click("Hand out")
    tab.fill("Title", "Quiz <3>")
    student = Tab(student_address(tab))
    assert ("Quiz <3>" in student.text, "1.25" in student.text + student.address) == (True, False)
    assert set(student.labels()) == {
        "Large type",
        "Sheet (HTML)",
        "After episode 1: Q(A, right), Q(B, right)",
        LAST_BOX,
    }
    student.fill(LAST_BOX, "Q(B, right) = -2, Q(A, right) = -3")
    assert ("α was left out" in student.text, "1.25" in student.text) == (True, False)
    assert "1.25" not in student.download("Sheet (HTML)")


def test_variants_and_downloads():
    tab = pasted()
    tab.click("Hand out")
    assert ["1.25" in tab.download(f"{part} (LaTeX)") for part in ("Sheet", "Key")] == [False, True]
    tab.click("Raise Variant")
    text = tab.download("The exercise as a file")
    answer = " ".join(map(str, Exercise.from_toml(text).answer().values()))
    student = Tab(student_address(tab))
    student.fill(LAST_BOX, answer)
    assert "All right." in student.text
    student.fill("Variant", "2")
    assert ("All right." in student.text, "(variant 2)" in student.text) == (False, True)
    other = Tab("exercises")
    other.upload("Open an exercise or a log", "quiz.toml", text)
    assert "Read quiz.toml: the exercise “Exercise”, with 2 episodes, 3 steps, 3 states." in other.notice
    assert other.link["x_variant"] == "1"


def test_a_bad_upload_changes_nothing():
    tab = pasted()
    before = tab.address
    for name, text in (("a.toml", 'episodes = "A,go,B,1"\nq0 = "q.csv"'), ("b.csv", "hello")):
        tab.upload("Open an exercise or a log", name, text)
        assert (tab.address, tab.notice.startswith(name)) == (before, True)


def test_episodes_in_a_world_are_drawn_on_its_map():
    tab = Tab("exercises")
    tab.choose("World", "corridor")
    tab.fill("Episodes", "s,a,s',r\n1,left,0,0\n0,left,0,0.75")
    tab.click("To the end")
    assert ".375" in tab.drawn("q")


def test_uploaded_programs_outlive_the_server_and_stay_out_of_links(examples):
    tab, log = Tab("exercises?x_view=programs"), (examples / "program-log.csv").read_text()
    address = tab.address
    for name, data in (("one.csv", log), ("two.csv", log.replace("7.500", "7.4")), ("picture.csv", b"\x89PNG\0\0")):
        tab.upload("Programs' logs", name, data)
    marks = tab.download("Marks (CSV)")
    tab.restart_server()
    assert (tab.download("Marks (CSV)"), tab.address) == (marks, address)

    del tab.stored[tab.workspace.uploads[0].label]
    tab.restart_server()
    assert tab.texts("chip") == ["not marked", "✗ wrong", "not marked"]
    assert "This browser no longer holds it" in tab.text
    tab.click("Clear")
    tab.restart_server()
    assert tab.texts("chip") == []


def test_uploaded_programs_are_marked_in_one_table(examples):
    tab, log = Tab("exercises?x_view=programs"), (examples / "program-log.csv").read_text()
    for name, text in (("log.csv", log), ("log.csv", log.replace("7.500", "7.4")), ("empty.csv", "")):
        tab.upload("Programs' logs", name, text)
    assert (tab.texts("chip"), "γ was 0.8" in tab.text) == (["✗ wrong", "✗ wrong", "not marked"], True)
    tab.fill("Discount γ", "0.8")
    rows = [line.split(",")[:4] for line in tab.download("Marks (CSV)").splitlines()[1:]]
    assert [row[1:] for row in rows] == [["right", "6", ""], ["wrong", "6", "6"], ["not marked", "", ""]]
