"""One linear update as an equation, and the reason for what it did."""

from qcore.learning.terms import Term
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem, decimal
from qcore.linear.trials import Update


def error_terms(problem: Problem, update: Update, places: int) -> list[Term]:
    def factor(value: float) -> str:
        return f"({decimal(value, places)})" if round(value, places) < 0 else decimal(value, places)

    ahead = [
        Term("+"),
        Term(decimal(problem.gamma), "γ"),
        Term("×"),
        Term(factor(update.next_value), f"max Q in cell {update.next_cell}", "next"),
    ]
    return [
        Term("δ", "TD error"),
        Term("="),
        Term(decimal(update.reward), "reward"),
        *(ahead if update.next_cell is not None else []),
        Term("−"),
        Term(factor(update.old_q), f"Q({update.cell}, {ACTIONS[update.action]})"),
        Term(equals(update.td_error, places)),
        Term(decimal(update.td_error, places), "", "result"),
    ]


def equals(value: float, places: int) -> str:
    return "=" if decimal(value, places) == decimal(value) else "≈"


def reason(problem: Problem, update: Update, visited: set[int]) -> str:
    """Why this update changed nothing, or why it reached cells in which the robot has never acted."""
    if update.before == update.after:
        if not problem.features.active[update.cell][update.action]:
            return "Every feature is 0 for this cell and action, so no weight can move."
        if update.reward == update.old_q == update.next_value == 0:
            return (
                "No reward, and both Q values are still 0: the TD error is 0, so nothing changes. "
                "Learning starts with the first reward."
            )
        return "The target equals the current Q, so the TD error is 0 and nothing changes."
    moved = (problem.q_table(update.after) != problem.q_table(update.before)).any(axis=1)
    unseen = [str(cell) for cell in range(problem.cells) if moved[cell] and cell not in visited]
    opening = "The exit ends the trial, so the target is the reward alone. " if update.next_cell is None else ""
    if update.next_cell is not None and update.reward == 0 and update.td_error < 0 < update.next_value:
        opening = "No reward, and the discounted next value is below the current Q, so Q is pulled down. "
    if not unseen:
        return opening + "Only the weights of the active features move."
    if len(unseen) == 1:
        cells = f"Cell {unseen[0]} was"
    elif len(unseen) <= 8:
        cells = f"Cells {', '.join(unseen)} were"
    else:
        cells = f"{len(unseen)} cells were"
    bias = " (the bias is in all of them)" if any(problem.features.is_bias) else ""
    return f"{opening}{cells} never visited, yet changed: Q values are built from shared weights{bias}."
