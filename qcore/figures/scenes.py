"""What the heatmaps show for a run."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import numpy as np

from qcore.errors import InputError
from qcore.figures.heatmaps import Scene
from qcore.figures.scale import Scale, count_scale, signed_scale, value_scale
from qcore.learning.settings import Settings
from qcore.learning.update import Update
from qcore.planning.solve import Solution, best_values, solve
from qcore.runs.assembly import first_estimates
from qcore.runs.run import Run
from qcore.runs.step import Step
from qcore.runtime.arrays import Floats
from qcore.runtime.watching import OnProgress, carry_on
from qcore.worlds.transitions import ACTION, EPOCH, NEXT_STATE, REWARD, STATE
from qcore.worlds.world import World

_PATH_STEPS = 40
_WAITING_SHARE, _UPDATED_SHARE = 0.2, 0.4
_QUICKLY_SOLVED = 4000  # entries of the Q table

NOT_YET = "The exact values are still being worked out."

# Gets a key and the work, and gives the work's result or NOT_YET.
type Solver = Callable[[Hashable, Callable[[OnProgress], Solution | str]], Solution | str]
_solver: ContextVar[Solver | None] = ContextVar("solver", default=None)


@contextmanager
def solving_through(solver: Solver) -> Iterator[None]:
    """Within this, the exact values of a large world are `NOT_YET` until the solver has them."""
    token = _solver.set(solver)
    try:
        yield
    finally:
        _solver.reset(token)


def exact_solution(world: World, gamma: float, p: float, policy: str | None = None) -> Solution | str:
    """The exact values, or the reason why there are none."""
    key = ("solution", gamma, p, policy)

    def attempt(progress: OnProgress) -> Solution | str:
        try:
            return solve(world, gamma=gamma, p=p, policy=policy, progress=progress)
        except InputError as error:
            return str(error)

    def remembered(progress: OnProgress) -> Solution | str:
        return world.derived(key, lambda: attempt(progress))

    solver = _solver.get()
    if solver and world.has_model and world.legal.size > _QUICKLY_SOLVED:
        return solver((world, key), remembered)
    return remembered(carry_on)


def steady_scale(world: World, settings: Settings, unknown: str = "untried") -> Scale:
    """From the values that learning is heading for, so that it need not move on the way."""
    # The seed and the like make no difference, and must not cost a new scale.
    key: object = replace(settings, seed=0)
    if world.script is None:
        followed = settings.policy if settings.learner.learns == "V" else None
        key = (settings.gamma, settings.p, settings.q0, settings.features, settings.weights, followed)
        if aimed_at(world, settings) is NOT_YET:
            return _steady_scale(world, settings, unknown)  # from the rewards alone, and not to be kept
    return world.derived(("scale", key, unknown), lambda: _steady_scale(world, settings, unknown))


def aimed_at(world: World, settings: Settings) -> Solution | str:
    """The exact values that a method is after: the optimal ones, or those of the policy that it follows."""
    return exact_solution(world, settings.gamma, settings.p, settings.evaluated_policy)


def _steady_scale(world: World, settings: Settings, unknown: str) -> Scale:
    if world.script is None:
        values, rewards = _values_aimed_at(world, settings)
    else:
        values, rewards = _values_of_replay(world, settings), world.script[:, REWARD]
    values = np.append(values, first_estimates(world, settings))
    if settings.has_features:
        # Shared weights can carry a value to either side of 0, whatever the rewards are.
        rewards = np.append(rewards, np.abs(values).max() * np.array([-0.5, 0.5]))
    return value_scale(values, rewards, unknown)


def _values_aimed_at(world: World, settings: Settings) -> tuple[Floats, Floats]:
    """The values to span, and the rewards that there are."""
    table, solution = world.table(settings.p), aimed_at(world, settings)
    heading_for = table.rewards if isinstance(solution, str) else solution.values
    endings = table.rewards[table.terminals]
    if settings.learner.learns == "Q":
        # Where steps cost, an exploring agent does worse than the best policy: leave room for that.
        heading_for = np.where(heading_for < endings.min(initial=0), 1.5, 1) * heading_for
    # Noisy rewards scatter the estimates to both sides.
    scatter = table.reward_sds.max(initial=0) * np.array([-0.5, 0.5])
    return np.concatenate([heading_for.ravel(), endings, scatter]), table.rewards


def _values_of_replay(log: World, settings: Settings) -> Floats:
    is_plain = settings.method == "q-learning" and not (settings.has_features or settings.lambda_)
    run = Run(log, settings.changed(log, alpha=1) if is_plain else settings)
    return np.zeros(1) if run.seek(run.length).has_diverged else run.values


def run_scene(run: Run, tables: Run, view: str, selected: int | None = None, shown: int = 0) -> Scene:
    """The numbers come from `tables`, which is `run` itself unless its last updates are held back.

    With `shown`, only that many of the last step's updates are in. Where the method learns V, Q is all 0.
    """
    _, world, settings, _ = run.now
    step, has_q = run.last, run.method.learns == "Q"
    values, visits, scale = _values_after(tables, shown), tables.visits, steady_scale(run.world, run.settings)
    q = values if has_q else np.zeros(world.legal.shape)
    v = best_values(q, world.legal) if has_q else values[:, 0]
    is_given = settings.has_features or settings.q0 != 0
    known = world.legal & ((visits > 0) | (values != 0) | is_given)
    greedy = world.legal & (q == v[:, None]) & has_q
    if view == "visits":
        v, q, known, scale = visits.sum(axis=1).astype(float), visits.astype(float), visits > 0, count_scale()
    elif view == "error":
        solution = aimed_at(world, settings)
        if solution is NOT_YET:
            v, q, known = np.zeros_like(v), np.zeros_like(q), np.zeros_like(known)
        elif isinstance(solution, str):
            raise InputError(f"There is no error to show. {solution}")
        else:
            reach = float(np.abs(solution.values).max())
            v, q, scale = _difference(v, solution.values), _difference(q, solution.q), signed_scale(-reach, reach)
    scene = Scene(v, q, known, greedy, scale, run.position, selected=selected, has_q=has_q)
    if step is None:
        return scene
    rows = run.recent(_PATH_STEPS)
    path = rows[rows[:, EPOCH] == step.epoch][:, [STATE, NEXT_STATE]].astype(np.int64)
    scene = replace(scene, agent=int(rows[-1, NEXT_STATE]), path=path, trail=_trail(run, step, shown))
    if not step.updates:
        return scene
    update = step.updates[max(0, shown - 1)]
    changed = [_entry(world, update)]
    if not has_q:
        return replace(scene, changed_states=changed)
    return replace(scene, changed=changed, looked_at=_looked_at(world, step, update))


def table_scene(scene: Scene, run: Run, tables: Run, name: str) -> Scene:
    """One of a method's own tables. The last update marks what it changed in one, and what it read in the other."""
    is_own = run.last is not None and run.last.updates[0].symbol == name
    return replace(
        scene,
        q=tables.tables[name],
        changed=scene.changed if is_own else (),
        looked_at=() if is_own else scene.looked_at,
    )


