"""Words for the edges that a shape leaves out."""

from collections.abc import Iterable

from qcore.diagram.arrange import Arrangement
from qcore.diagram.experience import Move
from qcore.text.numerals import counted

_NAMED = 3


def with_exceptions(
    clauses: list[str], arrangement: Arrangement, jumps: list[tuple[str, str]], leaving: list[Move], usual: list[Move]
) -> list[str]:
    """The rule's clauses, the first of which now reads "a 4 by 12 grid, except that ..."."""
    ways = {(move.state, move.next_state) for move in usual}
    both_ways = [jump for jump in jumps if jump in ways and jump[::-1] in ways]
    one_way = [jump if jump in ways else jump[::-1] for jump in jumps if jump not in both_ways]
    parts = [f"{one} also joins {other}" for one, other in both_ways] + _leading(one_way, "jump")
    if len(parts) > _NAMED:
        parts = [f"{counted(len(jumps), 'edge')} jump across it"]
    exits = _leading(((move.state, move.next_state) for move in leaving), "exit")
    parts += exits if len(exits) <= _NAMED else [f"exits lead to {counted(len(exits), 'state')} off the map"]
    outline = "a {} by {} grid".format(*arrangement.size) if arrangement.shape == "grid" else clauses[0]
    return [f"{outline}, except that {_in_words(parts)}", *clauses[1:]]


def _leading(ways: Iterable[tuple[str, str]], verb: str) -> list[str]:
    origins: dict[str, list[str]] = {}
    for origin, landing in dict.fromkeys(ways):
        origins.setdefault(landing, []).append(origin)
    parts = []
    for landing, states in origins.items():
        who = _in_words(states) if len(states) <= _NAMED else counted(len(states), "state")
        parts.append(f"{who} {verb}{'s' if len(states) == 1 else ''} to {landing}")
    return parts


def _in_words(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
