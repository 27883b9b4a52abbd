"""A worked update as LaTeX, to paste into slides: the rule in symbols, and then its numbers with their captions."""

import functools
import re
import unicodedata
from collections.abc import Callable, Sequence

from qcore.exercises.paper_latex import escaped, unknown_to_pdftex
from qcore.learning.terms import Term

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ"
_SIGNS = {"′": "'", "ᵢ": "_i", "Σ": r"\sum ", "…": r"\dots ", "|": r"\mid "}
# What only the T1 encoding prints rightly. Accents work without it, but not every accented letter does.
_NEEDS_T1 = re.compile(r"[^\x00-\x7f]|\\textquotedbl|\{[<>]\}|\|")

# The first that fits is taken.
_FORMS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (r"(\d+)/(\d+)", lambda found: rf"\tfrac{{{found[1]}}}{{{found[2]}}}"),
    (r"([\d.]+)e\+?([-−]?)0*(\d+)", lambda found: rf"{found[1]}{{\times}}10^{{{'-' * len(found[2])}{found[3]}}}"),
    (r"(?<=\d),(?=\d{3})", lambda _: "{,}"),
    (r"\b([wf])(\d+)\b", lambda found: f"{found[1]}_{{{found[2]}}}"),
    (r"\b(max|min)\b", lambda found: f"\\{found[1]}"),
    (r"\bargmax\b", lambda _: r"\operatorname{argmax}"),
    (r"√(\w)", lambda found: rf"\sqrt{{{_sign(found[1])}}}"),
    (f"[{_SUPERSCRIPTS}]+", lambda found: f"^{{{unicodedata.normalize('NFKC', found[0])}}}"),
    (r"[A-Za-z_][A-Za-z0-9_]+", lambda found: rf"\text{{{escaped(found[0])}}}"),
    (r"(?<=\d) (?=[a-z]{2})|(?<=[a-z]) (?=\d)", lambda _: "~"),
    (r"[A-Za-z0-9 +=()\[\]/,.?<>-]", lambda found: found[0]),
    (r"(?s:.)", lambda found: _sign(found[0])),
]
_PATTERNS = [(re.compile(pattern), write) for pattern, write in _FORMS]


def update_latex(rule: str, lines: Sequence[Sequence[Term]]) -> str:
    """A rule's parts, which two spaces separate, each get a line."""
    rows = [_math(part) for part in rule.split("  ") if part] + [" ".join(map(_term, line)) for line in lines]
    source = "\\begin{gather*}\n" + " \\\\\n".join(f"  {row}" for row in rows) + "\n\\end{gather*}\n"
    remarks = []
    for character in unknown_to_pdftex(source):
        code = f"U+{ord(character):04X}"
        source = source.replace(character, f"[{code}]")
        remarks.append(f"% pdfLaTeX lacks {character}, so [{code}] stands for it.")
    packages = r"\usepackage{amsmath}" + (r" \usepackage[T1]{fontenc}" if _NEEDS_T1.search(source) else "")
    return "\n".join([f"% Needs {packages}", *remarks, source])


def _term(term: Term) -> str:
    if term.role == "entry":
        # Users' names are text, whatever they look like.
        symbol, _, names = term.text.removesuffix(")").partition("(")
        return rf"{_math(symbol)}(\text{{{escaped(names)}}})"
    written = _math(term.text)
    if term.role == "result":
        written = rf"\boxed{{{written}}}"
    return rf"{{\underbrace{{{written}}}_{{\text{{{escaped(term.caption)}}}}}}}" if term.caption else written


@functools.lru_cache(maxsize=1024)  # on the path of every step, with much the same texts
def _math(text: str) -> str:
    written, place = [], 0
    while place < len(text):
        for pattern, write in _PATTERNS:
            if found := pattern.match(text, place):
                written.append(write(found))
                place = found.end()
                break
    return re.sub(" +", " ", "".join(written)).strip()


def _sign(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    written = escaped(character)
    if written.startswith("$"):
        return written.strip("$") + (" " if "\\" in written else "")
    return rf"\text{{{written}}}" if written else " "
