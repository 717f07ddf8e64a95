"""Settling conflicts: by the caller's resolutions, then by rules, then by a preferred side."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self, TypeAlias

from agent_tools.core.errors import invalid_argument, invalid_arguments
from agent_tools.core.limits import MAX_DEPTH, too_deep
from agent_tools.core.merge.conflicts import Conflict, DisputedMove, FailedCheck
from agent_tools.core.merge.draft import Draft
from agent_tools.core.merge.rules.choosing import CHOOSING
from agent_tools.core.merge.rules.keyed import describe_identity, identify, name_key
from agent_tools.core.merge.rules.text import one_after_another
from agent_tools.core.merge.tree import Computed, Run, Source
from agent_tools.core.phrases import describe, quote
from agent_tools.core.text.reading import Parsed
from agent_tools.core.values import ABSENT, MaybeJson, depth, equal, holds_unknown

Take: TypeAlias = Literal["base", "delete", "both"]


class Resolution(NamedTuple):
    """One decision: a side by its name, or a `take`, or else a value."""

    path: str
    side: str | None = None
    take: Take | None = None
    value: MaybeJson = ABSENT
    given: Parsed | None = None
    """The value's text, if it came as text."""

    @classmethod
    def taking(cls, path: str, word: str) -> Self:
        """Makes a resolution from the word in a `take`, or from a side's name."""
        match word:
            case "base" | "delete" | "both":
                return cls(path, take=word)
        return cls(path, side=word)


class _RefusedError(Exception):
    """A resolution does not suit its conflict, for the reason given."""


class Resolutions:
    """The caller's decisions. Each must be used once, so that a stale one cannot go unseen."""

    def __init__(self, resolutions: Sequence[Resolution]) -> None:
        self._unused: dict[str, tuple[int, Resolution]] = {}
        for number, resolution in enumerate(resolutions):
            if resolution.path in self._unused:
                message = f"{quote(resolution.path)} is given twice. Send one decision per path."
                raise invalid_argument(f"/resolutions/{number}/path", message)
            self._unused[resolution.path] = number, resolution

    def settle(self, conflict: Conflict, draft: Draft) -> bool:
        """Follows the resolution for a conflict's path. Returns whether there is one."""
        if not self._unused or conflict.path not in self._unused:
            return False
        number, resolution = self._unused.pop(conflict.path)
        try:
            _follow(resolution, conflict, draft)
        except _RefusedError as error:
            part = "take" if resolution.take else "value"
            raise invalid_argument(f"/resolutions/{number}/{part}", str(error)) from None
        return True

    def check_all_used(self) -> None:
        if self._unused:
            advice = "Send only paths from the conflicts of this same merge."
            stale = [
                (f"/resolutions/{number}/path", f"No conflict has the path {quote(path)}. {advice}")
                for path, (number, _) in self._unused.items()
            ]
            raise invalid_arguments(stale)


def settle(conflict: Conflict, source: Source) -> None:
    """Lets one input have its way, at the conflict and at each edit that the conflict decides."""
    for undecided in (conflict, *conflict.edits):
        undecided.settlement = undecided.taking(source)


def side_chosen_by_rule(conflict: Conflict) -> str | None:
    """The side that a rule such as `max` picks, if any does."""
    rules = [rule for rule in conflict.place.rules.matching if rule.kind in CHOOSING]
    if not rules or conflict.is_obstacle or any(map(holds_unknown, conflict.versions)):
        return None
    choices = (CHOOSING[rule.kind](conflict.base, conflict.sides) for rule in rules)
    return next((side for side in choices if side is not None), None)


def _follow(resolution: Resolution, conflict: Conflict, draft: Draft) -> None:
    take = resolution.take
    if take == "base" and any(holds_unknown(each.base) for each in (conflict, *conflict.edits)):
        raise _RefusedError("The base is unknown here. Take a version or give a value.")
    if take == "both" and not conflict.can_take_both:
        raise _RefusedError(
            "Only a stretch, a move or a failed check can take both. Take a side or give a value."
        )
    if take == "delete" and conflict.path == "":
        raise _RefusedError("The root cannot be deleted. Take a side or give a value.")
    if resolution.side is not None or take == "base":
        settle(conflict, resolution.side)
        return
    if take is None and isinstance(conflict, DisputedMove):
        raise _RefusedError(
            "The sides disagree on its place, which no value settles. Take a side or both."
        )

    conflict.settlement = [] if take else _given(resolution, conflict)
    if take == "delete" and isinstance(conflict, DisputedMove):
        for edit in conflict.edits:
            edit.settlement = []
        return
    draft.keep(conflict.edits)
    if take == "both" and conflict.stretch:
        runs = [conflict.taking(side) for side in conflict.sides]
        conflict.settlement = [child for run in runs for child in run]
        if conflict.stretch.line_end:
            conflict.settlement = one_after_another(runs, conflict.stretch.line_end)
    elif take != "both" and isinstance(conflict, FailedCheck):
        if conflict.target is None:
            raise _RefusedError("That path lies inside another conflict. Take a side or both.")
        draft.replaced[conflict.target] = Computed(resolution.value, resolution.given)


def _given(resolution: Resolution, conflict: Conflict) -> Run:
    """What stands at a conflict that is settled with a value."""
    value, place = resolution.value, conflict.place
    levels_above = len(place.steps()) - bool(conflict.stretch)
    if levels_above + depth(value) > MAX_DEPTH:
        raise too_deep(f"With the value for {quote(resolution.path)} in its place, the document")
    if conflict.stretch:
        if not isinstance(value, list):
            wanted = "an array of the elements for this stretch"
            raise _RefusedError(f"Got {describe(value)}. Send {wanted}.")
        return [(conflict.stretch, Computed(element)) for element in value]
    if (rule := place.matched_by) and rule.kind == "keyed" and conflict.kind != "invalid":
        name = identify(rule, next(each for each in conflict.versions if each is not ABSENT))
        if not equal(identify(rule, value), name):
            wanted = f"an object whose {name_key(rule)} is {describe_identity(name)}"
            raise _RefusedError(f"A keyed element keeps its key. Send {wanted}.")
    return [(place.key, Computed(value, resolution.given))]
