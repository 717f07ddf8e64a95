"""One three-way merge, from its inputs to all that there is to say about it.

The tools, the commands and the git driver all call `merge_documents`, and only format its report.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import Budget
from agent_tools.core.merge.entry import Options, Outcome, merge
from agent_tools.core.merge.notices import Notice, find_notices, unused_rule_notices
from agent_tools.core.render.layout import Marked, lay_out, lay_out_with_choices
from agent_tools.core.render.pieces import as_string
from agent_tools.core.text.reading import Parsed
from agent_tools.core.values import MaybeJson

Input: TypeAlias = Parsed | MaybeJson
"""A document with its text, or a bare value. Only base may be absent."""

Wanted: TypeAlias = Literal["value", "text", "text if clean", "text or choices"]
"""What to make of the result. All but the first need inputs that have their text."""


class Report(NamedTuple):
    outcome: Outcome
    """The value, the conflicts that are left, and the paths of those that were settled."""
    notices: list[Notice]
    text: str | None = None
    """The result, laid out like the inputs, with base at any conflict."""
    choices: Marked | None = None
    """In place of `text`, if values or comments conflict: what git's markers go around."""


def merge_documents(
    base: Input, sides: Mapping[str, Input], options: Options, budget: Budget, wanted: Wanted
) -> Report:
    """Merges the documents, and reports the result in the form that is `wanted`.

    `sides` holds left and right, under the names that `options` and messages use for them. A
    text that repeats a key has lost a member already, so it is for the caller to warn of that.
    """
    values = {name: _value_of(side) for name, side in sides.items()}
    texts = [each if isinstance(each, Parsed) else None for each in (base, *sides.values())]
    outcome = merge(_value_of(base), values, options, budget)
    inputs = [outcome.base, *values.values()]
    notices = [*find_notices(outcome), *unused_rule_notices(outcome, inputs)]
    if wanted == "value" or (wanted == "text if clean" and outcome.conflicts):
        return Report(outcome, notices)

    is_lines = any(parsed and parsed.syntax == "jsonl" for parsed in texts)
    if is_lines and options.resolutions and not isinstance(outcome.value, list):
        # Only a resolution at the root can cause this, and it is then the only resolution.
        raise invalid_argument("/resolutions/0/value", "JSON Lines is an array. Send an array.")

    # A preferred side also asks for no markers around comments: those that collide all stay.
    if wanted != "text or choices" or (options.prefer and not outcome.conflicts):
        text, comment_notice = lay_out(outcome, texts, budget.layout)
        return Report(outcome, notices + _comment_notices(comment_notice), text)

    choices = lay_out_with_choices(outcome, texts)
    notices += _comment_notices(choices.comment_notice, *choices.comment_conflicts[:1])
    if outcome.conflicts or choices.comment_conflicts:
        return Report(outcome, notices, choices=choices)
    return Report(outcome, notices, as_string(choices.text))


def _value_of(document: Input) -> MaybeJson:
    return document.value if isinstance(document, Parsed) else document


def _comment_notices(*messages: str | None) -> list[Notice]:
    return [Notice("comment_conflict", message) for message in messages if message]
