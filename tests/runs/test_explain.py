import pytest

from qcore import Run
from qcore.runs import explain, worked


def equation(step, reveal=True, form="blend"):
    return " ".join(term.text for term in worked.equation_terms(step.updates[0], step.settings, form, reveal))


def walked(actions, **settings):
    run = Run("mitchell", seed=0, **settings)
    return [run.step(action) for action in actions.split()][-1]


def test_equations_carry_the_real_numbers():
    route = "up right right up right"
    assert equation(walked(route)) == "Q(0, right) ← 0 + 0.9 × 100 = 90"
    assert equation(walked(route, p=0)) == "Q(0, right) ← 2/3 × 0 + 1/3 × ( 0 + 0.9 × 50 ) = 15"
    assert equation(walked("up right right", alpha=0.25)) == "Q(1, right) ← 0.75 × 0 + 0.25 × ( 100 ) = 25"
    assert equation(walked(route, alpha=0.5), form="error") == "Q(0, right) ← 0 + 0.5 × ( 0 + 0.9 × 50 − 0 ) = 22.5"
    assert equation(walked("up right right", alpha=0.123456)).endswith("+ 0.123456 × ( 100 ) = 12.3456")
    assert equation(walked("up right right", alpha=1 / 3)).endswith("+ 0.3333 × ( 100 ) ≈ 33.33")
    assert equation(walked(route), reveal=False).endswith("= ?")


@pytest.mark.parametrize(
    ("method", "symbols"), [("q-learning", "max Q(s′, a′)"), ("sarsa", "γ · Q(s′, a′)"), ("expected-sarsa", "Σ P(a′)")]
)
def test_each_method_has_its_own_rule(method, symbols):
    step = walked("up", method=method)
    assert symbols in worked.rule_text(step.updates[0], step.settings)


def test_the_sentences_say_why_and_whether_it_slipped():
    run = Run("book", strategy="epsilon-greedy", seed=1)
    steps = [run.step() for _ in range(600)]
    for step in steps:
        best = max(option.q for option in step.options)
        if step.old_q < best:
            assert "explored" in explain.choice_sentence(step)
        assert ("slipped" in explain.outcome_sentence(step)) == step.slipped
    assert any(step.slipped for step in steps)
    assert "You chose" in str(walked("up"))
    assert "Q(3, up) ← 0 + 0.9 × 0 = 0" in walked("up")._repr_html_()