def _difference(learned: Floats, exact: Floats) -> Floats:
    """What only rounding separates counts as equal."""
    return np.where(np.isclose(learned, exact, rtol=1e-12, atol=1e-14 * np.abs(exact).max()), 0.0, learned - exact)


def can_show_one_by_one(run: Run) -> bool:
    """The values between two updates are known if each changed one entry, and all are listed."""
    step = run.last
    return step is not None and not run.settings.has_features and step.update_count == len(step.updates)


def _values_after(run: Run, shown: int) -> Floats:
    if not shown or run.last is None or not can_show_one_by_one(run):
        return run.values
    values = run.values.copy()
    for update in reversed(run.last.updates[shown:]):
        if update.symbol == run.method.learns:
            values.flat[_entry(run.world, update)] = update.old
    return values


def _entry(world: World, update: Update) -> int:
    """Its place in the flattened Q table, or its state's where V is learned."""
    state = world.state_number(update.state)
    return state if update.action is None else state * world.legal.shape[1] + world.action_number(state, update.action)


def _trail(run: Run, step: Step, shown: int) -> dict[int, float]:
    """The traces; or else the step's other updates, and the steps that still wait for theirs."""
    updates = step.updates[: shown or None]
    if updates and updates[0].kind == "trace":
        return {_entry(run.world, update): update.trace for update in updates}
    waiting = run.recent(run.method.waiting(run.epoch_steps))[:, [STATE, ACTION]].astype(int).tolist()
    width = run.world.legal.shape[1]
    entries = [state if run.method.learns == "V" else state * width + action for state, action in waiting]
    others = [_entry(run.world, update) for update in updates] if run.method.workings else []
    return dict.fromkeys(entries, _WAITING_SHARE) | dict.fromkeys(others, _UPDATED_SHARE)


def _looked_at(world: World, step: Step, update: Update) -> list[int]:
    if update.kind == "imagined" or update.next_state != step.next_state:
        return []
    first = world.state_number(update.next_state) * world.legal.shape[1]
    was_read = step.settings.learner.was_read
    return [first + place for place, option in enumerate(step.next_options) if was_read(option, update)]
