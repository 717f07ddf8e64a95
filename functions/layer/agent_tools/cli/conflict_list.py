"""Conflicts as a person reads them, each with the flags that would settle it."""

import shlex
from collections.abc import Iterator

from agent_tools.cli.printing import printable
from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.rule import Rule
from agent_tools.core.phrases import clip, count
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, MaybeJson, holds_unknown

_LONGEST_VALUE = 200
_MOST_IN_A_MARKED_FILE = 20


def list_conflicts(outcome: Outcome, offer_take: bool) -> str:
    """Without `offer_take` the conflicts are marked in a file, so the first few are enough."""
    adviser = Adviser(outcome)
    listed = outcome.conflicts if offer_take else outcome.conflicts[:_MOST_IN_A_MARKED_FILE]
    lines = [line for conflict in listed for line in _lines(conflict, adviser, offer_take)]
    if unlisted := len(outcome.conflicts) - len(listed):
        lines += "", f"and {count(unlisted, 'more conflict')}"
    return "\n".join(map(printable, lines))


def _lines(conflict: Conflict, adviser: Adviser, offer_take: bool) -> Iterator[str]:
    path = conflict.path
    yield ""
    yield path or "(the whole document)"
    for name, value in {"base": conflict.base, **conflict.sides}.items():
        yield f"  {name + ':':<8}{_shown(value)}"
    if explanation := adviser.explain(conflict):
        yield f"  {explanation}"
    if suggestion := adviser.suggest(conflict):
        yield f"  {_advice(suggestion.rule)}"
        if suggestion.remark:
            yield f"  {suggestion.remark}"
    if offer_take:
        choices = [*conflict.sides, "both"] if conflict.can_take_both else conflict.sides
        flags = (f"--take {_for_shell(f'{path}={choice}')}" for choice in choices)
        yield f"  To settle it: {' or '.join(flags)}"


def _shown(value: MaybeJson) -> str:
    if holds_unknown(value):
        return "(unknown, since the ancestors conflict here)"
    return "(absent)" if value is ABSENT else clip(write_text(value), _LONGEST_VALUE)


def _advice(rule: Rule) -> str:
    if rule.kind == "keyed":
        return f"To merge its elements: --keyed {_for_shell(f'{rule.path}={rule.key}')}"
    if rule.kind == "text":
        as_json = write_text({"path": rule.path, "merge": rule.kind})
        return f"To merge its lines, add to the file for --rules: {as_json}"
    return f"To merge its {'members' if rule.kind == 'members' else 'elements'}: --auto"


def _for_shell(argument: str) -> str:
    if argument.isprintable():
        return shlex.quote(argument)
    # Within $'...', a shell reads the same escapes of bytes as Python writes.
    as_bytes = argument.encode("utf-8", "surrogatepass").decode("latin-1")
    escaped = as_bytes.encode("unicode_escape").decode().replace("'", r"\'")
    return f"$'{escaped}'"
