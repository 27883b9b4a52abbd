"""Worked trials as tables, for the page, the command, a CSV file and paper."""

from collections.abc import Sequence

from qcore.exercises.expressible import QUESTION
from qcore.exercises.paper import Block, Heading, Paper, Paragraph, Room, Table
from qcore.exercises.printed import witness_sentence
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem, decimal
from qcore.linear.representable import can_represent
from qcore.linear.trials import Update, WorkedTrial
from qcore.text.markup import Markup, table
from qcore.text.sheet import format_rows

TITLE = "Approximate Q-learning worksheet"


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


def result_tables(problem: Problem, trial: WorkedTrial) -> list[Markup]:
    """For a screen, which can scroll, and so needs no table split."""
    return [table(each.header, each.rows) for each in _results(problem, trial, blank=False)]


def question_blocks(problem: Problem) -> list[Block]:
    first, last = map(decimal, problem.rewards)
    starting = ", ".join(map(decimal, problem.weights)) if any(problem.weights) else "0"
    setting = Paragraph(
        f"A robot moves LEFT or RIGHT along {problem.cells} cells, numbered from 0. Either action in cell A pays "
        f"{first}, either action in cell B pays {last}, and both end the trial. Q(s, a) is the sum of wᵢ · fᵢ(s, a). "
        "After each step, every wᵢ grows by α · δ · fᵢ(s, a), where δ = r + γ · max Q(s′, a′) − Q(s, a). Use α = "
        f"{decimal(problem.alpha)} and γ = {decimal(problem.gamma)}. The weights start at {starting} and carry over."
    )
    rows = [[f"f{number}", name, _where(problem, number)] for number, name in enumerate(problem.features.names)]
    return [setting, Table(["Feature", "Name", "Value (0 elsewhere)"], rows)]


def sheet(problem: Problem, worked: Sequence[WorkedTrial]) -> Paper:
    """The questions alone."""
    request = Paragraph("Fill in the weights and the Q values after each trial.")
    trials = _trials(problem, worked, blank=True)
    return Paper(TITLE, [*question_blocks(problem), request, *trials, Heading(QUESTION), Room(3)])


def key(problem: Problem, worked: Sequence[WorkedTrial]) -> Paper:
    answer = can_represent(problem)
    blocks: list[Block] = [
        *_trials(problem, worked, blank=False),
        Table(update_header(problem), update_rows(worked), "Every update", keys=2),
        Heading(QUESTION),
        Paragraph("\n".join(filter(None, [answer.verdict, witness_sentence(answer), answer.start_verdict]))),
    ]
    return Paper(f"{TITLE}: key", blocks)


def worksheet_html(problem: Problem, worked: Sequence[WorkedTrial]) -> str:
    """The questions, and on a new page their key."""
    return sheet(problem, worked).followed_by(key(problem, worked), "Key").html()


def _trials(problem: Problem, worked: Sequence[WorkedTrial], blank: bool) -> list[Block]:
    blocks: list[Block] = []
    for trial in worked:
        blocks.append(Heading(trial_title(trial)))
        if trial.note and not (blank and trial.diverged):
            blocks.append(Paragraph(trial.note))
        blocks += _results(problem, trial, blank)
    return blocks


def _results(problem: Problem, trial: WorkedTrial, blank: bool) -> list[Table]:
    """The weights, and the Q values laid along the corridor."""

    def row(name: str, values: Sequence[float]) -> list[str]:
        return [name, *("" if blank else decimal(value) for value in values)]

    q = problem.q_table(trial.weights).T.tolist()
    by_action = [row(f"Q(s, {action})", values) for action, values in zip(ACTIONS, q, strict=True)]
    return [
        Table(["Weight", *weight_names(problem)], [row("Value", trial.weights)]),
        Table(["Cell", *cell_names(problem, trial.trial.start)], by_action),
    ]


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
