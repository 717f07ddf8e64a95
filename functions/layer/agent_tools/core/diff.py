"""The JSON Patch (RFC 6902) that turns one value into another, found in bounded work."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.errors import invalid_argument
from agent_tools.core.ids import Ids, usual_ids, write_id_token
from agent_tools.core.limits import Effort
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.rule import Rule
from agent_tools.core.subsequence import Gap, find_anchors, find_gaps
from agent_tools.core.values import (
    ABSENT,
    CONTAINERS,
    SHORTCUTS,
    Json,
    MaybeJson,
    children,
    equal,
    identity,
)

Tokens: TypeAlias = tuple[str, ...]

_STEPS_FOR_A_COPY = 6


class DiffOptions(NamedTuple):
    by_id: bool = False
    ignore_order: bool = False
    ignore: Sequence[str] = ()
    """Pointers, with the wildcards of rules, to the values that are not compared."""
    on_missing_ids: Callable[[Tokens], object] = lambda tokens: None
    """With `by_id`, this is called for each changed array of objects that has no ids."""


PLAIN: Final = DiffOptions()


class Change(NamedTuple):
    op: Literal["add", "remove", "replace", "move"]
    tokens: Tokens
    old: MaybeJson = ABSENT
    new: MaybeJson = ABSENT
    source: Tokens = ()


_Steps: TypeAlias = Iterator[tuple[str, MaybeJson, MaybeJson] | Change]
"""The steps in a container, in order. A step is a move, or a child's token and its two values."""


def diff(
    source: Json, target: Json, options: DiffOptions, most_changes: int, effort: Effort
) -> list[Change]:
    """The changes that turn `source` into `target`.

    A container that would need more than `most_changes` changes is replaced whole.
    """
    ignored = rule_paths.start([Rule(path, "unchecked") for path in options.ignore])
    differ = _Differ(options, most_changes, effort)
    old, new = differ.without(ignored, source), differ.without(ignored, target)
    originals = differ.originals
    return [
        # A value that comes or goes is given whole, with the parts that were not compared.
        Change(op, tokens, originals.get(id(went), went), originals.get(id(came), came), start)
        for op, tokens, went, came, start in differ.changes(old, new, (), SHORTCUTS)
    ]


