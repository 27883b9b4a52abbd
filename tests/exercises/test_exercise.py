import doctest
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run, load_world
from qcore.exercises import Exercise, Slip, load_exercise, save_exercise
from qcore.worlds import builtin

CROSSROADS = "".join(
    f"Episode {number}:\n{start}, C, -1\nC, east, {last}, -1\n{last}, exit, x, {paid}\n"
    for number, (start, last, paid) in enumerate(
        [("B, east", "D", "+10"), ("B, east", "D", "+10"), ("E, north", "D", "+10"), ("E, north", "A", "-10")], 1
    )
)


def test_the_reference_logs():
    paying = Exercise("A,go,B,0\nB,stay,B,5\nB,stay,B,5", alpha=0.5)
    assert [step.new_q for step in paying.steps] == [0, 2.5, 4.875]
    rows = "A,right,B,-1\nB,right,C,-2\nA,right,B,-1"
    assert Exercise(rows, alpha=0.5, gamma=1, actions="left,right").answer()["Q(A, right)"] == -0.75
    assert Exercise(rows, alpha=0.5, gamma=1).answer()["Q(A, right)"] == -1.25
    assert Exercise("hall,east,den,0", q0={"den": {"north": 10}}).answer() == {"Q(hall, east)": 9}


def test_berkeleys_examples():
    direct = Exercise(CROSSROADS, method="mc-prediction", gamma=1).answer()
    assert direct == pytest.approx({"V(A)": -10, "V(B)": 8, "V(C)": 4, "V(D)": 10, "V(E)": -2})
    [model] = [b for b in Exercise(CROSSROADS, method="model-based", gamma=1).key().blocks if "The model" in b]
    assert {tuple(row[:4]) for row in model.rows} >= {("C", "east", "D", "0.75"), ("C", "east", "A", "0.25")}
    td = Exercise("B,east,C,-2\nC,east,D,-2", method="td", alpha=0.5, gamma=1, q0="state,v\nD,8")
    assert td.answer() == {"V(B)": -1, "V(C)": 3}
    features = "state,action,dot,ghost\ns,north,0.5,1"
    linear = Exercise("s,a,s',r,done\ns,north,dead,-500,yes", alpha=0.004, features=features, weights="4, -1")
    assert linear.answer() == pytest.approx({"w0": 2.998, "w1": -3.004}, abs=1e-12)


def walk(world, steps, seed):
    run = Run(world, strategy="random", seed=seed, features="table")
    taken = [run.step() for _ in range(steps)]
    rows = [f'"{s.state}","{s.action}","{s.next_state}",{s.reward!r},{s.terminal}' for s in taken]
    return taken, "state,action,next_state,reward,terminal\n" + "\n".join(rows)


@pytest.mark.parametrize("seed", range(3))
def test_features_in_a_grid_against_exact_fractions(seed):
    world = load_world("starter")
    steps, text = walk(world, 60, seed)
    made = Exercise(text, world="starter", features="coordinates", alpha=0.25, gamma=0.5)
    weights = dict.fromkeys(made.task.features.names, Fraction(0))

    def features(state, action):
        row, column = world.grid.cells[world.state_number(state)]
        return {f"bias, {action}": 1, f"x, {action}": Fraction(column, 3), f"y, {action}": Fraction(2 - row, 2)}

    def q(state, action):
        return sum(weights[name] * amount for name, amount in features(state, action).items())

    for step in steps:
        ahead = 0 if step.terminal else max(q(step.next_state, each) for each in ("up", "down", "left", "right"))
        error = Fraction(step.reward) + ahead / 2 - q(step.state, step.action)
        for name, amount in features(step.state, step.action).items():
            weights[name] += error * amount / 4
    assert any(weights.values())
    assert list(made.answer().values()) == pytest.approx([float(weight) for weight in weights.values()], abs=1e-12)


@pytest.mark.parametrize("name", builtin.DESCRIPTIONS)
def test_one_hot_equals_the_table_in_every_built_in_world(name):
    table = Exercise(walk(name, 400, 1)[1], world=name, alpha=0.5)
    assert table.changed(features="one-hot").answer(kind="values") == table.answer()


