"""From a breach to a conflict: finding the edits that together break a fact.

A side's *view* is the result if that side wins every conflict. Each view must pass the checks, so
that keeping one side throughout is always safe. While a view has a breach, the search below finds
a few edits of the other sides whose undoing mends it, and the breach's conflict takes them over.
No check needs to know how edits are made, and a schema's errors are blamed in the same way.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, cycle, groupby
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.ids import id_of, naming_members
from agent_tools.core.limits import Effort
from agent_tools.core.merge.checks import Checker
from agent_tools.core.merge.checks.scopes import Breach
from agent_tools.core.merge.conflicts import Conflict, FailedCheck
from agent_tools.core.merge.draft import Draft, Part, connected
from agent_tools.core.merge.moves import Move
from agent_tools.core.merge.tree import Key, Matched, Taken, Undecided
from agent_tools.core.values import ABSENT, fingerprint

_Breaches: TypeAlias = dict[Hashable, Breach]
_Unit: TypeAlias = Sequence[Part]
"""Edits that are undone together, since undoing only some of them would lose a value."""


class _Blamed(NamedTuple):
    breach: Breach
    target: Part
    """The value at the breach's path, or the conflict that holds that value."""
    is_exact: bool
    links: list[Hashable]
    """Its edits, and the facts of the breaches that came or went with them."""


class Blame:
    def __init__(self, draft: Draft, checker: Checker, effort: Effort) -> None:
        self._draft = draft
        self._checker = checker
        self._effort = effort
        self._sides = [side for side in draft.root.versions if side is not None]
        self._blamed: dict[Hashable, _Blamed] = {}
        self._parts: dict[Part, None] = {}
        """The edits that were blamed, in order."""

    def conflicts(
        self, others: Sequence[Conflict], moves: Callable[[], Sequence[Move]]
    ) -> list[Conflict]:
        """The failed checks as conflicts. `others` are the conflicts that the merge has already."""
        views: dict[str, _Breaches] = {}
        for side in self._sides if others else self._sides[:1]:
            views[side] = self._breaches(side, is_free=not views)
            if self._effort.left < 0:
                break  # the settled result is checked again, so no breach goes unseen
        if not any(views.values()):
            return []

        edits = self._draft.edits
        together = (*_replacements(edits), *(move.edits for move in moves()))
        self._units = connected([*([edit] for edit in edits), *together])
        self._came_or_went: defaultdict[Hashable, list[Part]] = defaultdict(list)
        for edit in edits:
            for name in _names(edit) if ABSENT in edit.versions.values() else ():
                self._came_or_went[edit.parent, name].append(edit)
        # Most breaches name their own edits. All are located first, since undoing shifts indices.
        for side, view in views.items():
            self._locate(side, view.values())
        self._undo(link for blamed in self._blamed.values() for link in blamed.links)

        # With three sides, an edit that one view blames is undone in another, which may then fail.
        passing = 0
        for side in cycle(self._sides):
            passing = 1 if self._mend(side) else passing + 1
            if passing == len(self._sides) or self._draft.root in self._parts:
                break
        return list(self._conflicts(others, set.intersection(*map(set, views.values()))))

    def _breaches(self, side: str, undone: Iterable[Part] = (), is_free: bool = False) -> _Breaches:
        """Those of a side's view, in which the side also has its way at the parts in `undone`."""
        if not is_free:
            self._effort.charge(self._cost_of_a_view)
        tree = self._draft.tree({part: Taken(side, part.versions[side]) for part in undone})
        return self._checker.breaches(tree, lambda conflict: conflict.taking(side))

    @cached_property
    def _cost_of_a_view(self) -> float:
        return costs.VIEW.of(len(fingerprint(list(self._draft.root.versions.values()))))

    def _mend(self, side: str) -> bool:
        """Blames edits until this side's view passes. Returns whether there was any need."""
        before = first = self._breaches(side)
        if self._effort.left < 0:  # the whole document becomes the conflict
            next(iter(self._blamed.values())).links.extend(self._undo([self._draft.root]))
            return True
        while before:
            breach = next(iter(before.values()))
            self._locate(side, [breach])
            _, target, _, links = self._blamed[breach.fact]
            self._undo(links)
            links += self._undo(self._culprits(side, breach, target))
            after = self._breaches(side)
            links += before.keys() ^ after.keys()
            before = after
        return bool(first)

    def _locate(self, side: str, breaches: Iterable[Breach]) -> None:
        """Finds the value at each new breach's path, and the edits that wrote what it names."""
        keys_in_view = cache(lambda array: self._draft.keys_in_view(array, side))
        for breach in breaches:
            paths = breach.steps, *breach.companions
            found = [self._draft.root.follow(path, keys_in_view) for path in paths]
            named = [each for part, _ in found for each in part.lineage()]
            for companion, _ in found[1:]:
                named += self._came_or_went[companion, breach.missing]
            edits: list[Hashable] = [edit for part in named for edit in self._units.get(part, ())]
            self._blamed.setdefault(breach.fact, _Blamed(breach, *found[0], edits))

    def _undo(self, links: Iterable[Hashable]) -> list[Part]:
        """Takes over the edits among the links that no conflict decides yet."""
        parts = [link for link in links if isinstance(link, Part) and self._is_free(link)]
        self._draft.reopen(parts)
        self._parts |= dict.fromkeys(parts)
        return parts

    def _culprits(self, side: str, breach: Breach, target: Part) -> Iterable[Part]:
        """Few edits whose undoing mends the breach, or else the smallest container that does."""

        def mends(units: Iterable[_Unit]) -> bool:
            return breach.fact not in self._breaches(side, chain(*units))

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
        if mends([]):
            return []
        suspects: list[_Unit] = [
            unit
            for first, unit in self._units.items()
            if first is unit[0] and all(map(self._is_free, unit))
        ]
        if reserve > 0 and mends(suspects):
            return chain(*fewest([], suspects))
        # A new order is no edit that could be undone alone.
        enough = (part for part in target.lineage() if self._effort.left > 0 and mends([[part]]))
        return [next(enough, self._draft.root)]

    def _is_free(self, part: Part) -> bool:
        return not isinstance(self._draft.node(part), Undecided)

    def _conflicts(self, others: Sequence[Conflict], always: set[Hashable]) -> Iterator[Conflict]:
        """One for each group of breaches that share an edit. `always` are those of every view."""
        links: list[list[Hashable]] = [
            [f, b.breach.path, *b.links] for f, b in self._blamed.items()
        ]
        links += ([each for each in part.lineage() if each in self._parts] for part in self._parts)
        groups = connected(links)
        by_path = {conflict.path: conflict for conflict in others}
        for fact, (breach, target, is_exact, _) in self._blamed.items():
            group = groups[fact].copy()
            groups[fact].clear()
            edits = self._draft.reopen(p for p in group if isinstance(p, Part) and p in self._parts)
            if not edits:
                continue
            depends_on_others = always.isdisjoint(group)
            # A conflict that lies at the breach decides its edits too.
            near = (part.node for part in (target.edits() if depends_on_others else [target]))
            host = next((node for node in near if isinstance(node, Conflict)), None)
            if host := host or by_path.get(breach.path):
                host.take_over(edits, breach)
            else:
                yield FailedCheck(breach, edits, target if is_exact else None, depends_on_others)


def _names(edit: Part) -> list[Hashable]:
    """What a reference may have called the value that base has at an edit. None fits any."""
    was: Any = edit.versions[None]
    own = [was] if isinstance(was, str) else [was[member] for member in naming_members(was)]
    return [None, edit.place.key, *own]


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
