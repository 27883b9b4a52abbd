"""Running on until something happens: the next change, or the start's first value."""

from collections.abc import Callable

from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress
from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import player, run_player
from qcore.screens.parts.run_player import QUICK_STEPS, RunTimeline
from qcore.text.numerals import counted

_MOST_STEPS_TO_WAIT = 1_000_000


def next_change(workspace: Workspace, _: Event) -> None:
    """A copy looks ahead, so that the run stays where it is if nothing is left to learn."""
    player.pause(workspace)
    timeline = RunTimeline(workspace)
    if run_player.is_holding_back(workspace):
        timeline.step()
        return
    ahead = workspace.run.copy()

    def tell(is_found: bool) -> None:
        if is_found:
            timeline.move(lambda run: run.seek(ahead.steps), ask=True)
        else:
            workspace.say(f"No value changes in the next {counted(ahead.steps - timeline.at, 'step')}.")

    workspace.take_time("Looking for the next change", _search(ahead, ahead.until_change), tell)


def until_start_valued(workspace: Workspace, _: Event) -> None:
    player.pause(workspace)
    timeline, run = RunTimeline(workspace), workspace.run
    first = run.steps

    def tell() -> None:
        if run.start_valued is None:
            workspace.say(f"After {counted(run.steps - first, 'more step')}, the start still has no value.")
        else:
            step, epoch = run.start_valued
            timeline.seek(step)
            workspace.say(f"The start first got a value at step {step:,}, in episode {epoch:,}.")

    timeline.learn(_search(run, run.until_start_valued), tell)


def _search(run: Run, found_within: Callable[[int], bool]) -> Callable[[OnProgress], bool]:
    first, last = run.steps, min(run.steps + _MOST_STEPS_TO_WAIT, run.last_in_app)

    def search(progress: OnProgress) -> bool:
        while run.steps < min(last, run.length):  # a run that diverges ends there
            progress((run.steps - first) / (last - first))
            if found_within(min(QUICK_STEPS, last - run.steps)):
                return True
        return False

    return search
