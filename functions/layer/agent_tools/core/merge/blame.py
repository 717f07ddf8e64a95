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
from operator import methodcaller
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.ids import id_of, naming_members
from agent_tools.core.limits import Effort, OutOfEffortError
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

_NOT_NARROWED = "Finding the edits behind it would take too much work."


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
        first, *rest = self._sides
        views = {first: self._checker.breaches(self._draft.tree(), methodcaller("taking", first))}
        as_merged = dict(self._draft.replaced)
        try:
            for side in rest if others else ():
                views[side] = self._breaches(side)
            if not any(views.values()):
                return []
            self._blame(views, moves())
        except OutOfEffortError:
            # The whole document is then the conflict. If no view has shown a breach yet, one that
            # comes from settling the other conflicts is still found by the check that follows.
            self._draft.replaced = as_merged
            root = self._draft.root
            seen = [breach for view in views.values() for breach in view.values()]
            if not seen or not self._is_free(root):
                return []
            breach = seen[0]._replace(steps=(), hint=f"{seen[0].hint} {_NOT_NARROWED}")
            return [FailedCheck(breach, self._draft.reopen([root]), root)]
        return list(self._conflicts(others, set.intersection(*map(set, views.values()))))

    def _blame(self, views: dict[str, _Breaches], moves: Sequence[Move]) -> None:
        edits = self._draft.edits
        together = (*_replacements(edits), *(move.edits for move in moves))
        self._units = connected([*([edit] for edit in edits), *together])
        self._came_or_went: defaultdict[Hashable, list[Part]] = defaultdict(list)
        for edit in edits:
            for name in _names(edit) if edit.came_or_went else ():
                self._came_or_went[edit.parent, name].append(edit)
        # Most breaches name their own edits. All are located first, since undoing shifts indices.
        for side, view in views.items():
            self._locate(side, view.values())
        self._undo(link for blamed in self._blamed.values() for link in blamed.links)

        # With three sides, an edit that one view blames is undone in another, which may then fail.
        passing = 0
        for side in cycle(self._sides):
            passing = 1 if self._mend(side) else passing + 1
            if passing == len(self._sides):
                break

    def _breaches(self, side: str, undone: Iterable[Part] = ()) -> _Breaches:
        """The breaches in a side's view, if the parts in `undone` also take that side's version."""
        self._effort.spend(self._cost_of_a_view)
        tree = self._draft.tree((part, Taken(side, part.versions[side])) for part in undone)
        return self._checker.breaches(tree, methodcaller("taking", side))

    @cached_property
    def _cost_of_a_view(self) -> float:
        size = len(fingerprint(list(self._draft.root.versions.values())))
        return costs.VIEW + costs.VIEWED_BYTE * size

    def _mend(self, side: str) -> bool:
        """Blames edits until this side's view passes. Returns whether there was any need."""
        before = first = self._breaches(side)
        while before:
            breach = next(iter(before.values()))
            self._locate(side, [breach])
            _, target, _, links = self._blamed[breach.fact]
            self._undo(links)
            links += self._undo(self._culprits(side, breach, target))
            after = self._breaches(side)
            links += (fact for fact in before | after if (fact in before) != (fact in after))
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
        """Blames and returns the edits among `links` that no conflict decides yet."""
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
        if mends(suspects):
            return chain(*fewest([], suspects))
        # No edits mend the breach, so its cause may be a reordering, which cannot be undone as an
        # edit of its own. A whole container is blamed instead.
        whole = next((part for part in target.lineage() if mends([[part]])), self._draft.root)
        return [whole, *(part for edit in whole.edits() for part in self._units.get(edit, ()))]

    def _is_free(self, part: Part) -> bool:
        return not isinstance(self._draft.node(part), Undecided)

    def _conflicts(self, others: Sequence[Conflict], always: set[Hashable]) -> Iterator[Conflict]:
        """Yields a conflict for each group of breaches that share an edit.

        `always` holds the facts that are broken in every side's view.
        """
        links: list[list[Hashable]] = [
            [f, b.breach.path, *b.links] for f, b in self._blamed.items()
        ]
        links += ([each for each in part.lineage() if each in self._parts] for part in self._parts)
        groups = connected(links)
        conflicting = (edit for edit in self._draft.edits if isinstance(edit.node, Conflict))
        inside = {part: edit for edit in conflicting for part in edit.lineage()}
        by_path = {conflict.path: conflict for conflict in others}
        for fact, (breach, target, is_exact, _) in self._blamed.items():
            group = groups[fact].copy()
            groups[fact].clear()
            edits = self._draft.reopen(p for p in group if isinstance(p, Part) and p in self._parts)
            if not edits:
                continue
            depends_on_others = always.isdisjoint(group)
            # A conflict that lies at the breach decides its edits too.
            near = (target, inside.get(target, target) if depends_on_others else target)
            host = next((part.node for part in near if isinstance(part.node, Conflict)), None)
            if host := host or by_path.get(breach.path):
                host.take_over(edits, breach)
            else:
                yield FailedCheck(breach, edits, target if is_exact else None, depends_on_others)


def _names(edit: Part) -> list[Hashable]:
    """The names by which a reference may have pointed to base's value at an edit.

    The list includes None, which matches a breach that gives no missing name.
    """
    was: Any = edit.versions[None]
    own = [was] if isinstance(was, str) else [was[member] for member in naming_members(was)]
    return [None, edit.place.key, *own]


def _replacements(edits: Sequence[Part]) -> Iterator[list[Part]]:
    """Neighbouring elements without an id, of which one side removed some and inserted others."""
    arrays: defaultdict[Matched, dict[Key, Part]] = defaultdict(dict)
    for edit in edits:
        array = edit.place.matched_by and edit.place.siblings
        if array and edit.came_or_went and not any(map(id_of, edit.versions.values())):
            arrays[array][edit.place.key] = edit
    for array, by_key in arrays.items():
        for _, keys in groupby(array.keys, by_key.__contains__):
            run = [by_key[key] for key in keys if key in by_key]
            if len({edit.versions[None] is ABSENT for edit in run}) > 1:
                yield run
