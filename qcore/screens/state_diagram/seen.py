"""The diagrams behind the screen: what has been seen, the truth, and the places kept for both."""

from qcore.diagram import Diagram
from qcore.diagram.exercise import true_diagram
from qcore.diagram.live import LiveDiagram
from qcore.diagram.seating import Seating
from qcore.screens.base.workspace import Workspace


def current_diagram(workspace: Workspace) -> Diagram:
    run = workspace.run
    return workspace.memo("diagram", run, lambda: LiveDiagram(run)).at(run)


def truth_of(workspace: Workspace) -> Diagram | None:
    world = workspace.run.world
    return world.derived("diagram", lambda: true_diagram(world)) if world.has_model else None


def seating_for(workspace: Workspace, diagram: Diagram) -> Seating:
    seating = workspace.memo("seating", workspace.run, Seating)
    seating.make_room(workspace.run, diagram)
    return seating


def fullest_diagram(workspace: Workspace, diagram: Diagram) -> Diagram:
    """What the student's work is marked against: the truth, or else as much as the log goes on to show."""
    truth = truth_of(workspace)
    if truth and truth.positions.keys() >= set(diagram.states):
        return truth
    return seating_for(workspace, diagram).later or diagram
