"""Numbers as people type them, and as they are shown."""

import math
import re
import sys
from collections.abc import Callable, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeVar

from qcore.errors import InputError, quoted

_Value = TypeVar("_Value")

MINUS = "−"
_LONGEST_SPAN = 1000
_DASHES = str.maketrans(dict.fromkeys("−–‒‐‑", "-"))
# Thousands that cannot be taken for decimals: 1,250.5 or 1.250,5.
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,\u00a0\u202f])[0-9]{3}(\1[0-9]{3})*(?!\1)[.,][0-9]+")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")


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
    if len(parts) <= 2 and all(_DECIMAL.fullmatch(part) for part in parts):
        divisor = float(parts[1]) if len(parts) == 2 else 1.0
        if divisor != 0 and math.isfinite(value := float(Decimal(parts[0]) / scale) / divisor):
            return value
    raise InputError(f"{what} must be a finite number such as 0.25, -3 or 1/3, not {quoted(text)}.")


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


def parse_many(text: str, parse: Callable[[str], _Value]) -> list[_Value]:
    """Values between commas, semicolons or spaces. `1-15` stands for those whole numbers."""
    values = []
    for item in re.split(r"[,;\s]+", plain_signs(text).strip(",; ")):
        span = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", item)
        if span and not 0 <= int(span[2]) - int(span[1]) < _LONGEST_SPAN:
            raise InputError(f"A range must rise, and hold at most {_LONGEST_SPAN:,} numbers; {item} does not.")
        values += [parse(str(number)) for number in range(int(span[1]), int(span[2]) + 1)] if span else [parse(item)]
    return list(dict.fromkeys(values))


def format_many(values: Sequence[float]) -> str:
    if len(values) > 3 and list(values) == list(range(int(values[0]), int(values[0]) + len(values))):
        return f"{exact(values[0])}-{exact(values[-1])}"
    return ", ".join(map(exact, values))


def exact(value: float) -> str:
    """The shortest text that reads back as the same number, for files, links and commands."""
    return repr(float(value) + 0.0).removesuffix(".0")


def fixed(value: float, places: int) -> str:
    """A set number of decimals, and never a negative zero."""
    return f"{value:z.{places}f}"


def short(value: float, digits: int = 4, minus: str = MINUS) -> str:
    """At most `digits` significant digits, without trailing zeros. Only zero is shown as 0."""
    if math.isinf(value):
        return "∞" if value > 0 else minus + "∞"
    if 10**digits <= abs(value) + 0.5 < 1e9:
        text = f"{value:,.0f}"
    else:
        text = f"{value:z.{digits}g}"
        if 1e-7 <= abs(value) < 1e-3 and digits > 4:
            text = format(Decimal(text), "f")
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", minus)


def compact(value: float) -> str:
    """About four characters, to fit a corner of a cell. Only zero is shown as 0."""
    size = abs(value)
    if size == 0:
        return "0"
    if size < 0.0005:
        text = f"{size:.0e}".replace("e-0", "e-")
    elif size < 0.9995:
        text = f"{size:.{2 if 0.0095 <= size < 0.995 else 3}f}"[1:]
    elif size < 9999.5:
        text = f"{size:.{3 if size < 999.5 else 4}g}"
    elif size < 999_500:
        text = f"{size / 1000:.0f}k"
    else:
        text = re.sub(r"e\+0?", "e", f"{size:.1e}")
    return MINUS + text if value < 0 else text


def percent(share: float) -> str:
    """Never 0% or 100% for something merely unlikely or likely."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"


def is_rounded(number: float) -> bool:
    """Whether `short` drops digits, so that a sum which shows it needs ≈."""
    return short(number) != short(number, 12)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
