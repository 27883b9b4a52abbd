"""The plan on screen: all its frames worked out, at once in a small world and as a job in a large one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qcore.errors import InputError
from qcore.figures.heatmaps import board_for
from qcore.figures.scale import Scale, value_scale
from qcore.planning.planner import Planner
from qcore.planning.policies import policy_chances
from qcore.runtime.watching import OnProgress, carry_on
from qcore.screens.base.jobs import Job
from qcore.screens.base.workspace import Workspace
from qcore.screens.value_iteration import options
from qcore.worlds.world import World

_NAME = "plan"
_QUICK_OUTCOMES = 1_000


@dataclass(frozen=True)
class Plan:
    planner: Planner
    scale: Scale
    warning: str  # why the last frame does not hold the exact values


class _Request(NamedTuple):
    world: World
    gamma: float
    p: float
    method: str
    policy: str | None
    sweeps_each: int


def follows_a_policy(workspace: Workspace) -> bool:
    return workspace.get(options.METHOD) != options.VALUE_ITERATION


def plan_or_job(workspace: Workspace) -> Plan | Job[Plan]:
    world, settings = workspace.run.now.world, workspace.run.now.settings
    if not world.has_model:
        raise InputError("Planning needs a world's rules, and a trajectory has none. Choose a world in the sidebar.")
    policy = workspace.get(options.POLICY) if follows_a_policy(workspace) else None
    method, sweeps_each = workspace.get(options.METHOD), workspace.get(options.SWEEPS_EACH)
    request = _Request(world, settings.gamma, settings.p, method, policy, sweeps_each)
    if _is_small(world):
        workspace.jobs.cancel(_NAME)
        return workspace.memo(_NAME, request, lambda: _worked_out(request, carry_on))
    job = workspace.jobs.want(_NAME, request, lambda progress: _worked_out(request, progress))
    return job.result() if job.finished else job


def _is_small(world: World) -> bool:
    if world.legal.size > _QUICK_OUTCOMES:
        return False
    return sum(len(outcomes) for row in world.outcomes for outcomes in row) <= _QUICK_OUTCOMES


def _worked_out(request: _Request, progress: OnProgress) -> Plan:
    world, gamma, p, method, policy, sweeps_each = request
    planner = Planner(
        world,
        "policy-evaluation" if method == options.EVALUATION else method,
        gamma,
        p,
        None if policy is None else policy_chances(world, policy, gamma, p, lambda _: progress(0)),
        most=options.MOST_STEPS if method == options.POLICY_ITERATION else options.MOST_SWEEPS,
        sweeps_per_policy=sweeps_each,
        progress=progress,
    )
    board_for(world)  # laid out here, so that the first picture need not wait for it
    return Plan(planner, _scale(planner), planner.warning)


def _scale(planner: Planner) -> Scale:
    """One for all frames: it spans the last values, and those of the first policy."""
    table = planner.world.table(planner.p)
    values = [planner[index].values for index in [*planner.improvements[:1], -1]]
    return value_scale(np.concatenate([*values, table.rewards[table.terminals]]), table.rewards, unknown="")
