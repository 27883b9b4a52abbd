"""Weights as bars, each beside its feature. The style sheet moves them from frame to frame."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qcore.exercises.paper import decimal
from qcore.text.markup import Markup, tag

PLACES = 8
_MOST_BARS = 200


class Moved(NamedTuple):
    """The update that led to the weights."""

    before: Sequence[float]
    features: Mapping[int, float]  # of the entry that was updated; those that are 0 may be left out


def weight_bars(
    names: Sequence[str],
    weights: Sequence[float],
    moved: Moved | None,
    low: float,
    high: float,
    places: int = PLACES,
    most: int = _MOST_BARS,
) -> Markup:
    """`low` and `high` are the ends of the axis, with 0 between them. Of more than `most`, the active are kept."""
    shown = list(range(len(names)))
    if len(shown) > most:
        shown.sort(key=lambda number: (not (moved and number in moved.features), weights[number] == 0))
        shown = sorted(shown[:most])
    rows = [_row(number, names[number], weights[number], moved, (low, high), places) for number in shown]
    rest = len(shown) < len(names) and tag("small", f"{len(shown)} of {len(names):,} weights, with the active ones")
    return tag("div.weights.scroll", rows, tabindex=0) + tag("div", rest)


def _row(number: int, name: str, weight: float, moved: Moved | None, axis: tuple[float, float], places: int) -> Markup:
    low, high = axis
    span = high - low or 1.0
    feature = moved.features.get(number, 0.0) if moved else 0.0
    edge = f"left:{-low / span:.2%}" if weight >= 0 else f"right:{high / span:.2%}"
    size = f"width:{abs(weight) / span:.2%};min-width:{3 * bool(weight)}px"
    return tag(
        "div.weight.active" if feature else "div.weight",
        tag("span.lamp", f"f{number} = {decimal(feature, 3)}" if moved else f"f{number}"),
        tag("span.name", name, title=name),
        tag(
            "span.bar",
            tag("i.negative" if weight < 0 else "i", style=f"{edge};{size}"),
            style=f"--zero:{-low / span:.2%}",
        ),
        tag("span", f"w{number} = ", tag("b.amount", decimal(weight, places))),
        _badge(round(weight - moved.before[number], 12) if moved else 0.0, places),
    )


def _badge(change: float, places: int) -> Markup:
    """The same whatever its size, so that a tiny change is as plain as a large one."""
    if change == 0:
        return tag("span.change")
    amount = decimal(change, places if abs(change) > 10**-places else 12)
    return tag("span.change.up", f"▲ +{amount}") if change > 0 else tag("span.change.down", f"▼ {amount}")
