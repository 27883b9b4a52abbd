import random

import networkx as nx
import pytest

from qcore import Run, load_world
from qcore.diagram import Experience, Move, infer_diagram
from qcore.diagram.exercise import true_diagram
from qcore.diagram.explore import wander
from qcore.worlds import load_log
from tests.diagram.generated import edge_set, jumpy_case, seen_whole, shuffled, small_walled_case

COMPASS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


def berkeley_moves(name):
    """The 4x3 world, with (x, y) from the bottom left, whose two exits lead to END."""
    cells = {(x, y) for x in range(4) for y in range(3)} - {(1, 1)}
    moves = []
    for x, y in sorted(cells):
        if x == 3 and y > 0:
            moves.append(Move(name((x, y)), "exit", "END", 40, 1.0, True))
            continue
        for action, (right, up) in COMPASS.items():
            landing = (x + right, y + up) if (x + right, y + up) in cells else (x, y)
            moves.append(Move(name((x, y)), action, name(landing), 40))
    return Experience(moves, [name((0, 0))])


def test_exits_that_lead_to_one_end_leave_the_grid_a_grid():
    diagram = infer_diagram(berkeley_moves(str))
    assert diagram.rule.startswith("a 3 by 4 grid, except that (3, 1) and (3, 2) exit to END; each state joins")
    assert [diagram.positions[state] for state in ("(0, 0)", "(3, 2)")] == [(0, 2), (3, 0)]
    assert edge_set(diagram.exceptions) == edge_set([("(3, 1)", "END"), ("(3, 2)", "END")])
    assert diagram.is_complete


def test_the_end_is_set_aside_whatever_the_names():
    diagram = infer_diagram(berkeley_moves(lambda cell: "qwertyuiopas"[4 * cell[1] + cell[0]]))
    assert (diagram.shape, diagram.size, diagram.flaws) == ("grid", (3, 4), 1)


def test_a_corridor_with_one_end_is_no_ring():
    moves = [Move(str(a), "go" + str(b - a), str(b), 30) for a in (1, 2, 3) for b in (a - 1, a + 1)]
    moves += [Move(state, "exit", "END", 30, terminal=True) for state in "04"]
    assert infer_diagram(Experience(moves, ["2"])).rule.startswith(
        "a line of 5 states, except that 0 and 4 exit to END"
    )


@pytest.mark.parametrize("p", [None, 0.2])
def test_the_cliff(p):
    diagram = infer_diagram(wander(Run("cliff", strategy="random", p=p, seed=1)))
    assert diagram.rule.startswith("a 4 by 12 grid, except that 10 states jump to 36; each state joins")
    assert (diagram.positions["36"], diagram.positions["47"]) == ((0, 3), (11, 3))


def test_a_log_of_the_cliff_is_final(qlearn, tmp_path):
    qlearn("--world", "cliff", "-r", "-e", 40, "--seed", 1, "--log", tmp_path / "log.csv")
    run = Run(load_log(tmp_path / "log.csv"))
    assert infer_diagram(run.seek(run.length)).rule.startswith("a 4 by 12 grid, except that 10 states jump to 36")


@pytest.mark.parametrize(("world", "size", "jumps"), [("cliff", (4, 12), 10), ("jumps", (5, 5), 2)])
def test_jumps_are_found_under_meaningless_names(world, size, jumps):
    rng = random.Random(1)
    truth = true_diagram(load_world(world))
    names = dict(zip(truth.states, map(str, rng.sample(range(1000), len(truth.states))), strict=True))
    moves = [
        Move(names[move.state], move.action[::-1], names[move.next_state], 1, 0, move.terminal) for move in truth.usual
    ]
    diagram = infer_diagram(Experience(moves, [names[truth.starts[0]]], {}, deterministic=True))
    assert (diagram.shape, sorted(diagram.size), len(diagram.exceptions)) == ("grid", sorted(size), jumps)


def test_a_two_way_jump_is_named():
    graph = nx.grid_2d_graph(4, 6)
    graph.add_edge((0, 0), (2, 4))
    graph = nx.relabel_nodes(graph, {cell: "abcdefghijklmnopqrstuvwx"[6 * cell[0] + cell[1]] for cell in graph})
    assert infer_diagram(seen_whole(graph)).rule.startswith("a 4 by 6 grid, except that a also joins q; each")


def test_most_grids_with_jumps_and_small_lattices_with_walls_are_recognised():
    jumpy = [(size, infer_diagram(seen_whole(graph))) for size, graph in map(jumpy_case, range(40))]
    assert sum((each.shape, each.size, each.flaws) == ("grid", size, 0) for size, each in jumpy) >= 38
    walled = map(small_walled_case, range(100))
    assert sum(infer_diagram(seen_whole(graph)).shape == shape for shape, graph in walled) >= 90


def test_a_cube_with_a_jump_is_not_called_a_grid():
    graph = nx.hypercube_graph(4)
    graph.add_edge((0, 0, 0, 0), (1, 1, 1, 1))
    assert infer_diagram(seen_whole(shuffled(graph, random.Random(1)))).shape in ("hypercube", "unknown")
