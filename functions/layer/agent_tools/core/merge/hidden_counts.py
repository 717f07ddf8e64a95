"""Finding a counter or a log inside a value that the sides changed alike.

Two equal changes usually count once. Under the rules counter and append, that would lose one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules import MERGING
from agent_tools.core.merge.rules.keyed import identify, token_of
from agent_tools.core.values import ABSENT, Json, MaybeJson, Unknown, equal, identity

_NOTHING_COUNTED: dict[str, Json] = {"counter": b"0", "append": []}


def hides_a_count(base: MaybeJson, value: MaybeJson, rules: State) -> bool:
    """Whether a change from `base` to `value` includes one that such a rule should count."""
    if not rules.counts:
        return False
    if rule := rules.rule_for(value):
        if rule.kind == "atomic":
            return False
        if MERGING[rule.kind].counts:
            return not equal(_NOTHING_COUNTED[rule.kind] if base is ABSENT else base, value)
    for token, was, child in _pair_children(base, value, rules):
        if was != child and hides_a_count(was, child, rules.enter(token)):
            return True
    return False


def _pair_children(
    base: MaybeJson, value: MaybeJson, rules: State
) -> Iterator[tuple[str, MaybeJson, Json]]:
    """Each child with what a rule's path calls it, and what it was before."""
    after = _by_name(value, rules)
    if after is not None:
        before = _by_name(base, rules) or {}
        is_unmatched = isinstance(base, Unknown) or (isinstance(base, list) and base and not before)
        missing = Unknown() if is_unmatched else ABSENT
        yield from ((name, before.get(name, missing), child) for name, child in after.items())
    elif isinstance(value, list):
        originals = _originals(base, value)
        yield from zip(map(str, range(len(value))), originals, value, strict=True)


def _originals(base: MaybeJson, array: list[Json]) -> Sequence[MaybeJson]:
    """What each element of `array` was in base.

    Once elements have shifted, a changed one may have been any of those that are gone. Its original
    is then Unknown.
    """
    if not isinstance(base, list):
        return [base if isinstance(base, Unknown) else ABSENT] * len(array)
    if len(base) == len(array):
        return base
    unseen = Counter(map(identity, base))
    is_kept = []
    for key in map(identity, array):
        is_kept.append(unseen[key] > 0)
        unseen[key] -= 1
    changed = Unknown() if any(count > 0 for count in unseen.values()) else ABSENT
    return [element if kept else changed for element, kept in zip(array, is_kept, strict=True)]


def _by_name(value: MaybeJson, rules: State) -> dict[str, Json] | None:
    """The members of an object, or the elements of an array that a rule names."""
    if not isinstance(value, list):
        return value if isinstance(value, dict) else None
    rule = rules.rule_for(value)
    if rule and rule.kind == "set":
        return {}
    if rule and rule.kind == "keyed":
        named = {token_of(rule, item): item for item in value if identify(rule, item) is not ABSENT}
        return named if len(named) == len(value) else None
    return None
