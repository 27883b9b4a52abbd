import json
import math
import random
from itertools import combinations

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest

from qcore import Run, load_world
from qcore.diagram import Experience, Move, Tally, exercise, experience_of, infer_diagram
from qcore.diagram.explore import explore, wander
from qcore.diagram.live import LARGE, STEPS_BETWEEN_INFERENCES, LiveDiagram
from qcore.diagram.seating import Seating
from qcore.figures.diagram import diagram_figure
from qcore.figures.diagram_files import to_dot, to_graphml, to_html
from tests.diagram.generated import (
    SHAPES,
    damage,
    edge_set,
    generated_case,
    is_recognised,
    random_graph,
    seen_whole,
    shaped_graph,
    shuffled,
    well_explored,
    world_on,
)
from tests.worlds.logs import parse_log


@pytest.mark.parametrize("p", [0, 0.2])
def test_generated_worlds_are_recognised(p):
    assert [seed for seed in range(60) if not is_recognised(seed, p)] == []


def test_no_shape_is_claimed_for_random_graphs():
    assert {
        infer_diagram(seen_whole(random_graph(seed))).shape for seed in [*range(80), 106_295, 200_383, 213_605]
    } == {"unknown"}


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"hypercube", "tree"}))
def test_positions_bear_out_the_rule_on_every_edge(shape):
    rng = random.Random(1)
    graph = shuffled(shaped_graph(shape, 5, 7, rng), rng)
    diagram = infer_diagram(seen_whole(graph))
    wraps = {"cylinder": (7, math.inf), "torus": diagram.size[::-1]}.get(shape, (math.inf, math.inf))

    def apart(one, other):
        gaps = np.abs(np.subtract(diagram.positions[one], diagram.positions[other]))
        return math.hypot(*np.minimum(gaps, wraps - gaps))

    near = [pair for pair in combinations(diagram.states, 2) if apart(*pair) < (1.5 if shape == "king" else 1.01)]
    assert (diagram.shape, edge_set(near)) == (shape, edge_set(graph.edges))


def test_the_rule_counts_rows_holes_and_walls():
    graph = nx.grid_2d_graph(5, 7)
    graph.remove_nodes_from([(1, 1), (3, 4)])
    joins = "5 rows of 7; each state joins those above, below, left and right; 2 cells not seen"
    mixed = shuffled(graph, random.Random(1))
    assert infer_diagram(seen_whole(mixed)).rule == joins
    graph.remove_edge((1, 4), (1, 5))
    assert infer_diagram(seen_whole(shuffled(graph, random.Random(1)))).rule == joins + "; 1 wall between neighbours"


