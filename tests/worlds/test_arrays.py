"""Worlds and logs are worked on as arrays. These compare that with the same work done a row at a time."""

import math
import random

import numpy as np
import pytest

from qcore import InputError
from qcore.runtime.grouping import groups_of
from qcore.text.sheet import format_rows
from qcore.worlds.build import make_world
from qcore.worlds.formats.table_file import parse_table
from qcore.worlds.script import Script
from qcore.worlds.transitions import ACTION, REWARD, STATE, TERMINAL
from qcore.worlds.world import Outcome


@pytest.mark.parametrize("seed", range(20))
def test_groups_are_numbered_as_a_dictionary_would_meet_them(seed):
    rng = np.random.default_rng(seed)
    pools = [[0, 1, 2], [True, False], [-1, 5], [0.5, -0.0, 0.0], [3, 2**31 - 1], [7, 2**62]]
    columns = [rng.choice(pools[place], 60) for place in rng.integers(len(pools), size=rng.integers(1, 7))]
    numbers = {}
    expected = [numbers.setdefault(row, len(numbers)) for row in zip(*columns, strict=True)]
    groups = groups_of(*columns)
    assert groups.of_row.tolist() == expected
    assert groups.first_rows.tolist() == [expected.index(number) for number in numbers.values()]


def test_a_script_is_indexed_as_its_rows_are():
    rows = np.array([[199_999, 99, 0, 0.1, 0, 1, 1], [0, 0, 5, -1e12, 1, 0, 2]])
    script = Script.from_rows(rows)
    for key in (0, slice(1), rows[:, TERMINAL] > 0, (-1, REWARD), np.s_[:, STATE], np.s_[:, :4], (0, [STATE, ACTION])):
        assert np.array_equal(script[key], rows[key])
    twin = script.copy()
    assert twin == script
    twin[:, REWARD] = [1, 2]
    assert (twin != script, script[0, REWARD]) == (True, 0.1)


def random_dynamics(rng):
    """Outcomes repeat, some cannot happen, and the chances miss 1 by a little."""

    def outcomes():
        shares = [1, *rng.choices([0, 1, 3], k=rng.randrange(5))]
        return [
            Outcome(rng.randrange(4), rng.choice([1.0, 2.0]), False, round(share / sum(shares), rng.choice([6, 17])))
            for share in shares
        ]

    return {str(state): {action: outcomes() for action in rng.sample("abc", rng.randint(1, 3))} for state in range(4)}


def merged(outcomes):
    chances = {}
    for outcome in outcomes:
        if outcome.probability:
            chances[outcome[:3]] = chances.get(outcome[:3], 0) + outcome.probability
    total = math.fsum(chances.values())
    scale = 1 if abs(total - 1) < 1e-12 and len(chances) > 1 else total
    return tuple(Outcome(*key, chance / scale) for key, chance in chances.items())


@pytest.mark.parametrize("seed", range(30))
def test_like_outcomes_are_merged_and_rescaled_to_the_bit(seed):
    dynamics = random_dynamics(random.Random(seed))
    world = make_world("w", dynamics)
    assert world.outcomes == tuple(tuple(map(merged, row.values())) for row in dynamics.values())
    assert world.outcomes[-1] == world.outcomes[3]


@pytest.mark.parametrize("seed", range(30))
def test_a_tables_rows_may_come_in_any_order(seed):
    rng = random.Random(seed)
    rows = [
        (state, action, outcome.next_state, outcome.reward, outcome.probability)
        for state, actions in random_dynamics(rng).items()
        for action, outcomes in actions.items()
        for outcome in outcomes
    ]
    rng.shuffle(rows)
    dynamics = {str(state): {} for state in range(4)}
    for state, action, landing, reward, chance in rows:
        dynamics[state].setdefault(action, []).append(Outcome(landing, reward, False, chance))
    world = parse_table(format_rows([("state", "action", "next_state", "reward", "probability"), *rows]), "w")
    assert world.behaves_like(make_world("w", dynamics, [(int(rows[0][0]), 1.0)]))


def test_wrong_totals_are_reported_at_the_first_such_line():
    text = "state,action,next_state,reward,probability\n0,a,1,1,1\n1,b,0,1,0.5\n0,c,1,1,0.25\n"
    with pytest.raises(InputError, match=r"Line 3: the probabilities of state '1', action 'b' add up to 0.5,"):
        parse_table(text, "w")
