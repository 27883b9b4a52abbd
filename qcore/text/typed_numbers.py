"""Numbers as people type them, and the checks on their range."""

import math
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from qcore import limits
from qcore.errors import InputError, quoted

_LONGEST_SPAN = 1000
_DASHES = str.maketrans(dict.fromkeys("−–‒‐‑", "-"))
# Thousands that cannot be taken for decimals: 1,250.5 or 1.250,5.
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,\u00a0\u202f])[0-9]{3}(\1[0-9]{3})*(?!\1)[.,][0-9]+")
_DECIMAL = re.compile(r"[+-]?([0-9]++\.?[0-9]*+|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_TRUTH = dict.fromkeys(("1", "true", "yes", "y", "t", "x", "wahr", "vrai", "verdadero"), True)
_TRUTH |= dict.fromkeys(("", "0", "false", "no", "n", "f", "falsch", "faux", "falso"), False)


def plain_signs(text: str) -> str:
    return text.translate(_DASHES)


def parse_number(text: str, what: str, grouping_marks: str = ",") -> float:
    """A finite number: `0.25`, `0,25`, `1/4`, `25%`, `2.5e-1`, with any kind of minus.

    `1,250` is refused where its mark is one of `grouping_marks`, since it can be read in two ways.
    """
    grouped = re.fullmatch(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}", plain_signs(text).strip())
    if grouped and grouped[1] in grouping_marks:
        raise InputError(
            f"{what} is {quoted(text)}, which could mean thousands or decimals. "
            "Write thousands without a separator, or add a 0 to the decimals."
        )
    cleaned = re.sub(r"^([+-])\s+", r"\1", plain_signs(text).strip())
    if plainly_grouped := _GROUPED.fullmatch(cleaned):
        cleaned = cleaned.replace(plainly_grouped[1], "")
    cleaned = cleaned.replace(",", ".")
    scale = 100 if cleaned.endswith("%") else 1
    parts = [part.strip() for part in cleaned.removesuffix("%").split("/")]
    if len(parts) <= 2 and len(cleaned) <= limits.LINE_LENGTH and all(_DECIMAL.fullmatch(part) for part in parts):
        divisor = float(parts[1]) if len(parts) == 2 else 1.0
        if divisor != 0 and math.isfinite(value := float(Decimal(parts[0]) / scale) / divisor):
            return value
    raise InputError(f"{what} must be a finite number such as 0.25, -3 or 1/3, not {quoted(text)}.")


def is_number(text: str) -> bool:
    try:
        parse_number(text, "", grouping_marks="")
    except InputError:
        return False
    return True


def truth(text: str) -> bool | None:
    """What a cell such as `yes`, `0` or `TRUE` says; None if it says neither."""
    return _TRUTH.get(re.sub(r"[.,]0{1,20}$", "", text.lower()))


def parse_whole(text: str, what: str) -> int:
    cleaned = plain_signs(text).strip()
    if re.fullmatch(r"[+-]?[0-9]{1,30}", cleaned):
        return int(cleaned)
    if re.fullmatch(r"[0-9]{1,20}(\.0{1,2}|[eE]\+?[0-9]{1,2})", cleaned):
        return int(Decimal(cleaned))
    raise InputError(f"{what} must be a whole number, not {quoted(text)}.")


def require_number(name: str, value: object, low: float, high: float, above: bool = False) -> None:
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if (number > low if above else number >= low) and number <= min(high, sys.float_info.max):
        return
    span = f"above {low:g}" if above else f"from {low:g}"
    if math.isfinite(high):
        span += f" and at most {high:g}" if above else f" to {high:g}"
    raise InputError(f"{name} must be a finite number {span}, not {_shown(value)}.")


def require_whole(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {_shown(value)}.")


def _shown(value: object) -> str:
    return str(value)[:40].removesuffix(".0") if isinstance(value, Real) else quoted(value)


def parse_many[Value](text: str, parse: Callable[[str], Value]) -> list[Value]:
    """Values between commas, semicolons or spaces. `1-15` stands for those whole numbers."""
    _refuse_doubtful_commas(text)
    values = []
    for item in re.split(r"[,;\s]+", plain_signs(text).strip(",; ")):
        span = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", item)
        if span and not 0 <= int(span[2]) - int(span[1]) < _LONGEST_SPAN:
            raise InputError(f"A range must rise, and hold at most {_LONGEST_SPAN:,} numbers; {item} does not.")
        values += [parse(str(number)) for number in range(int(span[1]), int(span[2]) + 1)] if span else [parse(item)]
    return list(dict.fromkeys(values))


def _refuse_doubtful_commas(text: str) -> None:
    """A comma with no space after it may be part of a number."""
    pieces = [piece.strip(",") for piece in re.split(r"[;\s]+", plain_signs(text).strip())]
    decimal_pairs = [piece for piece in pieces if re.fullmatch(r"-?[0-9]+,[0-9]+", piece)]
    for piece in pieces:
        # Nobody lists 000 or 05; and in "0,1; 0,2" something else parts the values.
        if re.search(r"[0-9],0[0-9]", piece) or _reads_as_thousands(piece) or [piece] == decimal_pairs[1:2]:
            raise InputError(
                f"{quoted(piece)} could be one number or a list. For one number, write it as 1500 or 0.5, without a "
                f"comma. For a list, write {quoted(piece.replace(',', ', '))}."
            )


def _reads_as_thousands(piece: str) -> bool:
    """`1,500` and `12,500` do. `10,100` and `16,256` do not: they rise from a round number, or by a factor."""
    pair = re.fullmatch(r"[+-]?([1-9][0-9]?),([1-9][0-9]{2})(\.[0-9]+)?", piece)
    if not pair:
        return False
    first, second = int(pair[1]), int(pair[2])
    return first < 10 or (first % 5 != 0 and second % first != 0)
