"""From a breach to a conflict: finding the edits that together break a fact.

A side's *view* is the result if that side wins every conflict. Each view must pass the checks, so
that keeping one side throughout is always safe. While a view has a breach, the search below finds
a few edits of the other sides whose undoing mends it, and the breach's conflict takes them over.
No check needs to know how edits are made, and a schema's errors are blamed in the same way.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, groupby
from typing import NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.ids import id_of
from agent_tools.core.limits import Effort
from agent_tools.core.merge.checks import Checker
from agent_tools.core.merge.checks.scopes import Breach
from agent_tools.core.merge.conflicts import Conflict, FailedCheck
from agent_tools.core.merge.draft import Draft, Part
from agent_tools.core.merge.moves import Move
from agent_tools.core.merge.tree import Key, Matched, Node, Path, Taken, Undecided, value_of
from agent_tools.core.values import ABSENT, fingerprint

_Breaches: TypeAlias = dict[Hashable, Breach]
_Unit: TypeAlias = Sequence[Part]
"""Edits that are undone together, since undoing only some of them would lose a value."""


class _Group(NamedTuple):
    """Breaches and edits that depend on each other, and so become one conflict."""

    breach: Breach
    target: Part | None
    """The value at the breach's path, unless that lies inside another conflict."""
    parts: list[Part]
    links: set[Hashable]
    """The facts and paths of all its breaches, and every edit that they touch."""


class Blame:
    def __init__(self, draft: Draft, checker: Checker, effort: Effort) -> None:
        self._draft = draft
        self._checker = checker
        self._effort = effort
        self._sides = [side for side in draft.root.versions if side is not None]
        self._groups: list[_Group] = []
        self._first_nodes = dict(draft.replaced)
        self._first_views: dict[str, _Breaches] = {}
        self._units: dict[Part, _Unit] = {}

    def conflicts(
        self, others: Sequence[Conflict], moves: Callable[[], Sequence[Move]]
    ) -> list[Conflict]:
        """The failed checks as conflicts. `others` are the conflicts that the merge has already."""
        for side in self._sides if others else self._sides[:1]:
            self._first_views[side] = self._breaches(side)
            if self._effort.left < 0:
                break  # the settled result is checked again, so no breach goes unseen
        seen = [(side, b) for side, view in self._first_views.items() for b in view.values()]
        if not seen:
            return []
        self._units = _units(self._draft.edits, moves())
        # With three sides, an edit that one view blames is undone in another, which may then fail.
        passing = 0
        for side in cycle(self._sides):
            if self._effort.left < 0:
                self._blame(*seen[0])
                break
            passing = 1 if self._mend(side) else passing + 1
            if passing == len(self._sides):
                break
        by_path = {conflict.path: conflict for conflict in others}
        return [new for group in self._groups if (new := self._conflict(group, by_path))]

    def _breaches(self, side: str, undone: Iterable[Part] = ()) -> _Breaches:
        """Those of a side's view, in which the side also has its way at the parts in `undone`."""
        trial: dict[Part, Node] = {part: Taken(side, part.versions[side]) for part in undone}
        view = value_of(self._draft.tree(trial), lambda conflict: conflict.taking(side))
        if self._first_views:  # the size of a request bounds the first view
            self._effort.charge(costs.VIEW.of(len(fingerprint(view)) * len(self._sides)))
        return self._checker.breaches(view)

    def _mend(self, side: str) -> bool:
        """Blames edits until this side's view passes. Returns whether there was any need."""
        before = first = self._breaches(side)
        while before:
            group = self._blame(side, next(iter(before.values())))
            after = self._breaches(side)
            # Other breaches that went with these edits, or came by undoing them, belong to them.
            group.links.update(before.keys() ^ after.keys())
            self._join(group)
            before = after
        return bool(first)

    def _blame(self, side: str, breach: Breach) -> _Group:
        view, nodes = side, self._draft.replaced
        # A path is reported as it was before any edit was undone, since undoing shifts indices.
        if views := [name for name, found in self._first_views.items() if breach.fact in found]:
            view, nodes = views[0], self._first_nodes
            breach = self._first_views[view][breach.fact]
        found = [self._part_at(path, view, nodes) for path in (breach.steps, *breach.companions)]
        (target, is_exact), *_ = found
        written = [p for part, _ in found for at in part.lineage() for p in self._units.get(at, ())]
        parts = [part for part in written if self._is_free(part)]
        parts += self._culprits(side, breach, target, parts)
        parts = list(dict.fromkeys(parts))
        self._draft.reopen(parts)
        links = {breach.fact, breach.path, *written, *parts}
        group = _Group(breach, target if is_exact else None, parts, links)
        self._groups.append(group)
        if not self._units.keys() >= set(parts):  # a whole container decides the edits inside it
            inside = (part for other in self._groups for part in other.parts)
            links.update(part for part in inside if not set(parts).isdisjoint(part.lineage()))
            self._join(group)
        return group

    def _culprits(self, side: str, breach: Breach, target: Part, known: _Unit) -> list[Part]:
        """Few edits whose undoing mends the breach, or else the smallest container that does."""

        def mends(units: Iterable[_Unit]) -> bool:
            return breach.fact not in self._breaches(side, chain(known, *units))

        def fewest(kept: list[_Unit], suspects: list[_Unit]) -> list[_Unit]:
            """Halves the suspects, given that they mend the breach together with those kept."""
            if len(suspects) == 1 or self._effort.left < reserve:
                return suspects
            first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
            for half in (first, second):
                if mends(kept + half):
                    return fewest(kept, half)
            first = fewest(kept + second, first)
            return first + fewest(kept + first, second)

        reserve = self._effort.left / 2  # for the other breaches and views
        if reserve < 0:
            return [self._draft.root]
        if mends([]):
            return []
        suspects = [
            unit
            for unit in dict.fromkeys(self._units.values())
            if all(map(self._is_free, unit)) and not all(_is_by(side, part) for part in unit)
        ]
        if mends(suspects):
            return list(chain(*fewest([], suspects)))
        # A new order is no edit that could be undone alone.
        enough = (part for part in target.lineage() if self._effort.left > 0 and mends([[part]]))
        return [next(enough, self._draft.root)]

    def _is_free(self, part: Part) -> bool:
        return not isinstance(self._draft.node(part), Undecided)

    def _part_at(self, path: Path, side: str, nodes: Mapping[Part, Node]) -> tuple[Part, bool]:
        def keys_in_view(array: Part) -> list[Key]:
            assert array.built, "only an open part is asked for its keys"
            replaced = {p.place.key: node for p, node in nodes.items() if p.parent is array}
            keys = []
            for key, merged in array.built.children():
                node = replaced.get(key, merged)
                if isinstance(node, Undecided):
                    keys += [key] * len(node.taking(side))
                elif not isinstance(node, Taken) or node.value is not ABSENT:
                    keys.append(key)
            return keys

        return self._draft.root.follow(path, keys_in_view)

    def _join(self, group: _Group) -> None:
        """Unites a group with all that share a breach or an edit with it."""
        first, *others = [each for each in self._groups if not each.links.isdisjoint(group.links)]
        for other in others:
            first.parts.extend(other.parts)
            first.links.update(other.links)
        self._groups = [each for each in self._groups if all(each is not o for o in others)]

    def _conflict(self, group: _Group, by_path: Mapping[str, Conflict]) -> Conflict | None:
        """None if a conflict has that path already. That one then decides the group's edits."""
        breach, target, parts, links = group
        edits = self._draft.reopen(dict.fromkeys(parts))
        if conflict := by_path.get(breach.path):
            conflict.edits = [*conflict.edits, *edits]
            conflict.check, conflict.reason = conflict.check or breach.check, breach.hint
            return None
        conflict = FailedCheck(breach, edits, target)
        in_every_view = links.intersection(*self._first_views.values())
        conflict.depends_on_others = not in_every_view
        return conflict


