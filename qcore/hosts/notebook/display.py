"""What a cell shows for a run: its heatmaps, and the live stepper in their place."""

from importlib.util import find_spec

from IPython.display import display

from qcore import limits
from qcore.hosts.notebook.still import Still
from qcore.runs.run import Run


def show(run: Run) -> None:
    """Two outputs, since a widget whose kernel has gone does not fall back on another form of itself."""
    if len(run.world.states) > limits.STATES:
        display({"text/plain": f"{run!r}\nA run is drawn only up to {limits.STATES:,} states."}, raw=True)
    elif find_spec("anywidget"):
        from qcore.hosts.notebook.widget import Stepper

        still = Still(run)
        display(Stepper(run, still))
        still.draw()
    else:
        Still(run, "With anywidget installed (Qstep's extra “notebook”), a run shows itself as the stepper.").draw()
