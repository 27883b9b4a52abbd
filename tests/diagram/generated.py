"""Worlds of known shape, built with networkx so that they share nothing with the product's own.

The benchmarks use these too.
"""

import functools
import math
import random
from collections import Counter

import networkx as nx

from qcore import Run, limits, load_world
from qcore.diagram import Experience, Move, Tally, infer_diagram
from qcore.diagram.exercise import true_diagram
from qcore.diagram.explore import is_exhausted, steer
from qcore.worlds.build import make_world
from qcore.worlds.world import Outcome

SHAPES = ("line", "ring", "grid", "king", "triangular", "honeycomb", "cylinder", "torus", "hypercube", "tree")


def shaped_graph(shape, rows, columns, rng):
    path, cycle, size = nx.path_graph, nx.cycle_graph, rows * columns
    makers = {
        "line": lambda: path(size),
        "ring": lambda: cycle(size),
        "grid": lambda: nx.grid_2d_graph(rows, columns),
        "king": lambda: nx.strong_product(path(rows), path(columns)),
        "triangular": lambda: nx.triangular_lattice_graph(rows - 1, 2 * columns - 2),
        "honeycomb": lambda: nx.hexagonal_lattice_graph(max(2, columns // 2 - 1), max(2, rows - 1)),
        "cylinder": lambda: nx.cartesian_product(path(rows), cycle(columns)),
        "torus": lambda: nx.cartesian_product(cycle(rows), cycle(columns + (rows == columns == 4))),
        "hypercube": lambda: nx.hypercube_graph(max(3, size.bit_length() - 1)),
        "tree": lambda: nx.Graph([(0, 1), (0, 2), (0, 3), *((n, rng.randrange(n)) for n in range(4, size))]),
    }
    return nx.convert_node_labels_to_integers(makers[shape]())


def damage(graph, holes, walls, rng):
    """Take out states and edges, as long as the rest stays in one piece."""
    for count, choose, remove in ((holes, graph.nodes, "remove_node"), (walls, graph.edges, "remove_edge")):
        for _ in range(count):
            victim = rng.choice(list(choose))
            arguments = victim if isinstance(victim, tuple) else (victim,)
            trial = graph.copy()
            getattr(trial, remove)(*arguments)
            if nx.is_connected(trial):
                getattr(graph, remove)(*arguments)
    return graph


def shuffled(graph, rng):
    return nx.relabel_nodes(graph, dict(zip(graph, rng.sample(range(len(graph)), len(graph)), strict=True)))


def world_on(graph, rng):
    """Shuffled actions, and one to three absorbing states that hide no edge."""
    start, absorbing = rng.choice(list(graph)), set()
    wanted = rng.randint(1, 3)
    for state in rng.sample(list(graph), len(graph)):
        rest = graph.subgraph(graph.nodes - absorbing - {state})
        if len(absorbing) < wanted and state != start and not absorbing & set(graph[state]) and nx.is_connected(rest):
            absorbing.add(state)
    dynamics = {
        str(state): {
            str(action): [Outcome(other, float(other in absorbing))]
            for action, other in enumerate(rng.sample(list(graph[state]), graph.degree[state]))
            if state not in absorbing
        }
        for state in range(len(graph))
    }
    return make_world("generated", dynamics, [(start, 1.0)])


def generated_case(seed):
    rng = random.Random(seed)
    shape = SHAPES[seed % len(SHAPES)]
    small = shape in ("line", "ring", "tree")
    graph = shaped_graph(shape, rng.randint(3, 5 if small else 9), rng.randint(4, 6 if small else 10), rng)
    if not small and len(graph) >= 20:
        damage(graph, rng.randint(0, len(graph) // 12), rng.choice([0, 0, 1 + len(graph) // 25]), rng)
    graph = shuffled(graph, rng)
    return shape, graph, world_on(graph, rng)


def well_explored(world, p, seed, tries=25):
    run = Run(world, strategy="random", p=p, seed=seed)
    while run.visits[world.legal].min() < tries and run.steps < 20_000_000:
        run.seek(2 * run.steps + 5000)
    return run


def edge_set(edges):
    return {frozenset(map(str, edge)) for edge in edges}


def is_recognised(seed, p):
    shape, graph, world = generated_case(seed)
    diagram = infer_diagram(well_explored(world, p, seed))
    return diagram.shape == shape and edge_set(diagram.edges) == edge_set(graph.edges)


def seen_whole(graph, rng=None):
    """The experience of having taken every edge both ways, many times."""
    rng = rng or random.Random(0)
    moves = [
        Move(str(state), str(action), str(other), 20)
        for state in graph
        for action, other in enumerate(rng.sample(list(graph[state]), graph.degree[state]))
    ]
    return Experience(moves, [moves[0].state])


def random_graph(seed):
    """Connected, three or more edges beyond a tree (sparser ones can be grids), and not a true cylinder."""
    rng = random.Random(seed)
    size = rng.randint(12, 100)
    makers = [
        lambda: nx.gnm_random_graph(size, int(size * rng.uniform(1.15, 3)), rng),
        lambda: nx.random_regular_graph(rng.choice([3, 4]), size // 2 * 2, rng),
        lambda: nx.barabasi_albert_graph(size, 2, rng),
        lambda: nx.Graph(
            [
                *nx.random_labeled_tree(size, seed=rng).edges,
                *(rng.sample(range(size), 2) for _ in range(rng.randint(3, 9))),
            ]
        ),
    ]
    while True:
        graph = makers[seed % len(makers)]()
        graph = graph.subgraph(max(nx.connected_components(graph), key=len))
        is_cylinder = len(graph) <= 20 and nx.is_isomorphic(graph, nx.circular_ladder_graph(len(graph) // 2))
        if len(graph) >= 12 and graph.number_of_edges() >= len(graph) + 2 and not is_cylinder:
            return shuffled(graph, rng)


class Dice:
    """A walker that only samples the world's table, many times quicker than a run that is forced at every step."""

    def __init__(self, world, p, seed):
        self.world, self.p, self.rng, self.counts = world, p, random.Random(seed), Counter()
        self.state = self.start = world.states[world.starts[0][0]]
        self.outcomes = functools.cache(world.outcomes_under)

    def actions(self, state):
        return self.world.actions[self.world.state_number(state)]

    def take(self, action):
        outcomes = self.outcomes(self.p, self.world.state_number(self.state), self.actions(self.state).index(action))
        [outcome] = self.rng.choices(outcomes, [each.probability for each in outcomes])
        move = Move(self.state, action, self.world.states[outcome.next_state], terminal=outcome.terminal)
        self.counts[move] += 1
        self.state = self.start if outcome.terminal else move.next_state
        return move

    def experience(self):
        seen = {self.start, *(move.next_state for move in self.counts)}
        moves = [move._replace(times=times) for move, times in self.counts.items()]
        return Experience(moves, [self.start], {state: self.actions(state) for state in seen})


def noisy_case(seed):
    """A hidden world of any of the ten shapes, and a p from 0.1 to 0.5."""
    return load_world(f"mystery:{seed}"), (0.1, 0.2, 0.3, 0.4, 0.5)[seed // 10 % 5]


def is_false(diagram, world):
    truth = world.derived("true diagram", lambda: true_diagram(world))
    return diagram.is_complete and (diagram.rule, diagram.edges) != (truth.rule, truth.edges)


def explored(world, p, seed):
    walker = Dice(world, p, seed)
    steer(walker, limits.FORCED_ACTIONS)
    return infer_diagram(walker.experience())


def first_final(world, p, seed):
    """Wandering, looked at after every fifth more steps, as a student would, until the rule is called final."""
    run = Run(world, strategy="random", p=p, seed=seed)
    tally = Tally(run)
    while True:
        run.train(limits.EPOCHS, last_step=run.steps + max(200, run.steps // 5), on_steps=tally.add)
        if is_exhausted(tally.experience()) or run.steps > 2_000_000:
            return infer_diagram(tally.experience())


def small_walled_case(seed):
    """A lattice of 9 to 20 cells with one to three walls, and perhaps a hole, that still has three cycles."""
    rng = random.Random(seed)
    shape = ("grid", "grid", "king", "triangular")[seed % 4]
    while True:
        graph = shaped_graph(shape, rng.randint(3, 4), rng.randint(3, 5), rng)
        damage(graph, rng.randint(0, 1), rng.randint(1, 3), rng)
        if graph.number_of_edges() >= len(graph) + 2:
            return shape, shuffled(graph, rng)


def jumpy_case(seed):
    """A grid with one to three further edges between cells that are far apart."""
    rng = random.Random(seed)
    size = sorted((rng.randint(5, 8), rng.randint(5, 10)))
    graph, jumps = nx.grid_2d_graph(*size), rng.randint(1, 3)
    while jumps:
        one, other = rng.sample(list(graph), 2)
        if math.dist(one, other) > 3 and not graph.has_edge(one, other):
            graph.add_edge(one, other)
            jumps -= 1
    return tuple(size), shuffled(graph, rng)