def _is_by(side: str, part: Part) -> bool:
    return isinstance(part.node, Taken) and part.node.value == part.versions[side]


def _units(edits: Sequence[Part], moves: Sequence[Move]) -> dict[Part, _Unit]:
    """The unit of each edit: the two ends of a move, an element with its replacement, or itself."""
    units: dict[Part, _Unit] = {edit: (edit,) for edit in edits}
    for together in (*_replacements(edits), *(move.parts for move in moves)):
        unit = tuple(dict.fromkeys(p for part in together for p in units.get(part, (part,))))
        units |= dict.fromkeys(unit, unit)
    return units


def _replacements(edits: Sequence[Part]) -> Iterator[list[Part]]:
    """Neighbouring elements without an id, of which one side removed some and inserted others."""
    arrays: defaultdict[Matched, dict[Key, Part]] = defaultdict(dict)
    for edit in edits:
        held = [version for version in edit.versions.values() if version is not ABSENT]
        came_or_went = isinstance(edit.node, Taken) and 0 < len(held) < len(edit.versions)
        if came_or_went and edit.place.matched_by and edit.place.siblings and not id_of(held[0]):
            arrays[edit.place.siblings][edit.place.key] = edit
    for array, by_key in arrays.items():
        for _, keys in groupby(array.keys, by_key.__contains__):
            run = [by_key[key] for key in keys if key in by_key]
            if len({edit.versions[None] is ABSENT for edit in run}) > 1:
                yield run
