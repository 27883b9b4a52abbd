"""`--picture`, for every command that has one. The figures load only if it is given."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from qcore.cli.output import note, output_path, progress_bar
from qcore.errors import InputError, quoted
from qcore.runs.run import Run
from qcore.text.typed_numbers import parse_whole
lazy from qcore.diagram import Diagram
lazy from qcore.figures import saving
lazy from qcore.planning.solution import Solution

_DETAILS = {
    "steps": ("FIRST:LAST[:EVERY]", "a GIF's frames (default: every step, or 100 of more than 200)"),
    "panels": ("both|v|q", "which heatmaps (default: both)"),
    "view": ("values|visits|error", "what the heatmaps show (default: values)"),
    "map": (None, "draw a mystery world as its map, not as a list"),
    "title": ("TEXT", "in place of the usual title"),
}


class Request(NamedTuple):
    path: Path
    steps: range | None
    panels: str
    view: str
    reveal_map: bool
    title: str | None


def add_flags(parser: ArgumentParser, what: str = "the heatmaps", without: Collection[str] = ()) -> None:
    group = parser.add_argument_group("pictures for slides")
    group.add_argument("--picture", metavar="FILE", help=f"also draw {what} as .svg or .png, or step by step as .gif")
    for name, (metavar, about) in _DETAILS.items():
        if name in without:
            parser.set_defaults(**{f"picture_{name}": None})
        elif metavar:
            group.add_argument(f"--picture-{name}", metavar=metavar, help=about)
        else:
            group.add_argument(f"--picture-{name}", action="store_const", const=True, help=about)


def checked(options: Namespace, run: Run | None, *inputs: str | None) -> Request | None:
    """Refuses before the work what could not be drawn after it. `inputs` are files that it must not replace."""
    if options.picture is None:
        for name in _DETAILS:
            if getattr(options, f"picture_{name}") is not None:
                note(f"--picture-{name} has no effect without --picture.")
        return None
    request = Request(
        output_path(options.picture, *options.world_files, *inputs),
        None if options.picture_steps is None else _parse_steps(options.picture_steps),
        (options.picture_panels or "both").lower(),
        (options.picture_view or "values").lower(),
        bool(options.picture_map),
        options.picture_title,
    )
    saving.check_request(request.path, request.steps, request.panels, request.view)
    if run:
        saving.check_subject(run, request.path, request.panels, request.view)
    return request


def is_gif(request: Request | None) -> bool:
    return request is not None and request.path.suffix.lower() == ".gif"


def write(request: Request | None, subject: Run | Solution | Diagram) -> None:
    if request is None:
        return
    if isinstance(subject, Run) and request.steps and request.steps[-1] > subject.steps:
        raise InputError(
            f"--picture-steps goes on to step {request.steps[-1]:,}, but the run ends at {subject.steps:,}."
        )
    if request.reveal_map and isinstance(subject, Run | Solution) and not subject.world.hidden:
        note("--picture-map has no effect: this world's map is not hidden.")
    with progress_bar() as progress:
        frames = saving.save_picture(subject, **request._asdict(), progress=progress)
    if request.steps is None and len(frames) > 1 and frames[1] - frames[0] > 1:
        note(f"the GIF shows one step in {frames[1] - frames[0]:,}. --picture-steps chooses others.")


def _parse_steps(text: str) -> range:
    """Both ends count."""
    parts = text.split(":")
    if len(parts) not in (2, 3):
        raise InputError(f"--picture-steps takes FIRST:LAST or FIRST:LAST:EVERY, as in 0:20, not {quoted(text)}.")
    first, last, every = (parse_whole(part, "--picture-steps") for part in [*parts, "1"][:3])
    if not 0 <= first <= last or every < 1:
        raise InputError(f"--picture-steps needs 0 ≤ FIRST ≤ LAST and EVERY ≥ 1, not {quoted(text)}.")
    return range(first, last + 1, every)
