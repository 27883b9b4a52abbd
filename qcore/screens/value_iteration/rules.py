"""The world's rules in the sidebar. Changing one keeps the page's place."""

from dataclasses import replace

from qcore import limits
from qcore.errors import InputError
from qcore.runs.run import Run
from qcore.screens.base.options import options_about
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.undo import RUN
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import fields, run_changes, run_sidebar
from qcore.screens.parts.fields import Steps
from qcore.text.typed_numbers import parse_number, require_number
from qcore.worlds.grid import Grid
from qcore.worlds.grid_edit import grid_of, world_of

_STEP_REWARD = "Reward for each move"


def sidebar(workspace: Workspace) -> object:
    shown = [run_sidebar.world_fields(workspace, only=("gamma", "deterministic", "p"))]
    grid = _grid(workspace)
    if grid:
        steps = Steps(0.01 if 0 < abs(grid.step_reward) < 0.1 else 0.1)
        about = "The living reward. Changing it makes an edited copy of this grid."
        shown.append(fields.number(workspace, "step-reward", _STEP_REWARD, grid.step_reward, steps, about))
    return shown


def _grid(workspace: Workspace) -> Grid | None:
    world = workspace.run.course.chosen_world_at(workspace.run.steps)
    return workspace.memo("planned grid", world, lambda: grid_of(world))


def _set_step_reward(workspace: Workspace, event: Event) -> None:
    run, grid = workspace.run, _grid(workspace)
    if grid is None:
        raise InputError(f"{run.world.name} is not a grid whose rewards can be changed.")
    reward = parse_number(event.value, _STEP_REWARD)
    require_number(_STEP_REWARD, reward, -limits.MAGNITUDE, limits.MAGNITUDE)
    if reward == grid.step_reward:
        return
    world = world_of(replace(grid, step_reward=reward), run.now.world.name)
    if workspace.get(run_changes.GO_ON) and run.steps:
        run_changes.go_on(workspace, world=world)
        return
    # The states are the same, so the sweep, the policy and the chosen state still apply.
    place = {option.name: workspace.text_of(option) for option in options_about("world")}
    workspace.replace_run(Run(world, run.now.settings), "The world changed, so the run started again.")
    workspace.set_all(place)


def _keeping_the_place(change_rule: Action) -> Action:
    """The same sweep under other rules is worth seeing. Only the learner's run may start again."""

    def change(workspace: Workspace, event: Event) -> None:
        before = workspace.run
        change_rule(workspace, event)
        if workspace.run is not before:
            learner = f" In Step through: {workspace.notice.text}" if before.furthest and workspace.notice else ""
            workspace.say(f"The sweeps were worked out anew with these settings.{learner}", RUN)

    return change


ACTIONS: dict[str, Action] = run_sidebar.ACTIONS | {
    "setting": _keeping_the_place(run_sidebar.ACTIONS["setting"]),
    "step-reward": _keeping_the_place(_set_step_reward),
}
