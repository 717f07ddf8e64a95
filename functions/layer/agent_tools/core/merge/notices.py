"""What a caller should know about a merge, though it is no conflict."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from agent_tools.core.limits import Effort
from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.duplicates import find_duplicate
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.moves.finding import Move
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import State, find_unused
from agent_tools.core.phrases import clip, count, quote
from agent_tools.core.pointers import name_place
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import MaybeJson

_MOST_PLACES_NAMED = 3


class Notice(NamedTuple):
    code: Literal[
        "order_conflict",
        "edits_dropped",
        "duplicated_element",
        "move_followed",
        "duplicate_key",
        "comment_conflict",
        "unused_rule",
    ]
    message: str


def find_notices(outcome: Outcome) -> Iterator[Notice]:
    if disputed := outcome.disputed_orders:
        places = ", ".join(name_place(place.tokens()) for place in disputed[:_MOST_PLACES_NAMED])
        if len(disputed) > _MOST_PLACES_NAMED:
            places += f" and {count(len(disputed) - _MOST_PLACES_NAMED, 'more place')}"
        message = "the sides chose different orders, and the first side's was kept"
        yield Notice("order_conflict", f"{places}: {message}")

    if carried := [move for move in outcome.moves.followed if move.changed(move.stayed.values())]:
        message = "Edits followed a value that another side moved"
        yield Notice("move_followed", f"{message}: {_routes(carried)}")

    if doubled := [tie.move for tie in outcome.moves.ties if tie.stands_twice()]:
        message = "A value is now in two places, though a side may have moved it"
        yield Notice("duplicated_element", f"{message}: {_routes(doubled)}")

    if twins := outcome.moves.twins:
        message = "The sides added records with one id to different lists"
        yield Notice("duplicated_element", f"{message}, such as {clip(twins[0].pointer())}")

    if outcome.preferred:
        adviser = Adviser(outcome)
        for conflict in outcome.preferred:
            if (suggestion := adviser.suggest(conflict)) and suggestion.narrows:
                kind = suggestion.rule.kind
                message = f"preferring a side dropped edits that the {kind} rule could merge"
                yield Notice("edits_dropped", f"{name_place(conflict.place.tokens())}: {message}")
                break

    # Only a path with a wildcard can name two arrays.
    if any(rule.kind == "keyed" and "*" in rule.path for rule in outcome.rules):
        inputs = [outcome.base, *outcome.sides.values()]
        if found := find_duplicate(outcome.value, inputs, outcome.rules):
            element = f"The element {clip(write_text(found.name))}"
            message = f"is now in two arrays at {clip(found.rule.path)}, but in one in every input"
            yield Notice("duplicated_element", f"{element} {message}")


def unused_rule_notices(
    rules: Sequence[Rule], inputs: Sequence[MaybeJson], effort: Effort, start: State | None = None
) -> Iterator[Notice]:
    unused = find_unused(rules, inputs, effort, start)
    if not unused:
        return
    named = unused[:_MOST_PLACES_NAMED]
    listed = ", ".join(f"{rule.kind} at {quote(rule.path)}" for rule in named)
    if len(unused) > len(named):
        listed += f" and {count(len(unused) - len(named), 'more rule')}"
    advice = "Check the path, and the type of the value there"
    if any("=" in rule.path for rule in named):
        advice += ". A token like id=7 needs a keyed rule for its array"
    yield Notice("unused_rule", f"No input has a value that suits {listed}. {advice}")


def _routes(moves: Sequence[Move]) -> str:
    routes = ", ".join(move.route() for move in moves[:_MOST_PLACES_NAMED])
    if len(moves) > _MOST_PLACES_NAMED:
        routes += f" and in {count(len(moves) - _MOST_PLACES_NAMED, 'more move')}"
    return routes
