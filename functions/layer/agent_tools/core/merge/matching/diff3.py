"""diff3: the sides' edits of an aligned array in one order, with a stretch where they collide.

A *hunk* is what one side did in one place. Its *reach* is the part of base that it concerns, in
half steps: 2n is the gap before element n, and 2n + 1 is that element. Hunks whose reaches overlap
form a *region*. A region with the hunks of one side is taken from that side. One with the hunks of
several is a conflict, unless they agree.

Two edits that touch share a gap, so they are in one region if both reach into it. A hunk reaches
into the gaps at its ends, unless it plainly changes only its own lines, records or slots.

    base   a   b   c          left's hunk reaches from 2 to 4, or is only 3 if these are lines
    left   a   x   c          right's hunk is at 4
    right  a   b y c          so words conflict, and lines merge as a x y c
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from enum import Enum
from itertools import chain, combinations, pairwise
from typing import NamedTuple

from agent_tools.core import costs
from agent_tools.core.limits import Effort
from agent_tools.core.merge.matching.alignment import Version, places_of_unique
from agent_tools.core.merge.order import Keys
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.tree import Key, Source, Stretch
from agent_tools.core.subsequence import Gap, find_anchors, gaps_between

Style = Enum("Style", ["IDS", "SET", "RECORDS", "SLOTS", "LINES", "PLAIN"])
"""What an array is taken to be. The first four are the first four steps of the matching."""

BY_NAME = (Style.IDS, Style.SET)
"""The styles in which an element's name says all, and its neighbours say nothing."""

_MOST_MOVES_TO_COMBINE = 30  # every two of them are compared


class _New(NamedTuple):
    """The key of an element that base lacks. Sides that added the same element share it."""

    name: Hashable
    content: Hashable
    place: tuple[int, int] | None


class _Hunk(NamedTuple):
    first: int
    last: int
    side: str
    growth: int
    """How many more elements the side has here than base has."""


class _Region:
    def __init__(
        self, ranges: dict[Source, range], versions: Mapping[Source, Version], sides: Iterable[str]
    ) -> None:
        """`ranges` says where the region is in each input, and `sides` have hunks in it."""
        self.ranges = ranges
        self.old = ranges[None]
        self.keys = {name: versions[name].keys[at.start : at.stop] for name, at in ranges.items()}
        self.runs = {side: self.keys[side] for side in sides}
        self.held = set(self.old).union(*self.runs.values())
        """The keys that any input has in this region."""


