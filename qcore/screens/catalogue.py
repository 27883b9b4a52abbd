"""Every screen, in the order of the navigation."""

from qcore.screens.compare.screen import COMPARE
from qcore.screens.cs444_weights.screen import CS444_WEIGHTS
from qcore.screens.exercises.screen import EXERCISES
from qcore.screens.experiments.screen import EXPERIMENTS
from qcore.screens.lessons.screen import lessons_screen
from qcore.screens.state_diagram.screen import STATE_DIAGRAM
from qcore.screens.step_through.screen import STEP_THROUGH
from qcore.screens.value_iteration.screen import VALUE_ITERATION
from qcore.screens.worlds.screen import WORLDS

_TAUGHT = (STEP_THROUGH, COMPARE, VALUE_ITERATION, CS444_WEIGHTS, EXERCISES, STATE_DIAGRAM, EXPERIMENTS, WORLDS)

HOME = STEP_THROUGH.name  # where an address without a page leads
SCREENS = {screen.name: screen for screen in (lessons_screen(_TAUGHT), *_TAUGHT)}
