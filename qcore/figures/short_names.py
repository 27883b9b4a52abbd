"""Names cut to fit a circle, and still distinct."""

import string
from collections.abc import Collection
from itertools import takewhile

LONGEST = 9


def short_names(names: Collection[str]) -> dict[str, str]:
    """`position_0_0` and `position_2_3` become `…0_0` and `…2_3`."""
    long = [name for name in names if len(name) > LONGEST]
    kept = {name: name for name in names if len(name) <= LONGEST}
    shared = _shared_start(long).rstrip(string.digits) if len(long) > 1 else ""
    rests = ["…" + name[len(shared) :] if 1 < len(shared) < len(name) else name for name in long]
    for head in (LONGEST - 1, 0, LONGEST // 2):
        cut = [_cut(rest, head) for rest in rests]
        if len({*cut, *kept}) == len(names):
            return kept | dict(zip(long, cut, strict=True))
    return kept | {name: f"{name[:3]}…#{number}" for number, name in enumerate(long, 1)}


def _shared_start(names: list[str]) -> str:
    agreeing = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in agreeing)


def _cut(name: str, head: int) -> str:
    tail = LONGEST - 1 - head
    return name if len(name) <= LONGEST else f"{name[:head]}…{name[len(name) - tail :]}"
