import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import Run
from qcore.learning.equations import blend, homework_rate, td_target, weight_change
from qcore.learning.ledger import SLIPPED
from qcore.runtime.draws import normal, pick, uniform
from qcore.worlds.build import make_world
from qcore.worlds.transitions import ACTION, NEXT_STATE, STATE
from qcore.worlds.world import Outcome

STRATEGIES = ("max-first", "random", "weighted", "epsilon-greedy", "ucb", "policy")


def chances(q, visits=None, legal=None, **settings):
    """A state's action probabilities, padded to four, and its V."""
    count = legal or len(q)
    dynamics = {"s": {str(a): [Outcome(2)] for a in range(count)}, "wide": {a: [Outcome(2)] for a in "abcd"}, "end": {}}
    run = Run(make_world("arms", dynamics), **settings)
    arrays = run._learner.memory.arrays
    arrays["values"][0, :count] = q[:count]
    arrays["visits"][0, :count] = 1 if visits is None else visits
    return [option.probability for option in run.options] + [0] * (4 - count), run.V["s"]


def test_weighted_choice_survives_huge_values():
    assert chances([1024, 1023], k=2)[0] == pytest.approx([2 / 3, 1 / 3, 0, 0])
    assert chances([1024, 1023], k=0.5)[0] == pytest.approx([1 / 3, 2 / 3, 0, 0])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_only_legal_actions_count(strategy):
    assert chances([-1, -1, 0, 0], legal=2, strategy=strategy) == ([0.5, 0.5, 0, 0], -1)


def test_max_first_breaks_ties_by_untried_then_evenly():
    assert chances([0, 0, 0, 0], strategy="max-first")[0] == [0.25] * 4
    assert chances([0, 0, 0, -1], [3, 0, 0, 1], strategy="max-first")[0] == [0, 0.5, 0.5, 0]
    assert chances([1, 0, 0, 0], [3, 0, 0, 0], strategy="max-first")[0] == [1, 0, 0, 0]


def test_epsilon_greedy_shares_epsilon_among_all_actions():
    assert chances([1, 5, 2, 0], strategy="epsilon-greedy", epsilon=0.2)[0] == pytest.approx([0.05, 0.85, 0.05, 0.05])


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4), st.floats(5e-324, 1e308))
def test_weighted_chances_are_finite_and_ordered_for_any_k_and_q(q, k):
    found = chances(q, k=k)[0][: len(q)]
    assert math.fsum(found) == pytest.approx(1)
    ranked = [chance for _, chance in sorted(zip(q, found, strict=True))]
    assert ranked == sorted(ranked, reverse=k < 1)


def test_targets():
    assert td_target(1, 0.9, 5, terminal=True) == 1
    assert td_target(-1, 0.9, 10, terminal=False) == 8
    assert [homework_rate(visits) for visits in (1, 2, 3)] == [1 / 2, 1 / 3, 1 / 4]
    assert blend(4, 8, 0.25) == 5
    assert weight_change(0.004, -500.5, 0.5) == pytest.approx(-1.001)


def test_the_generator_is_splitmix64():
    # The first outputs of the reference implementation, seeded with 0.
    assert [uniform(0, 0, draw) for draw in range(2)] == [
        (bits >> 11) / 2**53 for bits in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)
    ]


def test_the_sampler_never_picks_what_has_no_chance():
    odds = np.array([[0, 0.1, 0, 0.2, 0]])
    total = 0.1 + 0.2
    assert [pick(odds, 0, share * total) for share in (0, 0.5, 1 - 2**-53)] == [1, 3, 3]


def test_ucb_takes_untried_actions_and_then_the_highest_bound():
    assert chances([5, 0, 0], [9, 0, 0], ucb=1)[0] == [0, 0.5, 0.5, 0]
    # 1 + 2·√(ln 10 / 8) = 2.07, and 0 + 2·√(ln 10 / 2) = 2.15.
    assert chances([1, 0], [8, 2], ucb=2)[0] == [0, 1, 0, 0]
    assert chances([1, 0], [8, 2], ucb=1.8)[0] == [1, 0, 0, 0]


def test_noise_on_rewards_is_standard_normal():
    draws = np.array([normal(7, step) for step in range(20_000)])
    assert (draws.mean(), draws.std(), (draws > 1.96).mean()) == pytest.approx((0, 1, 0.025), abs=0.015)


def test_k_of_one_is_the_random_strategy_and_epsilon_of_zero_is_max_first():
    for ours, same in (({"k": 1}, "random"), ({"epsilon": 0}, "max-first")):
        assert Run(seed=4, p=0.1, **ours).train().Q == Run(seed=4, p=0.1, strategy=same).train().Q


def test_measured_action_frequencies_follow_equation_1():
    world = make_world("arms", {"s": {name: [Outcome(1, prize)] for prize, name in enumerate("abc")}, "end": {}})
    visits = Run(world, k=3, seed=1).train(200_000).visits[0]
    assert visits / visits.sum() == pytest.approx([1 / 13, 3 / 13, 9 / 13], abs=0.004)


@pytest.mark.parametrize(
    ("world", "state", "action", "expected"),
    [
        ("mitchell", "4", "up", {"1": 0.7, "3": 0.15, "5": 0.15}),
        # Left and down both bump, but staying put counts once among the other states.
        ("starter", "8", "up", {"4": 0.7, "8": 0.15, "9": 0.15}),
        ("book", "10", "up", {"6": 0.7, "9": 0.15, "11": 0.15}),
    ],
)
def test_measured_mismove_frequencies(world, state, action, expected):
    run = Run(world, strategy="random", p=0.3, seed=2).seek(1_000_000)
    rows, origin = np.concatenate(list(run.rows())), run.world.state_number(state)
    rows = rows[(rows[:, STATE] == origin) & (rows[:, ACTION] == run.world.action_number(origin, action))]
    landings, counts = np.unique(rows[:, NEXT_STATE].astype(int), return_counts=True)
    found = {run.world.states[landing]: count / len(rows) for landing, count in zip(landings, counts, strict=True)}
    assert found == pytest.approx(expected, abs=0.012)
    assert rows[:, SLIPPED].mean() == pytest.approx(0.3, abs=0.012)
