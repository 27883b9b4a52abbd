"""Equations with their numbers filled in, term by term. This formats; it never recomputes."""

from typing import NamedTuple

from qcore.text.markup import Markup, tag
from qcore.text.numerals import short

_EXACT_DIGITS = 6


class Term(NamedTuple):
    text: str
    caption: str = ""  # what the number is; operators have none
    role: str = ""
    is_rounded: bool = False


PLUS, MINUS, TIMES = Term("+"), Term("−"), Term("×")


def number(value: float, caption: str, role: str = "") -> Term:
    """As it stands first in a sum: exactly if six digits can do that, as in an exam's answer, or else to four."""
    if short(value, _EXACT_DIGITS) == short(value, 12):
        return Term(short(value, _EXACT_DIGITS), caption, role)
    return Term(short(value), caption, role, is_rounded=True)


def operand(value: float, caption: str, role: str = "") -> Term:
    """As it stands after a sign."""
    term = number(value, caption, role)
    return term._replace(text=f"({term.text})") if value < 0 else term


def factor(value: float, digits: int = 4) -> str:
    return f"({short(value, digits)})" if value < 0 else short(value, digits)


def times_bracket(terms: list[Term]) -> list[Term]:
    return [Term("× ("), *terms, Term(")")]


def with_result(terms: list[Term], value: float, caption: str, reveal: bool = True) -> list[Term]:
    """Unrevealed, the result is a question mark."""
    if not reveal:
        return [*terms, Term("="), Term("?", caption, "result")]
    result = number(value, caption, "result")
    return [*terms, Term("≈" if any(term.is_rounded for term in (*terms, result)) else "="), result]


def equation_text(terms: list[Term]) -> str:
    return " ".join(term.text for term in terms).replace("( ", "(").replace(" )", ")")


def equation_html(terms: list[Term]) -> Markup:
    parts = [tag(f"span.term.{term.role}", tag("b", term.text), tag("small", term.caption)) for term in terms]
    # Its width in ems, roughly: the style sheet shrinks a long equation rather than let it wrap.
    width = sum(max(0.53 * len(term.text), 0.32 * len(term.caption)) + 0.3 for term in terms)
    # The same in large type, where captions are nearly as large as their terms, and the entry has none.
    even = sum(max(0.53 * len(term.text), 0.4 * len(term.caption) * (term.role != "entry")) + 0.3 for term in terms)
    return tag("div.equation", tag("div", parts, style=f"--width:{width:.0f};--even-width:{even:.0f}"))
