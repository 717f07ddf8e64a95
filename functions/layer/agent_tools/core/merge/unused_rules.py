"""Noticing a rule that fits nothing in its documents, which is most often a mistyped path."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from agent_tools.core import costs, pointers
from agent_tools.core.errors import ToolError
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.identities import children_by_token
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules import suited_types
from agent_tools.core.values import ABSENT, MaybeJson

_STRETCH = re.compile(r"\d+:\d+")


def find_unused(
    rules: Sequence[Rule], inputs: Sequence[MaybeJson], effort: Effort, start: State | None
) -> list[Rule]:
    """Past the allowance of work, the remaining rules count as used."""
    paths = {rule: pointers.split(rule.path) for rule in rules if not rule.serves_many}
    specific = [rule for rule, tokens in paths.items() if "**" not in tokens]
    if not specific:
        return []
    root, unused = start or rule_paths.start(rules), []
    with suppress(OutOfEffortError, ToolError):
        for rule in specific:
            tokens, suited = paths[rule], suited_types(rule.kind)
            found = (value for each in inputs for value in _values_at(tokens, each, root, effort))
            if not any(value is not ABSENT and isinstance(value, suited) for value in found):
                unused.append(rule)
    return unused


def _values_at(
    tokens: list[str], value: MaybeJson, rules: State, effort: Effort
) -> Iterator[MaybeJson]:
    if not tokens:
        yield value
        return
    wanted, rest = tokens[0], tokens[1:]
    rule = rules.rule_for(value)
    if rule and rule.kind == "sequence" and not rest and _STRETCH.fullmatch(wanted):
        yield value  # a rule such as left can name a stretch, as its conflict does
    if isinstance(value, dict) and wanted != "*":
        value = {wanted: value[wanted]} if wanted in value else {}
    for token, child in children_by_token(value, rule):
        effort.spend(costs.RULE_PATH.of(1))
        if wanted in ("*", token):
            yield from _values_at(rest, child, rules.enter(token), effort)
