"""diff3: the sides' edits of an aligned array in one order, with a stretch where they collide.

A *hunk* is what one side did in one place. Its *reach* is the part of base that it concerns, in
half steps: 2n is the gap before element n, and 2n + 1 is that element. Hunks whose reaches overlap
form a *region*. So whether two edits that touch get in each other's way depends only on whether
one of them reaches into the gap between them.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from agent_tools.core.merge.matching.alignment import Version, places_of_unique
from agent_tools.core.merge.order import Keys
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.tree import Key, Source, Stretch
from agent_tools.core.subsequence import Gap, find_anchors, gaps_between


class Style(Enum):
    """What an array is taken to be."""

    IDS = auto()
    SET = auto()
    RECORDS = auto()
    SLOTS = auto()
    LINES = auto()
    PLAIN = auto()


BY_NAME = (Style.IDS, Style.SET)
"""In these styles an element's name says all, and its neighbours say nothing."""


class Hunk(NamedTuple):
    first: int
    last: int
    side: str
    growth: int
    """How many more elements the side has here than base has."""


class Region(NamedTuple):
    ranges: dict[Source, range]
    """Where it is in base, and in each side."""
    runs: dict[str, Keys]
    """The keys that stand here in each side that has a hunk in it."""

    @property
    def old(self) -> range:
        return self.ranges[None]

    def all_keys(self) -> set[Key]:
        return set(self.old).union(*self.runs.values())


