"""The order of the result, for elements that are known only by their content and their place."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

from agent_tools.core.limits import Effort
from agent_tools.core.merge.matching.checks import check_counts, check_order
from agent_tools.core.merge.matching.doubts import check_moved_lines, check_repeats_near_moves
from agent_tools.core.merge.matching.draft import Draft
from agent_tools.core.merge.matching.pairing import Pairing
from agent_tools.core.merge.matching.splices import Cluster, Spot, find_clusters, find_splices
from agent_tools.core.merge.order import Keys, merge_order
from agent_tools.core.merge.tree import Key

_STEPS_PER_SPLICE, _STEPS_PER_OVERLAP = 10, 80


class Interleaving:
    def __init__(
        self,
        base: Sequence[Hashable],
        pairings: Mapping[str, Pairing[Any]],
        effort: Effort,
        are_lines: bool,
        stands_alone: Callable[[int], bool] = lambda origin: False,
    ) -> None:
        """`stands_alone` says whether a base element means the same without its neighbours."""
        self._base = base
        self._effort = effort
        self._are_lines = are_lines
        self._pairings = pairings
        self._stands_alone = stands_alone
        self._moved = set().union(*(pairing.moved for pairing in pairings.values()))
        self._keys: dict[str, Keys] = {
            side: [(side, i) if origin is None else origin for i, origin in enumerate(p.origins)]
            for side, p in pairings.items()
        }
        """Each side's elements: by their index in base, or a key that equal insertions share."""
        adders = Counter(content for pairing in pairings.values() for content in pairing.added())
        twins = {content for content, sides in adders.items() if sides > 1}
        self.splices = [
            splice
            for side, pairing in pairings.items()
            for splice in find_splices(side, pairing, twins, are_lines)
        ]
        effort.spend(_STEPS_PER_SPLICE * len(self.splices))

    def draft(self, clashes: Mapping[Spot, str]) -> Draft:
        """A cluster with one of the `clashes` is a conflict, whatever else happened there."""
        check_repeats_near_moves(self._pairings, self.splices, self._effort)
        if self._are_lines:
            check_moved_lines(self._pairings)
        order: list[Key | Cluster] = []
        position = 0
        for cluster in find_clusters(self.splices):
            order += range(position, cluster.old.start)
            order += [cluster] if cluster.blame(clashes) else self._combine(cluster)
            position = cluster.old.stop
        order += range(position, len(self._base))
        if self._moved:  # an element that several sides moved has come up several times
            order = list(dict.fromkeys(order))
        draft = Draft(self._pairings, self._keys, order)
        check_order(draft, len(self._base))
        check_counts(draft, self._base)
        return draft

    def _combine(self, cluster: Cluster) -> Sequence[Key | Cluster]:
        if len(cluster.new) == 1:
            return self._taking(cluster.splices[0].side, cluster)
        if all(splice.is_edit for splice in cluster.splices):
            return cluster.old
        self._effort.spend(_STEPS_PER_OVERLAP)
        if (side := self._side_with_all_changes(cluster)) is not None:
            return self._taking(side, cluster)
        if self._can_overlap(cluster):
            stretches = [self._stretch(side, cluster) for side in cluster.new]
            keys, _ = merge_order(cluster.old, stretches)
            return keys
        if cluster.old:
            return [cluster]
        return self._moves_around_insertion(cluster) or self._narrowed(cluster)

    def _taking(self, side: str, cluster: Cluster) -> Keys:
        """One side's keys here, after those that it removed."""
        keys = self._stretch(side, cluster)
        kept = self._pairings[side].kept
        return [*(key for key in cluster.old if key not in kept and key not in self._moved), *keys]

    def _stretch(self, side: str, cluster: Cluster) -> Keys:
        """A side's keys here, without those that another side moved elsewhere."""
        span, moved_here = cluster.new[side], self._pairings[side].moved
        keys = self._keys[side][span.start : span.stop]
        return [key for key in keys if key not in self._moved or key in moved_here]

    def _contents(self, side: str, cluster: Cluster) -> Sequence[Hashable]:
        return self._pairings[side].new[cluster.new[side].start : cluster.new[side].stop]

    def _side_with_all_changes(self, cluster: Cluster) -> str | None:
        """The side that made the others' change too, and perhaps inserted more beside it."""

        def fullness(side: str) -> tuple[int, int]:
            origins = self._pairings[side].origins
            return len(cluster.new[side]), sum(origins[i] is not None for i in cluster.new[side])

        fullest = max((side for side in self._pairings if side in cluster.new), key=fullness)
        whole = self._contents(fullest, cluster)
        parts = {side: self._contents(side, cluster) for side in cluster.new if side != fullest}
        if any(part != whole for part in parts.values()):
            for splice in cluster.splices:
                if splice.old != cluster.old or not splice.new or splice.is_ambiguous:
                    return None
        places = {side: list(_find_in_order(part, whole)) for side, part in parts.items()}
        if any(len(places[side]) < len(part) for side, part in parts.items()):
            return None
        for side, offsets in places.items():
            for index, offset in zip(cluster.new[side], offsets, strict=True):
                self._keys[side][index] = self._keys[fullest][cluster.new[fullest][offset]]
        return fullest

    def _can_overlap(self, cluster: Cluster) -> bool:
        """Removals, edits and moves of known elements can. New elements among them are a doubt."""
        if any(splice.is_ambiguous for splice in cluster.splices):
            return False
        inserting = [splice for splice in cluster.splices if splice.new and not splice.is_edit]
        if not inserting:
            return True
        if len({splice.side for splice in inserting}) > 1:
            return False
        inserter = self._pairings[inserting[0].side]
        if cluster.old and inserter.moved.issuperset(cluster.old):
            return True  # it moved them away itself, so its insertion is not about them
        origins = inserter.origins
        if any(splice.old and None in (origins[i] for i in splice.new) for splice in inserting):
            return False  # a replacement, which may be an edit
        return all(self._stands_alone(i) and i not in self._moved for i in cluster.old)

    def _moves_around_insertion(self, cluster: Cluster) -> Keys | None:
        """One side moved elements to where another inserted, which saw them before or after."""
        runs = [self._stretch(side, cluster) for side in cluster.new]
        moved = [run for run in runs if self._moved.issuperset(run)]
        inserted = [run for run in runs if self._moved.isdisjoint(run)]
        if not len(moved) == len(inserted) == len(runs) - 1 == 1:
            return None
        before = [key for key in moved[0] if key < cluster.old.start]
        after = [key for key in moved[0] if key >= cluster.old.start]
        if before + after != moved[0] or not all(map(self._stands_alone, moved[0])):
            return None
        return before + inserted[0] + after

    def _narrowed(self, cluster: Cluster) -> list[Key | Cluster]:
        """Insertions that start or end alike conflict only in between."""
        before, after = [], []
        while key := self._share_end(cluster, 0):
            before.append(key)
        while key := self._share_end(cluster, -1):
            after.append(key)
        return [*before, cluster, *reversed(after)]

    def _share_end(self, cluster: Cluster, end: int) -> Key | None:
        """Take the first (0) or last (-1) element out of the cluster, if it is new and the same."""
        if not all(cluster.new.values()):
            return None
        ends = [(side, self._pairings[side], span[end]) for side, span in cluster.new.items()]
        if any(pairing.origins[index] is not None for _, pairing, index in ends):
            return None
        if len({pairing.new[index] for _, pairing, index in ends}) > 1:
            return None
        key = self._keys[ends[0][0]][ends[0][2]]
        for side, _, index in ends:
            self._keys[side][index] = key
            cluster.new[side] = cluster.new[side][:-1] if end else cluster.new[side][1:]
        return key


def _find_in_order(part: Sequence[Hashable], whole: Sequence[Hashable]) -> Iterator[int]:
    """The offsets in `whole` of as much of `part` as it holds in order."""
    found = 0
    for offset, content in enumerate(whole):
        if found < len(part) and content == part[found]:
            found += 1
            yield offset
