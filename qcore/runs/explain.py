"""A step's record in words. This formats; it never recomputes."""

import math

from qcore.learning.method import Moved
from qcore.learning.terms import equation_text
from qcore.learning.update import Option
from qcore.runs.step import Step
from qcore.runs.worked import Form, worked_lines
from qcore.text.markup import tag
from qcore.text.numerals import percent, short

_STYLE = "font-size:1.2em;white-space:pre-wrap"


def choice_sentence(step: Step) -> str:
    taken = next(option for option in step.options if option.action == step.action)
    chance, settings = percent(taken.probability), step.settings
    if step.scripted:
        return "The action comes from the trajectory."
    if step.forced:
        return f"You chose this action; the strategy would have done so with probability {chance}."
    if len(step.options) == 1:
        return "It is the only action here."
    if settings.strategy == "random" or (settings.strategy == "policy" and settings.policy == "random"):
        return f"Random: each of the {len(step.options)} actions had the same chance."
    if settings.strategy == "policy":
        return f"The policy takes this action here {chance} of the time."
    if settings.strategy == "ucb":
        return _bounds_sentence(taken)
    if settings.strategy == "weighted":
        if len(_best(step)) == len(step.options):
            return "The Q values are equal, so the chances are too."
        return f"Drawn at {chance}: chances are weighted by {short(settings.k)}^Q."
    return _greedy_sentence(step, taken)


def _bounds_sentence(taken: Option) -> str:
    if math.isinf(taken.bonus):
        return "UCB: untried actions go first."
    return f"UCB: Q {short(taken.q, 3)} + bonus {short(taken.bonus, 3)} was the highest sum."


def _greedy_sentence(step: Step, taken: Option) -> str:
    best = _best(step)
    untried = [option for option in best if option.visits == 0]
    if taken not in (untried or best):
        return f"ε-greedy: it explored, as it does {percent(step.epsilon)} of the time."
    name = "Max-first" if step.settings.strategy == "max-first" else "ε-greedy"
    if len(best) == 1:
        return f"{name}: it had the highest Q."
    if untried and len(untried) < len(best):
        drawn = f"; drawn from {len(untried)}" if len(untried) > 1 else ""
        return f"{name}: {len(best)} actions tied, and untried ones go first{drawn}."
    return f"{name}: {len(best)} actions tied for the highest Q, so one was drawn."


def _best(step: Step) -> list[Option]:
    highest = max(option.q for option in step.options)
    return [option for option in step.options if option.q == highest]


def outcome_sentence(step: Step) -> str:
    return f"{move_sentence(step)} {method_sentence(step)}".rstrip()


def move_sentence(step: Step) -> str:
    reward = f"reward {short(step.reward)}"
    if step.fell:
        verb = "slipped and fell" if step.slipped else "fell"
        return f"It {verb} off the cliff, back to state {step.next_state}, with {reward}."
    if step.slipped and step.usual_state != step.next_state:
        return f"It slipped to state {step.next_state} instead of {step.usual_state}, with {reward}."
    if step.next_state == step.state:
        stayed = "slipped, but stayed in" if step.slipped else "stayed in"
        verb = "exited from" if step.terminal else stayed
        return f"It {verb} state {step.state}, with {reward}."
    no_slip = ", as intended" if step.settings.p > 0 and step.usual_state is not None else ""
    return f"It moved to state {step.next_state}{no_slip}, with {reward}."


def reason_sentence(step: Step) -> str:
    """For a newcomer: why plain Q-learning left a value at 0, or where a new one came from."""
    if not step.settings.is_plain_q_learning or not step.updates:
        return ""
    update = step.updates[0]
    if update.terminal or step.truncated or update.reward or update.old:
        return ""
    if update.next_value == 0:
        return "Nothing better than 0 is known there, so the value stays 0."
    return "The value known there moves back one step, discounted." if update.new else ""


def method_sentence(step: Step) -> str:
    was_greedy = any(option.action == step.action for option in _best(step))
    move = Moved(step.terminal, step.truncated, was_greedy, step.update_count, step.settings)
    return step.settings.learner.remark(step.updates, move)


def step_text(step: Step, form: Form = "blend") -> str:
    chances = ", ".join(f"{option.action} {percent(option.probability)}" for option in step.options)
    lines = [
        f"Step {step.number:,}, epoch {step.epoch:,}: in state {step.state}, action {step.action}"
        f"{'' if step.scripted else f' ({chances})'}.",
        f"{choice_sentence(step)} {outcome_sentence(step)}",
        *map(equation_text, worked_lines(step, form)),
    ]
    if step.update_count > len(step.updates):
        lines.append(f"… and {step.update_count - len(step.updates):,} more updates.")
    return "\n".join(lines)


def notebook_html(step: Step) -> str:
    return str(tag("div", step_text(step), style=_STYLE))
