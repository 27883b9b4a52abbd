"""Lists of numbers as students type them, each with its label and the precision that it was given to."""

import re
from typing import NamedTuple

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.text.typed_numbers import parse_number, plain_signs

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
# A sign inside a label's own brackets, as in Q(s=A, a=east), is part of the label.
_SIGN = re.compile(r"(?<=[QVqv])\((?:[^()]|\([^()]*\)){0,250}\)|(:=|[=:≈])")
_BRACKETS = r"[\[\](){}<>⟨⟩|]"
_NUMBER = r"[+-]?\s?[0-9.]++(?:[,/][0-9.]++)*+(?:[eE][+-]?[0-9]+)?%?"
_LEADING_NUMBERS = re.compile(rf"[\s\[({{<⟨]*+(?:{_NUMBER}(?![^\W\d_])[\s,;/|]*+)*+[\])}}>⟩]*")
_WEIGHT = re.compile(r"(?:w|weight|θ|theta)[_ ]?[\[({]?([0-9]{1,6})[\])}]?", re.IGNORECASE)
_WHOLE_LIST = re.compile(r"w|θ|theta|q|v|([qv][- ]?)?values|weights?|answer|[qv]\(s(, ?a)?\)", re.IGNORECASE)


class Typed(NamedTuple):
    value: float
    decimals: int
    label: str = ""  # of this number, or of the few that it stands among
    heading: str = ""  # a label before it that has no number of its own, as in `left half: Q(L) = 1`


def parse_list(text: str, what: str) -> list[Typed]:
    """`0.1, 0.2`, `[0,1; 0,2]`, `w0 = .1 w3 = 1/5`, `Q(A, east) = 3`, with any kind of minus."""
    limits.at_most(len(text), limits.LINE_LENGTH, "characters in a list of numbers")
    pieces = _between_signs(plain_signs(text).translate(_SUBSCRIPTS))
    if len(pieces) == 1:
        return _numbers(pieces[0], what, is_labelled=False)
    typed: list[Typed] = []
    label, heading = _clean(pieces[0]), ""
    for place, piece in enumerate(pieces[1:], 2):
        numbers, following = (piece, "") if place == len(pieces) else _before_label(piece)
        if not label or re.match(rf"{_NUMBER}[\s,;]+(\w+\s*\(|w_?[0-9])", label):
            raise InputError("Label every number, as in w0 = 0.1 or Q(A, east) = 3, or none of them.")
        name = "" if _WHOLE_LIST.fullmatch(label) else label
        found = _numbers(numbers, what, is_labelled=bool(name))
        if not found and (place == len(pieces) or weight_place(label) is not None or "(" in label[:2]):
            raise InputError(f"{quoted(label)} has no number.")
        heading = heading if found else name
        typed += [number._replace(label=name, heading=heading) for number in found]
        label = _clean(following)
    return typed


def weight_place(label: str) -> int | None:
    """3 for `w3`, `W_3` or `w[3]`."""
    found = _WEIGHT.fullmatch(label)
    return int(found[1]) if found else None


def parse_weights(text: str) -> tuple[float, ...]:
    typed = parse_list(text, "A first weight")
    if not any(number.label for number in typed):
        return tuple(number.value for number in typed)
    by_place = {weight_place(number.label): number.value for number in typed}
    if set(by_place) != set(range(len(typed))):
        raise InputError("Give every first weight once, from w0 on.")
    return tuple(by_place[place] for place in range(len(typed)))


def decimals_of(word: str) -> int:
    """Of a number that `parse_number` has read. A fraction counts as exact."""
    if "/" in word:
        return 9
    found = re.search(r"(?:[.,]([0-9]*))?(?:[eE]([+-]?[0-9]+))?\s*(%?)$", plain_signs(word))
    assert found is not None
    return len(found[1] or "") - int(found[2] or 0) + 2 * len(found[3])


def _between_signs(text: str) -> list[str]:
    signs = [found.span() for found in _SIGN.finditer(text) if found[1]]
    starts = [0, *(end for _, end in signs)]
    ends = [*(start for start, _ in signs), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _before_label(piece: str) -> tuple[str, str]:
    """What stands between two signs: the numbers of one label, and then the next label."""
    numbers, _, label = piece.strip().rpartition("\n")
    if numbers:
        return numbers, label
    found = _LEADING_NUMBERS.match(piece)
    assert found is not None
    if piece[found.end() :].strip():
        return found[0], piece[found.end() :]
    numbers, _, label = piece.strip().rpartition(" ")  # the label is itself a number
    return numbers, label


def _clean(label: str) -> str:
    label = " ".join(label.split()).strip(" ,;|").removeprefix("and ").lstrip("{⟨<")
    for opening, closing in ("[]", "()"):
        if label.startswith(opening) and label.count(opening) > label.count(closing):
            label = label[1:]
    return label.strip(" '\"")


def _numbers(text: str, what: str, is_labelled: bool) -> list[Typed]:
    text = re.sub(_BRACKETS, " ", text).strip().strip(",;")
    text = re.sub(r" ?/ ?", "/", " ".join(text.split()).replace("- ", "-"))
    text = re.sub(r"(\.[0-9]+)\.$", r"\1", text)  # a sentence's full stop
    # A comma between digits is a decimal mark only if something else separates the numbers.
    decimal_commas = "." not in text and (is_labelled or re.search(r"[;\s]", text))
    decimal_commas = decimal_commas and not re.search(r"[0-9],[0-9]+,[0-9]", text)
    words = [word for word in re.split(r"[;\s]+|,(?![0-9])" if decimal_commas else r"[,;\s]+", text) if word]
    return [Typed(parse_number(word, what, ""), decimals_of(word)) for word in words]
