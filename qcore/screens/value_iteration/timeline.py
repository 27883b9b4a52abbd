"""The plan's frames under the shared player."""

from qcore.planning.planner import Frame
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import player
from qcore.screens.value_iteration import options
from qcore.screens.value_iteration.plan import Plan, plan_or_job
from qcore.text.markup import tag

_PACE_MS = 600


class PlanTimeline(player.Timeline):
    """It moves while a large plan is still being worked out, so that no key press is lost."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.work = plan_or_job(workspace)
        self.plan = self.work if isinstance(self.work, Plan) else None

    @property
    def at(self) -> int:
        return min(self.workspace.get(options.POSITION), self.end)

    @property
    def end(self) -> int:
        return len(self.plan.planner) - 1 if self.plan else options.MOST_STEPS

    @property
    def pace_ms(self) -> int:
        return _PACE_MS

    @property
    def frame(self) -> Frame | None:
        return self.plan.planner[self.at] if self.plan else None

    def seek(self, position: int) -> None:
        # The end stays the end, however many sweeps another γ, reward or policy takes.
        self.workspace.set(options.POSITION, options.MOST_STEPS if position >= self.end else position)

    def tick(self) -> None:
        if self.plan:
            self.step()

    def readout(self) -> object:
        frame = self.frame
        if frame is None:
            return "Working…"
        if frame.kind == "improvement":
            return ["Improvement ", tag("b.step-count", frame.improvements)]
        sweeps = tag("b.step-count", f"{frame.sweeps:,}")
        if self.workspace.get(options.METHOD) == options.POLICY_ITERATION:
            return ["Policy ", tag("b", frame.improvements + 1), " · sweep ", sweeps]
        return ["Sweep ", sweeps]

    def marks(self) -> dict[int, str]:
        steps = self.plan.planner.improvements if self.plan else []
        return {step: f"Improvement {number}" for number, step in enumerate(steps, 1)}

    @property
    def next_improvement(self) -> int:
        """Or the present position, if there is none."""
        return next((step for step in self.marks() if step > self.at), self.at)
