import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from qcore.linear import Features, Problem, can_represent, halves, one_hot, parse_features, with_position


def test_the_worksheets_features_cannot_but_the_route_from_the_start_can():
    answer = can_represent()
    assert (answer.representable, answer.conflict) == (False, (3, 4))
    assert (
        "Cell 3 should go LEFT (0.5468 against 0.5314) and cell 4 should go RIGHT (0.5905 against 0.4921)"
        in answer.verdict
    )
    assert (np.diff(Problem().q_table(answer.start_witness)[1:4]) < 0).all()


def test_other_feature_sets():
    assert [can_represent(Problem(halves(10, split))).representable for split in (3, 4, 5)] == [False, True, False]
    assert can_represent(Problem(with_position(halves()))).representable
    assert can_represent(Problem(one_hot())).representable
    blind = can_represent(Problem(parse_features("bias: 1 1 1 1 1 1", 3), start=1))
    assert (len(blind.conflict), blind.start_witness) == (1, None)


def test_tied_actions_count_as_either():
    # With nine cells and equal rewards, the middle cell ties, so it may belong to either half.
    for split in (4, 5):
        answer = can_represent(Problem(halves(9, split), rewards=(1, 1)))
        assert answer.representable
        assert 4 not in answer.demands


@given(st.integers(0, 10_000))
def test_the_verdict_agrees_with_a_search_over_all_directions(seed):
    rng = np.random.default_rng(seed)
    cells = int(rng.integers(3, 8))
    features = Features(("a", "b"), rng.integers(-1, 2, (cells, 2, 2)).astype(float))
    problem = Problem(features, tuple(rng.integers(-2, 4, 2).astype(float)), start=1)
    answer = can_represent(problem)

    def serves(weights, cells):
        q = problem.q_table(weights)
        return all(q[cell, answer.demands[cell]] > q[cell, 1 - answer.demands[cell]] + 1e-9 for cell in cells)

    def possible(cells):
        return any(serves((np.cos(angle), np.sin(angle)), cells) for angle in np.linspace(0, 2 * np.pi, 97))

    assert answer.representable == possible(answer.demands)
    if answer.representable:
        assert serves(answer.witness, answer.demands)
    else:
        assert not possible(answer.conflict)
        assert all(possible(set(answer.conflict) - {cell}) for cell in answer.conflict)
