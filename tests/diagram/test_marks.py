import itertools
import random

import networkx as nx
import pytest

from qcore import Run, load_world
from qcore.diagram import Experience, Move, experience_of, infer_diagram
from qcore.diagram.exercise import true_diagram
from qcore.diagram.explore import explore
from qcore.diagram.guesses import mark_guess
from qcore.worlds import load_log
from tests.diagram.generated import explored, first_final, is_false, noisy_case, seen_whole, shuffled


def truth(name):
    return true_diagram(load_world(name))


def logged(qlearn, path, *flags):
    qlearn(*flags, "--log", path)
    run = Run(load_log(path))
    return infer_diagram(run.seek(run.length))


def test_an_incomplete_log_says_what_it_cannot_show(qlearn, tmp_path):
    seen = logged(qlearn, tmp_path / "w.csv", "--world", "mystery", "-w", "-d", "-k", 2, "-e", 100, "--seed", 4)
    assert seen.rule.startswith("so far, 4 rows of 6")
    for size in ((5, 6), (4, 6), (0, 0)):
        assert mark_guess("grid", size, seen).startswith("? The log cannot show yet whether it is a square grid")
    for guess in (("grid", (2, 15)), ("grid", (4, 4)), ("tree", (0, 0)), ("honeycomb", (0, 0))):
        assert mark_guess(*guess, seen).startswith("✗ The moves seen so far already rule out")


def test_a_thorough_log_is_final_and_a_greedy_one_is_not(qlearn, tmp_path):
    thorough = logged(qlearn, tmp_path / "r.csv", "-r", "-e", 1000, "--seed", 1)
    assert mark_guess("grid", (5, 6), thorough) == "✓ Right: a square grid, 5 by 6."
    one_route = [Move(str(state), "ab"[state % 2], str(state + 1), 500, terminal=state == 29) for state in range(30)]
    assert infer_diagram(Experience(one_route, ["0"])).rule.startswith("so far, a line")


@pytest.mark.parametrize("variant", range(1, 21))
def test_no_part_of_a_world_rules_out_the_truth(variant):
    whole = truth(f"mystery:{variant}")
    size = whole.size if len(whole.size) == 2 else (0, 0)
    for steps in (15, 60, 200):
        seen = infer_diagram(Run(f"mystery:{variant}", strategy="random", seed=variant).seek(steps))
        assert mark_guess(whole.shape, size, seen)[0] == ("✓" if seen.is_complete else "?")


@pytest.mark.parametrize(("world", "size"), [("cliff", (4, 12)), ("jumps", (5, 5))])
def test_jumps_that_a_short_log_cannot_tell_do_not_rule_out_the_grid(world, size):
    for seed, steps in itertools.product(range(6), (1, 30, 80, 200)):
        seen = experience_of(Run(world, strategy="random", seed=seed).seek(steps))
        assert mark_guess("grid", size, infer_diagram(Experience(seen.moves, seen.starts)))[0] == "?"


def test_a_cylinder_wraps_one_way_and_a_hypercube_is_a_torus():
    cylinder, cube = truth("mystery:6"), truth("mystery:9")
    assert mark_guess("cylinder", (5, 8), cylinder) == "✓ Right: a cylinder, 5 by 8."
    assert mark_guess("cylinder", (8, 5), cylinder).startswith("It is a cylinder, but not 8 by 5.")
    assert mark_guess("torus", (4, 4), cube) == "✓ Right: a torus, 4 by 4. It is the same graph as a cube or hypercube."
    assert mark_guess("torus", (0, 0), cube).startswith("✓")
    assert mark_guess("grid", (4, 4), cube).startswith("✗")


def product_graph(shape, rows, columns):
    down = nx.cycle_graph(rows) if shape == "torus" else nx.path_graph(rows)
    across = nx.cycle_graph(columns) if shape in ("cylinder", "torus") else nx.path_graph(columns)
    graph = (nx.strong_product if shape == "king" else nx.cartesian_product)(down, across)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph


@pytest.mark.parametrize("states", [8, 12, 16])
def test_a_guess_is_right_exactly_when_it_is_the_same_graph(states):
    sizes = [(rows, states // rows) for rows in range(1, states + 1) if states % rows == 0]
    graphs = {
        (shape, size): product_graph(shape, *size) for shape in ("grid", "king", "cylinder", "torus") for size in sizes
    }
    diagrams = {name: infer_diagram(seen_whole(shuffled(graph, random.Random(1)))) for name, graph in graphs.items()}
    for guess, true in itertools.product(graphs, repeat=2):
        is_right = mark_guess(*guess, diagrams[true]).startswith("✓")
        assert is_right == nx.is_isomorphic(graphs[guess], graphs[true]), (guess, true)


def test_the_cliff_is_marked_as_its_grid():
    assert [mark_guess("grid", size, truth("cliff"))[0] for size in ((4, 12), (3, 12), (5, 12))] == ["✓", "I", "I"]


@pytest.mark.parametrize(("world", "seed", "p"), [("mystery", 11, 0.3), ("mystery:4", 1, 0.5)])
def test_exploring_under_noise_claims_no_wall(world, seed, p):
    run = Run(world, seed=seed, p=p)
    assert explore(run)
    assert infer_diagram(run).rule == truth(world).rule


@pytest.mark.parametrize("way", [explored, first_final])
def test_final_rules_are_true_at_heavy_noise(way):
    for seed in range(40, 50):
        world, p = noisy_case(seed)
        diagram = way(world, p, seed)
        assert (p, diagram.is_complete, is_false(diagram, world)) == (0.5, True, False)


@pytest.mark.parametrize(("tries", "deterministic", "final"), [(1, True, True), (11, False, False), (12, False, True)])
def test_the_tries_needed_follow_from_the_risk(tries, deterministic, final):
    """With four actions, 4 / 2**12 is the first chance under 1 in 1,000 that a usual outcome never came up."""
    moves = [Move(state, action, landing, tries) for state, action, landing in ("axb", "bxa", "byc", "cxb")]
    experience = Experience(moves, ["a"], {"a": "x", "b": "xy", "c": "x"}, deterministic)
    assert infer_diagram(experience).is_complete == final
