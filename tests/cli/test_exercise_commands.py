import json

import pytest


@pytest.mark.parametrize(
    ("answer", "status"),
    [("2: 0.167 0.075 0 0.093 -0.001", 0), ("2: 0.166 0.075 0 0.092 0", 0), ("2: 0.1 0 0 0.1 0", 1), ("2: w2 = 0", 1)],
)
def test_trials_exits_with_1_on_a_wrong_or_incomplete_answer(qlearn, answer, status):
    assert qlearn("trials", "--check", answer).status == status


@pytest.mark.parametrize("answer", ["0.167 0.075 0 0.093 -0.001", "w0: 0.167 w2: 0", "0.075 0.075 0 0 0"])
def test_an_answer_without_a_trial_is_to_the_last(qlearn, answer):
    unnumbered, last, first = (qlearn("trials", "--check", trial + answer).out for trial in ("", "2: ", "1: "))
    assert unnumbered == last != first


@pytest.mark.parametrize(
    "flags",
    [
        "--strategy random",
        "-k 3",
        "--epsilon 0.2",
        "--any-start",
        "--seed 1",
        "--features one-hot --split 4",
        "--train 5 --seed 1 --any-start --start 2",
        "--train 5 --seed 1 --strategy random -k 3",
    ],
)
def test_no_flag_of_trials_is_ignored_in_silence(qlearn, flags):
    assert "has no effect" in qlearn("trials", *flags.split()).err


@pytest.mark.parametrize("flags", ["--trial 3:L", "--check 1:0", "-o x.html", "--key x.tex"])
def test_training_refuses_what_goes_with_scripted_trials(qlearn, flags):
    assert "goes with scripted trials" in qlearn("trials", "--train", 5, *flags.split()).err


def test_trials_writes_its_sheet_and_key_together_or_apart(qlearn, tmp_path):
    paths = [tmp_path / name for name in ("both.html", "sheet.tex", "key.html")]
    qlearn("trials", "-o", paths[0], "--sheet", paths[1], "--key", paths[2])
    texts = [path.read_text(encoding="utf-8") for path in paths]
    assert [("Fill in" in text, "0.166825" in text) for text in texts] == [(True, True), (True, False), (False, True)]


def test_a_log_with_flags_is_saved_as_one_file_that_stands_alone(qlearn, tmp_path):
    files = {"log.txt": "a, go, b, 4\n", "q.csv": "state,action,q\nb,go,10\n"}
    files["w.csv"] = "state,action,next_state,reward\na,go,b,4\nb,go,c,1\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = ["--world", tmp_path / "w.csv", "--q0", tmp_path / "q.csv", "--alpha", 0.5, "--save", tmp_path / "e.toml"]
    assert "Q(a, go) ← 0.5 × 0 + 0.5 × (4 + 0.9 × 10) = 6.5" in qlearn("exercise", tmp_path / "log.txt", *flags).out
    for name in files:
        (tmp_path / name).unlink()
    assert qlearn("exercise", tmp_path / "e.toml", "--json").json["answer"] == {"Q(a, go)": 6.5}
    assert qlearn("exercise", tmp_path / "e.toml", "--gamma", 1, "--json").json["answer"] == {"Q(a, go)": 7}
    assert "also reads it" in qlearn("exercise", tmp_path / "e.toml", "--save", tmp_path / "e.toml").err


def test_marking_shows_no_key(qlearn, examples):
    file = examples / "exercise.toml"
    assert qlearn("exercise", file, "--check", "-0.5 1.75 7.5 -0.5", "--check", "1: -0.5 5").status == 0
    wrong = qlearn("exercise", file, "--check", "-1 9 10 -1", "--json")
    assert (wrong.status, json.loads(wrong.out)["checks"][0]["slips"][0]["slip"]) == (1, "no_alpha")
    assert "1.75" not in wrong.out + wrong.err
    assert qlearn("exercise", file, "--variant", 2, "--check", "-0.5 1.75 7.5 -0.5").status == 1
