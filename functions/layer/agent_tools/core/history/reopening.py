"""Turns what several merges left open into one ordinary merge, which reports and settles it.

The *draft* is the heads merged in steps, with an Unknown wherever a step conflicted. Each head gets
a copy of the draft with its own values at those places. The base's copy has the value on which
all the ancestors agree, or else stays unknown. Everywhere else, the copies are the same.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from agent_tools.core import costs
from agent_tools.core.limits import Effort
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import CannotApplyError, Rule
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.keyed import by_identity, identify, token_of
from agent_tools.core.merge.tree import Children, Sides
from agent_tools.core.values import ABSENT, MaybeJson, Unknown, equal

_Paths: TypeAlias = dict[str, "_Paths"]
"""A tree of tokens. A path ends where no token follows."""


def unknown_like(value: MaybeJson, matched_by: Rule | None) -> Unknown:
    """An unknown element of a keyed array keeps its key, so that the other elements still merge."""
    return Unknown(identify(matched_by, value)) if matched_by else Unknown()


def reopen(
    draft: MaybeJson,
    places: Iterable[Place],
    ancestors: Sequence[MaybeJson],
    heads: Sides,
    rules: State,
    effort: Effort,
) -> tuple[MaybeJson, Sides]:
    """The base and the sides of the merge that decides these places of the draft."""
    paths: _Paths = {}
    for place in places:
        branch, tokens = paths, ["", *place.tokens()]
        effort.spend(costs.SCAN * len(tokens))
        for token in tokens:
            branch = branch.setdefault(token, {})
    if not paths:
        return draft, {next(iter(heads)): draft}
    count = len(ancestors)

    def copies_of(
        part: MaybeJson, inputs: list[MaybeJson], paths: _Paths, rules: State, by: Rule | None
    ) -> list[MaybeJson]:
        """Base's copy of a part, and then each head's. The ancestors come first in `inputs`."""
        effort.spend(costs.COPY * len(inputs))
        rule = rules.rule_for(part) if isinstance(part, list) else None
        tables = paths and _children_of_all([part, *inputs], rule)
        if not tables:
            agree = all(equal(inputs[0], other) for other in inputs[1:count])
            return [inputs[0] if agree else unknown_like(part, by), *inputs[count:]]

        effort.spend(sum(map(len, tables)))
        children, *versions = tables
        copies: list[Any] = [dict(children) for _ in range(1 + len(heads))]
        for key, child in children.items():
            token = token_of(rule, child) if rule else key
            if token in paths:
                own = [version.get(key, ABSENT) for version in versions]
                values = copies_of(child, own, paths[token], rules.enter(token), rule)
                for copy, value in zip(copies, values, strict=True):
                    if value is ABSENT:
                        del copy[key]
                    else:
                        copy[key] = value
        return [list(copy.values()) if rule else copy for copy in copies]

    base, *sides = copies_of(draft, [*ancestors, *heads.values()], paths[""], rules, None)
    return base, dict(zip(heads, sides, strict=True))


def _children_of_all(versions: list[MaybeJson], rule: Rule | None) -> list[Children]:
    """Each version's children by key, or no tables unless the first is an object or keyed array."""
    if isinstance(versions[0], dict):
        return [version if isinstance(version, dict) else {} for version in versions]
    if rule is None or rule.kind != "keyed":
        return []
    try:
        return [by_identity(rule, each) if isinstance(each, list) else {} for each in versions]
    except CannotApplyError:
        return []
