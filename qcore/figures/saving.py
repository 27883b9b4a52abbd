"""`save_picture`, which `--picture` also calls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.figures import raster
from qcore.figures.heatmap_pictures import VIEWS, planning_pictures, run_picture, solution_picture
from qcore.figures.picture import Picture
from qcore.planning.solution import Solution
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress
from qcore.text.files import require_writable, write_bytes
from qcore.text.typed_numbers import require_whole

if TYPE_CHECKING:
    from qcore.diagram import Diagram

SUFFIXES = (".svg", ".png", ".gif")
PANELS = ("both", "v", "q")
DIAGRAM = "diagram"
MOST_FRAMES = 200
_USUAL_FRAMES = 100


def save_picture(
    subject: "Run | Solution | Diagram",
    path: str | PathLike[str],
    *,
    steps: Sequence[int] | None = None,
    panels: str = "both",
    view: str = "values",
    reveal_map: bool = False,
    title: str | None = None,
    progress: OnProgress | None = None,
) -> Sequence[int]:
    """Write the heatmaps or the diagram as .svg or .png, or as a .gif with a frame for each of `steps`.

    `panels` may be "v" or "q". A run's `view` may be "visits", "error" or "diagram". The run does not move.
    Returns the steps that a GIF shows.
    """
    path = Path(path)
    check_request(path, steps, panels, view)
    check_subject(subject, path, panels, view)
    if path.suffix.lower() != ".gif":
        svg = _titled(_still(subject, panels, view, reveal_map), title)
        write_bytes(path, raster.png(svg) if path.suffix.lower() == ".png" else svg.encode())
        return ()
    assert isinstance(subject, Run | Solution)
    frames = _usual_steps(subject) if steps is None else steps
    for step in frames:
        require_whole("A frame's step", step, *_first_and_last(subject))

    def svgs() -> Iterator[str]:
        for done, picture in enumerate(_frames(subject, frames, panels, view, reveal_map)):
            if progress:
                progress(done / len(frames))
            yield _titled(picture, title)

    write_bytes(path, raster.gif(svgs()))
    return frames


def check_request(path: Path, steps: Sequence[int] | None, panels: str, view: str) -> None:
    """All that can be refused before there is anything to draw."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write {path}: a picture's name must end in .svg, .png or .gif.")
    require_writable(path)
    for what, given, known in (("panels", panels, PANELS), ("view", view, (*VIEWS, DIAGRAM))):
        if given not in known:
            raise InputError(f"A picture's {what} must be one of {listed(known)}, not {quoted(given)}.")
    if steps is None:
        return
    if path.suffix.lower() != ".gif":
        raise InputError(f"Only a .gif shows a range of steps; {path.name} would show one.")
    if not isinstance(steps, Sequence) or isinstance(steps, str) or not steps:
        raise InputError(f"A GIF's steps must be a range or a list with some in it, not {quoted(steps)}.")
    if len(steps[: MOST_FRAMES + 1]) > MOST_FRAMES:
        raise InputError(f"A GIF has at most {MOST_FRAMES} frames. Take fewer steps, or only every so many.")


def check_subject(subject: object, path: Path, panels: str, view: str) -> None:
    is_gif = path.suffix.lower() == ".gif"
    if isinstance(subject, Run | Solution):
        limits.at_most(len(subject.world.states), limits.STATES, "states for a picture")
    elif not _is_diagram(subject):
        raise InputError(f"A picture is of a Run, a Solution or a Diagram, not {quoted(subject)}.")
    elif is_gif:
        raise InputError('A Diagram has no steps. For a GIF of its growth, give the run, with view="diagram".')
    if panels != "both" and (view == DIAGRAM or not isinstance(subject, Run | Solution)):
        raise InputError("A diagram has no panels to choose from.")
    if view != "values" and not isinstance(subject, Run):
        raise InputError(f"Only a run has the view {quoted(view)}.")
    if isinstance(subject, Solution) and is_gif and not subject.steps:
        raise InputError("A GIF of planning shows the steps of a method: name value-iteration or policy-iteration.")
    if isinstance(subject, Run):
        if subject.world.library is not None and (is_gif or view != "values"):
            raise InputError(
                "Of a run against a C library, only the last values are drawn. Use --log, and replay that."
            )
        if panels == "q" and subject.method.learns == "V" and view != "visits":
            raise InputError(f"{subject.method.title} learns V, so it has no Q to draw.")


def _usual_steps(subject: Run | Solution) -> list[int]:
    """Every step so far, or where those are too many, every so many and the last."""
    first, last = (0, subject.steps) if isinstance(subject, Run) else (1, len(subject.steps))
    every = 1 if last - first < MOST_FRAMES else math.ceil((last - first) / _USUAL_FRAMES)
    return [*range(first, last, every), last]


def _first_and_last(subject: Run | Solution) -> tuple[int, int]:
    return (0, subject.length) if isinstance(subject, Run) else (1, len(subject.steps))


def _is_diagram(subject: object) -> bool:
    from qcore.diagram import Diagram

    return isinstance(subject, Diagram)


def _titled(picture: Picture, title: str | None) -> str:
    return (picture if title is None else replace(picture, title=title)).to_svg()


def _still(subject: "Run | Solution | Diagram", panels: str, view: str, reveal_map: bool) -> Picture:
    if isinstance(subject, Solution):
        return solution_picture(subject, panels, reveal_map)
    if isinstance(subject, Run) and view != DIAGRAM:
        return run_picture(subject, panels, view, reveal_map)
    # networkx is slow to load, and heatmaps do without it.
    from qcore.diagram import infer_diagram
    from qcore.figures.diagram_pictures import diagram_picture

    return diagram_picture(infer_diagram(subject) if isinstance(subject, Run) else subject)


def _frames(
    subject: Run | Solution, steps: Sequence[int], panels: str, view: str, reveal_map: bool
) -> Iterator[Picture]:
    if isinstance(subject, Solution):
        return planning_pictures(subject, steps, panels, reveal_map)
    if view == DIAGRAM:
        from qcore.figures.diagram_pictures import growing_diagram

        return growing_diagram(subject, steps)
    twin = subject.copy()
    return (run_picture(twin.seek(step), panels, view, reveal_map) for step in steps)
