"""An update as a rule in symbols, and as an equation with its numbers."""

from typing import Literal

from qcore.learning.schedules import HOMEWORK_RATE, RUNNING_MEAN
from qcore.learning.settings import Settings
from qcore.learning.terms import MINUS, PLUS, TIMES, Term, number, operand, times_bracket, with_result
from qcore.learning.update import Update
from qcore.runs.step import Step
from qcore.text.numerals import counted

# The same update as a weighted mean of the old value and the target, or as a step along the TD error.
type Form = Literal["blend", "error"]
FORMS = {"blend": "(1 − α) · old + α · target", "error": "old + α · (target − old)"}

_ARROW = Term("←")
_MOST_WEIGHTS = 12


def handout_equation(step: Step) -> str:
    """What the homework calls this rule, if it has it."""
    if not step.settings.is_plain_q_learning:
        return ""
    return "equation 2" if _replaces(step.settings) else "equation 3"


def rule_text(update: Update, settings: Settings, form: Form = "blend") -> str:
    """The update in symbols."""
    entry = "V(s)" if update.action is None else f"{update.symbol}(s, a)"
    target = settings.learner.target_symbols(update)
    if update.kind == "assigned":
        return f"{entry} ← {target}"
    trace = " · e" if update.kind == "trace" else ""
    if settings.has_features:
        rule = f"wᵢ ← wᵢ + α · δ{trace} · fᵢ,  δ = {target} − {entry}"
    elif trace:
        rule = f"{entry} ← {entry} + α · δ · e,  δ = {target} − {entry}"
    elif form == "error":
        rule = f"{entry} ← {entry} + α · [{target} − {entry}]"
    elif _replaces(settings):
        rule = f"{entry} ← {target}"
    else:
        rule = f"{entry} ← (1 − α) · {entry} + α · " + (f"[{target}]" if len(target) > 1 else target)
    if not isinstance(settings.rate, str):
        return rule
    visits = counted(update.visits, "visit")
    schedule = {HOMEWORK_RATE: f",  α = 1 / (1 + {visits})", RUNNING_MEAN: f",  α = 1 / {visits}"}
    decay = " × decay" if settings.alpha_decay < 1 else ""
    return rule + schedule[settings.rate] + decay


def equation_terms(update: Update, settings: Settings, form: Form = "blend", reveal: bool = True) -> list[Term]:
    """With features, the TD error: the new value is a sum of weights. Unrevealed, the result is a question mark."""
    if settings.has_features:
        return error_terms(update, settings, reveal)
    target = settings.learner.target_terms(update, settings.gamma)
    keep, rate = _rates(update, settings)
    old = f"old {update.symbol}"
    if update.kind == "trace":
        error = operand(update.td_error, "TD error δ")
        terms = [number(update.old, old), PLUS, rate, TIMES, error, TIMES, number(update.trace, "trace e")]
    elif update.kind == "assigned" or (form == "blend" and update.alpha == 1):
        terms = target
    elif form == "error":
        terms = [number(update.old, old), PLUS, rate, *times_bracket([*target, MINUS, operand(update.old, old)])]
    else:
        terms = [keep, TIMES, operand(update.old, old), PLUS, rate, *times_bracket(target)]
    return with_result(
        [Term(update.entry, "", "entry"), _ARROW, *terms], update.new, f"was {number(update.old, '').text}", reveal
    )


def error_terms(update: Update, settings: Settings, reveal: bool = True) -> list[Term]:
    """δ, as the step's first update worked it out."""
    target = settings.learner.target_terms(update, settings.gamma)
    terms = [Term("δ", "TD error"), Term("="), *target, MINUS, operand(update.old, update.entry)]
    return with_result(terms, update.td_error, "", reveal)


def worked_lines(step: Step, form: Form = "blend") -> list[list[Term]]:
    """Every equation of a step, in order."""
    settings, updates = step.settings, step.updates
    has_traces = bool(updates) and updates[0].kind == "trace"
    lines = [error_terms(updates[0], settings)] if has_traces else []
    if not (has_traces and settings.has_features):
        lines += [equation_terms(update, settings, form) for update in updates]
    weights = enumerate(zip(step.weights_before, step.weights, strict=True))
    moved = [(place, before, after) for place, (before, after) in weights if before != after]
    for place, before, after in moved[:_MOST_WEIGHTS]:
        change = [Term(f"w{place}"), _ARROW, number(before, "old"), PLUS, operand(after - before, "α · δ · f")]
        lines.append(with_result(change, after, ""))
    if len(moved) > _MOST_WEIGHTS:
        lines.append([Term(f"… and {len(moved) - _MOST_WEIGHTS:,} more weights.")])
    return lines


def _replaces(settings: Settings) -> bool:
    return settings.rate == 1 and settings.alpha_decay == 1


def _rates(update: Update, settings: Settings) -> tuple[Term, Term]:
    """1 − α and α. A schedule gives exact fractions, which are easier to check than their decimals."""
    if isinstance(settings.rate, str) and settings.alpha_decay == 1 and update.alpha < 1:
        parts = update.visits + (settings.rate == HOMEWORK_RATE)
        return Term(f"{parts - 1}/{parts}", "1 − α"), Term(f"1/{parts}", "α")
    return number(1 - update.alpha, "1 − α"), number(update.alpha, "α")
