"""The moves of a comparison. In one move, each learner takes a step, or each finishes an epoch."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from qcore import limits
from qcore.errors import InputError, quoted

STEP, EPOCH = "s", "e"

_WRITTEN = re.compile(r"([0-9]{1,9})([se])")
_MOST_STRETCHES = 5_000


class Stretch(NamedTuple):
    """Moves of one kind in a row."""

    length: int
    kind: str


type Moves = tuple[Stretch, ...]


@functools.lru_cache(maxsize=64)
def parse_moves(text: str) -> Moves:
    """`500e,3s` is 500 epochs and then 3 steps."""
    stretches = []
    for item in filter(None, text.split(",")):
        found = _WRITTEN.fullmatch(item.strip())
        if not found:
            raise InputError(f"Moves are written as in 500e,3s, for 500 episodes and 3 steps, not {quoted(item)}.")
        stretches.append(Stretch(int(found[1]), found[2]))
    return _merged(stretches)


def format_moves(moves: Moves) -> str:
    return ",".join(f"{length}{kind}" for length, kind in moves)


def count(moves: Moves, kind: str | None = None) -> int:
    return sum(stretch.length for stretch in moves if kind in (None, stretch.kind))


def split(moves: Moves, position: int) -> tuple[Moves, Moves]:
    """The first so many moves, and the rest."""
    for place, (length, kind) in enumerate(moves):
        if position < length:
            before = (Stretch(position, kind),) if position else ()
            return moves[:place] + before, (Stretch(length - position, kind), *moves[place + 1 :])
        position -= length
    return moves, ()


def with_stretch(moves: Moves, position: int, new: Stretch) -> Moves:
    """Moves of its kind that were taken back here are made again. Any others stay ahead, for the slider."""
    done, ahead = split(moves, position)
    if ahead and ahead[0].kind == new.kind:
        ahead = (Stretch(max(0, ahead[0].length - new.length), new.kind), *ahead[1:])
    return _merged([*done, new, *ahead])


def _merged(stretches: Iterable[Stretch]) -> Moves:
    merged: list[Stretch] = []
    for length, kind in stretches:
        if merged and merged[-1].kind == kind:
            merged[-1] = Stretch(merged[-1].length + length, kind)
        elif length:
            merged.append(Stretch(length, kind))
    limits.at_most(len(merged), _MOST_STRETCHES, "changes between steps and episodes in one comparison")
    return tuple(merged)
