"""The state diagram of a world, inferred from observed transitions alone."""

from qcore.diagram.experience import Experience, Move, Tally, experience_of
from qcore.diagram.infer import Diagram, infer_diagram

__all__ = ["Diagram", "Experience", "Move", "Tally", "experience_of", "infer_diagram"]