class Diff3:
    def __init__(
        self, base: Version, sides: Mapping[str, Version], style: Style, rule: Rule
    ) -> None:
        self._base = base
        self._sides = sides
        self._style = style
        self._rule = rule
        self._keeps_all = rule.unordered or (style in BY_NAME and rule.kind != "ordered")
        """Whether different insertions in one place all stay."""
        self._moved: dict[str, set[int]] = {}
        """The keys that each side took to another place."""
        self._written: defaultdict[Key, set[Hashable]] = defaultdict(set)
        """What the sides wrote under the key of each new or edited element."""
        added = (
            {content for content, key in zip(side.contents, side.keys, strict=True) if key is None}
            for side in sides.values()
        )
        self._twins = {content for content, count in Counter(chain(*added)).items() if count > 1}
        """The contents that several sides added."""

    def merge(self) -> Keys:
        """The result's keys, removed ones included, with a `Stretch` in place of each conflict."""
        regions = list(self._regions(sorted(chain(*map(self._hunks, self._sides)))))
        moved = set().union(*self._moved.values())
        order: Keys = []
        position = 0
        for region, is_conflict in self._judged(regions, moved):
            order += range(position, region.old.start)
            position = region.old.stop
            if is_conflict:
                order.append(self._stretch(region))
                continue
            held = set().union(*region.runs.values())
            order += [key for key in region.old if key not in held and key not in moved]
            for side, run in region.runs.items():
                order += [key for key in run if key not in moved or key in self._moved[side]]
        return list(dict.fromkeys([*order, *self._base.keys[position:]]))

    def _hunks(self, name: str) -> Iterator[Hunk]:
        base, side = self._base, self._sides[name]
        anchors = find_anchors(side.keys)
        if self._style is Style.SLOTS:  # a shifted stretch is then one hunk
            anchors = [(origin, index) for origin, index in anchors if origin == index]
        self._moved[name] = set(side.keys) - {None, *(origin for origin, _ in anchors)}
        inset = self._style is not Style.PLAIN or self._rule.unordered
        for origin, index in anchors:
            if base.contents[origin] != side.contents[index]:
                yield Hunk(2 * origin + inset, 2 * origin + 2 - inset, name, 0)

        gaps = list(gaps_between(anchors, len(base.keys), len(side.keys)))
        # A new element that stands once is the same element in any other side that has it.
        own = places_of_unique(side.names).keys() - base.names
        for number, gap in enumerate(gaps):
            floor = gaps[number - 1].old.stop if number else 0
            ceiling = gaps[number + 1].old.start if number + 1 < len(gaps) else len(base.keys)
            slide = self._slide(side, gap, floor, ceiling)
            for old, new in self._parts(side, gap) if slide == gap.old else [gap]:
                for offset, index in enumerate(new):
                    if side.keys[index] is None:
                        label = side.names[index]
                        is_named = label in own and self._style not in (Style.SLOTS, Style.LINES)
                        side.keys[index] = (label,) if is_named else (label, old.start, offset)
                inset = slide == gap.old and self._keeps_to_itself(side, old, new)
                reach = old if slide == gap.old else slide
                yield Hunk(
                    2 * reach.start + inset, 2 * reach.stop - inset, name, len(new) - len(old)
                )
        for key, content in zip(side.keys, side.contents, strict=True):
            if not isinstance(key, int) or content != base.contents[key]:
                self._written[key].add(content)

    def _slide(self, side: Version, gap: Gap, floor: int, ceiling: int) -> range:
        """The part of base where a gap could as well be: any `a` of `aaa` may be the one gone."""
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
        """Slots and records are overwritten or removed one at a time."""
        old, new = gap
        is_even = len(new) in (0, len(old)) and all(side.keys[index] is None for index in new)
        if is_even and self._style in (Style.SLOTS, Style.RECORDS):
            return [Gap(old[n : n + 1], new[n : n + 1]) for n in range(len(old))]
        return [gap]

    def _keeps_to_itself(self, side: Version, old: range, new: range) -> bool:
        """Whether a hunk leaves the gaps at its two ends to the edits of other sides."""
        if not old or self._rule.kind == "ordered" or self._style in BY_NAME:
            return False
        if self._style is Style.SLOTS:
            return True
        if not self._twins.isdisjoint(side.contents[new.start : new.stop]):
            return False  # beside another side's insertion of the same, it may be the same edit
        if self._style is Style.LINES:
            # Nothing may be put after a line that has no line end.
            was, now = self._base.elements[old[-1]], side.elements[new[-1]] if new else "\n"
            return len(old) - len(new) in (0, 1) and was.endswith("\n") == now.endswith("\n")
        return self._rule.unordered or (self._style is Style.RECORDS and len(old) >= len(new))

    def _regions(self, hunks: list[Hunk]) -> Iterator[Region]:
        shifts = dict.fromkeys(self._sides, 0)
        growths: Counter[str] = Counter()
        for number, hunk in enumerate(hunks, 1):
            if not growths:
                first, last = hunk.first, hunk.last
            growths[hunk.side] += hunk.growth
            last = max(last, hunk.last)
            if number == len(hunks) or hunks[number].first > last:
                old = range(first // 2, (last + 1) // 2)
                ranges: dict[Source, range] = {None: old}
                for side, shift in shifts.items():
                    shifts[side] += growths[side]
                    ranges[side] = range(old.start + shift, old.stop + shifts[side])
                yield Region(
                    ranges, {s: self._run(s, ranges[s]) for s in self._sides if s in growths}
                )
                growths = Counter()

    def _run(self, source: Source, indices: range) -> Keys:
        return (self._base if source is None else self._sides[source]).keys[
            indices.start : indices.stop
        ]

    def _judged(self, regions: list[Region], moved: set[int]) -> Iterator[tuple[Region, bool]]:
        """Each region, and whether it is a conflict.

        An element can be in several regions, as when it moved. A conflict that holds such an
        element grows over all of them, so that whichever side is taken, it stands once.
        """
        keys = [region.all_keys() for region in regions]
        last_with = {key: number for number, held in enumerate(keys) for key in held}
        counts = Counter(chain(*keys))
        disputed = self._disputed(counts, moved)
        start = end = 0
        for number, held in enumerate(keys):
            end = max([end, number, *map(last_with.__getitem__, held)])
            if end > number:
                continue
            linked = range(start, number + 1)
            start = number + 1
            collides = {
                n: self._collides(regions[n]) or not disputed.isdisjoint(keys[n]) for n in linked
            }
            if any(counts[key] > 1 for n in linked if collides[n] for key in keys[n]):
                yield self._joined(regions[linked.start], regions[number]), True
            else:
                yield from ((regions[n], collides[n]) for n in linked)

    def _disputed(self, counts: Counter[Key], moved: set[int]) -> set[Key]:
        """The elements on which the sides disagree, wherever their hunks are."""
        guesses = set().union(*(side.guesses for side in self._sides.values()))
        disputed = {
            key
            for key, contents in self._written.items()
            if len(contents) > 1 and (key in guesses or not isinstance(key, int))
        }
        if not self._keeps_all:
            # An element may be in the region that it entered and, if base has it, the one it left.
            disputed.update(
                key for key, count in counts.items() if count > 1 + isinstance(key, int)
            )
        if self._style is Style.LINES:
            # A line that seems moved may have been written anew, so no removal may take it.
            disputed.update(*(moved.difference(side.keys) for side in self._sides.values()))
        return disputed

    def _collides(self, region: Region) -> bool:
        first, *others = runs = region.runs.values()
        if all(run == first for run in others):
            return False
        if not self._keeps_all:
            # Of records, it is clear which ones each side removed or edited.
            only_removals = all(run == sorted(set(run).intersection(region.old)) for run in runs)
            return not (only_removals and self._style in (Style.RECORDS, Style.IDS))
        # All insertions stay, unless the sides put different things in the place of one element.
        added = {frozenset(key for key in run if not isinstance(key, int)) for run in runs}
        if self._style is Style.IDS:  # a new id is a new record, and no edit of a removed one
            added.discard(frozenset())
        removals = Counter(
            chain(
                *(
                    set(region.old) - set(run) - self._moved[side]
                    for side, run in region.runs.items()
                )
            )
        )
        # A record that two different insertions hold may be one event, or two.
        overlap = Counter(chain(*({key[0] for key in keys} for keys in added)))
        is_doubtful = (
            self._style in (Style.RECORDS, Style.LINES) and max(overlap.values(), default=0) > 1
        )
        return len(added) > 1 and (is_doubtful or max(removals.values(), default=0) > 1)

    def _joined(self, first: Region, last: Region) -> Region:
        ranges = {
            source: range(span.start, last.ranges[source].stop)
            for source, span in first.ranges.items()
        }
        return Region(ranges, {side: self._run(side, ranges[side]) for side in self._sides})

    def _stretch(self, region: Region) -> Stretch:
        keys = {source: self._run(source, span) for source, span in region.ranges.items()}
        return Stretch(region.ranges, keys, None, "\n" if self._style is Style.LINES else None)