@pytest.mark.parametrize("first", [0, 1])
def test_a_pattern_in_the_numbers_is_stated_and_orients_the_drawing(first):
    graph = nx.relabel_nodes(nx.grid_2d_graph(7, 4), lambda cell: 4 * cell[0] + cell[1] + first)
    diagram = infer_diagram(seen_whole(graph))
    assert diagram.rule.startswith("7 rows of 4")
    assert diagram.rule.endswith("±1, ±4")
    assert diagram.positions == {str(n + first): (n % 4, n // 4) for n in range(28)}


@pytest.mark.parametrize(
    ("graph", "shape"),
    [
        (nx.cycle_graph(4), "ring"),
        (nx.path_graph(2), "line"),
        (nx.cubical_graph(), "hypercube"),
        (nx.ladder_graph(4), "grid"),
        (nx.petersen_graph(), "unknown"),
        (nx.complete_graph(7), "unknown"),
    ],
)
def test_the_simplest_shape_wins(graph, shape):
    assert infer_diagram(seen_whole(shuffled(graph, random.Random(2)))).shape == shape


def test_an_unknown_shape_is_still_drawn_without_overlaps():
    for graph in (nx.petersen_graph(), nx.complete_bipartite_graph(3, 30), nx.random_regular_graph(3, 400, 1)):
        points = list(infer_diagram(seen_whole(graph)).positions.values())
        assert min(math.dist(*pair) for pair in combinations(points, 2)) > 0.7


@pytest.mark.parametrize("seed", range(5))
def test_mismoves_that_land_anywhere_are_told_from_edges(seed):
    rng = random.Random(seed)
    graph = shuffled(damage(shaped_graph("grid", 5, 6, rng), 2, 0, rng), rng)
    rows, state = ["state,action,next_state"], 0
    for _ in range(2500):
        action = rng.randrange(graph.degree[state])
        landing = rng.choice(list(graph)) if rng.random() < 0.2 else list(graph[state])[action]
        rows.append(f"{state},{action},{landing}")
        state = landing
    diagram = infer_diagram(Run(parse_log("\n".join(rows), "log")).seek(2500))
    assert (diagram.shape, edge_set(diagram.edges)) == ("grid", edge_set(graph.edges))
    assert sum(move.times for move in diagram.mismoves) == pytest.approx(480, abs=80)


def test_several_likely_outcomes_are_all_kept(examples):
    lake = infer_diagram(well_explored(load_world("gym:FrozenLake-v1"), None, 1))
    assert (lake.shape, lake.mismoves, lake.absorbing) == ("grid", [], ["5", "7", "11", "12", "15"])
    assert {move.next_state for move in lake.usual if move[:2] == ("9", "down")} == {"8", "10", "13"}
    racing = infer_diagram(well_explored(load_world(examples / "racing.csv"), None, 1, tries=300))
    assert (len(racing.usual), racing.mismoves) == (6, [])


def test_thin_evidence_says_so_far_and_lists_what_is_untried():
    run = Run(strategy="max-first", seed=1).train(100)
    diagram = infer_diagram(run)
    assert diagram.rule.startswith("so far")
    for state, actions in diagram.untried.items():
        assert [a for a, n in zip(run.Q[state], run.visits[int(state)], strict=False) if n == 0] == actions
    truth = exercise.true_diagram(run.world)
    assert len(exercise.missed_edges(diagram, truth)) == 49 - len(diagram.edges) > 0
    assert infer_diagram(run.seek(0)).shape == "unknown"


def test_partial_exploration_never_claims_an_edge_that_is_not_there():
    for seed in range(30):
        _, graph, world = generated_case(seed)
        diagram = infer_diagram(Run(world, strategy="random", p=0.2 * (seed % 2), seed=seed).seek(150))
        assert edge_set(diagram.edges) <= edge_set(graph.edges)
        assert len(set(diagram.positions.values())) == len(diagram.states)


@pytest.mark.parametrize("p", [None, 0.2])
def test_exploring_tries_everything_even_under_max_first(p):
    run = Run(strategy="max-first", p=p, seed=1).train(20)
    assert explore(run)
    assert run.visits[run.world.legal].min() > 0
    assert infer_diagram(run).rule == "5 rows of 6; each state joins those above, below, left and right"


def test_states_keep_their_places_as_others_arrive():
    run, seating, seen = Run("mystery:2", strategy="random", seed=1), Seating(), []
    for _ in range(120):
        run.step()
        seating.make_room(run, infer_diagram(run))
        seen.append((seating.tangled, seating.arranged))
    assert all(each == seen[0] for each in seen)


def test_hints_and_guesses():
    truth = exercise.true_diagram(load_world("mystery"))
    degrees, corners, shape = exercise.hints(truth)
    assert "4 have 2, 14 have 3, 12 have 4" in degrees
    assert "10, 12, 14, 23" in corners
    assert "square grid" in shape
    assert [
        exercise.mark_guess(*guess, truth)[0] for guess in (("torus", (5, 6)), ("grid", (6, 5)), ("grid", (6, 6)))
    ] == ["✗", "✓", "I"]


def test_exports_keep_names_as_text():
    names = ["<a href=z>", '![x](y)"\\', "=1+1 &amp;"]
    diagram = infer_diagram(Experience([Move(a, "<b>", b) for a, b in combinations(names, 2)], names[:1]))
    assert set(nx.parse_graphml(to_graphml(diagram))) == set(names)
    assert '"![x](y)\\"\\\\" -- "=1+1 &amp;amp;"' in to_dot(diagram)
    assert "<a href=z>" not in to_html(diagram)
    assert "<a href" not in json.dumps(go.Figure(diagram_figure(diagram)).to_dict()["data"])


@pytest.mark.parametrize("seed", range(40))
def test_a_few_walls_neither_wrap_a_grid_nor_enlarge_it(seed):
    rng = random.Random(seed)
    rows, columns = rng.randint(3, 5), rng.randint(5, 9)
    diagram = infer_diagram(seen_whole(shuffled(damage(shaped_graph("grid", rows, columns, rng), 0, 3, rng), rng)))
    assert (diagram.shape, diagram.size) == ("grid", (rows, columns))


@pytest.mark.parametrize("variant", [20, 25])
def test_heavy_noise_loses_no_edge(variant):
    world = load_world(f"mystery:{variant}")
    diagram = infer_diagram(wander(Run(world, strategy="random", p=0.4, seed=1)))
    assert diagram.edges == exercise.true_diagram(world).edges


def test_a_large_damaged_grid():
    rng = random.Random(5)
    graph = shuffled(damage(shaped_graph("grid", 30, 30, rng), 25, 10, rng), rng)
    assert infer_diagram(well_explored(world_on(graph, rng), 0, 1, tries=1)).size == (30, 30)


@pytest.mark.parametrize(("world", "p"), [("mystery", None), ("mystery:2", 0.2), ("cliff", None)])
def test_a_live_diagram_is_always_the_one_inferred_afresh(world, p):
    run, rng = Run(world, strategy="random", p=p, seed=1), random.Random(1)
    live = LiveDiagram(run)
    for _ in range(60):
        run.seek(max(0, run.steps + rng.choice([0, 1, 1, 1, 150, -40, 2500, -1200])))
        assert live.at(run) == infer_diagram(run)


def wide_open_run(p):
    rng = random.Random(1)
    return Run(world_on(shaped_graph("grid", 60, 60, rng), rng), strategy="random", p=p, seed=1).seek(20_000)


@pytest.mark.parametrize("p", [None, 0.1])
def test_between_inferences_a_large_diagram_has_every_move_and_says_when_its_rule_is_from(p):
    run = wide_open_run(p)
    live = LiveDiagram(run)
    first = live.at(run)
    assert len(first.usual) > LARGE
    for steps in (1, STEPS_BETWEEN_INFERENCES - 1, -1):
        shown, afresh = live.at(run.seek(run.steps + steps)), infer_diagram(run)
        assert sorted(shown.usual + shown.mismoves) == sorted(afresh.usual + afresh.mismoves)
        assert (shown.states, shown.untried, shown.positions.keys()) == (
            afresh.states,
            afresh.untried,
            {*afresh.states},
        )
        assert p or set(shown.edges) == set(afresh.edges)
    assert len(shown.states) > len(first.states)
    assert shown.rule == f"{first.rule} (as inferred at step 20,000)"
    assert live.at(run.seek(run.steps + 2)) == infer_diagram(run)


def test_going_back_counts_only_the_latest_steps_again(monkeypatch):
    run = Run("mystery", p=0.1, seed=1).seek(6000)
    tally, counted = Tally(run), []
    tally.catch_up(run)
    add = Tally.add
    monkeypatch.setattr(Tally, "add", lambda self, rows: (counted.append(len(rows)), add(self, rows)))
    tally.catch_up(run.back())
    assert sum(counted) == 999
    assert tally.experience() == experience_of(run)
    run.seek(4000).step("0")
    tally.catch_up(run.seek(6000))
    assert tally.experience() == experience_of(run)
