"""Worked trials as tables, for the page, the command, a CSV file and paper."""

from collections.abc import Sequence

from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem, decimal
from qcore.linear.representable import can_represent
from qcore.linear.trials import Update, WorkedTrial
from qcore.markup import Markup, document, table, tag
from qcore.sheet import format_rows

_CELLS_PER_TABLE = 10


def weight_names(problem: Problem) -> list[str]:
    return [f"w{number}" for number in range(len(problem.features.names))]


def cell_names(problem: Problem, start: int) -> list[str]:
    letters = {start: "S", 0: "A", problem.cells - 1: "B"}
    return [f"{cell} {letters.get(cell, '')}".strip() for cell in range(problem.cells)]


def update_header(problem: Problem) -> list[str]:
    return [
        "trial",
        "step",
        "cell",
        "action",
        "reward",
        "next cell",
        "max Q next",
        "Q",
        "TD error",
        *weight_names(problem),
    ]


def update_row(trial: int, update: Update, minus: str = "−") -> list[str]:
    def text(value: float) -> str:
        return decimal(value, minus=minus).replace(",", "")

    landing = "exit" if update.next_cell is None else str(update.next_cell)
    numbers = map(text, (update.next_value, update.old_q, update.td_error, *update.after))
    return [
        str(trial),
        str(update.step),
        str(update.cell),
        ACTIONS[update.action],
        text(update.reward),
        landing,
        *numbers,
    ]


def update_rows(worked: Sequence[WorkedTrial], minus: str = "−") -> list[list[str]]:
    return [update_row(trial.number, update, minus) for trial in worked for update in trial.updates]


def updates_csv(problem: Problem, worked: Sequence[WorkedTrial]) -> str:
    return format_rows([update_header(problem), *update_rows(worked, "-")])


def trial_title(trial: WorkedTrial) -> str:
    actions = ", ".join(ACTIONS[action] for action in trial.trial.actions)
    return f"Trial {trial.number}, from cell {trial.trial.start}: ⟨{actions}⟩"


def result_tables(problem: Problem, trial: WorkedTrial, blank: bool = False) -> list[Markup]:
    """The weights, and the Q values laid along the corridor."""

    def tables(corner: str, headings: list[str], rows: dict[str, Sequence[float]]) -> list[Markup]:
        parts = [slice(first, first + _CELLS_PER_TABLE) for first in range(0, len(headings), _CELLS_PER_TABLE)]
        texts = {name: ["" if blank else decimal(value) for value in values] for name, values in rows.items()}
        return [
            table(
                [corner, *headings[part]],
                [[name, *row[part]] for name, row in texts.items()],
                kind="blank" if blank else "",
            )
            for part in parts
        ]

    q = problem.q_table(trial.weights).T.tolist()
    by_action = {f"Q(s, {action})": row for action, row in zip(ACTIONS, q, strict=True)}
    return tables("", weight_names(problem), {"Weights": trial.weights}) + tables(
        "Cell", cell_names(problem, trial.trial.start), by_action
    )


def worksheet_html(problem: Problem, worked: Sequence[WorkedTrial]) -> str:
    """The questions, and on a new page their key."""
    first, last = map(decimal, problem.rewards)
    starting = ", ".join(map(decimal, problem.weights)) if any(problem.weights) else "0"
    setting = tag(
        "p",
        f"A robot moves LEFT or RIGHT along {problem.cells} cells, numbered from 0. Either action in cell A pays "
        f"{first}, either action in cell B pays {last}, and both end the trial. Q(s, a) is the sum of wᵢ · fᵢ(s, a). "
        "After each step, every wᵢ grows by α · δ · fᵢ(s, a), where δ = r + γ · max Q(s′, a′) − Q(s, a). Use α = "
        f"{decimal(problem.alpha)} and γ = {decimal(problem.gamma)}. The weights start at {starting} and carry over.",
    )
    rows = [[f"f{number}", name, _where(problem, number)] for number, name in enumerate(problem.features.names)]
    answer = can_represent(problem)

    def sections(blank: bool) -> list[object]:
        return [
            [tag("h3", trial_title(trial)), trial.note and tag("p", trial.note), result_tables(problem, trial, blank)]
            for trial in worked
        ]

    question = tag("h3", "Can these features express the optimal policy?")
    return document(
        "Approximate Q-learning worksheet",
        setting,
        table(["Feature", "Name", "Value (0 elsewhere)"], rows),
        tag("p", "Fill in the weights and the Q values after each trial."),
        sections(blank=True),
        question,
        tag("h2.new-page", "Key"),
        sections(blank=False),
        table(update_header(problem), update_rows(worked), "Every update"),
        question,
        tag("p", answer.verdict, " ", answer.start_verdict),
    )


def _where(problem: Problem, feature: int) -> str:
    """A feature's values in words, stretch by stretch."""
    parts = []
    for action, name in enumerate(ACTIONS):
        values = problem.features.table[:, action, feature].tolist()
        cuts = [cell for cell in range(problem.cells) if cell == 0 or values[cell] != values[cell - 1]]
        for first, end in zip(cuts, [*cuts[1:], problem.cells], strict=True):
            if values[first]:
                cells = f"{first}–{end - 1}" if end - first > 1 else first
                parts.append(f"{decimal(values[first])} for {name} in {cells}")
    return "; ".join(parts) or "0"
