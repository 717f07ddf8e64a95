"""Merging the order of members, or of elements that have an identity.

The keys that base and every side hold are the common keys. They come in the order of the first
side that reordered them. Any other key stays before the common key that follows it on its side,
or at the start or the end if it stood there.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import groupby
from typing import Any, TypeAlias

from agent_tools.core.merge.tree import Key, Matched, Suited
from agent_tools.core.values import MaybeJson, Number

Keys: TypeAlias = list[Key]

_START, _END = object(), object()
_COLLATIONS: dict[type, list[Callable[[Any], Any]]] = {
    str: [str, str.casefold],  # by code point, or else ignoring case
    Number: [lambda number: Decimal(number.decode())],
}


def match_members(base: MaybeJson, sides: Suited) -> Matched | None:
    """Members match by name. None unless all the versions are objects."""
    if not isinstance(base, dict) or set(map(type, sides.values())) - {dict}:
        return None
    keys, disputed = merge_order(base, sides.values())
    return Matched(base, sides, keys, False, disputed)


def merge_order(base: Iterable[Key], sides: Collection[Iterable[Key]]) -> tuple[Keys, bool]:
    """Every key that some side holds, and whether two sides reordered common keys differently."""
    original = list(base)
    changed = [order for order in map(list, sides) if order != original]
    if not changed:
        return original, False
    if changed.count(changed[0]) == len(sides):
        return changed[0], False
    if appended := _appended(original, changed):
        return original + appended, False
    # A side that changed no keys still holds those that others removed. Its order comes last, so
    # that it places only the keys that no other side has placed.
    orders = changed if len(changed) == len(sides) else [*changed, original]

    common = set(original).intersection(*changed)
    before, *after = ([key for key in order if key in common] for order in (original, *changed))
    reorders = [order for order in after if order != before]
    common_order = reorders[0] if reorders else before
    keys = _insert(common_order, _place_others(orders, common))
    return keys, any(order != common_order for order in reorders)


def sorted_by(versions: Sequence[Sequence[Any]]) -> Callable[[Any], Any] | None:
    """The sort key under which every version is in order. They hold only strings and numbers."""
    types = set().union(*(map(type, version) for version in versions))
    with suppress(InvalidOperation):  # an exponent of over 18 digits
        for collation in _COLLATIONS[types.pop()] if len(types) == 1 else ():
            if all(version == sorted(version, key=collation) for version in versions):
                return collation
    return None


def keep_sorted(members: Matched) -> None:
    """Sorts the result's members, if those of every input are sorted."""
    if members.keys == list(members.base):
        return
    if collation := sorted_by([list(keys) for keys in members.versions]):
        members.keys = sorted(members.keys, key=collation)


def sort_between_stretches(keys: Keys, ranks: Mapping[Key, Any]) -> Keys:
    """Sorts keys by their ranks. A stretch has no rank, so no key is moved past one."""
    runs = groupby(keys, ranks.__contains__)
    return [
        key
        for ranked, run in runs
        for key in (sorted(run, key=ranks.__getitem__) if ranked else run)
    ]


def _appended(original: Keys, orders: list[Keys]) -> Keys | None:
    """The new keys in the commonest case, where each side only put keys of its own at the end."""
    appended: Keys = []
    for order in orders:
        if order[: len(original)] != original:
            return None
        appended += order[len(original) :]
    return appended if len(set(appended)) == len(appended) else None


def _runs(keys: Keys, common: set[Key]) -> Iterator[tuple[object, Keys]]:
    """Each stretch of keys that are not common, with its gap: an end, or the key that follows."""
    start = 0
    for position, key in enumerate(keys):
        if key in common:
            if position > start:
                yield key if start else _START, keys[start:position]
            start = position + 1
    if start < len(keys):
        yield _END, keys[start:]


def _place_others(orders: list[Keys], common: set[Key]) -> dict[Key, Keys]:
    """For a key or an end, the keys that go just before it.

    A run's new keys go last in their gap, unless their side put them before a key in it.
    """
    ahead_of: dict[Key, Keys] = {}
    gap_of: dict[Key, object] = {}
    for order in orders:
        for gap, run in _runs(order, common):
            waiting: Keys = []
            for key in run:
                if key not in gap_of:
                    gap_of[key] = gap
                    waiting.append(key)
                elif waiting and gap_of[key] == gap:
                    ahead_of.setdefault(key, []).extend(waiting)
                    waiting = []
            ahead_of.setdefault(gap, []).extend(waiting)
    return ahead_of


def _insert(keys: Keys, ahead_of: Mapping[Key, Keys]) -> Keys:
    """Puts before each key the keys that `ahead_of` lists for it.

    It works from the end backwards, since an inserted key may have others ahead of it in turn.
    """
    pending = [*ahead_of.get(_START, ()), *keys, *ahead_of.get(_END, ())]
    merged: Keys = []
    while pending:
        merged.append(pending.pop())
        pending += ahead_of.get(merged[-1], ())
    return merged[::-1]
