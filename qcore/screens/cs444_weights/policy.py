"""Can these features express the optimal policy?"""

from qcore.figures.linear_drawings import corridor_picture
from qcore.linear import can_represent
from qcore.linear.problem import decimal
from qcore.planning.solve import nearly_best
from qcore.screens.base.screen import Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.cs444_weights import picture, setup
from qcore.screens.parts import notices
from qcore.text.markup import tag

_ONLY_ORDER_MATTERS = (
    "Only the order of a cell's two Q values matters for the policy, not their size. "
    "Where both actions are optimal, either will do."
)


def view(workspace: Workspace, figures: Figures) -> View:
    problem = setup.problem_of(workspace)
    answer = workspace.memo("representable", problem, lambda: can_represent(problem))
    marks = {(cell, action): "taken" for cell in answer.conflict for action in (0, 1)}
    lanes = [
        *picture.q_lanes(problem, "Exact Q, {}", problem.solution.q, marks, 4),
        picture.policy_lane("Optimal", problem.solution.optimal, answer.conflict),
    ]
    shown = answer.witness or answer.start_witness
    weights, policies = None, {"Optimal": problem.solution.optimal}
    if shown is not None:
        greedy = nearly_best(problem.q_table(shown), problem.world.legal)
        policies["With these weights"] = greedy
        lanes.append(picture.policy_lane("With these weights", greedy))
        title = "Weights that do it" if answer.witness else "Weights that are optimal from the start"
        used = ", ".join(f"w{number} = {decimal(weight, 6)}" for number, weight in enumerate(shown) if weight)
        weights = tag("p.large", f"{title}: ", tag("b", used or "any"), ", and 0 for the rest." if used else "")
    exact = problem.solution.q
    figures.offers.picture("The corridor", lambda: corridor_picture("The corridor: exact Q", problem, exact, policies))
    return View(
        [
            notices.notice_line(workspace),
            tag("h3", "Can these features express the optimal policy?"),
            tag("p.large.verdict", answer.verdict),
            picture.corridor(problem, problem.start, None, lanes),
            tag("p.large", answer.start_verdict),
            weights,
            tag("p", _ONLY_ORDER_MATTERS),
        ]
    )