class _Differ:
    def __init__(self, options: DiffOptions, most_changes: int, effort: Effort) -> None:
        self.originals: dict[int, Json] = {}
        """For each copy that `without` made, by its `id()`, the value that it stands for."""
        self._options = options
        self._most_changes = most_changes
        self._effort = effort
        self._hashes: dict[int, int] = {}
        self._identity = lru_cache(maxsize=4096, typed=True)(identity)
        """The identity of a scalar is cached, since numbers repeat and are slow to normalise."""

    def without(self, ignored: rule_paths.State, value: Json) -> Json:
        """The value without the parts that are ignored."""
        copy: Json
        if ignored.has("unchecked"):
            copy = {}  # an ignored element keeps its place, so that the others keep their indices
        elif not ignored or not isinstance(value, CONTAINERS):
            return value
        elif not self._effort.affords(_STEPS_FOR_A_COPY):
            raise invalid_argument("/ignore", "Its wildcards reach too many objects and arrays.")
        elif isinstance(value, dict):
            copy = {
                name: self.without(inner, member)
                for name, member in value.items()
                if not (inner := ignored.enter(name)).has("unchecked")
            }
        elif ignored.enter("-").has("unchecked"):  # a wildcard, which ignores every element
            copy = []
        else:
            copy = [self.without(ignored.enter(str(i)), each) for i, each in enumerate(value)]
        self.originals[id(copy)] = value
        return copy

    def changes(
        self, old: MaybeJson, new: MaybeJson, tokens: Tokens, shortcuts: int
    ) -> list[Change]:
        if old is ABSENT:
            return [Change("add", tokens, new=new)]
        if new is ABSENT:
            return [Change("remove", tokens, old)]
        if shortcuts > 0 and old == new:
            return []
        lacks_ids = False
        if isinstance(old, dict) and isinstance(new, dict):
            steps: _Steps = ((key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in old | new)
        elif isinstance(old, list) and isinstance(new, list) and self._looks_inside(old, new):
            ids = usual_ids([old, new]) if self._options.by_id else None
            lacks_ids = self._options.by_id and not ids and dict in map(type, old)
            if ids:
                steps = _by_id(old, new, ids, tokens, self._options.ignore_order)
            elif len(old) == len(new) == 1:
                steps = iter([("0", old[0], new[0])])
            elif self._options.ignore_order and len(old) * len(new) > 1:
                steps = self._in_any_order(old, new)
            else:
                steps = self._in_order(old, new)
        else:
            return [] if equal(old, new) else [Change("replace", tokens, old, new)]
        changes: list[Change] = []
        for step in steps:
            if isinstance(step, Change):
                changes.append(step)
            else:
                token, before, after = step
                changes += self.changes(before, after, (*tokens, token), shortcuts - 1)
            if len(changes) > self._most_changes:
                changes = [Change("replace", tokens, old, new)]
                break
        if changes and lacks_ids:
            self._options.on_missing_ids(tokens)
        if changes and isinstance(old, list):
            self._effort.charge(costs.DIFFERING_ARRAY)
        return changes

    def _looks_inside(self, old: list[Json], new: list[Json]) -> bool:
        """Whether to compare two arrays element by element.

        Once the allowance of work is spent, that is done only under `ignore_order`, and only for
        arrays that seem to hold the same elements.
        """
        if self._effort.left > 0:
            return True
        return self._options.ignore_order and self._hash(old) == self._hash(new)

    def _in_order(self, old: list[Json], new: list[Json]) -> _Steps:
        """The steps that turn one array into another, where the order counts.

        They go from left to right, so the elements before a gap already have their new indices.
        """
        for gap in self._gaps(old, new):
            paired = min(len(gap.old), len(gap.new))
            for offset in range(paired):
                yield str(gap.new[offset]), old[gap.old[offset]], new[gap.new[offset]]
            for before in gap.old[paired:]:
                yield str(gap.new.stop), old[before], ABSENT
            for after in gap.new[paired:]:
                yield str(after), ABSENT, new[after]

    def _in_any_order(self, old: list[Json], new: list[Json]) -> _Steps:
        """Pairs equal elements, and then the others in turn. The rest are removed or appended."""
        waiting: defaultdict[int, list[int]] = defaultdict(list)
        for index in reversed(range(len(new))):
            waiting[self._hash(new[index])].append(index)
        gone = []
        for index, element in enumerate(old):
            if alike := waiting.get(self._hash(element)):
                # The pair is still compared, since different values can have equal hashes.
                yield str(index), element, new[alike.pop()]
            else:
                gone.append(index)
        come = sorted(index for indices in waiting.values() for index in indices)
        for before, after in zip(gone, come, strict=False):
            yield str(before), old[before], new[after]
        for before in reversed(gone[len(come) :]):
            yield str(before), old[before], ABSENT
        for after in come[len(gone) :]:
            yield "-", ABSENT, new[after]

    def _gaps(self, old: list[Json], new: list[Json]) -> list[Gap]:
        if len(old) * len(new) > 1:
            # One search gets at most half of the allowance that is left, so that a hard array
            # leaves enough to look inside the others.
            allowed = min(self._effort.left / 2, costs.LONGEST_SEARCH)
            search = Effort(allowed)
            gaps = find_gaps([*map(self._hash, old)], [*map(self._hash, new)], search)
            self._effort.charge(allowed - search.left)
            # Different values can have equal hashes, so the matched elements are compared too.
            if equal(_outside(old, [g.old for g in gaps]), _outside(new, [g.new for g in gaps])):
                return gaps
            # Stop here, or the same collision would be checked at every level below.
            self._effort.left = 0
        return [Gap(range(len(old)), range(len(new)))]

    def _hash(self, value: Json) -> int:
        """Equal values hash alike. A container's is remembered, so no level walks it again."""
        if not isinstance(value, CONTAINERS):
            return hash((type(value), self._identity(value)))  # alone, 1 would hash like "1"
        if id(value) in self._hashes:
            return self._hashes[id(value)]
        if isinstance(value, dict):
            result = hash(frozenset(zip(value, map(self._hash, value.values()), strict=True)))
        elif self._options.ignore_order:
            result = hash(tuple(sorted(map(self._hash, value))))
        else:
            result = hash(tuple(map(self._hash, value)))
        # In a chain of containers that each have one child, only every other hash is remembered.
        # That halves the memory that the worst input takes.
        if len(value) != 1 or id(*children(value)) not in self._hashes:
            self._hashes[id(value)] = result
        return result


def _outside(array: list[Json], gaps: list[range]) -> list[Json]:
    kept, start = [], 0
    for gap in gaps:
        kept += array[start : gap.start]
        start = gap.stop
    return kept + array[start:]


def _by_id(old: list[Json], new: list[Json], ids: Ids, at: Tokens, ignore_order: bool) -> _Steps:
    """The steps that turn one array into another, with the elements named by their ids.

    Removals and edits come first. Then each new or moved element is put before the next element
    that does not move.
    """

    def token(element: Any) -> str:
        return write_id_token(ids.member, element[ids.member])

    old_ids, new_ids = ids.values
    successors = dict(zip(new_ids, new, strict=True))
    for name, element in zip(old_ids, old, strict=True):
        yield token(element), element, successors.get(name, ABSENT)

    indices = {name: index for index, name in enumerate(old_ids)}
    origins = [indices.get(name) for name in new_ids]
    if ignore_order:
        yield from (("-", ABSENT, new[i]) for i, origin in enumerate(origins) if origin is None)
        return
    start = 0
    for stop in [*(index for _, index in find_anchors(origins)), len(new)]:
        if start < stop:
            before = token(new[stop]) if stop < len(new) else "-"
            for element, origin in zip(new[start:stop], origins[start:stop], strict=True):
                if origin is None:
                    yield before, ABSENT, element
                else:
                    yield Change("move", (*at, before), source=(*at, token(element)))
        start = stop + 1
