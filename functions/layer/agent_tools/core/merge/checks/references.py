"""The checks `reference` and `acyclic`: values that name other values."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import chain, filterfalse, islice, pairwise, product
from typing import Any, TypeAlias

from agent_tools.core import costs
from agent_tools.core.limits import Memo
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.phrases import clip, quote
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Number, levels

_Suspect: TypeAlias = tuple[Scope, Any, Any, int]
"""A value's scope and name, the member that it stands under, and how deep that member lies."""


def dangling_names(root: Scope) -> Iterator[Breach]:
    """Finds the references to a name that the result no longer has.

    Example: one side deletes the node "db", and the other adds an edge to "db".

    The suspects are the values that the result has gained and that equal a name which a collection
    has lost. One counts if, in every input, all the values under its member name are in that
    collection.
    """
    collections = chain(root.walk, *(scope.removed() for scope in root.walk))
    lost = {scope: names for scope in collections if (names := _lost_names(scope))}
    wanted = set().union(*lost.values())
    suspects: defaultdict[tuple[Scope, Any], list[_Suspect]] = defaultdict(list)
    for scope, name, value in _gained(root) if wanted else ():
        # The elements of an array stand under the member that holds the array.
        owner, member = (scope.parent, scope.name) if scope.is_array else (scope, name)
        if value in wanted and owner and not owner.is_array and not _is_a_new_setting(scope, name):
            for depth, around in enumerate(owner.lineage()):
                root.effort.spend(costs.SUSPECT)
                suspects[around, value].append((scope, name, member, depth))

    once = Memo()
    for collection, names in lost.items() if suspects else ():
        for around, value in product(_around(collection), names):
            root.effort.spend(costs.SUSPECT)
            for scope, name, member, depth in suspects.get((around, value), ()):
                root.effort.spend(costs.SUSPECT)
                if once(_all_resolve, collection, around, member, depth, once):
                    step = scope.step(name)
                    hint = (
                        f"{scope.at(step)} names {clip(write_text(value))}, "
                        f"which {collection.at()} no longer has."
                    )
                    yield scope.breach(
                        "reference", (step,), hint, (name, value), [collection.path], value
                    )


def dangling_pointers(root: Scope) -> Iterator[Breach]:
    """Finds the pointers like `#/defs/a` that no longer lead to a value.

    Example: one side renames a definition, and the other adds a `$ref` to its old name.
    """
    result, *inputs = root.versions
    for scope, name, value in _gained(root):
        if isinstance(value, str) and value.startswith("#/") and not _resolves(result, value):
            # It must lead somewhere in each input that has it here, and there must be one.
            tables = zip(inputs, scope.tables[1:], strict=True)
            if {_resolves(each, value) for each, at in tables if at.get(name) == value} == {True}:
                step = scope.step(name)
                hint = f"{scope.at(step)} points to {quote(value)}, which no longer exists."
                yield scope.breach("reference", (step,), hint, (name, value))


def cycles(scope: Scope) -> Iterator[Breach]:
    """Finds the cycles of references that no input has.

    Example: one side makes task 1 wait for task 2, and the other makes task 2 wait for task 1.
    """
    result, base, *sides = scope.tables
    relinked: defaultdict[str | None, list[Any]] = defaultdict(list)
    for record in scope.children if scope.has_names else ():
        for member in [None] if record.is_array else record.changed:
            links = _links(record.result, member)
            if not result.keys().isdisjoint(links) and links != _links(record.versions[1], member):
                relinked[member].append(record.name)

    relinked.pop(scope.named_by or "", None)  # a new record's own id is no reference
    for member, names in relinked.items():
        cycle = _find_cycle(result, member, names, scope) if len(names) > 1 else []
        # If base has the same cycle, the check does not apply to this member. Testing that first is
        # quicker than searching every input for cycles.
        is_old = all(link in _links(base.get(name), member) for name, link in pairwise(cycle))
        if not is_old and all(_is_acyclic(table, member, scope) for table in (base, *sides)):
            name = max(set(names).intersection(cycle) or cycle, key=scope.step)
            steps = (scope.step(name), *filter(None, [member]))
            chain = clip(" -> ".join(map(write_text, cycle)), 120)
            hint = f"The references at {scope.at(*steps)} and beside it form a cycle: {chain}."
            yield scope.breach("acyclic", steps, hint, member)


def _lost_names(scope: Scope) -> dict[Any, None]:
    """The keys, ids or strings that some side has in this collection, and the result lacks."""
    result, _, *sides = scope.tables
    lost = filterfalse(result.__contains__, chain(*sides) if scope.has_names else ())
    kinds = (str, Number) if scope.named_by else str
    return {name: None for name in lost if isinstance(name, kinds)}


def _gained(root: Scope) -> Iterator[tuple[Scope, Any, Any]]:
    """Each string or number of the result that some input lacks at that place."""
    for scope in root.walk:
        for name, value in scope.changed.items():
            if isinstance(value, str | Number):
                yield scope, name, value


def _is_a_new_setting(scope: Scope, name: Any) -> bool:
    """Whether it is a number under a new name, outside any list. Such a 3 is seldom task 3."""
    is_new_number = isinstance(scope.changed[name], Number) and name not in scope.tables[1]
    return is_new_number and not any(each.is_array for each in scope.lineage())


def _around(collection: Scope) -> Iterator[Scope]:
    """The scopes in which to look for references to a collection, from the inside out.

    They end at the nearest element of an array, since other elements may have such a collection of
    their own.
    """
    for scope in collection.lineage():
        yield scope
        if scope.parent and scope.parent.is_array:
            return


def _all_resolve(collection: Scope, around: Scope, member: str, depth: int, once: Memo) -> bool:
    """Whether, in every input, all the values under a member name are names in the collection."""
    inputs = list(
        zip(once(_values_under, around, member, depth), collection.tables[1:], strict=True)
    )
    collection.effort.spend(sum(min(len(values), len(table)) for values, table in inputs) / 8)
    return all(table.keys() >= values for values, table in inputs)


def _values_under(scope: Scope, member: str, depth: int) -> list[set[Any]]:
    """For each input, all the values under one member name, that many levels below a scope."""
    found = []
    for version in scope.versions[1:]:
        above = list(islice(levels(version), depth + 1))
        scope.effort.spend(sum(map(len, above)))
        records = above[depth] if depth < len(above) else ()
        found.append({link for record in records for link in _links(record, member)})
    return found


def _links(record: Any, member: str | None) -> list[Any]:
    """The names that a record refers to under `member`, which holds one name or a list of them.

    If `member` is None, the record is itself the list.
    """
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
    scope.effort.spend(3 * len(graph))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _unquoted(pointer: str) -> str:
    if "%" not in pointer:
        return pointer
    from urllib.parse import unquote  # it would slow the start of the git driver

    return unquote(pointer)


def _resolves(value: Any, pointer: str) -> bool:
    """Whether a pointer leads to a value.

    Unlike `pointers.resolve`, this reads no token like `id=7`, and works out no advice.
    """
    try:
        for token in _unquoted(pointer).split("/")[1:]:
            step = token.replace("~1", "/").replace("~0", "~")
            value = value[int(step) if isinstance(value, list) else step]
    except (LookupError, TypeError, ValueError):
        return False
    return True
