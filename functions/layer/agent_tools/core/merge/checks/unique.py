"""The check `unique`: what told things apart in every input still does."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from agent_tools.core.ids import USUAL_IDS
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.phrases import describe
from agent_tools.core.values import Number, children

_FEWEST_RECORDS = 3  # two records differ by chance too often
_SAMPLE = 32  # records, enough to see that a status or an owner repeats

_Where = TypeVar("_Where")


def repeats_in_a_member(scope: Scope) -> Iterator[Breach]:
    """One side moves a service to port 82, and the other adds a service on port 82."""
    result, *inputs = [list(children(version)) for version in scope.versions]
    has_enough = sum(len(records) >= _FEWEST_RECORDS for records in inputs) > 1
    if not (has_enough and set(map(type, result)) == {dict}):
        return
    members = {
        member
        for record in scope.changed.values()
        for member, value in record.items()
        if isinstance(value, str | Number)
    }
    members -= _repeated_members(islice(inputs[0], _SAMPLE), members)
    repeats = list(_repeats(_cells(result, members)))
    for records in inputs if repeats else ():
        members -= _repeated_members(records, members)
    steps = range(len(result)) if scope.is_array else list(scope.result)
    for (member, value), first, later in repeats:
        if member in members and _can_identify(value):
            path = steps[later], member
            hint = _twice(value, scope.at(steps[first], member), scope.at(*path))
            yield scope.breach("unique", path, hint, (member, value))


def repeats_among_arrays(scope: Scope) -> Iterator[Breach]:
    """One side allows a tool that the other denies, or each adds a card 5 to a different column.

    The arrays are one array alone, the members of an object, or one member of each record.
    """
    families: defaultdict[tuple[int, Any, str | None], list[Scope]] = defaultdict(list)
    if scope.is_array and scope.named_by in (None, *USUAL_IDS):
        families[0, None, scope.named_by].append(scope)
    for child in scope.children:
        if child.is_array and not scope.is_array:
            families[1, None, child.named_by].append(child)
        for inner in () if child.is_array else child.children:
            if inner.named_by in USUAL_IDS:
                families[2, inner.name, inner.named_by].append(inner)

    for (depth, holder, member), arrays in families.items():
        if depth and len(arrays) < 2:
            continue
        names = (
            (name, (array, index))
            for array in arrays
            for name, index in _names(array.result, member)
        )
        repeats = [repeat for repeat in _repeats(names) if _can_identify(repeat[0])]
        inputs = (_family(version, depth, holder) for version in scope.versions[1:])
        if repeats and not any(_has_repeats(family, member) for family in inputs):
            for name, (first, index), (later, place) in repeats:
                steps = (place, member) if member else (place,)
                hint = _twice(name, first.at(index, *steps[1:]), later.at(*steps))
                path = (*later.path[len(scope.path) :], *steps)
                yield scope.breach("unique", path, hint, (member, name))


def _family(container: Any, depth: int, holder: Any) -> Iterable[Any]:
    if depth == 2:
        return (record.get(holder) for record in children(container) if isinstance(record, dict))
    return children(container) if depth else [container]


def _has_repeats(arrays: Iterable[Any], member: str | None) -> bool:
    lists = (array for array in arrays if isinstance(array, list))
    return any(_repeats(name for array in lists for name in _names(array, member)))


def _names(array: list[Any], member: str | None) -> Iterator[tuple[Any, int]]:
    """The ids under `member`, or without one the strings, each with its index."""
    for index, element in enumerate(array):
        if not member:
            if isinstance(element, str):
                yield element, index
        elif isinstance(element, dict) and isinstance(element.get(member), str | Number):
            yield element[member], index


def _cells(records: Iterable[Any], members: set[str]) -> Iterator[tuple[tuple[str, Any], int]]:
    """Each string or number under one of the members, with its member and its record's index."""
    for index, record in enumerate(records):
        for member in record.keys() & members if isinstance(record, dict) else ():
            if isinstance(record[member], str | Number):
                yield (member, record[member]), index


def _repeated_members(records: Iterable[Any], members: set[str]) -> set[str]:
    return {member for (member, _), _, _ in _repeats(_cells(records, members))}


def _repeats(found: Iterable[tuple[Hashable, _Where]]) -> Iterator[tuple[Any, _Where, _Where]]:
    """Each value that was found before, with where it stood first and where it stands again."""
    first_seen: dict[Hashable, _Where] = {}
    for value, where in found:
        if first_seen.setdefault(value, where) != where:
            yield value, first_seen[value], where


def _can_identify(value: str | Number) -> bool:
    """Dates, times, fractions and lines of text are often all different without having to be."""
    if isinstance(value, Number):
        return value.lstrip(b"-").isdigit()
    return not (value.endswith("\n") or is_date_or_time(value))


def is_date_or_time(value: Any) -> bool:
    return bool(re.match(r"\d{4}-\d\d-\d\d|\d\d?:\d\d(:\d\d|$)", value))


def _twice(value: str | Number, first: str, later: str) -> str:
    return (
        f"The result has {describe(value)} at both {first} and {later}, but no input repeats one."
    )
