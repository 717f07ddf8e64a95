"""A short text of a value's shape, with a line for each place. `*` is every element or member.

    object with 1 member
    /tasks: array of 500
    /tasks/*: object with 2 to 3 members
    /tasks/*/id: number, unique: 1 ... 500
    /tasks/*/status: string: "open", "blocked"
    /tasks/*/owner (in 12 of 500): string, like "coder"

A line sums up all the values at its place, and never a sample, so the one odd record shows.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from itertools import chain
from typing import Any, Final, NamedTuple

from agent_tools.core import pointers
from agent_tools.core.ids import USUAL_IDS
from agent_tools.core.limits import Effort
from agent_tools.core.phrases import clip, quote, quote_some
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json, Number, identity

MAX_OUTLINE: Final = 4_000

_CUT = "... There is more: outline a part to see it."
_FEW_VALUES = 8  # so many are all listed
_FEW_RECORDS = 8  # an object with more of them is a table
_MANY_NAMES = 100  # and so is any object with more members than this
_LONGEST_NAME = 120


class _Place(NamedTuple):
    """Places sort by how much they deserve a line: outer ones first, and siblings in turns."""

    depth: int
    rank: int
    steps: tuple[tuple[int, str], ...]
    """The rank and token of every step on the way here. The ranks give the order of the lines."""
    values: list[Json]
    holders: int
    """How many values there would be if every object had this member."""

    def child(self, rank: int, token: str, values: list[Json], holders: int = 0) -> "_Place":
        return _Place(self.depth + 1, rank, (*self.steps, (rank, token)), values, holders)


def outline(value: Json, effort: Effort, length: int = MAX_OUTLINE) -> str:
    """The first line, and as many more as fit in `length`. Each value looked at costs a step."""
    lines: list[tuple[Any, str]] = []
    room = min(length, MAX_OUTLINE) - len(_CUT)
    waiting, ending = [_Place(0, 0, (), [value], 0)], ""
    while waiting:
        place = heappop(waiting)
        line, children = _survey(place)
        effort.spend(sum(len(child.values) for child in children))
        room -= len(line) + 1
        if room <= 0 and lines:
            ending = f"\n{_CUT}"
            break
        lines.append((place.steps, line))
        for child in children:
            heappush(waiting, child)
    return "\n".join(line for _, line in sorted(lines)) + ending


def _survey(place: _Place) -> tuple[str, list[_Place]]:
    """The line of a place, and the places inside it."""
    by_type: defaultdict[type, list[Any]] = defaultdict(list)
    for value in place.values:
        by_type[type(value)].append(value)
    objects, arrays = by_type.pop(dict, []), by_type.pop(list, [])
    kinds = [_describe_scalars(values, place) for values in by_type.values()]
    children, starred = [], list(chain.from_iterable(arrays))
    if arrays:
        kinds.append(f"array of {_lengths(arrays)}")
    if objects:
        columns = _columns(objects)
        lengths = _lengths(objects)
        kinds.append(f"object with {lengths} member{'' if lengths == '1' else 's'}")
        if _is_table(members := [*chain.from_iterable(columns.values())], len(columns)):
            kinds[-1] += f", named {quote_some(columns, _FEW_VALUES)}"
            starred += members
        else:
            for rank, (name, values) in enumerate(columns.items(), 1):
                children.append(place.child(rank, name, values, len(objects)))
    if starred:
        children.append(place.child(0, "*", starred))
    return _label(place) + " | ".join(kinds), children


def _label(place: _Place) -> str:
    if not place.steps:
        return ""
    pointer = pointers.join(clip(token, _LONGEST_NAME) for _, token in place.steps)
    if not pointer.isprintable():
        pointer = write_text(pointer)
    if len(place.values) < place.holders:
        return f"{pointer} (in {len(place.values):,} of {place.holders:,}): "
    return f"{pointer}: "


def _lengths(containers: Sequence[Collection[Json]]) -> str:
    lengths = set(map(len, containers))
    return f"{min(lengths):,}" if len(lengths) == 1 else f"{min(lengths):,} to {max(lengths):,}"


def _is_table(members: list[Any], names: int) -> bool:
    """Whether the names are data, such as ids: there are very many, or their records are alike."""
    if not _FEW_RECORDS < names <= _MANY_NAMES:
        return names > _MANY_NAMES
    are_records = set(map(type, members)) == {dict}
    return are_records and bool(set(members[0]).intersection(*members))


def _columns(objects: list[dict[str, Json]]) -> dict[str, list[Json]]:
    columns = defaultdict(list)
    for members in objects:
        for name, member in members.items():
            columns[name].append(member)
    return columns


def _describe_scalars(values: list[Json], place: _Place) -> str:
    first = values[0]
    if first is None:
        return "null"
    kind = "string" if isinstance(first, str) else "number" if type(first) is Number else "boolean"
    may_be_ids = 1 < len(values) == place.holders and place.steps[-1][1] in USUAL_IDS
    if may_be_ids and len(set(map(identity, values))) == len(values):
        return f"{kind}, unique: {_show(first)} ... {_show(values[-1])}"
    if len(few := dict.fromkeys(values)) <= _FEW_VALUES:
        return f"{kind}: {', '.join(map(_show, few))}"
    return f"{kind}, like {_show(first)}"


def _show(scalar: Json) -> str:
    return quote(scalar) if isinstance(scalar, str) else clip(write_text(scalar), 40)
