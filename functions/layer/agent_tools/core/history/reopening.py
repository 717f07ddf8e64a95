"""Turns what several merges left open into one ordinary merge, which reports and settles it.

The draft is the heads merged in steps, with an Unknown wherever a step conflicted. Each head gets
a copy of the draft with its own values at those places. The base's copy has the value on which
all the ancestors agree, or else stays unknown. Everywhere else, the copies are the same.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from agent_tools.core import costs, pointers
from agent_tools.core.limits import Effort
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.keyed import identify, token_of
from agent_tools.core.merge.tree import Children, Key, Sides
from agent_tools.core.values import (
    ABSENT,
    Json,
    MaybeJson,
    Unknown,
    children,
    equal,
    identity,
    levels,
)

_Paths: TypeAlias = dict[str, "_Paths"]
"""A tree of tokens. A path ends where no token follows."""


def unknown_at(conflict: Conflict) -> Unknown:
    """What stands in the draft, or in an ancestor, in place of an open conflict."""
    versions = (conflict.base, *conflict.sides.values())
    present = next(version for version in versions if version is not ABSENT)
    return _unknown_like(present, conflict.place.matched_by)


def reopen(
    draft: MaybeJson,
    ancestors: Sequence[MaybeJson],
    heads: Sides,
    root: Place,
    also: Iterable[str],
    effort: Effort,
) -> tuple[MaybeJson, Sides]:
    """The base and the sides of the last merge. It also decides the paths in `also` again."""
    tree: _Paths = {}
    for path in also:
        branch = tree
        for token in ["", *pointers.split(path)]:
            branch = branch.setdefault(token, {})
    unknown = _parts_holding_unknown(draft)
    if not tree and not unknown:
        return draft, {next(iter(heads)): draft}
    inputs = [*ancestors, *heads.values()]
    copier = _Copier(len(ancestors), unknown, effort)
    base, *sides = copier.copy(draft, inputs, root.rules, tree.get(""))
    return base, dict(zip(heads, sides, strict=True))


def _parts_holding_unknown(draft: MaybeJson) -> set[int]:
    """The `id()` of each such part. To ask each part in turn would be quadratic in depth."""
    found: set[int] = set()
    for level in reversed(list(levels(draft))):
        for part in level:
            if isinstance(part, Unknown) or not found.isdisjoint(map(id, children(part))):
                found.add(id(part))
    return found


class _Copier:
    def __init__(self, ancestors: int, unknown: set[int], effort: Effort) -> None:
        self._ancestors = ancestors
        """How many of the inputs are ancestors. They come first, and the heads follow."""
        self._unknown = unknown
        self._effort = effort

    def copy(
        self,
        draft: MaybeJson,
        inputs: list[MaybeJson],
        rules: State,
        also: _Paths | None,
        matched_by: Rule | None = None,
    ) -> list[MaybeJson]:
        """The copies of a part of the draft that has something open: base's, then each head's."""
        self._effort.spend(costs.COPIES.of(len(inputs)))
        rule = rules.rule_for(draft) if isinstance(draft, list) else None
        tables = [] if also == {} else _children_of_all([draft, *inputs], rule)
        if not tables:
            first, *others = inputs[: self._ancestors]
            agree = all(equal(first, other) for other in others)
            return [
                first if agree else _unknown_like(draft, matched_by),
                *inputs[self._ancestors :],
            ]

        self._effort.spend(sum(map(len, tables)))
        parts, *versions = tables
        copies = [dict(parts) for _ in range(1 + len(inputs) - self._ancestors)]
        for key, part in parts.items():
            token = token_of(rule, part) if rule else key
            if token in (also or ()) or id(part) in self._unknown:
                own = [version.get(key, ABSENT) for version in versions]
                values = self.copy(part, own, rules.enter(token), (also or {}).get(token), rule)
                for copy, value in zip(copies, values, strict=True):
                    if value is ABSENT:
                        del copy[key]
                    else:
                        copy[key] = value
        return [list(copy.values()) if rule else copy for copy in copies]


def _children_of_all(versions: list[MaybeJson], rule: Rule | None) -> list[Children]:
    """Each version's children by key, or no tables unless the first is an object or keyed array."""
    if isinstance(versions[0], dict):
        return [version if isinstance(version, dict) else {} for version in versions]
    if rule is None or rule.kind != "keyed":
        return []
    tables: list[Children] = []
    for version in versions:
        elements = version if isinstance(version, list) else []
        table: dict[Key, Json] = {identity(identify(rule, each)): each for each in elements}
        if ABSENT in table or len(table) < len(elements):
            return []
        tables.append(table)
    return tables


def _unknown_like(value: MaybeJson, matched_by: Rule | None) -> Unknown:
    """An unknown element of a keyed array keeps its key, so that the other elements still merge."""
    return Unknown(identify(matched_by, value)) if matched_by else Unknown()
