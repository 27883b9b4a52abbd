"""Numbers as they are shown."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

MINUS = "−"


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
        text = f"{size:.3f}".removesuffix("0")[1:]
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
