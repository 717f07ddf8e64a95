"""The rules sequence and ordered, which work out for themselves which element is which.

An edit lands only on something that is evidently the same thing. An array does not say what it
is, so the first of these five steps that fits all of its versions decides how it merges:

1. Elements with an evident id match by it. Insertions in one place all stay.
2. Sorted strings are a set.
3. Records without an id match by their strings, where those tell them apart. Otherwise an edited
   record must be like its original, and stand in its place.
4. If every side only overwrote slots, the array merges slot by slot.
5. Anything else merges as lines do, by diff3. Edits that touch are a conflict, unless they change
   neighbouring lines or records.

All five then take the same three stages, and differ only in their `Style`:

    choose the style   ->  align each side with base  ->  interleave the sides' hunks
    (this module)          (alignment.py)                 (diff3.py)

The result is a key for each element that is the same in every input, and the order of those keys.
The engine then merges the elements that share a key, as it merges members.

A record without an id whose strings one side changed may be another record: alice's entry, or
bob's in its place. So its pair is only a guess. A guess may say where the record stands, but if
another side edited the record too, that is a conflict.

Nothing here looks at the merged values. Whether they are still distinct, or in the order that
a side chose, is for the checks to find out.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeAlias

from agent_tools.core.ids import FIXED_IDS, evident_ids
from agent_tools.core.limits import Effort
from agent_tools.core.merge.matching.alignment import (
    Version,
    align,
    are_distinct,
    pair_edited,
    prefer_slots,
    read_versions,
    strings_of,
)
from agent_tools.core.merge.matching.diff3 import BY_NAME, Diff3, Style
from agent_tools.core.merge.order import (
    Keys,
    match_members,
    merge_order,
    sort_between_stretches,
    sorted_by,
)
from agent_tools.core.merge.rule import (
    CannotApplyError,
    CollisionError,
    OrderCollisionError,
    Rule,
    as_array,
)
from agent_tools.core.merge.tree import Matched, Stretch, Suited
from agent_tools.core.values import ABSENT, MaybeJson

_Arrays: TypeAlias = Sequence[list[Any]]
"""Base's array, and then each side's."""

# A few strings are often sorted by chance. It takes five to make a set, or three if the sides
# only added to them.
_FEWEST_IN_A_SET = 5
_FEWEST_IN_A_GROWING_SET = 3


def match_sequence(rule: Rule, base: MaybeJson, sides: Suited, effort: Effort) -> Matched:
    if base is not ABSENT and not isinstance(base, list):
        raise CollisionError
    arrays = [as_array(base), *sides.values()]
    old, *news = versions = read_versions(arrays, effort)
    ids = evident_ids(arrays)
    style = _style_without_ids(rule, arrays, versions) if ids is None else Style.IDS
    for number, version in enumerate(versions if style in BY_NAME else ()):
        version.names = ids.values[number] if ids else version.elements

    for new in news:
        align(old, new, effort)
        if style is Style.SLOTS:
            prefer_slots(old, new)
    if ids is None or ids.member not in FIXED_IDS:
        # A key or a name can be edited. That matters only if every side lost the old one, since
        # the renamed record would then outlive another side's removal.
        kept = set().union(*(new.keys for new in news)) if ids else set()
        for new in news:
            pair_edited(old, new, news, kept, anywhere=style in (Style.IDS, Style.RECORDS))

    keys = Diff3(versions, sides, style, rule).merge(effort)
    if style in BY_NAME or rule.unordered or rule.kind == "ordered":
        keys = _in_order_of_names(keys, versions, style, rule)
    before, *after = (dict(zip(each.keys, each.elements, strict=True)) for each in versions)
    return Matched(before, dict(zip(sides, after, strict=True)), keys, is_array=True)


def match_ordered(rule: Rule, base: MaybeJson, sides: Suited, effort: Effort) -> Matched:
    """An object's members match by name, if their names merge as an ordered array would."""
    if (members := match_members(base, sides)) is None:
        if any(isinstance(side, dict) for side in sides.values()):
            raise CollisionError
        return match_sequence(rule, base, sides, effort)
    old, *news = versions = read_versions([list(each) for each in members.versions], effort)
    for new in news:
        align(old, new, effort)
    keys = Diff3(versions, sides, Style.RECORDS, rule).merge(effort)
    if members.disputed or any(isinstance(key, Stretch) for key in keys):
        raise OrderCollisionError("the order of its members matters, and the sides' edits collide")
    return members


def _style_without_ids(rule: Rule, arrays: _Arrays, versions: list[Version]) -> Style:
    base = arrays[0]
    types = set().union(*(map(type, array) for array in arrays))
    no_repeats = are_distinct([version.contents for version in versions])
    if types == {str}:
        inner = [line for array in arrays for line in array[:-1]]
        if inner and all(line.endswith("\n") for line in inner):
            return Style.LINES
        only_grew = all(set(array).issuperset(base) for array in arrays)
        is_long = len(base) >= (_FEWEST_IN_A_GROWING_SET if only_grew else _FEWEST_IN_A_SET)
        is_set = rule.unordered or (is_long and rule.kind != "ordered" and sorted_by(arrays))
        if is_set and no_repeats:
            return Style.SET
    may_be_slots = len(set(map(len, arrays))) == 1 and not rule.unordered
    # A row is a record if it has strings. Records that repeat, or that have no strings, can be told
    # apart only by their slots, like seven records for the days of a week.
    has_strings = any(map(strings_of, base[:1]))
    are_records = types == {dict} or (types == {list} and has_strings)
    if are_records and (not may_be_slots or (no_repeats and has_strings)):
        return Style.RECORDS
    return Style.SLOTS if may_be_slots else Style.PLAIN


def _in_order_of_names(keys: Keys, versions: list[Version], style: Style, rule: Rule) -> Keys:
    """Orders elements as members are ordered, if they have names or diff3 could not order them."""
    order, disputed = merge_order(versions[0].keys, [new.keys for new in versions[1:]])
    if disputed and not rule.unordered:
        raise CannotApplyError("the sides reordered its elements differently")
    if rule.kind == "ordered" or not (disputed or style in BY_NAME):
        return keys
    stretches = (key for key in keys if isinstance(key, Stretch))
    stretch_of = {key: each for each in stretches for run in each.keys.values() for key in run}
    order = list(dict.fromkeys(stretch_of.get(key, key) for key in order))
    if style in BY_NAME and (rank := sorted_by([each.names for each in versions])):
        named = (zip(each.keys, each.names, strict=True) for each in versions)
        return sort_between_stretches(order, {key: rank(name) for key, name in chain(*named)})
    return order
