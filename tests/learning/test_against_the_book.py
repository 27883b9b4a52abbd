"""Each method, over the experience that it gathered itself, against the book's pseudocode."""

import pytest

from qcore import Run
from tests.learning import book

ALPHA, GAMMA = 0.3, 0.95


def state_of(step):
    return step[0]


def pair_of(step):
    return step[:2]


@pytest.fixture(params=[("aima", 1), ("prizes", 2)], ids=str)
def learn(request):
    """Gives the run after a few epochs, its Steps, and their transitions."""
    world, seed = request.param

    def run_with(method, alpha=ALPHA, **settings):
        run, steps = Run(world, method=method, alpha=alpha, gamma=GAMMA, p=0.2, seed=seed, **settings), []
        while run.epochs < 12:
            steps.append(run.step())
        run.actions = dict(zip(run.world.states, run.world.actions, strict=True))
        return run, steps, [(s.state, s.action, s.reward, s.next_state, s.terminal) for s in steps]

    return run_with


def flat(q):
    return {(state, action): value for state, row in q.items() for action, value in row.items()}


def assert_learned(run, expected):
    found = run.V if run.method.learns == "V" else flat(run.Q)
    assert any(found.values())
    assert found == pytest.approx({entry: expected.get(entry, 0) for entry in found}, abs=1e-9)


def test_q_learning_and_td(learn):
    run, _, moves = learn("q-learning")
    assert_learned(run, flat(book.q_learning(moves, book.table(run.actions), ALPHA, GAMMA)))
    run, _, moves = learn("td")
    assert_learned(run, book.td_zero(moves, dict.fromkeys(run.actions, 0), ALPHA, GAMMA))


@pytest.mark.parametrize("every_visit", [False, True])
@pytest.mark.parametrize(("method", "key"), [("mc-prediction", state_of), ("mc-control", pair_of)])
def test_monte_carlo(learn, method, key, every_visit):
    run, _, moves = learn(method, alpha=None, every_visit=every_visit)
    assert_learned(run, book.monte_carlo(moves, key, GAMMA, every_visit))


@pytest.mark.parametrize("n", [1, 2, 5, 500])
@pytest.mark.parametrize(("method", "key"), [("td", state_of), ("sarsa", pair_of)])
def test_n_steps(learn, method, key, n):
    run, _, moves = learn(method, n_step=n)
    assert_learned(run, book.n_step(moves, key, n, ALPHA, GAMMA))


@pytest.mark.parametrize("traces", ["accumulating", "replacing"])
@pytest.mark.parametrize("lambda_", [0.4, 1])
@pytest.mark.parametrize(("method", "key"), [("td", state_of), ("sarsa", pair_of), ("q-learning", pair_of)])
def test_traces(learn, method, key, lambda_, traces):
    run, _, moves = learn(method, alpha=0.1, lambda_=lambda_, traces=traces)
    actions = run.actions if method == "q-learning" else None
    assert_learned(run, book.traces(moves, key, lambda_, traces == "replacing", 0.1, GAMMA, actions))


def test_double_q(learn):
    run, steps, moves = learn("double-q")
    coins, picks = zip(*((step.updates[0].symbol, step.updates[0].next_action) for step in steps), strict=True)
    first, second = map(flat, book.double_q(moves, coins, picks, run.actions, ALPHA, GAMMA).values())
    assert_learned(run, {entry: (first[entry] + second[entry]) / 2 for entry in first})
    assert flat(run.world.named_q(run.tables["A"])) == pytest.approx(first)
    assert 0.35 < coins.count("A") / len(coins) < 0.65


@pytest.mark.parametrize(("method", "extra"), [("dyna-q", {}), ("dyna-q-plus", {"kappa": 0.01})])
def test_dyna(learn, method, extra):
    run, steps, moves = learn(method, planning=4, **extra)
    imagined = [[(update.state, update.action) for update in step.updates[1:]] for step in steps]
    assert {len(drawn) for drawn in imagined} == {4}
    assert len({pair for drawn in imagined for pair in drawn}) > 12
    assert_learned(run, flat(book.dyna(moves, imagined, run.actions, ALPHA, GAMMA, **extra)))


def test_prioritized_sweeping(learn):
    # At α = 1 both ways of writing the update round alike, so equal priorities stay equal in both.
    run, _, moves = learn("prioritized-sweeping", alpha=1, planning=3, theta=0.01)
    assert_learned(run, flat(book.prioritized_sweeping(moves, run.actions, 3, 0.01, 1, GAMMA)))


def test_model_based(learn):
    run, _, moves = learn("model-based", alpha=None)
    assert_learned(run, flat(book.certainty_equivalence(moves, run.actions, GAMMA)))
    assert sum(each.times for each in run.model) == run.steps
