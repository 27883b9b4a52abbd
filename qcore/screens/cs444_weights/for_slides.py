"""What the Save menu offers of one moment in the trials."""

from qcore.figures.linear_drawings import corridor_picture, weights_picture
from qcore.learning.terms import PLUS, TIMES, Term, factor
from qcore.linear import narration
from qcore.linear.problem import Problem, decimal
from qcore.linear.trials import Update, WorkedTrial
from qcore.screens.base.offers import Offers
from qcore.screens.cs444_weights.picture import cell_after
from qcore.screens.parts.weight_bars import PLACES

_MOST_WEIGHTS = 12


def offer(offers: Offers, problem: Problem, trial: WorkedTrial, update: Update | None) -> None:
    weights, cell = trial.first_weights, trial.trial.start
    if update:
        weights, cell = update.after, cell_after(update)
        ahead = "" if update.next_cell is None else " + γ · max Q(s′, a′)"
        lines = [narration.error_terms(problem, update, PLACES), *_weight_lines(problem, update)]
        offers.update(f"wᵢ ← wᵢ + α · δ · fᵢ,  δ = r{ahead} − Q(s, a)", lines)
    title = f"The corridor: trial {trial.number}, step {update.step if update else 0}"
    offers.picture("The corridor", lambda: corridor_picture(title, problem, problem.q_table(weights), robot=cell))
    offers.picture("Weights", lambda: weights_picture(title, problem.features.names, weights))


def _weight_lines(problem: Problem, update: Update) -> list[list[Term]]:
    active = problem.features.active[update.cell][update.action]
    lines = []
    for number, feature in active[:_MOST_WEIGHTS]:
        before, after = update.before[number], update.after[number]
        change = [_operand(problem.alpha), TIMES, _operand(update.td_error), TIMES, _operand(feature)]
        result = [Term(narration.equals(after, PLACES)), Term(decimal(after, PLACES), role="result")]
        lines.append([Term(f"w{number}"), Term("←"), Term(decimal(before, PLACES)), PLUS, *change, *result])
    if len(active) > _MOST_WEIGHTS:
        lines.append([Term(f"… and {len(active) - _MOST_WEIGHTS:,} more")])
    return lines


def _operand(value: float) -> Term:
    return Term(factor(round(value, PLACES), digits=12))
