"""What each side did to base, as splices, and which splices get in each other's way.

Positions count half steps: 2n is the gap before base's element n, and 2n + 1 is the element. A
splice reaches over the positions that it may concern. Splices whose reaches overlap form a cluster.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core.merge.matching.pairing import Pairing, gaps_between
from agent_tools.core.subsequence import Gap

Spot: TypeAlias = tuple[str, int]
"""An element of a side: the side's name, and the index."""

_FEWEST_IN_A_BLOCK = 2


class Splice(NamedTuple):
    first: int
    last: int
    side: str
    old: range
    new: range
    is_edit: bool = False
    """One element, which is known to be the same element afterwards."""
    is_ambiguous: bool = False
    """With equal elements about, the side may as well have changed another of them."""

    def touches(self) -> range:
        """Base's elements in its reach, and those next to a gap in it."""
        return range((self.first - 1) // 2, self.last // 2 + 1)


class Cluster:
    def __init__(self, old: range, new: dict[str, range], splices: list[Splice]) -> None:
        self.old = old
        self.new = new
        """What stands in place of `old`, for each side that has a splice here."""
        self.splices = splices
        self.reason: str | None = None
        """Why it is a conflict, if that is not only for what happened in this place."""

    def spots(self) -> list[Spot]:
        return [(side, index) for side, indices in self.new.items() for index in indices]

    def blame(self, reasons: Mapping[Spot, str]) -> bool:
        """Whether one of its elements has a reason to conflict, which then becomes its own."""
        if reasons:
            self.reason = next((reasons[spot] for spot in self.spots() if spot in reasons), None)
        return self.reason is not None


def find_splices(
    side: str, pairing: Pairing[Any], twins: Set[Hashable], are_lines: bool
) -> Iterator[Splice]:
    """`twins` is what several sides added."""
    old, new = pairing.old, pairing.new
    for origin, index in pairing.anchors:
        if old[origin] != new[index]:
            here = 2 * origin + 1
            yield Splice(here, here, side, range(origin, origin + 1), range(index, index + 1), True)

    added = pairing.added()
    gaps = list(gaps_between(pairing.anchors, len(old), len(new)))
    for number, gap in enumerate(gaps):
        floor = gaps[number - 1].old.stop if number else 0
        ceiling = gaps[number + 1].old.start if number + 1 < len(gaps) else len(old)
        reach = _slide(gap, pairing, floor, ceiling)
        # Where it grew or can slide, it is unknown which elements come before another's insertion.
        # Beside another's insertion of the same thing, it may be the same change.
        inset = reach == gap.old and 0 < len(gap.old) >= len(gap.new)
        inset = inset and twins.isdisjoint(new[index] for index in gap.new)
        # A line that another side put at the edge of a block may belong to the block.
        inset = inset and not (are_lines and len(gap.old) - len(gap.new) >= _FEWEST_IN_A_BLOCK)
        reappears = any(old[i] in added for i in gap.old if i not in pairing.kept)
        is_ambiguous = reach != gap.old or reappears
        first, last = 2 * reach.start + inset, 2 * reach.stop - inset
        yield Splice(first, last, side, gap.old, gap.new, False, is_ambiguous)


def find_gaps_as_splices(side: str, pairing: Pairing[Any]) -> Iterator[Splice]:
    """For elements with names. Nothing is ambiguous, and splices that touch are in one place."""
    for old, new in gaps_between(pairing.anchors, len(pairing.old), len(pairing.new)):
        yield Splice(2 * old.start, 2 * old.stop, side, old, new)


def find_clusters(splices: Iterable[Splice]) -> Iterator[Cluster]:
    group: list[Splice] = []
    last = -1
    for splice in sorted(splices, key=lambda splice: splice.first):
        if group and splice.first > last:
            yield _cluster(group, last)
            group = []
        group.append(splice)
        last = max(last, splice.last)
    if group:
        yield _cluster(group, last)


def _cluster(splices: list[Splice], last: int) -> Cluster:
    old = range(splices[0].first // 2, (last + 1) // 2)
    starts: dict[str, int] = {}
    stops: dict[str, int] = {}
    for splice in sorted(splices, key=lambda splice: (splice.old.start, splice.old.stop)):
        starts.setdefault(splice.side, splice.new.start - (splice.old.start - old.start))
        stops[splice.side] = splice.new.stop + (old.stop - splice.old.stop)
    return Cluster(old, {side: range(starts[side], stops[side]) for side in starts}, splices)


def _slide(gap: Gap, pairing: Pairing[Any], floor: int, ceiling: int) -> range:
    """The part of base in which a gap could as well be: removing one `a` of `aaa` has no place."""
    start, stop = gap.old.start, gap.old.stop
    if len(gap.old) != len(gap.new):
        contents: set[Hashable] = {*pairing.old[start:stop], *(pairing.new[i] for i in gap.new)}
        while start > floor and pairing.old[start - 1] in contents:
            start -= 1
        while stop < ceiling and pairing.old[stop] in contents:
            stop += 1
    return range(start, stop)
