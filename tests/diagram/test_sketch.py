import cmath
import math
import os
import random
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest

from qcore import InputError, Run, load_world
from qcore.diagram import Experience, Move, infer_diagram, sketch
from qcore.diagram.crossings import tangle_of
from qcore.diagram.exercise import true_diagram
from qcore.diagram.sketch_marks import mark_sketch, next_placement
from qcore.figures.diagram import diagram_figure
from qcore.figures.diagram_files import to_dot
from qcore.figures.diagram_svg import svg_file
from qcore.figures.short_names import short_names
from qcore.worlds.shapes import circle_point
from tests.diagram.generated import seen_whole

SVG = "{http://www.w3.org/2000/svg}"


def truth(variant):
    return true_diagram(load_world(f"mystery:{variant}"))


def tangle(diagram):
    size = len(diagram.states)
    return {state: circle_point(place / size, max(2, 0.15 * size)) for place, state in enumerate(diagram.states)}


def by_hand(positions, rng):
    """Turned, perhaps mirrored, enlarged, moved, and nowhere exact."""
    turn, mirror, drawn = cmath.rect(rng.uniform(1, 1.5), rng.uniform(0, 7)), rng.choice([1, -1]), {}
    for state, (x, y) in positions.items():
        point = complex(x, mirror * y) * turn + cmath.rect(0.12, rng.uniform(0, 7)) + 5
        drawn[state] = point.real, point.imag
    return drawn


def test_an_arrangement_is_a_short_text():
    text = sketch.format_sketch({"b": (1, -0.5), "a": (0.5, math.sqrt(3) / 2)}, ["a", "b"])
    assert (text, sketch.parse_sketch(text)) == ("1:100,-50_0:50,87", {1: (1, -0.5), 0: (0.5, 0.87)})
    with pytest.raises(InputError, match="damaged at"):
        sketch.parse_sketch(text[:-3])


def test_snapping_dropping_and_nudging():
    assert sketch.snapped((1.4, -0.6), "square") == (1, -1)
    assert sketch.snapped((1.4, 0.6), "triangular") == pytest.approx((1.5, 0.866), abs=0.001)
    assert sketch.snapped((1.4, 1e9), "none") == (1.4, 999)
    shown = {"a": (0, 0), "b": (1, 0)}
    assert sketch.dropped(shown, "a", (1, 0)) == {"a": (1, 0), "b": (0, 0)}
    assert sketch.nudged(shown, "a", (1, 0), "square") == (2, 0)
    below = sketch.nudged(shown, "a", (0, 1), "triangular")
    assert sketch.nudged(shown | {"a": below}, "a", (0, -1), "triangular") == (0, 0)


@pytest.mark.parametrize("size", range(4, 9))
def test_a_complete_graph_on_a_circle_has_one_crossing_for_any_four_states(size):
    places = {str(state): circle_point(state / size, 9) for state in range(size)}
    assert tangle_of(places, list(combinations(places, 2))).crossings == math.comb(size, 4)


def test_an_edge_through_a_state_is_told_from_a_crossing():
    found = tangle_of({"a": (0, 0), "b": (1, 0), "c": (2, 0), "d": (1, 1)}, [("a", "c"), ("b", "d")])
    assert (found.crossings, found.covered, found.overlaps) == (0, [("a", "c")], 0)


@pytest.mark.parametrize("variant", range(1, 21))
def test_the_right_arrangement_passes_however_it_is_turned_and_a_swap_fails(variant):
    model, rng = truth(variant), random.Random(variant)
    drawn = by_hand(model.positions, rng)
    assert mark_sketch(drawn, model, model).startswith("✓")
    assert mark_sketch(tangle(model), model, model).startswith("✗")
    inner = [state for state, degree in model.graph.degree if degree > 1]
    one, other = max(combinations(inner, 2), key=lambda pair: math.dist(*map(drawn.get, pair)))
    assert mark_sketch(drawn | {one: drawn[other], other: drawn[one]}, model, model).startswith("✗")


@pytest.mark.parametrize("variant", range(1, 21))
def test_hints_alone_finish_it_and_each_places_one_more(variant):
    model, moved = truth(variant), {}
    while placement := next_placement(tangle(model) | moved, moved, model, model):
        assert placement[0] not in moved
        moved[placement[0]] = placement[1]
    assert (len(moved), mark_sketch(moved, model, model)[0]) == (len(model.states), "✓")


