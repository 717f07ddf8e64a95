"""A longest common subsequence, by Myers' O(ND) algorithm, within an allowance of work."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.limits import Effort

Items: TypeAlias = Sequence[Hashable]

Pairs: TypeAlias = list[tuple[int, int]]
"""Items that match, each by its index in the old sequence and in the new one."""

_Runs: TypeAlias = "tuple[range, int, _Runs] | None"
"""A linked list: matching indices of the old sequence, their shift in the new one, and the rest."""


class Gap(NamedTuple):
    """A stretch of the old sequence, and the stretch of the new one that takes its place."""

    old: range
    new: range


def find_gaps(old: Items, new: Items, effort: Effort) -> list[Gap]:
    """The gaps in order. If `effort` runs out, one gap spans all that differs."""
    return list(gaps_between(find_pairs(old, new, effort), len(old), len(new)))


def find_pairs(old: Items, new: Items, effort: Effort) -> Pairs:
    """A longest common subsequence. If `effort` runs out, only the common start and end."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < old_end and start < new_end and old[start] == new[start]:
        start += 1
    while start < old_end and start < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1

    pairs = [(index, index) for index in range(start)]
    if (old_end - start) * (new_end - start) > 1 and effort.affords(costs.SEARCH):
        # An item that only one sequence has cannot match, and would only slow the search.
        shared = set(old[start:old_end]).intersection(new[start:new_end])
        olds = [index for index in range(start, old_end) if old[index] in shared]
        news = [index for index in range(start, new_end) if new[index] in shared]
        found = _matches([old[index] for index in olds], [new[index] for index in news], effort)
        pairs += [(olds[x], news[y]) for x, y in found]
    return [*pairs, *zip(range(old_end, len(old)), range(new_end, len(new)), strict=True)]


def gaps_between(pairs: Pairs, old_size: int, new_size: int) -> Iterator[Gap]:
    old_start = new_start = 0
    for origin, index in [*pairs, (old_size, new_size)]:
        if origin > old_start or index > new_start:
            yield Gap(range(old_start, origin), range(new_start, index))
        old_start, new_start = origin + 1, index + 1


def find_anchors(origins: Sequence[int | None]) -> Pairs:
    """The most pairs, of an old index and a new one, that are in order in both sequences.

    `origins` has the old index of each new item, or None. No index occurs twice.
    """
    pairs = [(origin, index) for index, origin in enumerate(origins) if origin is not None]
    if pairs == sorted(pairs):
        return pairs
    # Patience sorting: `ends[n]` is the least origin at which a rising run of n + 1 pairs ends.
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for origin, _ in pairs:
        length = bisect_left(ends, origin)
        previous[origin] = ends[length - 1] if length else None
        ends[length : length + 1] = [origin]
    longest: set[int] = set()
    last: int | None = ends[-1]
    while last is not None:
        longest.add(last)
        last = previous[last]
    return [pair for pair in pairs if pair[0] in longest]


def _matches(old: Items, new: Items, effort: Effort) -> Pairs:
    """Myers' search. Each round allows one more edit, until some path reaches both ends.

    A path is how far it got into `old`, and its runs of matches, from the last to the first.
    """
    paths: list[tuple[int, _Runs]] = [(0, None)]
    while old:
        edits = len(paths) - 1
        for removals, (start, runs) in enumerate(paths):
            x, y = start, start + edits - 2 * removals
            while x < len(old) and y < len(new) and old[x] == new[y]:
                x, y = x + 1, y + 1
            if x > start:
                runs = (range(start, x), y - x, runs)
                paths[removals] = x, runs
            if x >= len(old) and y >= len(new):
                return _pairs_in(runs)
            if not effort.affords(costs.COMPARISON * (1 + x - start)):
                return []
        # The next edit is an insertion, or a removal if that gets further.
        removed = [(x + 1, runs) for x, runs in paths]
        best = (a if a[0] > b[0] else b for a, b in zip(removed, paths[1:], strict=False))
        paths = [paths[0], *best, removed[-1]]
    return []


def _pairs_in(runs: _Runs) -> Pairs:
    pairs: Pairs = []
    while runs:
        run, shift, runs = runs
        pairs += ((x, x + shift) for x in reversed(run))
    return pairs[::-1]
