import re
import shutil
import subprocess

import pytest

from qcore.exercises import Exercise
from qcore.exercises.paper import LINE_WIDTH, Table
from qcore.learning.settings import METHODS
from qcore.linear import Problem, one_hot, work, worksheet
from tests.exercises import student

ODD = r"<b>&amp; \input{x} $5 50% a_b #1 ^~ [x] {y} -- `q' é α ₁ ≤ 迷路 ħ"
ODD_EXERCISE = Exercise(
    's,a,s\',r\n"[a]",\\go,*b_1,1\n*b_1,\\go,<i>&,2', title=ODD, question=f"{ODD}\n[1]\n\n*", features="one-hot"
)


def test_the_sheet_has_the_question_and_the_key_has_the_answers():
    made = Exercise("hall,east,den,3\nden,north,out,7", alpha=0.25, q0="state,action,q\nden,north,11", title="Quiz")
    for render in (lambda paper: paper.html(), lambda paper: paper.latex()):
        sheet, key = render(made.sheet()), render(made.key())
        assert all(text in sheet for text in ("Quiz", "0.25", "11", "Q(hall, east)"))
        assert ("3.225" in sheet, "3.225" in key) == (False, True)
    assert "0 + 0.25 × (3 + 0.9 × 11 − 0) = 3.225" in made.changed(form="error").key().html()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_a_sheet_and_a_key(method):
    made = Exercise(student.log_text(student.episodes(2, 2)), method=method)
    assert f"Use {METHODS[method].title} with" in made.sheet().html()
    assert ("Drawn" in made.sheet().html()) == METHODS[method].draws
    assert made.key().html().count("<b>Step ") == len(made.steps)


def test_a_wide_table_is_split_and_loses_nothing():
    table = Table(["n", *map(str, range(60))], [["row", *(f"{n}.123456" for n in range(60))]])
    pieces = table.pieces()
    assert all(sum(piece.widths) <= LINE_WIDTH and piece.rows[0][0] == "row" for piece in pieces)
    assert [cell for piece in pieces for cell in piece.rows[0][1:]] == table.rows[0][1:]


def test_users_text_stays_text():
    both = ODD_EXERCISE.sheet().followed_by(ODD_EXERCISE.key(), "Key")
    assert not re.search("<b>&|<i>", both.html())
    assert r"\input" not in both.latex()
    assert r"\go" not in both.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    wide = Problem(one_hot(20))
    paper = ODD_EXERCISE.sheet().followed_by(ODD_EXERCISE.key(), "Key")
    paper = paper.followed_by(worksheet.sheet(wide, work(wide)), "Wide").followed_by(
        worksheet.key(wide, work(wide)), "Key"
    )
    (tmp_path / "paper.tex").write_text(paper.latex(), encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-1500:]
    assert "Overfull" not in result.stdout
