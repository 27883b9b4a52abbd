"""A state diagram as a picture that stands alone."""

from collections.abc import Iterator, Mapping, Sequence

from qcore.diagram import Diagram, Tally, infer_diagram
from qcore.figures import diagram_svg
from qcore.figures.diagram_files import KEY, sentence
from qcore.figures.diagram_parts import Overlay
from qcore.figures.drawing import Point
from qcore.figures.picture import Drawing, Picture
from qcore.runs.run import Run
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted

_CENTRED_TEXT = Markup('<text dominant-baseline="central" ')


def diagram_picture(
    diagram: Diagram,
    title: str | None = None,
    positions: Mapping[str, Point] | None = None,
    overlay: Overlay | None = None,
) -> Picture:
    """`positions` may hold more states than are drawn; the frame leaves room for them all."""
    at, overlay = diagram_svg.in_pixels(positions or diagram.positions), overlay or Overlay()
    view = diagram_svg.whole_view(at)
    # Outside browsers, a text does not inherit its baseline.
    contents = diagram_svg.contents(diagram, at, overlay, view).replace(Markup("<text "), _CENTRED_TEXT)
    moved = tag("g", contents, transform=f"translate({-view.left:.1f} {-view.top:.1f})")
    return Picture(title or sentence(diagram), [Drawing("", moved, view.width, view.height)], overlay.scale, KEY)


def seen(diagram: Diagram) -> str:
    return f"{counted(len(diagram.states), 'state')} and {counted(len(diagram.edges), 'edge')} seen"


def growing_diagram(run: Run, steps: Sequence[int]) -> Iterator[Picture]:
    """What the run has seen after each of these steps. Every state stands where it will in the end."""
    positions = infer_diagram(run.copy().seek(max(run.steps, *steps))).positions
    run, tally = run.copy(), Tally(run)
    for step in steps:
        tally.catch_up(run.seek(step))
        diagram = infer_diagram(tally.experience())
        agent = run.last.next_state if run.last else run.state
        yield diagram_picture(diagram, f"Step {step:,}: {seen(diagram)}", positions, Overlay(agent=agent))
