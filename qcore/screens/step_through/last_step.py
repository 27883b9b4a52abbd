"""The last step explained: the choice, and the update."""

import math

from qcore.learning.terms import equation_html
from qcore.runs import explain, worked
from qcore.runs.run import Run
from qcore.runs.step import Option, Step
from qcore.runs.worked import Form
from qcore.screens.base.offers import Offers
from qcore.screens.parts import controls, worked_step
from qcore.text.letters import action_label
from qcore.text.markup import Markup, tag
from qcore.text.numerals import percent, short

_MOST_BARS = 8


def explanation(offers: Offers, run: Run, reveal: bool, shown: int, form: Form) -> Markup:
    step, kind = run.last, "choice.many" if run.world.legal.shape[1] > 4 else "choice"
    if step is None:
        bars = None if run.world.script is not None else _bars(run, run.options, None)
        choice = controls.panel(f"In state {run.state}, it will choose from", bars, kind=kind)
        about = (tag("p", run.world.description), tag("p", _at_first(run)))
        return tag("div.explanation", choice, controls.panel("The update appears here", about, kind="update"))
    bars = None if step.scripted else _bars(run, step.options, step.action)
    choice = controls.panel(
        worked_step.move_title(step),
        bars,
        tag("p", explain.choice_sentence(step)),
        kind=kind,
    )
    return tag("div.explanation", choice, _update(offers, step, reveal, shown, form), aria_live="polite")


def _at_first(run: Run) -> str:
    if run.values.any():
        return "Learning starts from the first values that were given."
    is_plain = run.settings.is_plain_q_learning
    return f"Every {run.method.learns} value starts at 0." + (" Each step changes one of them." if is_plain else "")


def _update(offers: Offers, step: Step, reveal: bool, shown: int, form: Form) -> Markup:
    """What the method has to say about an update could give its result away, so that waits too."""
    name, outcome = step.settings.learner.title, explain.move_sentence(step)
    if reveal:
        outcome = f"{explain.outcome_sentence(step)} {explain.reason_sentence(step)}".rstrip()
    if not step.updates:
        return controls.panel(name, tag("p", outcome), kind="update")
    update, settings = step.updates[max(0, shown - 1)], step.settings
    source = (equation := worked.handout_equation(step)) and tag("small.source", f" · homework {equation}")
    title = [name, ": ", tag("span.rule", worked.rule_text(update, settings, form)), source]
    terms = worked.equation_terms(worked_step.lettered(update), settings, form, reveal)
    terms = worked_step.with_letters_explained(terms, update)
    if update.kind == "trace":
        # All of a step's updates share one TD error, which is what there is to work out first.
        first = worked_step.lettered(step.updates[0])
        terms = terms if shown and not settings.has_features else worked.error_terms(first, settings, reveal)
    if shown:
        imagined = (
            f", imagined: it remembers that this led to state {update.next_state}" if update.kind == "imagined" else ""
        )
        outcome = f"Update {shown:,} of {step.update_count:,}{imagined}."
    offers.update(worked.rule_text(update, settings, form), [terms])
    return controls.panel(title, equation_html(terms), tag("p", outcome), kind="update")


def _worth(option: Option) -> str:
    if not (option.visits or option.q) or math.isinf(option.bonus):
        return "untried"
    return f"{short(option.q, 2)} + {short(option.bonus, 2)}" if option.bonus else f"Q {short(option.q, 3)}"


def _bars(run: Run, choices: tuple[Option, ...], taken: str | None) -> Markup:
    has_q = run.method.learns == "Q"
    likeliest = sorted(choices, key=lambda option: (option.action != taken, -option.probability))[:_MOST_BARS]
    bars = [
        tag(
            "div.chance.taken" if option.action == taken else "div.chance",
            tag("span", action_label(option.action)),
            tag("b", percent(option.probability), style=f"--share:{option.probability:.1%}"),
            has_q and tag("small", _worth(option)),
        )
        for option in choices
        if option in likeliest
    ]
    more = len(choices) > _MOST_BARS and tag("small", f"and {len(choices) - _MOST_BARS} more")
    return tag("div.chances", tag("div", bars, more, style=f"--count:{len(bars) + bool(more)}"))
