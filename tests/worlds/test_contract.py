"""What every world must satisfy, whatever it came from."""

import hashlib
import json
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest
from gymnasium.utils.env_checker import check_env

from qcore import Run, load_world, solve
from qcore.diagram import infer_diagram
from qcore.diagram.explore import wander
from qcore.figures.heatmaps import board_for, q_heatmap, v_heatmap
from qcore.figures.scenes import run_scene
from qcore.planning.solve import best_values
from qcore.worlds import CATALOGUE
from qcore.worlds.formats.table_file import format_table, parse_table
from qcore.worlds.gym_env import WorldEnv
from qcore.worlds.mystery import shape_of
from tests.planning.by_table import backup

EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCES = [*CATALOGUE, *(f"mystery:{n}" for n in range(1, 11)), EXAMPLES / "bridge.toml", EXAMPLES / "racing.csv"]


@pytest.fixture(params=SOURCES, ids=lambda source: Path(source).name)
def world(request):
    return load_world(request.param)


@pytest.mark.parametrize("p", [0, 0.3, 1])
def test_probabilities_add_up_and_absorbing_states_end_the_epoch(world, p):
    table = world.table(p)
    assert table.chance_totals == pytest.approx(world.legal.ravel().astype(float))
    possible = table.chances > 0
    assert table.terminals[possible & (table.action_counts[table.next_states] == 0)].all()
    assert table.start_total == pytest.approx(1)


def test_the_solution_satisfies_bellmans_equation(world):
    solution = solve(world)
    assert backup(world.table(world.p), world.gamma, best_values(solution.q, world.legal)) == pytest.approx(solution.q)


def test_a_run_takes_only_possible_steps(world):
    run = Run(world, strategy="random", p=0.2, seed=1)
    for _ in range(300):
        state, step = run.position, run.step()
        outcomes = world.outcomes_under(run.settings.p, state, world.action_number(state, step.action))
        alike = [
            o for o in outcomes if (o.next_state, o.terminal) == (world.state_number(step.next_state), step.terminal)
        ]
        assert any(abs(step.reward - o.reward) <= 5 * o.reward_sd for o in alike)


@pytest.mark.parametrize("view", ["values", "visits", "error"])
def test_its_heatmaps_are_valid_plotly_figures(world, view):
    run = Run(world, seed=1).seek(200)
    for board in {board_for(world), board_for(world, reveal=True)}:
        for draw in (v_heatmap, q_heatmap):
            figure = draw(board, run_scene(run, run, view, 0))
            assert any(shape.visible for shape in go.Figure(figure).layout.shapes if shape.name == "tiles")
            json.dumps(figure, allow_nan=False)


def test_it_is_a_gymnasium_environment(world):
    with warnings.catch_warnings(action="error"):
        check_env(WorldEnv(world), skip_render_check=True)
    env = WorldEnv(world)
    state, info = env.reset(seed=1)
    assert info["action_mask"].sum() == len(world.actions[state])


def test_it_survives_a_round_trip_through_a_table(world):
    if len(world.starts) == 1:
        reread = parse_table(format_table(world, world.p), "again")
        original = solve(world)
        assert pytest.approx({s: original.V[s] for s in reread.states}) == solve(reread, gamma=world.gamma).V
        assert reread.states[reread.starts[0][0]] == world.states[world.starts[0][0]]
    else:
        assert world.name in ("gym:Taxi-v4", "baird")


@pytest.mark.parametrize("variant", [*range(60), 999_999_999])
def test_hidden_worlds_meet_the_homeworks_facts_and_have_their_shape(variant):
    world = load_world(f"mystery:{variant}")
    assert world.states == tuple(map(str, range(len(world.states))))
    assert all(actions == tuple(map(str, range(len(actions)))) for actions in world.actions)
    moves = nx.DiGraph((s, o.next_state) for s, row in enumerate(world.outcomes) for (o,) in row)
    absorbing = {state for state, actions in enumerate(world.actions) if not actions}
    assert absorbing
    assert all(moves.has_edge(to, origin) or to in absorbing for origin, to in moves.edges)
    assert len(nx.descendants(moves, world.starts[0][0])) == len(world.states) - 1
    assert solve(world).start_value > 0
    assert infer_diagram(wander(Run(world, strategy="random", seed=1))).shape == shape_of(variant)


def test_built_in_worlds_never_change():
    """Saved runs and links name them."""
    released = ["starter", "mystery", "corridor", "mitchell", "aima", "book", "cliff", "maze", "prizes"]
    names = [*released, *(f"mystery:{n}" for n in range(1, 41))]
    text = "".join(format_table(world, world.p) + str(world.gamma) for world in map(load_world, names))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "b36dcc0ffff1d6df"
    assert len({format_table(load_world(name)) for name in names}) == len(names)


def test_a_hidden_worlds_numbers_do_not_give_its_map_away():
    world = load_world("mystery")
    gaps = {abs(state - o.next_state) for state, row in enumerate(world.outcomes) for (o,) in row}
    assert len(gaps) > 12
    assert len({directions[0] for directions in world.grid.directions if directions}) == 4
    centres = np.array(list(board_for(world).v.centres.values()))
    assert sorted(map(tuple, centres)) == list(map(tuple, centres))
