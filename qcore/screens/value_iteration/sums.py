"""A frame in words, and one state's sums worked out."""

from collections.abc import Iterable

import numpy as np

from qcore.errors import listed
from qcore.learning.terms import Term, factor
from qcore.planning.planner import ActionSum, Frame, Planner
from qcore.screens.base.offers import Offers
from qcore.screens.parts import controls
from qcore.text.letters import action_label, state_label
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted, is_rounded, short

_SHOWN_TERMS, _SHOWN_ACTIONS = 4, 4
_Q_RULE = "Q(s, a) ← Σ P(s′) · [r + γ · V(s′)]"
_OPENINGS = {
    "value-iteration": "Value iteration knows the world's rules, so it needs no agent.",
    "policy-evaluation": "Policy evaluation finds what each state is worth under one fixed policy.",
    "policy-iteration": "Policy iteration evaluates a policy, makes it greedy, and repeats.",
}


def status(planner: Planner, frame: Frame) -> str:
    if frame.kind == "start":
        return f"{_OPENINGS[planner.method]} Press Step for one sweep over every state."
    if frame.kind == "improvement":
        return _improvement_status(frame)
    if frame.index == len(planner) - 1 and planner.settled:
        exactly = "." if planner.warning else ": these are the exact values, to the digits shown."
        return f"Settled after {counted(frame.index, 'sweep')}{exactly}"
    change = f"The largest change in this sweep was {short(float(np.abs(frame.changes).max()))}."
    if frame.index + 1 in planner.improvements:
        return f"{change} The next step finishes the evaluation exactly, and improves the policy."
    if frame.index == len(planner) - 1:
        return f"{change} The page stops here, before the values have settled."
    return f"{change} Click a state to see its sums."


def _improvement_status(frame: Frame) -> str:
    exact = f"These are the exact values of policy {frame.improvements}."
    switched = int(frame.switched.sum())
    if switched:
        return f"{exact} Acting greedily on them changes {counted(switched, 'state')}; pink marks their new actions."
    return f"{exact} No state can do better, so it is optimal."


def telling_state(planner: Planner, frame: Frame) -> int:
    """The one whose sums are shown until the visitor chooses another."""
    changes = frame.switched if frame.kind == "improvement" else np.abs(frame.changes)
    return int(changes.argmax()) if changes.any() else planner.world.starts[0][0]


def explanation(offers: Offers, planner: Planner, frame: Frame, state: int) -> Markup:
    sums = planner.sums(frame.index, state)
    source = "the policy's exact V" if frame.kind == "improvement" else "V from the sweep before"
    q_title = [_Q_RULE, tag("span.rule", f", with {source}")]
    if len(sums) > _SHOWN_ACTIONS:
        q_title.append(tag("small", f" · {_SHOWN_ACTIONS} of {len(sums)} actions"))

    q_lines: object = _q_lines(planner, frame, state, sums)
    if frame.kind == "start":
        q_lines = tag("p", "Every value starts at 0.")
    elif not sums:
        q_lines = tag("p", f"State {planner.world.states[state]} has no actions, so its V stays 0.")

    rule, equations = _Q_RULE, [_q_terms(planner, state, each) for each in _shown(sums)]
    if frame.kind == "improvement":
        title, lines = "π(s) ← the best actions", _policy_lines(planner, frame, state)
    else:
        title = "V(s) ← max Q(s, a)" if frame.policy is None else "V(s) ← Σ π(a | s) · Q(s, a)"
        rule += f"  {title}"
        equations.append(_v_terms(planner, frame, state, sums))
        lines = [_line(equations[-1], gap="\xa0"), *_exact_lines(planner, frame, state)]
    if sums and frame.kind != "start":
        offers.update(rule, equations)
    panels = [controls.panel(q_title, q_lines, kind="update"), controls.panel(title, bool(sums) and lines, kind="then")]
    return tag("div.explanation.planned", panels)


def _rank(each: ActionSum) -> tuple[float, bool, float]:
    """The likeliest actions come first, and then the best."""
    return -(each.chance or 0), not each.greedy, -each.q


def _shown(sums: list[ActionSum]) -> list[ActionSum]:
    return sorted(sorted(sums, key=_rank)[:_SHOWN_ACTIONS], key=lambda each: each.action)


