"""What a caller should know about a merge, though it is no conflict."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.moves import Move
from agent_tools.core.merge.rule_paths import find_unused
from agent_tools.core.phrases import count, quote
from agent_tools.core.pointers import name_place
from agent_tools.core.values import MaybeJson

_MOST_NAMED = 3


class Notice(NamedTuple):
    code: Literal[
        "order_conflict",
        "edits_dropped",
        "check_failed",
        "move_followed",
        "comment_conflict",
        "unused_rule",
    ]
    message: str
    """A sentence without its full stop."""


def find_notices(outcome: Outcome) -> Iterator[Notice]:
    for breach in outcome.breaches[:_MOST_NAMED]:
        yield Notice("check_failed", f"The check {breach.check} fails. {breach.hint[:-1]}")

    if disputed := outcome.disputed_orders:
        places = _some(disputed, lambda place: name_place(place.tokens()), "place")
        message = "the sides chose different orders, and the first side's was kept"
        yield Notice("order_conflict", f"{places}: {message}")

    if outcome.followed:
        routes = _some(outcome.followed, Move.route, "move")
        yield Notice("move_followed", f"Edits followed a value that another side moved: {routes}")

    adviser = Adviser(outcome)
    for conflict in outcome.preferred:
        if (suggestion := adviser.suggest(conflict)) and suggestion.narrows:
            kind = suggestion.rule.kind
            message = f"preferring a side dropped edits that the {kind} rule could merge"
            yield Notice("edits_dropped", f"{name_place(conflict.place.tokens())}: {message}")
            break


def unused_rule_notices(outcome: Outcome, inputs: Sequence[MaybeJson]) -> Iterator[Notice]:
    if unused := find_unused(outcome.options.rules, inputs, outcome.effort, outcome.options.start):
        listed = _some(unused, lambda rule: f"{rule.kind} at {quote(rule.path)}", "rule")
        advice = "Check the path, and the type of the value there"
        if any("=" in rule.path for rule in unused[:_MOST_NAMED]):
            advice += ". A token like id=7 needs a keyed rule for its array"
        yield Notice("unused_rule", f"No input has a value that suits {listed}. {advice}")


def _some(things: Sequence[Any], name: Callable[[Any], str], noun: str) -> str:
    """Names the first few things, and counts the rest."""
    named, more = ", ".join(map(name, things[:_MOST_NAMED])), len(things) - _MOST_NAMED
    return f"{named} and {count(more, f'more {noun}')}" if more > 0 else named
