import numpy as np
import pytest

from qcore import InputError, load_world, solve
from qcore.planning.dynamics import evenly
from qcore.planning.policies import format_policy, mapping_chances, policy_chances

# mitchell is 0 1 2 over 3 4 5. It starts in 3 and ends in 2.
WAY = "state,action\n3,up\n0,right\n1,right\n"


def named(text, world="mitchell", p=0.0):
    world = load_world(world)
    return world.named_q(policy_chances(world, text, 0.9, p))


def test_named_policies():
    assert named("random")["4"] == {"up": 1 / 3, "left": 1 / 3, "right": 1 / 3}
    assert named(" Optimal")["4"] == {"up": 0.5, "left": 0, "right": 0.5}
    assert named("random")["2"] == {}


def test_states_out_of_reach_act_at_random():
    assert named(WAY)["3"] == {"up": 1, "right": 0}
    assert named(WAY)["5"] == {"up": 0.5, "left": 0.5}


def test_rows_without_a_probability_share_the_rest():
    chances = named("s;a;prob\n3;Up;\n0;right;3/4\n0;down;25%\n1.0;right;0,5\n1;left;\n1;down;\n4;up;\n")
    assert chances["0"] == {"down": 0.25, "right": 0.75}
    assert chances["1"] == {"down": 0.25, "left": 0.25, "right": 0.5}


def test_compass_names_stand_for_a_grids_moves():
    assert named("state,action\n3,north\n0,E\n1,→\n") == named(WAY)


def test_a_state_with_one_action_needs_no_row():
    rows = "".join(f"{state},right\n" for state in (0, 1, 2, 4, 6, 8, 9, 10, 11))
    assert named("state,action\n" + rows, "aima", 0.2)["3"] == {"exit": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("greedy", "no policy 'greedy'. Choose random, optimal"),
        ("policy.csv", "no policy 'policy.csv'"),
        ("state,action\n", "no rows"),
        (WAY + "9,up\n", "Line 5: mitchell has no state '9'"),
        (WAY + "5,fly\n", "Line 5: State '5' has no action 'fly'"),
        (WAY + "3,up\n", "Line 5: State '3' lists action 'up' twice"),
        (WAY + "3,right\n", "can reach state 4, but gives no action"),
        ("state,action,probability\n3,up,0.5\n3,right,0.4\n", "Line 2: .* state '3' add up to 0.9, not 1"),
        ("state,action,probability\n3,up,1.5\n3,right,-0.5\n", "Line 2: probability must be .* from 0 to 1"),
    ],
)
def test_bad_policies_are_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        named(text)


def test_mismoves_reach_more_states():
    with pytest.raises(InputError, match="can reach state 4,"):
        named(WAY, p=0.1)


@pytest.mark.parametrize("name", ["mitchell", "aima", "cliff"])
def test_a_written_policy_reads_back_exactly(name):
    world = load_world(name)
    weights = np.random.default_rng(1).random(world.legal.shape) * world.legal
    uneven = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    for chances in (uneven, evenly(world.legal), evenly(solve(world).optimal)):
        assert np.array_equal(policy_chances(world, format_policy(world, chances), 0.9, 0), chances)
    assert format_policy(world, evenly(world.legal)).startswith("state,action\n")


def test_mappings():
    world = load_world("mitchell")
    chances = mapping_chances(world, {3: "up", "0": ["right", "down"], 1: {"right": 1}, 2: []}, 0)
    assert world.named_q(chances)["0"] == {"down": 0.5, "right": 0.5}
    with pytest.raises(InputError, match=r"policy\['3'\]: probability must be"):
        mapping_chances(world, {3: {"up": "often"}}, 0)
