"""The steps of the present epoch, for methods that sum rewards over several of them."""

from collections.abc import Sequence

from qcore.learning.ledger import UpdateRow
from qcore.learning.terms import PLUS, TIMES, Term, number, operand
from qcore.learning.update import Part
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record
from qcore.worlds.environments import Transition
from qcore.worlds.world import World

MOST_TERMS = 4  # rewards that an equation has room for
_MOST_PARTS = 64


class Visit(Record):
    state: int
    action: int
    reward: float
    next_state: int
    gain: float  # the return from here on, once it is known


@compilable
def keep(visit: Visit, move: Transition) -> None:
    visit.state = move.state
    visit.action = move.action
    visit.reward = move.reward
    visit.next_state = move.next_state


def summed_rewards(visits: Sequence[Visit], row: UpdateRow, world: World, gamma: float) -> tuple[Part, ...]:
    """The first of the rewards that an update summed. `visits` may be a ring."""
    window = [visits[(row.first_place + age) % len(visits)] for age in range(min(row.span, _MOST_PARTS))]
    return tuple(Part(world.states[visit.state], visit.reward, gamma**age) for age, visit in enumerate(window))


def reward_terms(parts: Sequence[Part]) -> list[Term]:
    """r₁ + γ · r₂ + γ² · r₃ + …"""
    terms = [number(parts[0].reward, f"from {parts[0].state}", "reward")]
    for age, part in enumerate(parts[1:], 1):
        discount = [] if part.weight == 1 else [number(part.weight, discount_symbol(age)), TIMES]
        terms += [PLUS, *discount, operand(part.reward, f"from {part.state}", "reward")]
    return terms


def discount_symbol(power: int) -> str:
    return "γ" if power == 1 else "γ" + str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
