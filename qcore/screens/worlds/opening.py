"""Opening a visitor's world or log, and saying what was read."""

from qcore.errors import InputError
from qcore.figures.heatmaps import board_for
from qcore.figures.scenes import steady_scale
from qcore.learning.settings import PARAMETERS
from qcore.runs.assumptions import assumptions
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress
from qcore.screens.base.workspace import Workspace, require_showable
from qcore.screens.parts import run_changes
from qcore.screens.worlds import options
from qcore.worlds import world_from_file
from qcore.worlds.summary import describe
from qcore.worlds.world import World, WorldFile


def read(file: WorldFile) -> World:
    try:
        world = world_from_file(file)
    except InputError as error:
        raise InputError(_without_flags(str(error))) from None
    require_showable(world)
    return world


def open_file(workspace: Workspace, file: WorldFile, page: str = "step_through", at_end: bool = False) -> None:
    """Begin a run in this world or log, and show it on `page`. Until then, Cancel changes nothing."""

    def prepare(progress: OnProgress) -> tuple[Run, str]:
        world = read(file)
        progress(0)
        run, begun = run_changes.run_in(workspace, world)
        progress(0)
        if at_end:
            run.seek(run.length, lambda _: progress(run.steps / run.length))
        # Unless it tells of settings that were kept or dropped, the description says as much.
        news = [describe(world), "" if begun.endswith(f"{world.name}.") else begun]
        if page == "step_through":
            news += assumed(run)
            # The world remembers these, and for a large one each takes as long as the reading.
            board_for(run.now.world)
            if world.script is not None:
                steady_scale(run.world, run.settings)
        progress(1)
        return run, " ".join(filter(None, news))

    def show(prepared: tuple[Run, str]) -> None:
        workspace.replace_run(*prepared)
        workspace.go_to(page)

    workspace.take_time(f"Opening {file.name}", prepare, show)


def assumed(run: Run) -> list[str]:
    """What a replay of the whole log has to assume, where that decides a number."""
    if run.world.script is None:
        return []
    whole = run.copy().seek(min(run.length, run.last_in_app))
    alpha = PARAMETERS["alpha"].format(run.settings.rate)
    setting = f"{PARAMETERS['gamma'].phrase(run.settings.gamma)} and α = {alpha}"
    sentences = []
    for text in assumptions(whole, rate_was_given=True):
        sentence = _without_flags(text[0].upper() + text[1:])
        sentences.append(sentence.replace("Counting unseen", f"At {setting}, counting unseen"))
    return sentences


def _without_flags(text: str) -> str:
    """The command's flags are boxes here."""
    text = text.replace("or --columns", f"or, on the Worlds page, set “{options.LOG_COLUMNS.label}” to")
    return text.replace("Give --actions", f"On the Worlds page, set “{options.LOG_ACTIONS.label}” to")
