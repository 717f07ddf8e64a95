"""Noticing an element that each side moved to a different keyed array, so that it is in both."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.keyed import children_by_token, identify
from agent_tools.core.values import ABSENT, CONTAINERS, MaybeJson, identity


class Duplicate(NamedTuple):
    rule: Rule
    name: MaybeJson


def find_duplicate(
    result: MaybeJson, inputs: Sequence[MaybeJson], rules: Sequence[Rule]
) -> Duplicate | None:
    """An element that one keyed rule sees in one array of every input, and in two of the result."""
    root = rule_paths.start(rules)
    doubled = {key: names for key, names in _sightings(result, root).items() if len(names) > 1}
    for document in inputs:
        seen = _sightings(document, root) if doubled else {}
        doubled = {key: names for key, names in doubled.items() if len(seen.get(key, ())) == 1}
    return next((Duplicate(rule, names[0]) for (rule, _), names in doubled.items()), None)


def _sightings(document: MaybeJson, root: State) -> dict[tuple[Rule, Hashable], list[MaybeJson]]:
    """For each keyed rule and identity, one entry for each array that holds such an element."""
    sightings: defaultdict[tuple[Rule, Hashable], list[MaybeJson]] = defaultdict(list)
    pending = [(document, root)]
    while pending:
        value, rules = pending.pop()
        rule = rules.rule_for(value) if isinstance(value, list) else None
        if rule and rule.kind == "keyed" and isinstance(value, list):
            names = [identify(rule, element) for element in value]
            for key, name in {identity(n): n for n in names if n is not ABSENT}.items():
                sightings[rule, key].append(name)
        for token, child in children_by_token(value, rule):
            if isinstance(child, CONTAINERS) and (inner := rules.enter(token)):
                pending.append((child, inner))
    return sightings
