"""The check `unique`: what told things apart in every input still does.

No input has the repeat, so both of its values differ from some side. That is why only what changed
needs to be searched.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

from agent_tools.core.ids import FIXED_IDS, USUAL_IDS
from agent_tools.core.limits import Memo
from agent_tools.core.merge.checks.scopes import Breach, Scope, name_path
from agent_tools.core.merge.tree import Path
from agent_tools.core.phrases import clip
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Number, children, identity

_FEWEST_RECORDS = 3  # two records differ by chance too often


def repeats_in_a_member(scope: Scope) -> Iterator[Breach]:
    """Finds a repeated value under a member that told the records apart in every input.

    Example: one side moves a service to port 82, and the other adds a service on port 82.
    """
    once = Memo()
    first_seen: dict[Hashable, Path] = {}
    for record in (child for child in scope.children if not child.is_array):
        keys = [(member,) for member, value in record.changed.items() if _can_identify(value)]
        if scope.is_array and not scope.named_by:
            # A record without a naming member is often identified by its first two members, such as
            # a port and a protocol, or by an object in its first member.
            leading = tuple(islice(record.result, 2))
            keys += [leading, *((m,) for m in leading[:1] if isinstance(record.result[m], dict))]
        for members in filter(None, keys):
            values, path = [record.result[m] for m in members], (*record.path, members[0])
            first = first_seen.setdefault((members, identity(values)), path)
            if first != path and once(_tells_apart, scope, members):
                yield _repeat(scope, values, first, path)


def _tells_apart(scope: Scope, members: tuple[str, ...]) -> bool:
    """Whether no input repeats the values of these members, and two have enough records to say."""
    counts = sorted(
        _count_distinct(_column(children(v), members), scope) for v in scope.versions[1:]
    )
    return counts[0] >= 0 and counts[-2] >= _FEWEST_RECORDS


def repeats_among_arrays(scope: Scope) -> Iterator[Breach]:
    """Finds an id or a string that stands twice in a family of arrays, though no input repeats it.

    Example: one side allows a tool that the other denies, or each adds a card 5 to another column.

    A family is one array alone, the arrays in one object, or the arrays that sibling records hold
    under one name.
    """
    families: defaultdict[tuple[int, Any, Any], list[Scope]] = defaultdict(list)
    is_evidence = scope.named_by in (None, *USUAL_IDS) or len(scope.result) > _FEWEST_RECORDS
    if is_evidence and scope.has_names and len(scope.tables[0]) < len(scope.result):
        families[0, None, scope.named_by].append(scope)
    for child in scope.children:
        if child.is_array and not scope.is_array:
            families[1, None, child.named_by].append(child)
        for inner in () if child.is_array else child.children:
            if inner.named_by in FIXED_IDS:
                families[2, inner.name, inner.named_by].append(inner)

    for (depth, holder, member), arrays in families.items():
        first_seen: dict[Hashable, Path] = {}
        repeats = []
        for array in arrays if len(arrays) > 1 or not depth else ():
            for index, name in enumerate(array.names[0]):
                if _can_identify(name) and (member or isinstance(name, str)):
                    path = (*array.path, index, *filter(None, [member]))
                    if first_seen.setdefault(name, path) != path:
                        repeats.append(_repeat(scope, [name], first_seen[name], path))
        inputs = (_names_in(version, depth, holder, member) for version in scope.versions[1:])
        if repeats and all(_count_distinct(names, scope) >= 0 for names in inputs):
            yield from repeats


def _names_in(container: Any, depth: int, holder: str, member: str | None) -> Iterator[Hashable]:
    """The ids under `member`, or without one the strings, in one input's family of arrays."""
    arrays = children(container) if depth else [container]
    if depth == 2:
        arrays = (record.get(holder) for record in arrays if isinstance(record, dict))
    elements = (element for array in arrays if isinstance(array, list) for element in array)
    return _column(elements, (member,)) if member else (e for e in elements if isinstance(e, str))


def _column(records: Iterable[Any], members: tuple[str, ...]) -> Iterator[Hashable]:
    for record in records:
        if isinstance(record, dict) and all(member in record for member in members):
            yield identity([record[member] for member in members])


def _count_distinct(values: Iterable[Hashable], scope: Scope) -> int:
    """How many values there are, or -1 if one repeats.

    It stops at the first repeat, so a member with few values, such as a status, costs little.
    """
    seen = set()
    scope.effort.spend(len(scope.result) / 4)
    for value in values:
        if value in seen:
            return -1
        seen.add(value)
    return len(seen)


def _can_identify(value: Any) -> bool:
    """Whether a value is of a kind that can identify a record.

    Dates, times, fractions and lines of text are not, since they are often all different by chance.
    """
    if isinstance(value, Number):
        return value.lstrip(b"-").isdigit()
    return isinstance(value, str) and not (value.endswith("\n") or is_date_or_time(value))


def is_date_or_time(value: Any) -> bool:
    return bool(re.match(r"\d{4}-\d\d-\d\d|\d\d?:\d\d(:\d\d|$)", value))


def _repeat(scope: Scope, values: list[Any], first: Path, later: Path) -> Breach:
    value = clip(" with ".join(map(write_text, values)))
    hint = f"{value} is at both {name_path(first)} and {name_path(later)}, but no input repeats it."
    return Breach("unique", later, hint, (scope.route, identity(values)), [first])
