"""Marks the weights or the Q values that someone has after a trial in the corridor."""

from collections.abc import Sequence
from typing import Literal

from qcore.errors import InputError, quoted
from qcore.exercises.blanks import Blank, Blanks, weight_blanks
from qcore.exercises.marking import Checked, mark_answer
from qcore.linear.features import ACTIONS
from qcore.linear.problem import Problem
from qcore.linear.trials import Trial, task_of

__all__ = ["Checked", "check_answer", "q_labels"]


def check_answer(
    text: str,
    trial: int,
    kind: Literal["weights", "q"] = "weights",
    problem: Problem | None = None,
    trials: Sequence[Trial] | None = None,
) -> Checked:
    """The first trial is 1."""
    if kind not in ("weights", "q"):
        raise InputError(f"The kind of answer must be weights or q, not {quoted(kind)}.")
    problem = problem or Problem()
    blanks = _weight_blanks(problem) if kind == "weights" else _q_blanks(problem)
    return mark_answer(task_of(problem, trials), blanks, text, trial)


def q_labels(problem: Problem) -> list[str]:
    return [blank.label for blank in _q_blanks(problem).orders[0]]


def _weight_blanks(problem: Problem) -> Blanks:
    names = problem.features.names
    hint = f"Type all {len(names)} weights, w0 to w{len(names) - 1}, with 0 for an unused one."
    return Blanks(problem.world, "Q", [weight_blanks(len(names))], hint, names, other_names=_place_names(problem))


def _q_blanks(problem: Problem) -> Blanks:
    """Q values may be given for each group of like cells, or for each cell."""
    groups, cells = problem.features.groups, range(problem.cells)
    sides = list(enumerate(ACTIONS))
    by_group = [Blank(f"{problem.group_name(g)}, {name}", g[0], action) for g in groups for action, name in sides]
    by_cell = [Blank(f"cell {cell}, {name}", cell, action) for cell in cells for action, name in sides]
    hint = f"{len(by_cell)} (LEFT then RIGHT for each cell)."
    if len(by_group) < len(by_cell):
        hint = f"{len(by_group)} Q values (LEFT then RIGHT for each group of like cells), or {hint}"
    return Blanks(problem.world, "Q", [by_group, by_cell], f"Type {hint}", (), groups, _place_names(problem))


def _place_names(problem: Problem) -> dict[str, int]:
    names = {"a": 0, "b": problem.cells - 1, "s": problem.start}
    names |= {f"cell {cell}": cell for cell in range(problem.cells)}
    groups = problem.features.groups
    for group in groups:
        span = f"{group[0]}-{group[-1]}"
        names |= dict.fromkeys((problem.group_name(group).replace("–", "-"), span, f"cells {span}"), group[0])
    if len(groups) == 2:
        for side, group in zip(("left", "right"), groups, strict=True):
            names |= dict.fromkeys((side, f"{side} half", f"{side}_half", f"{side[0]}h"), group[0])
    return names