def _q_lines(planner: Planner, frame: Frame, state: int, sums: list[ActionSum]) -> list[Markup]:
    """Where sums take two lines each, only one is worked out."""
    shown = _shown(sums)
    if len(shown) <= 2 or all(len(each.terms) < _SHOWN_TERMS for each in shown):
        return [_q_line(planner, frame, state, each) for each in shown]
    first = min(shown, key=_rank)
    others = [
        f"{_entry(planner, state, each)} {_sign([each.q])} {short(each.q)}" for each in shown if each is not first
    ]
    return [_q_line(planner, frame, state, first), tag("p.sum", f"Likewise, {', '.join(others)}.")]


def _entry(planner: Planner, state: int, each: ActionSum) -> str:
    world = planner.world
    return f"Q({state_label(world.states[state])}, {action_label(world.actions[state][each.action])})"


def _q_line(planner: Planner, frame: Frame, state: int, each: ActionSum) -> Markup:
    is_marked = each.greedy and (frame.policy is None or frame.kind == "improvement")
    mark = is_marked and tag("span.chip.now", "max" if frame.policy is None else "best")
    return _line(_q_terms(planner, state, each), _surely_ends(each) and ", as the episode ends", mark)


def _surely_ends(each: ActionSum) -> bool:
    return len(each.terms) == 1 and each.terms[0].outcome.terminal


def _q_terms(planner: Planner, state: int, each: ActionSum) -> list[Term]:
    entry = _entry(planner, state, each)
    if _surely_ends(each):
        return _equation(entry, [], each.q)
    parts, numbers = [], [each.q]
    for outcome, next_value in each.terms:
        numbers += [outcome.probability, outcome.reward]
        target = factor(outcome.reward)
        if not outcome.terminal:
            numbers += [planner.gamma, next_value]
            target = f"[{short(outcome.reward)} + {short(planner.gamma)} × {factor(next_value)}]"
        parts.append(f"{short(outcome.probability)} × {target}" if len(each.terms) > 1 else target.strip("[]"))
    return _equation(entry, [_joined(parts, " + "), _sign(numbers)], each.q)


def _v_terms(planner: Planner, frame: Frame, state: int, sums: list[ActionSum]) -> list[Term]:
    value, name = float(frame.values[state]), state_label(planner.world.states[state])
    if frame.policy is None:
        numbers = [each.q for each in sums]
        total = f"max({_joined([short(each.q) for each in sums], ', ')})"
    else:
        taken = [(each.chance, each.q) for each in sums if each.chance]
        numbers = [number for pair in taken for number in pair]
        total = _joined([f"{short(chance)}\xa0×\xa0{factor(q)}" for chance, q in taken], " + ")
    return _equation(f"V({name})", [total, _sign([value, *numbers])], value)


def _equation(entry: str, working: list[str], value: float) -> list[Term]:
    return [Term(entry, role="entry"), Term("←"), *map(Term, working), Term(short(value), role="result")]


def _line(terms: list[Term], *after: object, gap: str = " ") -> Markup:
    *working, result = terms
    return tag("p.sum", " ".join(term.text for term in working), gap, tag("b", result.text), after)


def _exact_lines(planner: Planner, frame: Frame, state: int) -> list[Markup]:
    if frame.index == len(planner) - 1 and planner.warning and not isinstance(planner.exact, str):
        return [tag("p.sum", "Its exact value is ", tag("b", short(planner.exact[state], 6)))]
    return []


def _policy_lines(planner: Planner, frame: Frame, state: int) -> list[Markup]:
    names, name = list(map(action_label, planner.world.actions[state])), state_label(planner.world.states[state])
    assert frame.policy is not None
    now = listed((names[action] for action in np.flatnonzero(frame.policy[state])), 6)
    if not frame.switched[state]:
        return [tag("p.sum", f"π({name}) stays ", tag("b", now)), tag("p.sum", "No other action does better.")]
    earlier = planner[frame.index - 1].policy
    assert earlier is not None
    before = listed((names[action] for action in np.flatnonzero(earlier[state])), 6)
    return [tag("p.sum", f"π({name}) ← ", tag("b", now)), tag("p.sum", f"It was {before}.")]


def _joined(terms: list[str], between: str) -> str:
    return between.join(terms if len(terms) <= _SHOWN_TERMS else [*terms[:_SHOWN_TERMS], "…"])


def _sign(numbers: Iterable[float]) -> str:
    return "≈" if any(map(is_rounded, numbers)) else "="
