"""The member that identifies an array's elements, and the token that names an element by it.

`usual_ids` is the one place that decides what counts as an id, for merges and diffs alike.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Final, NamedTuple, TypeAlias

from agent_tools.core.errors import ToolError
from agent_tools.core.text.reading import read_text
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json, MaybeJson, Number, canonical_number, equal, identity

FIXED_IDS: Final = ("id", "_id", "uuid")
"""A record may get another key or name, but one with another of these is another record."""

USUAL_IDS: Final = (*FIXED_IDS, "key", "name")

_MOST_NAMING_STRINGS = 3
_UUID_DIGITS = 32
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
        was, now = _unlike(base, side), _unlike(side, base)
        if _changed_ids(was, now, ids.member) or _trades_labels(base, side, was, now, ids.member):
            return None
    return ids


def _unlike(records: _Records, others: _Records) -> _Records:
    """The records that `others` lacks or holds differently."""
    return {name: record for name, record in records.items() if record != others.get(name)}


def _changed_ids(was: _Records, now: _Records, id_member: str) -> bool:
    """Whether the content of a record left one id and came to another."""
    old, new = (
        {(name, identity(record | {id_member: None})) for name, record in records.items()}
        for records in (was, now)
    )
    return not {content for _, content in old - new}.isdisjoint(content for _, content in new - old)


def _trades_labels(
    base: _Records, side: _Records, was: _Records, now: _Records, id_member: str
) -> bool:
    """Whether a record in both base and the side traded a label with another, and kept none.

    A label is a string under a member that tells the records apart, as a title does. Only the
    records that changed, from `was` to `now`, can have traded one.
    """
    first: dict[str, Json] = next(iter(base.values()), {})
    holders = {}
    for member in (name for name, value in first.items() if isinstance(value, str)):
        old, new = (
            dict(zip(_ids_under(member, records.values()) or (), records, strict=False))
            for records in (was, now)
        )
        holders[member] = [(old[label], new[label]) for label in old.keys() & new.keys()]
    if all(old == new for old, new in chain(*holders.values())):
        return False  # the usual case, which needs no look at the other records
    pairs = [
        pair
        for member in holders
        if member != id_member and all(_ids_under(member, each.values()) for each in (base, side))
        for pair in holders[member]
    ]
    traded = {name for old, new in pairs if old != new for name in (old, new)}
    return bool(traded.difference(old for old, new in pairs if old == new).intersection(base, side))


def _ids_under(member: str, array: Iterable[Any]) -> list[str | Number] | None:
    """Each element's value under `member`, or None unless all are distinct strings or integers."""
    try:
        values = [element[member] for element in array]
    except (KeyError, TypeError):
        return None
    if not set(map(type, values)) <= {str, Number}:
        return None
    ids = [canonical_number(value) if type(value) is Number else value for value in values]
    if b"e-" in b" ".join([value for value in ids if type(value) is Number]):  # a fraction
        return None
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
    if isinstance(record, dict):
        for member in USUAL_IDS:
            if isinstance(value := record.get(member), str | Number):
                return member, value
    return None


def is_another_record(old: MaybeJson, new: MaybeJson) -> bool:
    """Whether two objects have different values for a fixed id."""
    was, now = id_of(old), id_of(new)
    if not (was and now and was[0] == now[0] in FIXED_IDS):
        return False
    # A short value under "uuid" is no UUID. It may be the version of a package of that name.
    return not equal(was[1], now[1]) and (was[0] != "uuid" or len(was[1]) >= _UUID_DIGITS)


def write_id_token(member: str, value: Json) -> str:
    return f"{member}={write_text(value)}"


def read_id_token(token: str) -> tuple[str, Json]:
    """The member and the value in a token like `id=7`.

    A value that is not a JSON scalar is read as a string, as in `id=T-3`.
    """
    member, _, written = token.partition("=")
    if _MAY_BE_A_SCALAR.fullmatch(written):
        with suppress(ToolError):
            return member, read_text(written, "The id").value
    return member, written
