"""How often, and how fast, the state diagram comes out right."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import networkx as nx

from benchmarks.common import Result, limit_result, seconds
from qcore.diagram import infer_diagram
from tests.diagram import generated
from tests.diagram.generated import SHAPES, damage, is_recognised, random_graph, seen_whole, shaped_graph, shuffled

# The tests, and all tuning of the inference, use seeds below 300,000.
_SEEDS = range(300_000, 301_000)
_NOISY_SEEDS = range(300_000, 303_000)


def measure(_folder: Path) -> Iterator[Result]:
    for p in (0, 0.2):
        right = sum(is_recognised(seed, p) for seed in _SEEDS)
        what = f"Right shape and exact edges in generated worlds, p = {p}"
        yield Result(what, f"{right:,} of {len(_SEEDS):,}", target="≥ 99%", met=right >= 0.99 * len(_SEEDS))
    claimed = sum(infer_diagram(seen_whole(random_graph(seed))).shape != "unknown" for seed in _SEEDS)
    yield Result("Shapes claimed for random graphs", f"{claimed} of {len(_SEEDS):,}", target="none", met=claimed == 0)
    yield from _real_grids()
    yield from _final_rules()
    rng = random.Random(_SEEDS[0])
    for side, limit in ((10, 0.2), (50, 3)):
        graphs = [nx.random_regular_graph(4, side**2, rng)]
        for shape in SHAPES:
            graphs += [
                shaped_graph(shape, side, side, rng),
                damage(shaped_graph(shape, side, side, rng), side // 2, side // 4, rng),
            ]
        slowest = max(seconds(partial(infer_diagram, seen_whole(shuffled(graph, rng))), 1) for graph in graphs)
        yield limit_result(f"Slowest of {len(graphs)} diagrams of about {side**2:,} states", slowest, limit, "s")
    awkward = [nx.random_regular_graph(3, 10_000, rng), nx.complete_graph(100), nx.grid_graph([21, 21, 21])]
    slowest = max(seconds(partial(infer_diagram, seen_whole(shuffled(graph, rng))), 1) for graph in awkward)
    yield Result("Slowest of 3 shapeless graphs at the limits on states and actions", f"{slowest:.3g} s")


def _real_grids() -> Iterator[Result]:
    walled = map(generated.small_walled_case, _SEEDS)
    right = sum(infer_diagram(seen_whole(graph)).shape == shape for shape, graph in walled)
    yield Result("Right shape in lattices of 8 to 20 states with 1 to 3 walls", f"{right:,} of {len(_SEEDS):,}")
    right = 0
    for size, graph in map(generated.jumpy_case, _SEEDS):
        diagram = infer_diagram(seen_whole(graph))
        right += (diagram.shape, diagram.size, diagram.flaws) == ("grid", size, 0)
    yield Result("Right size in shuffled grids with 1 to 3 jumps", f"{right:,} of {len(_SEEDS):,}")


def _final_rules() -> Iterator[Result]:
    for name, way in (("wandering", generated.first_final), ("Explore", generated.explored)):
        final = false = 0
        for seed in _NOISY_SEEDS:
            world, p = generated.noisy_case(seed)
            diagram = way(world, p, seed)
            final += diagram.is_complete
            false += generated.is_false(diagram, world)
        what = f"False final rules in {len(_NOISY_SEEDS):,} hidden worlds, p = 0.1 to 0.5, by {name}"
        yield Result(what, f"{false} of {final:,}", target="≤ 1 in 1,000", met=1000 * false <= final)
