"""The member that identifies an array's elements, and the token that names an element by it.

`usual_ids` is the one place that decides what counts as an id, for merges and diffs alike.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Final, NamedTuple, TypeAlias

from agent_tools.core.errors import ToolError
from agent_tools.core.text.reading import read_text
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json, MaybeJson, Number, canonical_number, equal, identity

FIXED_IDS: Final = ("id", "_id", "uuid")
"""A record may get another key or name, but one with another of these is another record."""

USUAL_IDS: Final = (*FIXED_IDS, "key", "name")

_MOST_NAMING_STRINGS = 3
_MAY_BE_A_SCALAR = re.compile(r'".*"|-?[0-9][-+.0-9eE]*|true|false|null')


_Records: TypeAlias = dict[Any, Any]
"""The objects of one array, each under its id."""


class Ids(NamedTuple):
    member: str
    values: list[list[str | Number]]
    """Each element's id, for each array. Numbers are in their canonical spelling."""


def usual_ids(arrays: Sequence[list[Json]]) -> Ids | None:
    """The ids under the first of the usual members that tells apart the elements of each array."""
    if arrays[0] and not isinstance(arrays[0][0], dict):
        return None
    for member in USUAL_IDS:
        values = []
        for array in arrays:
            if (ids := _ids_under(member, array)) is None:
                break
            values.append(ids)
        else:
            return Ids(member, values)
    return None


def evident_ids(arrays: Sequence[list[Json]]) -> Ids | None:
    """The usual ids of a base and its sides, unless a side seems to have renumbered its records.

    That is so if a record's content, or its only distinctive string, turns up under another id.
    """
    if (ids := usual_ids(arrays)) is None:
        return None
    base, *sides = (dict(zip(*pair, strict=True)) for pair in zip(ids.values, arrays, strict=True))
    for side in sides:
        was, now = _unlike(base, side, ids.member), _unlike(side, base, ids.member)
        went, came = {content for _, content in was - now}, {content for _, content in now - was}
        if went & came or _trades_labels(base, side, ids.member):
            return None
    return ids


def _unlike(records: _Records, others: _Records, id_member: str) -> set[tuple[Hashable, Hashable]]:
    """The id and the other content of each record that `others` lacks or holds differently."""
    return {
        (name, identity(record | {id_member: None}))
        for name, record in records.items()
        if record != others.get(name)
    }


def _trades_labels(base: _Records, side: _Records, id_member: str) -> bool:
    """Whether a record that both versions have traded a label with another record, and kept none.

    A label is a string under a member that tells the records apart, as a title does.
    """
    first: dict[str, Json] = next(iter(base.values()), {})
    traded: set[Hashable] = set()
    kept: set[Hashable] = set()
    for member, value in first.items():
        if isinstance(value, str) and member != id_member:
            was, now = (_names_by_label(member, records) for records in (base, side))
            for label in was.keys() & now.keys():
                holders = kept if was[label] == now[label] else traded
                holders.update((was[label], now[label]))
    return bool((traded - kept).intersection(base, side))


def _names_by_label(member: str, records: _Records) -> dict[Hashable, Hashable]:
    return dict(zip(_ids_under(member, records.values()) or (), records, strict=False))


def _ids_under(member: str, array: Iterable[Json]) -> list[str | Number] | None:
    """None unless every element has a string or an integer there, and no two the same."""
    ids: list[str | Number] = []
    for element in array:
        value = element.get(member) if isinstance(element, dict) else None
        if isinstance(value, Number):
            value = canonical_number(value)
            if b"e-" in value:  # a fraction
                return None
        elif not isinstance(value, str):
            return None
        ids.append(value)
    return ids if len(set(ids)) == len(ids) else None


def naming_members(record: MaybeJson) -> list[str]:
    """The members that may name a record: its usual ids, and then its first few strings."""
    if not isinstance(record, dict):
        return []
    ids = [member for member in USUAL_IDS if isinstance(record.get(member), str | Number)]
    strings = (name for name, value in record.items() if isinstance(value, str) and name not in ids)
    return [*ids, *islice(strings, _MOST_NAMING_STRINGS)]


def id_of(record: MaybeJson) -> tuple[str, str | Number] | None:
    """The first usual id that a record has, as its member and its value."""
    for member in USUAL_IDS if isinstance(record, dict) else ():
        if isinstance(record, dict) and isinstance(value := record.get(member), str | Number):
            return member, value
    return None


def is_another_record(old: MaybeJson, new: MaybeJson) -> bool:
    """Whether two objects have different values for a fixed id."""
    was, now = id_of(old), id_of(new)
    return bool(was and now and was[0] == now[0] in FIXED_IDS and not equal(was[1], now[1]))


def write_id_token(member: str, value: Json) -> str:
    return f"{member}={write_text(value)}"


def read_id_token(token: str) -> tuple[str, Json]:
    """The member and the value in `id=7`. What is no JSON scalar is a string, as in `id=T-3`."""
    member, _, written = token.partition("=")
    if _MAY_BE_A_SCALAR.fullmatch(written):
        with suppress(ToolError):
            return member, read_text(written, "The id").value
    return member, written