class Diff3:
    def __init__(
        self, versions: list[Version], sides: Iterable[str], style: Style, rule: Rule
    ) -> None:
        """`versions` has base's array, and then the array of each of the named `sides`."""
        self._base, *edited = versions
        self._sides = dict(zip(sides, edited, strict=True))
        self._versions: dict[Source, Version] = {None: self._base}
        self._versions.update(self._sides.items())
        self._style = style
        self._rule = rule
        self._keeps_all = rule.unordered or (style in BY_NAME and rule.kind != "ordered")
        """Whether different insertions in one place all stay."""
        self._moved: dict[str, set[int]] = {}
        """The keys that each side took to another place."""
        self._guesses = set().union(*(side.guesses for side in edited))
        self._twins = _in_several(
            {content for content, key in zip(side.contents, side.keys, strict=True) if key is None}
            for side in edited
        )
        """The contents that several sides added."""

    def merge(self, effort: Effort) -> Keys:
        """Gives the sides' new elements their keys, and returns the order of the result.

        The order includes the keys that a side removed, and has a `Stretch` for each conflict.
        """
        hunks = sorted(chain(*map(self._hunks, self._sides)))
        effort.spend(costs.HUNK * (len(hunks) * len(self._sides) // 2))
        regions = list(self._regions(hunks))
        order = self._interleave(regions, set())
        misordered = self._misordered(order)
        return self._interleave(regions, misordered) if misordered else order

    def _interleave(self, regions: list[_Region], disputed: set[Key]) -> Keys:
        moved = set().union(*self._moved.values())
        line_end = "\n" if self._style is Style.LINES else None
        order: Keys = []
        position = 0
        for region, is_conflict in self._judged(regions, disputed):
            order += range(position, region.old.start)
            position = region.old.stop
            if is_conflict:
                order.append(Stretch(region.ranges, region.keys, line_end))
                continue
            order += sorted(region.held.difference(moved, *region.runs.values()))
            order += self._woven(region) or [
                key
                for side, run in region.runs.items()
                for key in run
                if key not in moved or key in self._moved[side]
            ]
        return list(dict.fromkeys([*order, *self._base.keys[position:]]))

    def _hunks(self, name: str) -> Iterator[_Hunk]:
        base, side = self._base, self._sides[name]

        def hunk(reach: range, stays_inside: bool, growth: int) -> _Hunk:
            return _Hunk(
                2 * reach.start + stays_inside, 2 * reach.stop - stays_inside, name, growth
            )

        anchors = find_anchors(side.keys)
        if self._style is Style.SLOTS:  # slots that a side shifted are then one hunk
            anchors = [(origin, index) for origin, index in anchors if origin == index]
        self._moved[name] = set(side.keys) - {None, *dict(anchors)}
        for origin, index in anchors:
            if base.contents[origin] != side.contents[index]:
                yield hunk(range(origin, origin + 1), self._style is not Style.PLAIN, 0)

        # A new element that stands once is the same element in any other side that has it. Any
        # other is the same only in the same place, and so are all lines and slots.
        unique = places_of_unique(side.names).keys() - base.names
        if self._style in (Style.SLOTS, Style.LINES):
            unique = set()
        gaps = list(gaps_between(anchors, len(base.keys), len(side.keys)))
        floors = [0, *(gap.old.stop for gap in gaps)]
        ceilings = [*(gap.old.start for gap in gaps[1:]), len(base.keys)]
        for gap, floor, ceiling in zip(gaps, floors, ceilings, strict=False):
            reach = self._slide(side, gap, floor, ceiling)
            for old, new in self._parts(side, gap) if reach == gap.old else [gap]:
                for offset, index in enumerate(new):
                    if side.keys[index] is None:
                        label = side.names[index]
                        place = None if label in unique else (old.start, offset)
                        side.keys[index] = _New(label, side.contents[index], place)
                if reach == gap.old:
                    yield hunk(old, self._stays_inside(side, old, new), len(new) - len(old))
                else:
                    yield hunk(reach, False, len(new) - len(old))

    def _slide(self, side: Version, gap: Gap, floor: int, ceiling: int) -> range:
        """Widens a gap over all of base where the same edit could have been made.

        For example, if one `a` of `aaa` is gone, it may be any of the three.
        """
        start, stop = gap.old.start, gap.old.stop
        if len(gap.old) != len(gap.new):
            base = self._base.contents
            changed = {*base[start:stop], *side.contents[gap.new.start : gap.new.stop]}
            while start > floor and base[start - 1] in changed:
                start -= 1
            while stop < ceiling and base[stop] in changed:
                stop += 1
        return range(start, stop)

    def _parts(self, side: Version, gap: Gap) -> list[Gap]:
        """Splits a gap into one for each slot or record, if all were overwritten or all removed."""
        old, new = gap
        is_even = len(new) in (0, len(old)) and all(side.keys[index] is None for index in new)
        if is_even and self._style in (Style.SLOTS, Style.RECORDS):
            return [Gap(old[n : n + 1], new[n : n + 1]) for n in range(len(old))]
        return [gap]

    def _stays_inside(self, side: Version, old: range, new: range) -> bool:
        """Whether a hunk leaves the gaps at its two ends to the edits of other sides."""
        if not old or self._rule.kind == "ordered" or self._style in BY_NAME:
            return False
        if self._style is Style.SLOTS:
            return True
        if not self._twins.isdisjoint(side.contents[new.start : new.stop]):
            # Another side added the same content, so a hunk next to this one may be the same edit.
            return False
        if self._style is Style.LINES:
            # Nothing may be put after a line that has no line end.
            was, now = self._base.elements[old[-1]], side.elements[new[-1]] if new else "\n"
            return len(old) - len(new) in (0, 1) and was.endswith("\n") == now.endswith("\n")
        return self._rule.unordered or (self._style is Style.RECORDS and len(old) >= len(new))

    def _regions(self, hunks: list[_Hunk]) -> Iterator[_Region]:
        shifts = dict.fromkeys(self._sides, 0)
        growths: Counter[str] = Counter()
        for following, hunk in enumerate(hunks, 1):
            if not growths:
                first, last = hunk.first, hunk.last
            growths[hunk.side] += hunk.growth
            last = max(last, hunk.last)
            if following == len(hunks) or hunks[following].first > last:
                old = range(first // 2, (last + 1) // 2)
                ranges: dict[Source, range] = {None: old}
                for side, shift in shifts.items():
                    shifts[side] += growths[side]
                    ranges[side] = range(old.start + shift, old.stop + shifts[side])
                yield _Region(ranges, self._versions, (side for side in shifts if side in growths))
                growths.clear()

    def _judged(self, regions: list[_Region], disputed: set[Key]) -> Iterator[tuple[_Region, bool]]:
        """Each region, and whether it is a conflict.

        An element can be in several regions, as when it moved. A conflict that holds such an
        element grows over all of them, so that whichever side is taken, the element stands once.
        """
        counts = Counter(chain(*(region.held for region in regions)))
        last_with = {key: number for number, region in enumerate(regions) for key in region.held}
        disputed = disputed | self._disputed(counts)
        linked: list[tuple[_Region, bool]] = []
        end = 0
        for number, region in enumerate(regions):
            linked.append((region, self._collides(region) or not disputed.isdisjoint(region.held)))
            end = max([end, *(last_with[key] for key in region.held)])
            if end > number:
                continue
            if any(counts[key] > 1 for each, conflicts in linked if conflicts for key in each.held):
                starts = linked[0][0].ranges
                ranges = {
                    name: range(starts[name].start, at.stop) for name, at in region.ranges.items()
                }
                linked = [(_Region(ranges, self._versions, ()), True)]
            yield from linked
            linked = []

    def _disputed(self, counts: Counter[Key]) -> set[Key]:
        """The elements on which the sides disagree, wherever their hunks are."""
        sides = self._sides.values()
        # If an element's pairing is only a guess, different edits of it must not merge.
        edits = {
            (key, content)
            for side in sides
            for key, content in zip(side.keys, side.contents, strict=True)
            if key in self._guesses and content != self._base.contents[key]
        }
        disputed = _in_several([key] for key, _ in edits)
        if self._style is Style.IDS:  # different new records cannot have one id
            new = [key for key in counts if isinstance(key, _New)]
            taken_twice = _in_several([key.name] for key in new)
            disputed.update(key for key in new if key.name in taken_twice)
        if not self._keeps_all:
            # An element may be in one region that it entered and, if base has it, the one it left.
            disputed.update(key for key in counts if counts[key] > 1 + isinstance(key, int))
        if self._style in (Style.SLOTS, Style.LINES):
            # A value that seems to have moved may really be a new one. So if another side removed
            # it, that is a conflict.
            moved = set().union(*self._moved.values())
            disputed.update(*(moved.difference(side.keys) for side in sides))
        return disputed

    def _misordered(self, order: Keys) -> set[Key]:
        """The elements whose moves do not add up to one order with the other sides' edits.

        Two that different sides moved must have changed places in the result exactly if they did on
        some side. And a move that is only a guess must not take away the place of an insertion.
        """
        moves = {frozenset(moved) for moved in self._moved.values() if moved}
        if self._keeps_all or not moves:
            return set()
        result, *sides = map(places_of_unique, (order, *(s.keys for s in self._sides.values())))
        kept: set[Key] = set(result).intersection(*sides)
        moved = kept.intersection(chain(*moves)) if len(moves) > 1 else set()
        if len(moved) > _MOST_MOVES_TO_COMBINE:
            return moved
        turned = (
            (a, b)
            for a, b in combinations(sorted(moved), 2)
            if (result[b] < result[a]) != any(side[b] < side[a] for side in sides)
        )
        parted = (
            (a, b)
            for side in sides
            for a, b in pairwise(filter(kept.__contains__, side))
            if side[b] > side[a] + 1 and result[b] < result[a] and {a, b} & self._guesses
        )
        return set(chain(*turned, *parted))

    def _woven(self, region: _Region) -> Keys | None:
        """The order for a place to which one side moved records, and where another side inserts.

        Each moved record stays before or after the insertion, as the inserting side has it. The
        result is None if no such order fits every side.
        """
        if region.old or self._style is not Style.RECORDS:
            return None
        runs = region.runs.values()
        ranks = {
            key: key if isinstance(key, int) else region.old.start - 0.5 for key in chain(*runs)
        }
        inserting = [run for run in runs if any(isinstance(key, _New) for key in run)]
        if len(inserting) > 1 or any(run != sorted(run, key=ranks.__getitem__) for run in runs):
            return None
        return sorted(ranks, key=ranks.__getitem__)

    def _collides(self, region: _Region) -> bool:
        first, *others = runs = region.runs.values()
        if all(run == first for run in others) or self._woven(region):
            return False
        if not self._keeps_all:
            # Only of records is it clear which ones each side removed, and which it edited.
            only_removals = all(run == sorted(set(run).intersection(region.old)) for run in runs)
            return not (only_removals and self._style in (Style.RECORDS, Style.IDS))
        added = {frozenset(key for key in run if not isinstance(key, int)) for run in runs}
        if self._style is Style.IDS:  # a new id is a new record, and no edit of a removed one
            added.discard(frozenset())
        # Different insertions all stay, unless they take the place of one element. Nor may they
        # share an element without a name, which may be one event or two.
        removed = (
            set(region.old) - set(run) - self._moved[side] for side, run in region.runs.items()
        )
        names = ({key.name for key in keys} for keys in added if self._style not in BY_NAME)
        return len(added) > 1 and bool(_in_several(removed) or _in_several(names))


def _in_several(groups: Iterable[Iterable[Key]]) -> set[Key]:
    return {item for item, count in Counter(chain(*groups)).items() if count > 1}
