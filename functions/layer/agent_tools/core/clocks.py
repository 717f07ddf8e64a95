"""Vector clocks: how two are ordered, and their bounds. An absent actor counts as zero."""

from collections.abc import Iterable
from typing import Final, Literal, TypeAlias

Clock: TypeAlias = dict[str, int]
Relation: TypeAlias = Literal["equal", "before", "after", "concurrent"]

MAX_COUNTER_DIGITS: Final = 100


def ahead(clock: Clock, other: Clock) -> list[str]:
    """The actors whose counter is higher in `clock` than in `other`."""
    return sorted(actor for actor, counter in clock.items() if counter > other.get(actor, 0))


def relation(left: Clock, right: Clock) -> Relation:
    if ahead(left, right):
        return "concurrent" if ahead(right, left) else "after"
    return "before" if ahead(right, left) else "equal"


def maximum(clocks: Iterable[Clock]) -> Clock:
    """Every actor, explicit zeros included, at its highest counter and in order of name."""
    highest: Clock = {}
    for clock in clocks:
        for actor, counter in clock.items():
            if counter > highest.get(actor, -1):
                highest[actor] = counter
    return dict(sorted(highest.items()))


def minimum(left: Clock, right: Clock) -> Clock:
    """The clock of the edits that both clocks hold. Neither may have a counter of zero."""
    return {actor: min(left[actor], right[actor]) for actor in left.keys() & right.keys()}
