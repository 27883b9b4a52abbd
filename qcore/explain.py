"""A step's record in words and as an equation. This formats; it never recomputes."""

from typing import NamedTuple

from qcore.markup import Markup, tag
from qcore.numerals import counted, is_rounded, percent, short
from qcore.step import Step

_STYLE = "font-size:1.2em;white-space:pre-wrap"


class Term(NamedTuple):
    text: str
    caption: str = ""  # what the number is; operators have none
    role: str = ""


def choice_sentence(step: Step) -> str:
    taken = next(option for option in step.options if option.action == step.action)
    best = [option for option in step.options if option.q == max(other.q for other in step.options)]
    chance, settings = percent(taken.probability), step.settings
    if step.scripted:
        return "The action comes from the trajectory."
    if step.forced:
        return f"You chose this action; the strategy would have done so with probability {chance}."
    if len(step.options) == 1:
        return "It is the only action here."
    if settings.strategy == "random":
        return f"Random: each of the {len(step.options)} actions had the same chance."
    if settings.strategy == "weighted":
        if len(best) == len(step.options):
            return "Weighted: equal Q values give equal chances."
        return f"Weighted: drawn at {chance}; chances follow {short(settings.k)}^Q."
    untried = [option for option in best if option.visits == 0]
    if taken not in (untried or best):
        return f"ε-greedy: it explored, as it does {percent(settings.epsilon)} of the time."
    name = "Max-first" if settings.strategy == "max-first" else "ε-greedy"
    if len(best) == 1:
        return f"{name}: it had the highest Q."
    if untried and len(untried) < len(best):
        drawn = f"; drawn from {len(untried)}" if len(untried) > 1 else ""
        return f"{name}: {len(best)} actions tied, and untried ones go first{drawn}."
    return f"{name}: {len(best)} actions tied for the highest Q, so one was drawn."


def outcome_sentence(step: Step) -> str:
    reward = f"reward {short(step.reward)}"
    if step.slipped and step.usual_state != step.next_state:
        moved = f"It slipped to state {step.next_state} instead of {step.usual_state}, with {reward}."
    elif step.next_state == step.state:
        verb = "exited from" if step.terminal else "slipped, but stayed in" if step.slipped else "stayed in"
        moved = f"It {verb} state {step.state}, with {reward}."
    else:
        no_slip = ", as intended" if step.settings.p > 0 and step.usual_state is not None else ""
        moved = f"It moved to state {step.next_state}{no_slip}, with {reward}."
    if step.terminal:
        return f"{moved} The epoch ends, so the target is the reward alone."
    if step.truncated:
        return f"{moved} The epoch is cut short here, so the target still looks ahead."
    return moved


def rule_text(step: Step) -> str:
    """The update in symbols."""
    target = "r" if step.terminal else f"r + γ · {_lookahead(step)[0]}"
    if step.settings.constant_alpha == 1:
        return f"Q(s, a) ← {target}"
    rate = ""
    if step.settings.constant_alpha is None:
        rate = f",  α = 1 / (1 + {counted(step.visits, 'visit')})"
    return f"Q(s, a) ← (1 − α) · Q(s, a) + α · [{target}]{rate}"


def rule_name(step: Step) -> str:
    if step.settings.method != "q-learning":
        return "SARSA" if step.settings.method == "sarsa" else "Expected SARSA"
    return "Equation 2" if step.settings.constant_alpha == 1 else "Equation 3"


def equation_terms(step: Step, reveal: bool = True) -> list[Term]:
    """The update with its numbers. Unrevealed, the result is a question mark."""
    inputs = [step.reward] + ([step.settings.gamma, step.next_value] if not step.terminal else [])
    terms = [Term(short(step.reward), "reward", "reward")]
    if not step.terminal:
        terms += [Term("+"), Term(short(step.settings.gamma), "γ"), Term("×")]
        terms += [Term(factor(step.next_value), _lookahead(step)[1], "next")]
    if step.alpha != 1:
        inputs += [step.old_q] + ([step.alpha] if step.settings.alpha is not None else [])
        # Equation 4 gives exact fractions, which are easier to check than their decimals.
        if step.settings.alpha is None:
            keep, rate = f"{step.visits}/{step.visits + 1}", f"1/{step.visits + 1}"
        else:
            keep, rate = short(1 - step.alpha), short(step.alpha)
        old = [Term(keep, "1 − α"), Term("×"), Term(factor(step.old_q), "old Q")]
        terms = [*old, Term("+"), Term(rate, "α"), Term("× ("), *terms, Term(")")]
    rounded = any(map(is_rounded, [*inputs, step.new_q]))
    result = Term(short(step.new_q) if reveal else "?", f"was {short(step.old_q)}", "result")
    entry = Term(f"Q({step.state}, {step.action})", "", "entry")
    return [entry, Term("←"), *terms, Term("≈" if rounded and reveal else "="), result]


def factor(value: float, digits: int = 4) -> str:
    """A number as it stands in a product."""
    return f"({short(value, digits)})" if value < 0 else short(value, digits)


def equation_html(terms: list[Term]) -> Markup:
    parts = [tag(f"span.term.{term.role}", tag("b", term.text), tag("small", term.caption)) for term in terms]
    # Its width in ems, roughly: the style sheet shrinks a long equation rather than let it wrap.
    width = sum(max(0.53 * len(term.text), 0.32 * len(term.caption)) + 0.3 for term in terms)
    return tag("div.equation", tag("div", parts, style=f"--width:{width:.0f}"))


def step_text(step: Step) -> str:
    chances = ", ".join(f"{option.action} {percent(option.probability)}" for option in step.options)
    equation = " ".join(term.text for term in equation_terms(step)).replace("( ", "(").replace(" )", ")")
    return (
        f"Step {step.number:,}, epoch {step.epoch:,}: in state {step.state}, action {step.action}"
        f"{'' if step.scripted else f' ({chances})'}.\n"
        f"{choice_sentence(step)} {outcome_sentence(step)}\n{equation}"
    )


def notebook_html(step: Step) -> str:
    return str(tag("div", step_text(step), style=_STYLE))


def _lookahead(step: Step) -> tuple[str, str]:
    """What the method bootstraps from: in symbols, and for this step."""
    if step.settings.method == "sarsa":
        return "Q(s′, a′)", f"Q({step.next_state}, {step.next_action})"
    if step.settings.method == "expected-sarsa":
        return "Σ P(a′) · Q(s′, a′)", f"mean Q in {step.next_state}"
    return "max Q(s′, a′)", f"max Q in {step.next_state}"
