"""The rules keyed and set, under which elements match by an identity that the caller names."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from agent_tools.core import pointers
from agent_tools.core.limits import Effort
from agent_tools.core.merge.order import merge_order
from agent_tools.core.merge.rule import CannotApplyError, Rule, as_array, name_of
from agent_tools.core.merge.tree import Key, Matched, Sides, Source, Suited
from agent_tools.core.phrases import clip, describe, quote, quote_some
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, Json, MaybeJson, Unknown, identity

_NO_NAME = (dict, list, Unknown)


def match_keyed(rule: Rule, base: MaybeJson, sides: Suited, effort: Effort) -> Matched:
    base = as_array(base)
    if rule.keys:  # a caller can make these as long and as many as the array
        elements = len(base) + sum(map(len, sides.values()))
        effort.spend(elements * sum(map(len, rule.keys)))
    original = by_identity(rule, base)
    versions = {name: by_identity(rule, array, name) for name, array in sides.items()}
    keys, disputed = merge_order(original, versions.values())
    if disputed and rule.kind == "keyed" and not rule.unordered:
        raise CannotApplyError(
            'the sides reordered its elements differently, and it is not "unordered"'
        )
    return Matched(original, versions, keys, True, disputed, partial(token_of, rule))


def by_identity(rule: Rule, array: list[Json], source: Source = None) -> dict[Key, Json]:
    """The elements under their identities. If one lacks or repeats it, the error names `source`."""
    elements: dict[Key, Json] = {}
    is_set = rule.kind == "set"
    for index, element in enumerate(array):
        name = identify(rule, element)
        if name is ABSENT:
            lack = "is not a scalar" if is_set else f"has no scalar {name_key(rule)}"
            raise CannotApplyError(f"element {index} in {name_of(source)} {lack}")
        key = identity(name)
        if key in elements:
            repeated = describe_identity(name) + ("" if is_set else f" as its {name_key(rule)}")
            raise CannotApplyError(f"element {index} in {name_of(source)} repeats {repeated}")
        elements[key] = element
    return elements


def identify(rule: Rule, element: MaybeJson) -> MaybeJson:
    """The scalar that names an element, or with `keys` a list of them. ABSENT if it has none."""
    if isinstance(element, Unknown):
        return element.name
    if rule.keys:
        parts = _parts(rule, element)
        return (
            ABSENT if any(part is ABSENT or isinstance(part, _NO_NAME) for part in parts) else parts
        )
    if rule.key is not None:
        element = element.get(rule.key, ABSENT) if isinstance(element, dict) else ABSENT
    return ABSENT if isinstance(element, _NO_NAME) else element


def token_of(rule: Rule, element: Json) -> str:
    """What stands for an element in a path, since its index differs between the inputs."""
    return f"{'keys' if rule.keys else rule.key}={write_text(identify(rule, element))}"


def children_by_token(value: MaybeJson, rule: Rule | None) -> Iterator[tuple[str, Json]]:
    """Each child with what stands for it in a path, if `rule` is the one that merges `value`."""
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        for index, element in enumerate(value):
            if rule and rule.kind == "keyed" and identify(rule, element) is not ABSENT:
                yield token_of(rule, element), element
            else:
                yield str(index), element


def name_key(rule: Rule) -> str:
    return quote_some([*map(pointers.join, rule.keys)]) if rule.keys else quote(rule.key or "")


def describe_identity(name: MaybeJson) -> str:
    return clip(write_text(name)) if isinstance(name, list) else describe(name)


def differ_in_keys(rule: Rule, sides: Sides, base: MaybeJson) -> bool:
    """Whether the sides hold different things at the rule's keys.

    Arrays do if any element does. But an array that holds there what base holds does not count.
    """

    def at_keys(version: MaybeJson) -> Hashable:
        values = version if isinstance(version, list) else [version]
        return identity([_parts(rule, value) for value in values])

    unchanged = {at_keys(base)} if isinstance(base, list) else set()
    return len(set(map(at_keys, sides.values())) - unchanged) > 1


def _parts(rule: Rule, value: Any) -> list[Any]:
    """What a value holds at each of the rule's keys, or ABSENT."""
    parts: list[MaybeJson] = []
    for tokens in rule.keys:
        try:
            parts.append(pointers.resolve(value, tokens))
        except pointers.PointerError:
            parts.append(ABSENT)
    return parts
