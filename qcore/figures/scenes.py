"""What the heatmaps show for a run, and for a sweep of value iteration."""

import numpy as np

from qcore import kernel
from qcore.errors import InputError
from qcore.figures.heatmaps import Scene
from qcore.figures.scale import Scale, count_scale, signed_scale, value_scale
from qcore.kernel import Floats
from qcore.run import Run
from qcore.settings import Settings
from qcore.solve import Solution, best_values, nearly_best, solve
from qcore.step import Step
from qcore.worlds.world import World

_PATH_STEPS = 40


def exact_solution(world: World, gamma: float, p: float) -> Solution | str:
    """The exact values, or the reason why there are none."""

    def attempt() -> Solution | str:
        try:
            return solve(world, gamma=gamma, p=p)
        except InputError as error:
            return str(error)

    return world.derived(("solution", gamma, p), attempt)


def steady_scale(world: World, settings: Settings, unknown: str = "untried") -> Scale:
    gamma, p = settings.gamma, settings.p
    return world.derived(("scale", gamma, p, unknown), lambda: _steady_scale(world, gamma, p, unknown))


def _steady_scale(world: World, gamma: float, p: float, unknown: str) -> Scale:
    """From the values that learning is heading for, so that it need not move on the way."""
    table, solution = world.table(p), exact_solution(world, gamma, p)
    if world.script is not None:
        return value_scale(Run(world, gamma=gamma, alpha=1).seek(len(world.script)).q, world.script[:, kernel.REWARD])
    heading_for = table.rewards if isinstance(solution, str) else solution.values
    # Where steps cost, an exploring agent does worse than the best policy: leave room for that.
    heading_for = np.where(heading_for < table.rewards[table.terminals].min(initial=0), 1.5, 1) * heading_for
    return value_scale(np.append(heading_for, table.rewards[table.terminals]), table.rewards, unknown)


def run_scene(run: Run, tables: Run, view: str, selected: int | None = None) -> Scene:
    """The numbers come from `tables`, which is `run` itself unless its last update is held back."""
    world, q, visits = run.world, tables.q, tables.visits
    v, known, scale = best_values(q, world.legal), visits > 0, steady_scale(world, run.settings)
    greedy = world.legal & (q == v[:, None])
    if view == "visits":
        v, q, scale = visits.sum(axis=1).astype(float), visits.astype(float), count_scale()
    elif view == "error":
        solution = exact_solution(world, run.settings.gamma, run.settings.p)
        if isinstance(solution, str):
            raise InputError(f"There is no error to show. {solution}")
        reach = float(np.abs(solution.values).max())
        v, q, scale = _difference(v, solution.values), _difference(q, solution.q), signed_scale(-reach, reach)
    if (step := run.last) is None:
        return Scene(v, q, known, greedy, scale, run.position, selected=selected)
    rows = run.recent(_PATH_STEPS)
    path = rows[rows[:, kernel.EPOCH] == step.epoch][:, [kernel.STATE, kernel.NEXT_STATE]].astype(np.int64)
    state, action, landing = rows[-1, : kernel.REWARD].astype(int).tolist()
    width = world.legal.shape[1]
    looked_at = [landing * width + place for place in _bootstrap_actions(step)]
    return Scene(v, q, known, greedy, scale, landing, path, [state * width + action], looked_at, selected)


def sweep_scene(world: World, settings: Settings, q: Floats, swept: bool, selected: int | None) -> Scene:
    scale = steady_scale(world, settings, unknown="")
    greedy = nearly_best(q, world.legal) & swept
    return Scene(best_values(q, world.legal), q, world.legal, greedy, scale, selected=selected)


def _difference(learned: Floats, exact: Floats) -> Floats:
    """What only rounding separates counts as equal."""
    return np.where(np.isclose(learned, exact, rtol=1e-12, atol=1e-14 * np.abs(exact).max()), 0.0, learned - exact)


def _bootstrap_actions(step: Step) -> list[int]:
    options = list(enumerate(step.next_options))
    if step.settings.method == "sarsa":
        return [place for place, option in options if option.action == step.next_action]
    if step.settings.method == "expected-sarsa":
        return [place for place, option in options if option.probability > 0]
    return [place for place, option in options if option.q == step.next_value]