def test_a_hint_goes_on_from_the_students_own_corner():
    model = truth(0)
    turned = {state: (10 - y, 3 + x) for state, (x, y) in model.positions.items()}
    own = {state: place for state, place in turned.items() if place[0] > 8 and place[1] < 5}
    state, place = next_placement(tangle(model) | own, own, model, model)
    assert state not in own
    assert place == pytest.approx(turned[state])


def test_a_torus_may_be_cut_anywhere_and_a_hypercube_drawn_as_one():
    torus = truth(8)
    rows, columns = torus.size
    cut = {state: ((x + 2) % columns, (y + 1) % rows) for state, (x, y) in torus.positions.items()}
    assert mark_sketch(cut, torus, torus).startswith("✓")
    cube = truth(9)
    cells = nx.vf2pp_isomorphism(cube.graph, nx.grid_2d_graph(4, 4, periodic=True))
    assert mark_sketch(cells, cube, cube).startswith("✓")


def test_a_cylinder_may_be_drawn_as_rings():
    model = truth(6)
    rings = {state: circle_point(x / model.size[1], 2 + y) for state, (x, y) in model.positions.items()}
    assert mark_sketch(rings, model, model).startswith("✓")


def test_untangled_is_not_yet_a_grid_and_part_of_a_world_is_only_right_so_far():
    model = truth(0)
    fanned = {state: (x * (1 + y * y / 4), y) for state, (x, y) in model.positions.items()}
    assert mark_sketch(fanned, model, model).startswith("✗ Untangled, but not yet regular")
    seen = infer_diagram(Run("mystery", strategy="random", seed=1).seek(60))
    assert mark_sketch(model.positions, seen, model).startswith("? Right so far")


def test_long_names_stay_distinct():
    assert short_names(["position_0_0", "position_2_3", "END"]) == {
        "END": "END",
        "position_0_0": "…0_0",
        "position_2_3": "…2_3",
    }
    rng = random.Random(1)
    for _ in range(200):
        names = {"".join(rng.choices(["aaaaaaa", "b", "1", "_"], k=rng.randint(1, 8))) for _ in range(30)}
        short = short_names(names)
        assert (len(set(short.values())), max(map(len, short.values())) <= 9) == (len(names), True)


def test_a_large_figure_keeps_its_start():
    figure = diagram_figure(infer_diagram(seen_whole(nx.grid_2d_graph(20, 20))))
    assert [trace["text"] for trace in figure["data"] if trace["name"] == "starts"] == [["S"]]


AWKWARD = ["<a href=z>", 'say "\\N"\\', "=1+1 &amp;", "迷路"]


def awkward_diagram():
    return infer_diagram(Experience([Move(a, "<b>", b) for a, b in combinations(AWKWARD, 2)], AWKWARD[:1]))


def test_names_stay_text_in_the_svg():
    titles = ElementTree.fromstring(svg_file(awkward_diagram())).iter(SVG + "title")
    assert {title.text.splitlines()[0] for title in titles} == {f"State {name}" for name in AWKWARD}


@pytest.mark.skipif(not (os.environ.get("CI") or shutil.which("dot")), reason="needs Graphviz")
@pytest.mark.parametrize("make", [awkward_diagram, lambda: truth(0)])
def test_graphviz_draws_the_dot_export_as_it_was_arranged(make):
    diagram = make()
    drawn = subprocess.run(["dot", "-Tsvg"], input=to_dot(diagram).encode(), capture_output=True, check=True)
    groups = list(ElementTree.fromstring(drawn.stdout).iter(SVG + "g"))
    circles = {g.find(SVG + "text").text: g.find(SVG + "ellipse").attrib for g in groups if g.get("class") == "node"}
    assert (drawn.stderr, set(circles)) == (b"", set(diagram.states))
    assert sum(group.get("class") == "edge" for group in groups) == len(diagram.edges)
    centres = {state: (float(circle["cx"]), float(circle["cy"])) for state, circle in circles.items()}
    first, second = diagram.states[:2]
    scale = math.dist(centres[first], centres[second]) / math.dist(diagram.positions[first], diagram.positions[second])
    for one, other in combinations(diagram.states, 2):
        apart = math.dist(centres[one], centres[other])
        assert apart == pytest.approx(scale * math.dist(diagram.positions[one], diagram.positions[other]), rel=0.02)
        assert apart > float(circles[one]["rx"]) + float(circles[other]["rx"])
