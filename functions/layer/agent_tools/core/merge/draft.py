"""A merge's tree while its edits are looked at one by one.

The engine takes a value whole if only one side changed it. A failed check or a move may concern
one edit deep inside such a value, so a `Part` opens it on demand. Nothing changes the engine's
tree: a `Draft` notes which parts have another node, and builds a tree with those in place.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

from agent_tools.core import costs
from agent_tools.core.ids import is_another_record
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge.matching import match_sequence
from agent_tools.core.merge.order import match_members, merge_order
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import CannotApplyError, CollisionError, Rule
from agent_tools.core.merge.tree import (
    Built,
    Key,
    Matched,
    Node,
    Path,
    Source,
    Stretch,
    Taken,
    Undecided,
)
from agent_tools.core.values import ABSENT, CONTAINERS, MaybeJson

_SEQUENCE = Rule("", "sequence")
_Item = TypeVar("_Item")


class Part:
    """One node of the tree, and what each input has there."""

    def __init__(
        self,
        node: Node,
        versions: Mapping[Source, MaybeJson],
        place: Place,
        effort: Effort,
        parent: "Part | None" = None,
    ) -> None:
        self.node = node
        self.versions = versions
        self.place = place
        self.parent = parent
        self._effort = effort
        self._children: dict[Key, Part] = {}

    @cached_property
    def came_or_went(self) -> bool:
        return ABSENT in self.versions.values()

    @cached_property
    def is_sealed(self) -> bool:
        """Whether the rule `atomic` or `append` forbids undoing single edits inside this part."""
        held = {s: value for s, value in self.versions.items() if s and value is not ABSENT}
        rule = self.place.rules.merging_rule(held)
        return bool(rule and rule.kind in ("atomic", "append"))

    @cached_property
    def built(self) -> Built | None:
        """This part's node, split into a node for each child.

        It is None for a conflict, a scalar, a removal or a sealed part.
        """
        node = self.node
        if self.is_sealed:
            return None
        if isinstance(node, Built):
            return _with_shared_removals(node)
        if not (isinstance(node, Taken) and isinstance(node.value, CONTAINERS)):
            return None
        kind = type(node.value)
        values = {s: each if type(each) is kind else kind() for s, each in self.versions.items()}
        return child_by_child(node, values, self._effort)

    def child(self, key: Key) -> "Part":
        if key not in self._children:
            self._effort.charge(costs.PART + len(self.versions))
            assert self.built, "only a part that is open has keys"
            matched, decided = self.built
            node = decided.get(key) or Taken(None, matched.base[key])
            versions = {
                source: node.version(source)
                if isinstance(node, Undecided)
                else matched.version(source).get(key, ABSENT)
                for source in self.versions
            }
            rule = self.place.rules.rule_for([]) or _SEQUENCE
            place = self.place.enter(matched, key, rule)
            self._children[key] = Part(node, versions, place, self._effort, self)
        return self._children[key]

    def lineage(self) -> Iterator["Part"]:
        """This part, and those that hold it."""
        part: Part | None = self
        while part:
            yield part
            part = part.parent

    def edits(self) -> Iterator["Part"]:
        """The smallest parts that some side changed: additions, removals and replaced values."""
        base = self.versions[None]
        is_edited_inside = isinstance(self.node, Built) or (
            isinstance(self.node, Taken)
            and type(self.node.value) is type(base)
            and not is_another_record(base, self.node.value)
        )
        if not (is_edited_inside and self.built):
            yield self
            return
        matched, decided = self.built
        edited = [
            key
            for key, node in decided.items()
            if not (isinstance(node, Taken) and node.value == matched.base.get(key, ABSENT))
        ]
        if not edited and isinstance(self.node, Taken):
            yield self  # a side only reordered it
        for key in edited:
            self._effort.raise_if_exhausted()
            yield from self.child(key).edits()

    def follow(self, path: Path, keys_of: "Callable[[Any], Sequence[Key]]") -> tuple["Part", bool]:
        """The deepest part on a path, and whether the path ends there.

        An index counts the elements of one document, whose keys `keys_of` lists.
        """
        part = self
        for step in path:
            if not part.built or part.built.matched.is_array != isinstance(step, int):
                return part, False
            key = keys_of(part)[step] if isinstance(step, int) else step
            if key not in part.built.decided and key not in part.built.matched.base:
                return part, False
            part = part.child(key)
        return part, not part.place.is_stretch


class Edit(Undecided):
    """A part that merged without a conflict of its own, but that some conflict now decides."""

    __slots__ = ("part",)

    def __init__(self, part: Part) -> None:
        sides = {name: value for name, value in part.versions.items() if name is not None}
        super().__init__(part.place.key, part.versions[None], sides)
        self.part = part


class Draft:
    def __init__(self, root: Part) -> None:
        self.root = root
        self.replaced: dict[Part, Node] = {}
        self._followed: dict[Part, Mapping[Source, Path]] = {}

    @cached_property
    def edits(self) -> list[Part]:
        return list(self.root.edits())

    def node(self, part: Part) -> Node:
        return self.replaced.get(part, part.node)

    def keys_in_view(self, array: Part, side: str) -> list[Key]:
        """The key of each element that an array has if one side wins every conflict."""
        assert array.built, "only an open part is asked for its keys"
        replaced = {p.place.key: node for p, node in self.replaced.items() if p.parent is array}
        keys = []
        for key, merged in array.built.children():
            node = replaced.get(key, merged)
            if isinstance(node, Undecided):
                keys += [key] * len(node.taking(side))
            elif not isinstance(node, Taken) or node.value is not ABSENT:
                keys.append(key)
        return keys

    def decide(self, part: Part, node: Taken, paths: Mapping[Source, Path]) -> None:
        """Settles one end of a followed move. `paths` says where each input has the record."""
        self.replaced[part] = part.node = node
        self._followed[part], part.built = paths, None

    def reopen(self, parts: Iterable[Part]) -> list[Edit]:
        """Makes these parts undecided, so that they get markers, and a conflict can settle them."""
        edits = [Edit(part) for part in parts]
        self.replaced |= {edit.part: edit for edit in edits}
        return edits

    def keep(self, edits: Iterable[Edit]) -> None:
        """Leaves these edits as they were merged."""
        for edit in edits:
            if self.replaced[edit.part] is edit:
                self.replaced[edit.part] = edit.part.node

    def tree(self, trial: Iterable[tuple[Part, Node]] = ()) -> Node:
        """The tree with every replacement in place, and those of a trial."""
        nodes = self.replaced | dict(trial)
        on_the_way: defaultdict[Part | None, set[Part]] = defaultdict(set)
        for replaced in nodes:
            for part in replaced.lineage():
                if part in on_the_way[part.parent]:
                    break
                on_the_way[part.parent].add(part)

        def rebuilt(part: Part) -> Node:
            node = nodes.get(part, part.node)
            if node is not part.node or not on_the_way[part] or not part.built:
                return node
            matched, children = copy(part.built.matched), on_the_way[part]
            matched.holds_moves = True
            matched.moved = {
                c.place.key: self._followed[c] for c in children if c in self._followed
            }
            inner = {child.place.key: rebuilt(child) for child in children}
            return Built(matched, part.built.decided | inner)

        return rebuilt(self.root)


def child_by_child(node: Taken, values: Mapping[Source, Any], effort: Effort) -> Built | None:
    """Splits a value that was taken whole from one input into a node for each child.

    It returns None unless every input has a container of the same kind.
    """
    base = values.get(None, ABSENT)
    sides = {name: value for name, value in values.items() if name is not None}
    matched: Matched | None
    try:
        if all(isinstance(side, list) for side in sides.values()):
            matched = match_sequence(_SEQUENCE, base, sides, effort)
        elif not (matched := match_members({} if base is ABSENT else base, sides)):
            return None
    except (CannotApplyError, CollisionError, OutOfEffortError):
        return None
    winner = matched.version(node.source)
    matched.keys, _ = merge_order(matched.base, [winner, matched.base])
    return Built(matched, {k: Taken(node.source, winner.get(k, ABSENT)) for k in matched.keys})


def connected(links: Iterable[Iterable[_Item]]) -> dict[_Item, list[_Item]]:
    """For each item, all that are linked with it, directly or not. These share one list."""
    groups: dict[_Item, list[_Item]] = {}
    for items in links:
        found = {id(group := groups.setdefault(item, [item])): group for item in items}
        largest, *others = sorted(found.values(), key=len, reverse=True)
        for group in others:
            largest += group
            groups |= dict.fromkeys(group, largest)
    return groups


def _with_shared_removals(node: Built) -> Built:
    """Adds a node for each child that every side removed, since the engine leaves those out."""
    matched = node.matched
    stretches = (key for key in node.decided if isinstance(key, Stretch))
    within = {key: stretch for stretch in stretches for key in stretch.keys[None]}
    removed = matched.base.keys() - within.keys() - set(matched.keys)
    if not removed:
        return node
    matched = copy(matched)
    base = list(dict.fromkeys(within.get(key, key) for key in matched.base))
    matched.keys, _ = merge_order(base, [matched.keys, base])
    removals: dict[Key, Node] = {key: Taken(None, ABSENT) for key in base if key in removed}
    return Built(matched, node.decided | removals)
