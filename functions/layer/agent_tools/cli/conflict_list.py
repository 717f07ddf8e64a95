"""Conflicts as a person reads them, each with the rules and flags that would settle it."""

import re
import shlex
from collections.abc import Iterator

from agent_tools.cli.printing import printable
from agent_tools.core.merge.advice import Adviser, as_json, repeats_an_id
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.rules.choosing import CHOOSING
from agent_tools.core.phrases import clip, count, quote
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, holds_unknown
from agent_tools.files.rules import PROJECT_FILE, Tree, find_project_file

_LONGEST_VALUE = 200
_MOST_IN_A_MARKED_FILE = 20


def list_conflicts(
    outcome: Outcome, offer_take: bool, path: str = "", tree: Tree | None = None
) -> str:
    """Without `offer_take` the conflicts are marked in a file, so the first few are enough.

    With the file's `path` in a `tree`, the rules are shown as entries for the project's file.
    """
    adviser = Adviser(outcome)
    rules_file = PROJECT_FILE if tree else "the file for --rules"
    if tree and (found := find_project_file(path, tree)):
        rules_file, path = found[0].name, found[1]
    files = {"files": re.sub(r"[*?[]", r"[\g<0>]", path)} if path else {}

    def advice(conflict: Conflict) -> Iterator[str]:
        suggestion = None if tree else adviser.suggest(conflict)
        if suggestion and suggestion.rule.kind in ("keyed", "sequence", "members"):
            rule = suggestion.rule
            flag = f"--keyed {_for_shell(f'{rule.path}={rule.key}')}" if rule.key else "--auto"
            yield f"To merge its {'members' if rule.kind == 'members' else 'elements'}: {flag}"
            yield suggestion.remark or ""
            return
        for rule, assumes in adviser.offers(conflict):
            yield f"To merge it, add to {rules_file}: {write_text(files | as_json(rule))}"
            yield f"  That assumes: {assumes}"

    listed = outcome.conflicts if offer_take else outcome.conflicts[:_MOST_IN_A_MARKED_FILE]
    lines: list[str] = []
    for conflict in listed:
        heading = conflict.path or "(the whole document)"
        lines += "", f"{heading} fails the check {conflict.check}" if conflict.check else heading
        details = [
            *_versions(conflict),
            adviser.explain(conflict),
            _rule_above(conflict),
            *advice(conflict),
            offer_take and f"To settle it: {' or '.join(_flags(conflict))}",
        ]
        lines += [f"  {detail}" for detail in details if detail]
    if unlisted := len(outcome.conflicts) - len(listed):
        lines += "", f"and {count(unlisted, 'more conflict')}"
    return "\n".join(map(printable, lines))


def _versions(conflict: Conflict) -> Iterator[str]:
    for source in None, *conflict.sides:
        value = conflict.version(source)
        if holds_unknown(value):
            shown = "(unknown, since the ancestors conflict here)"
        else:
            shown = "(absent)" if value is ABSENT else clip(write_text(value), _LONGEST_VALUE)
        # The edits that fail a check may lie anywhere, so each is shown with its place.
        pointer = conflict.check and conflict.pointer(source)
        yield f"{(source or 'base') + ':':<8}{shown}" + (f" at {pointer}" if pointer else "")


def _rule_above(conflict: Conflict) -> str | None:
    """Tells of a rule such as `left` that would settle the conflict, but names a place above it."""
    place = conflict.place
    while place.parent and not conflict.is_obstacle:
        place = place.parent
        for rule in place.rules.matching:
            if rule.kind in CHOOSING and CHOOSING[rule.kind](conflict.base, conflict.sides):
                return (
                    f"The rule {rule.kind} at {quote(rule.path)} settles no conflict inside that "
                    f"value. With the path {quote(rule.path + '/**')}, it would settle this one."
                )
    return None


def _flags(conflict: Conflict) -> Iterator[str]:
    for side in conflict.sides:
        yield f"--take {_for_shell(f'{conflict.path}={side}')}"
    if conflict.kind == "invalid":
        yield f"--value {_for_shell(f'{conflict.path}=JSON')}"
    # Taking both is allowed at any failed check, but it leaves the document broken.
    is_both_sound = conflict.check in (None, "once") and not repeats_an_id(conflict)
    if conflict.can_take_both and is_both_sound:
        yield f"--take {_for_shell(f'{conflict.path}=both')}"


def _for_shell(argument: str) -> str:
    if argument.isprintable():
        return shlex.quote(argument)
    # Within $'...', a shell reads the same escapes of bytes as Python writes.
    as_bytes = argument.encode("utf-8", "surrogatepass").decode("latin-1")
    escaped = as_bytes.encode("unicode_escape").decode().replace("'", r"\'")
    return f"$'{escaped}'"
