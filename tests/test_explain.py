import pytest

from qcore import Run, explain


def equation(step, reveal=True):
    return " ".join(term.text for term in explain.equation_terms(step, reveal))


def walked(actions, **settings):
    run = Run("mitchell", seed=0, **settings)
    return [run.step(action) for action in actions.split()][-1]


def test_equations_carry_the_real_numbers():
    route = "up right right up right"
    assert equation(walked(route)) == "Q(0, right) ← 0 + 0.9 × 100 = 90"
    assert equation(walked(route, p=0)) == "Q(0, right) ← 2/3 × 0 + 1/3 × ( 0 + 0.9 × 50 ) = 15"
    assert equation(walked("up right right", alpha=0.25)) == "Q(1, right) ← 0.75 × 0 + 0.25 × ( 100 ) = 25"
    assert equation(walked(route), reveal=False).endswith("= ?")


@pytest.mark.parametrize(
    ("method", "symbols"), [("q-learning", "max Q(s′, a′)"), ("sarsa", "γ · Q(s′, a′)"), ("expected-sarsa", "Σ P(a′)")]
)
def test_each_method_has_its_own_rule(method, symbols):
    assert symbols in explain.rule_text(walked("up", method=method))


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