@given(st.text(max_size=40), st.text(st.sampled_from('ab"\\\n\t\r\x7f#=[é'), max_size=20))
def test_a_file_and_a_link_hold_the_same_texts(title, question):
    made = Exercise("A,go,B,1", title=title, question=question, alpha="1/n", gamma=0.5, actions=["go", "a,b"])
    assert Exercise.from_toml(made.toml()).texts == made.texts
    assert Exercise.from_parameters(made.parameters()).texts == made.texts


def test_a_file_as_people_write_it(tmp_path, examples):
    made = load_exercise(examples / "exercise.toml")
    assert made.answer() == {
        "Q(hall, north)": -0.5,
        "Q(hall, east)": 1.75,
        "Q(kitchen, north)": 7.5,
        "Q(study, south)": -0.5,
    }
    save_exercise(made, tmp_path / "a.toml")
    (tmp_path / "b.toml").write_bytes((tmp_path / "a.toml").read_text().replace("\n", "\r\n").encode("utf-16"))
    assert load_exercise(tmp_path / "b.toml").texts == made.texts
    listed = Exercise.from_toml('Episodes = "A,x,B,1"\nactions = ["x", "y"]\nmethod = "SARSA"\nn-step = 2\nalpha = 1')
    assert (listed.settings.n_step, listed.task.log.actions[0]) == (2, ("x", "y"))


@pytest.mark.parametrize("key", ["q0", "features", "policy", "world", "episodes"])
def test_nothing_is_taken_for_a_path(tmp_path, key):
    contents = {"world": "state,action,next_state,reward\nA,go,B,1\n", "episodes": "A,go,B,1\n"}
    contents["policy"] = "state,action\nA,go\n"
    (tmp_path / "t.csv").write_text(contents.get(key, "state,action,q\nA,go,1\n"))
    with pytest.raises(InputError):
        Exercise.from_parameters({"episodes": "A,go,B,1", key: str(tmp_path / "t.csv")})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('version = 2\nepisodes = "A,go,B,1"', "Update Qstep"),
        ('episodes = "A,go,B,1"\nalfa = 1', "no 'alfa'"),
        ('episodes = "A,go,B,1"\nalpha = 1/2', "not valid TOML"),
        ('episodes = "A,go,B,1"\nform = "x"', "blend or error"),
        ('episodes = "A,go,B,1"\nvariant = 501', "0 to 500"),
        ('episodes = ["A,go,B,1"]', "must be a text"),
        ('title = "x"', "needs episodes"),
        ('map = "S +1"', "a grid world"),
    ],
)
def test_a_bad_file_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        Exercise.from_toml(text)


@pytest.mark.parametrize(
    ("episodes", "settings"),
    [
        (CROSSROADS, {"alpha": 0.5, "gamma": 1}),
        (CROSSROADS, {"method": "mc-prediction", "gamma": 1}),
        ("A,go,B,1\nA,go,B,2\nA,go,B,4", {"alpha": "1/n"}),
        ("A,go,B,1", {"alpha": 0.5}),
        ("A,go,B,0", {"alpha": 0.5}),
    ],
)
def test_variants_have_different_short_exact_answers(episodes, settings):
    answers = [tuple(Exercise(episodes, variant=number, **settings).answer().values()) for number in range(61)]
    assert len({tuple(round(value, 2) for value in answer) for answer in answers}) == 61
    assert all(value == pytest.approx(round(value, 4), abs=1e-10) for answer in answers[1:] for value in answer)


def test_a_variant_follows_from_its_number_alone():
    made = Exercise(CROSSROADS, alpha=0.5, gamma=1, variant=7)
    assert sorted({step.reward for step in made.steps}) == [-11, -5, 8]  # handed-out sheets rest on these
    assert made.changed(title="Other", form="error").answer() == made.answer()


def test_it_says_so_where_answers_cannot_be_short():
    made = Exercise(CROSSROADS, alpha=0.37, gamma=0.93, variant=2)
    assert "With α = 0.37 and γ = 0.93" in made.notes[-1]
    assert "Round to 4 decimals" in made.sheet().html()


def test_the_manuals_examples_give_what_they_show(examples, monkeypatch):
    monkeypatch.chdir(examples.parent)
    results = doctest.testfile("docs/exercises.md", module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)
    text = (examples.parent / "docs" / "exercises.md").read_text(encoding="utf-8")
    assert [slip for slip in Slip if f"`{slip.name.lower()}`" not in text] == []
