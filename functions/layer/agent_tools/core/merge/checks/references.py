"""The checks `reference` and `acyclic`: values that name other values."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from typing import Any, TypeAlias

from agent_tools.core import costs, pointers
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.phrases import clip, describe, quote
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Number, levels

_Referrer: TypeAlias = tuple[str, int]
"""The name of a member that may hold references, and how deep below a scope its object lies."""


def dangling_names(root: Scope) -> Iterator[Breach]:
    """One side deletes the node "db", and the other adds an edge to "db".

    The suspects are the values that the result has gained and that equal a name which a collection
    has lost. One counts if, in every input, all the values under its member name are in that
    collection.
    """
    lost = {scope: names for scope in root.walk if (names := _lost_names(scope))}
    wanted = set().union(*lost.values())
    suspects: defaultdict[tuple[Scope, Any], dict[_Referrer, tuple[Scope, Any]]] = defaultdict(dict)
    for scope, name, value in _gained(root) if wanted else ():
        # The elements of an array stand under the member that holds the array.
        owner, member = (scope.parent, scope.name) if scope.is_array else (scope, name)
        if value in wanted and owner and not owner.is_array:
            for depth, around in enumerate(owner.lineage()):
                root.effort.spend(costs.LOOKUPS.of(1))
                suspects[around, value][member, depth] = scope, name

    values_under = cache(_values_under)
    for collection, names in lost.items() if suspects else ():
        for around, value in (
            (around, value) for around in collection.lineage() for value in names
        ):
            root.effort.spend(costs.LOOKUPS.of(1))
            for referrer, (scope, name) in suspects.get((around, value), {}).items():
                inputs = zip(values_under(around, referrer), collection.tables[1:], strict=True)
                root.effort.spend(costs.LOOKUPS.of(len(collection.tables)))
                if all(table.keys() >= values for values, table in inputs):
                    step = scope.step(name)
                    hint = (
                        f"The result has {describe(value)} at {scope.at(step)}, "
                        f"but {collection.at()} no longer has anything of that name."
                    )
                    lost_from = {"companions": [collection.path], "missing": value}
                    yield scope.breach("reference", (step,), hint, name, **lost_from)


def dangling_pointers(root: Scope) -> Iterator[Breach]:
    """One side renames a definition, and the other adds a `$ref` to its old name."""
    result, *inputs = root.versions
    strings_in = cache(lambda index: _strings(inputs[index]))
    for scope, name, value in _gained(root):
        if isinstance(value, str) and value.startswith("#/") and not _resolves(result, value):
            resolves = [_resolves(document, value) for document in inputs]
            without = (index for index, is_there in enumerate(resolves) if not is_there)
            if any(resolves) and not any(value in strings_in(index) for index in without):
                step = scope.step(name)
                hint = f"{scope.at(step)} points to {quote(value)}, which no longer exists."
                yield scope.breach("reference", (step,), hint, name)


def cycles(scope: Scope) -> Iterator[Breach]:
    """One side makes task 1 wait for task 2, and the other makes task 2 wait for task 1."""
    result, base, *sides = scope.tables
    relinked: defaultdict[str | None, list[Any]] = defaultdict(list)
    for name, record in scope.changed.items() if scope.has_names else ():
        for member in record if isinstance(record, dict) else [None]:
            if member == scope.named_by is not None:
                continue
            links = _links(record, member)
            if any(link in result for link in links) and links != _links(base.get(name), member):
                relinked[member].append(name)

    for member, names in relinked.items():
        cycle = _find_cycle(result, member, names, scope) if len(names) > 1 else []
        # A cycle that base has too is the quick way to see that these are no references.
        is_old = all(link in _links(base.get(name), member) for name, link in pairwise(cycle))
        if not is_old and all(_is_acyclic(table, member, scope) for table in (base, *sides)):
            name = max(set(names).intersection(cycle) or cycle, key=scope.step)
            steps = (scope.step(name), *filter(None, [member]))
            chain = clip(" -> ".join(map(write_text, cycle)), 120)
            hint = f"The references at {scope.at(*steps)} and beside it form a cycle: {chain}."
            yield scope.breach("acyclic", steps, hint, member)


def _lost_names(scope: Scope) -> set[Any]:
    """The keys, ids or strings that some side has in this collection, and the result lacks."""
    result, _, *sides = scope.tables
    lost = {name for side in sides for name in side.keys() - result.keys()}
    kinds = (str, Number) if scope.named_by else str
    return {name for name in lost if scope.has_names and isinstance(name, kinds)}


def _gained(root: Scope) -> Iterator[tuple[Scope, Any, Any]]:
    """Each string or number of the result that some side lacks at that place."""
    for scope in root.walk:
        for name, value in scope.changed.items():
            if isinstance(value, str | Number):
                yield scope, name, value


def _values_under(scope: Scope, referrer: _Referrer) -> list[set[Any]]:
    """For each input, all the values under that member."""
    member, depth = referrer
    found = []
    for version in scope.versions[1:]:
        above = list(islice(levels(version), depth + 1))
        scope.effort.spend(costs.LOOKUPS.of(sum(map(len, above))))
        records = above[depth] if depth < len(above) else ()
        found.append({link for record in records for link in _links(record, member)})
    return found


def _links(record: Any, member: str | None) -> list[Any]:
    """The names under a member, which holds one or a list. Without one, the record is the list."""
    if member is not None:
        record = record.get(member) if isinstance(record, dict) else None
    elif not isinstance(record, list):
        return []
    held = record if isinstance(record, list) else [record]
    return [link for link in held if isinstance(link, str | Number)]


def _is_acyclic(records: dict[Any, Any], member: str | None, scope: Scope) -> bool:
    all_resolve = all(link in records for each in records.values() for link in _links(each, member))
    return all_resolve and not _find_cycle(records, member, list(records), scope)


def _find_cycle(
    records: dict[Any, Any], member: str | None, starts: list[Any], scope: Scope
) -> list[Any]:
    """A cycle that can be reached from these records, with its first name again at its end."""
    graph: dict[Any, list[Any]] = {}
    pending = starts[::-1]
    while pending:
        if (name := pending.pop()) not in graph:
            graph[name] = _links(records.get(name), member)
            pending += graph[name]
    scope.effort.spend(costs.LOOKUPS.of(3 * len(graph)))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _resolves(document: Any, pointer: str) -> bool:
    try:
        pointers.resolve(document, pointers.split(pointer.removeprefix("#")))
    except pointers.PointerError:
        return False
    return True


def _strings(document: Any) -> set[str]:
    return {value for level in levels(document) for value in level if isinstance(value, str)}
