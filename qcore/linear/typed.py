"""Lists of numbers as students type them, each with the precision that it was given to."""

import re
from decimal import Decimal
from typing import NamedTuple

from qcore.errors import InputError
from qcore.numerals import parse_number, plain_signs

_LABEL = re.compile(r"(?<![0-9.])(?:[A-Za-z]\w*\s*(?:\([^()]{0,40}\))?)\s*[=:≈]")
_WEIGHT_LABEL = re.compile(r"[wW]_?([0-9]{1,3})\s*[=:≈]")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


class Typed(NamedTuple):
    value: float
    decimals: int
    place: int  # in the list, or as given by a label such as w3 =


def parse_list(text: str, what: str) -> list[Typed]:
    """`0.1, 0.2`, `[0,1; 0,2]`, `w0 = .1 w3 = 1/5`, with any kind of minus."""
    text = plain_signs(text).translate(_SUBSCRIPTS)
    labels = [int(number) for number in _WEIGHT_LABEL.findall(text)]
    text = re.sub(r"[\[\](){}<>⟨⟩|]", " ", _LABEL.sub(" ", text)).strip()
    text = re.sub(r"\s*/\s*", "/", re.sub(r"-\s+", "-", text))
    # A comma between digits is a decimal mark only if something else separates the numbers.
    decimal_commas = "." not in text and (len(labels) == 1 or re.search(r"[;\s]", text))
    decimal_commas = decimal_commas and not re.search(r"[0-9],[0-9]+,[0-9]", text)
    words = [word for word in re.split(r"[;\s]+|,(?![0-9])" if decimal_commas else r"[,;\s]+", text) if word]
    if labels and (len(labels) != len(words) or len(set(labels)) < len(labels)):
        raise InputError("Label every number once, as in w0 = 0.1, or none of them.")
    places = labels or range(len(words))
    return [Typed(parse_number(word, what, ""), _decimals(word), at) for word, at in zip(words, places, strict=True)]


def _decimals(word: str) -> int:
    if "/" in word:
        return 9
    return -int(Decimal(word.replace(",", ".").removesuffix("%")).as_tuple().exponent) + 2 * word.endswith("%")


def parse_weights(text: str) -> tuple[float, ...]:
    typed = sorted(parse_list(text, "A first weight"), key=lambda number: number.place)
    if [number.place for number in typed] != list(range(len(typed))):
        raise InputError("Give every first weight, from w0 on.")
    return tuple(number.value for number in typed)
