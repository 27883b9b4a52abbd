"""Colour scales in steps. Each is fixed before the first step, so a colour keeps its meaning."""

from dataclasses import dataclass

import numpy as np

from qcore.figures.drawing import DARK, FAINT, LIGHT
from qcore.runtime.arrays import Floats, Integers
from qcore.text.markup import Markup, tag
from qcore.text.numerals import short

# Steps along ColorBrewer's YlGnBu, YlOrBr and Purples (Cynthia Brewer), which are colour-blind safe.
_GAINS = ("#d3eeb3", "#a5dcb7", "#73c8bd", "#41b6c4", "#2399c1", "#1f78b4", "#2356a4", "#253494")
_LOSSES = ("#fee391", "#fecb5f", "#fead3b", "#f88f25", "#ec7014", "#c94d02", "#a63a03", "#7a2b05")
_COUNTS = ("#efedf5", "#dadaeb", "#bcbddc", "#9e9ac8", "#807dba", "#6a51a3", "#54278f", "#3f007d")
_ZERO = "#fffde3"
_TAKE_LIGHT_TEXT = frozenset(_GAINS[5:] + _LOSSES[5:] + _COUNTS[4:])
UNKNOWN = FAINT


@dataclass(frozen=True)
class Scale:
    """Colour i holds the values above `edges[i - 1]`, up to and including `edges[i]`."""

    edges: tuple[float, ...]
    colours: tuple[str, ...]
    ticks: tuple[tuple[float, str], ...]  # a distance along the legend, in colours, and its label
    unknown: str = "untried"

    def bins(self, values: Floats) -> Integers:
        return np.searchsorted(self.edges, values).astype(np.int64)

    @property
    def text_colours(self) -> tuple[str, ...]:
        return tuple(LIGHT if colour in _TAKE_LIGHT_TEXT else DARK for colour in self.colours)

    def legend(self) -> Markup:
        swatches = [tag("i", style=f"background:{colour}") for colour in self.colours]
        labels = [tag("small", text, style=f"left:{at / len(self.colours):.1%}") for at, text in self.ticks]
        unknown = tag("span.ramp.apart", tag("i", style=f"background:{UNKNOWN}"), tag("small", self.unknown))
        spoken = "Colour scale: " + ", ".join(text for _, text in self.ticks)
        ramp = tag("span.ramp", swatches, labels)
        return tag("div.legend", bool(self.unknown) and unknown, ramp, role="img", aria_label=spoken)


def signed_scale(low: float, high: float, unknown: str = "untried") -> Scale:
    """Orange below zero, blue above, and a colour of its own for exactly zero."""
    steps = len(_GAINS)
    edges: list[float] = []
    colours: list[str] = []
    ticks: list[tuple[float, str]] = []
    if low < 0:
        edges += [low * share / steps for share in range(steps - 1, 0, -1)] + [-5e-324]
        colours += reversed(_LOSSES)
        ticks += [(0, f"≤ {short(low, 3)}"), (steps / 2, short(low / 2, 3))]
    ticks += [(len(colours) + 0.5, "0")]
    colours += [_ZERO]
    if high > 0:
        edges += [high * share / steps for share in range(steps)]
        ticks += [(len(colours) + steps / 2, short(high / 2, 3)), (len(colours) + steps, f"≥ {short(high, 3)}")]
        colours += _GAINS
    return Scale(tuple(edges), tuple(colours), tuple(ticks), unknown)


def count_scale() -> Scale:
    firsts = (2, 5, 10, 30, 100, 1000, 10_000)
    ticks = ((0, "1"), (2, "5"), (4, "30"), (6, "1k"), (8, "> 10k"))
    return Scale(tuple(first - 0.5 for first in firsts), _COUNTS, ticks)


def value_scale(values: Floats, rewards: Floats, unknown: str = "untried") -> Scale:
    """Spans the values that matter. Rewards widen it only to a sign that those do not have."""
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    return signed_scale(low or float(rewards.min(initial=0)), high or float(rewards.max(initial=0)), unknown)
