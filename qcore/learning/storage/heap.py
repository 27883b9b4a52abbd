"""A priority queue of numbered items, in which each stands at most once."""

from typing import NamedTuple

from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.compiling import compilable
from qcore.runtime.memory import Memory
from qcore.runtime.records import Record


class Length(Record):
    items: int


@compilable
class Heap(NamedTuple):
    length: Length
    items: Integers  # from place 1 on; each outranks those at twice its place and the one after
    places: Integers  # by item; 0 if it is not queued
    priorities: Floats  # by item

    def offer(self, item: int, priority: float) -> None:
        """An item that is already queued keeps the higher priority."""
        place = self.places[item]
        if place == 0:
            self.length.items += 1
            place = self.length.items
        elif priority <= self.priorities[item]:
            return
        self.priorities[item] = priority
        while place > 1 and self.outranks(item, self.items[place // 2]):
            self.put(self.items[place // 2], place)
            place //= 2
        self.put(item, place)

    def take(self) -> int:
        top, last = self.items[1], self.items[self.length.items]
        self.length.items -= 1
        place = 1
        while 2 * place <= self.length.items:
            child = 2 * place
            if child < self.length.items and self.outranks(self.items[child + 1], self.items[child]):
                child += 1
            if not self.outranks(self.items[child], last):
                break
            self.put(self.items[child], place)
            place = child
        self.put(last, place)
        self.places[top] = 0
        return int(top)

    def outranks(self, item: int, other: int) -> bool:
        """Of two with the same priority, the lower number goes first."""
        if self.priorities[item] == self.priorities[other]:
            return item < other
        return bool(self.priorities[item] > self.priorities[other])

    def put(self, item: int, place: int) -> None:
        self.items[place] = item
        self.places[item] = place


def heap_in(memory: Memory, items: int) -> Heap:
    return Heap(
        memory.record("heap length", Length),
        memory.integers("heap items", items + 1),
        memory.integers("heap places", items),
        memory.floats("heap priorities", items),
    )
