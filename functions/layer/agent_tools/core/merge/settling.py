"""Settling conflicts: by the caller's resolutions, then by rules, then by a preferred side."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self, TypeAlias

from agent_tools.core.limits import MAX_DEPTH, too_deep
from agent_tools.core.merge.conflicts import Conflict, DisputedMove
from agent_tools.core.merge.rules.choosing import CHOOSING
from agent_tools.core.merge.rules.keyed import describe_identity, identify, name_key
from agent_tools.core.merge.rules.text import one_after_another
from agent_tools.core.merge.tree import Computed, Run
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
        """From a `take`, or a side's name."""
        match word:
            case "base" | "delete" | "both":
                return cls(path, take=word)
        return cls(path, side=word)


class Misfit(NamedTuple):
    number: int
    """Which resolution, from 0."""
    part: Literal["path", "take", "value"]
    message: str


class ResolutionError(Exception):
    def __init__(self, *misfits: Misfit) -> None:
        super().__init__()
        self.misfits = misfits


class Resolutions:
    """Each must be used once, so that a stale one cannot go unseen."""

    def __init__(self, resolutions: Sequence[Resolution]) -> None:
        self._unused: dict[str, tuple[int, Resolution]] = {}
        for number, resolution in enumerate(resolutions):
            if resolution.path in self._unused:
                message = f"{quote(resolution.path)} is given twice. Send one decision per path."
                raise ResolutionError(Misfit(number, "path", message))
            self._unused[resolution.path] = number, resolution

    def settle(self, conflict: Conflict, path: str) -> Run | None:
        return _follow(*self._unused.pop(path), conflict) if path in self._unused else None

    def check_all_used(self) -> None:
        if self._unused:
            advice = "Send only paths from the conflicts of this same merge."
            stale = [
                Misfit(number, "path", f"No conflict has the path {quote(path)}. {advice}")
                for path, (number, _) in self._unused.items()
            ]
            raise ResolutionError(*stale)


def side_chosen_by_rule(conflict: Conflict) -> str | None:
    rules = [rule for rule in conflict.place.rules.matching if rule.kind in CHOOSING]
    if not rules or conflict.is_obstacle:
        return None
    if any(map(holds_unknown, (conflict.base, *conflict.sides.values()))):
        return None
    choices = (CHOOSING[rule.kind].choose(conflict.earlier, conflict.sides) for rule in rules)
    return next((side for side in choices if side is not None), None)


def _follow(number: int, resolution: Resolution, conflict: Conflict) -> Run:
    if resolution.side is not None:
        return conflict.taking(resolution.side)
    if resolution.take is None and isinstance(conflict, DisputedMove):
        message = "The sides disagree on its place, which no value settles. Take a side or both."
        raise ResolutionError(Misfit(number, "value", message))
    if resolution.take is None:
        return _given(number, resolution, conflict)
    problem = None
    if resolution.take == "base" and holds_unknown(conflict.base):
        problem = "The base is unknown here. Take a version or give a value."
    elif resolution.take == "both" and not conflict.can_take_both:
        problem = "Only a stretch or a move can take both. Take a side or give a value."
    elif resolution.take == "delete" and conflict.place.parent is None:
        problem = "The root cannot be deleted. Take a side or give a value."
    if problem:
        raise ResolutionError(Misfit(number, "take", problem))
    if resolution.take == "both":
        runs = [conflict.taking(side) for side in conflict.sides]
        if conflict.stretch and conflict.stretch.line_end:
            return one_after_another(runs, conflict.stretch.line_end)
        return [child for run in runs for child in run]
    return conflict.taking(None) if resolution.take == "base" else []


def _given(number: int, resolution: Resolution, conflict: Conflict) -> Run:
    value, place = resolution.value, conflict.place
    levels_above = len(place.steps()) - bool(conflict.stretch)
    if levels_above + depth(value) > MAX_DEPTH:
        raise too_deep(f"With the value for {quote(resolution.path)} in its place, the document")
    if conflict.stretch:
        if not isinstance(value, list):
            message = f"Got {describe(value)}. Send an array of the elements for this stretch."
            raise ResolutionError(Misfit(number, "value", message))
        return [(conflict.stretch, Computed(element)) for element in value]
    if (rule := place.matched_by) and rule.kind == "keyed":
        versions = (conflict.base, *conflict.sides.values())
        name = identify(rule, next(version for version in versions if version is not ABSENT))
        if not equal(identify(rule, value), name):
            wanted = f"an object whose {name_key(rule)} is {describe_identity(name)}"
            message = f"A keyed element keeps its key. Send {wanted}."
            raise ResolutionError(Misfit(number, "value", message))
    return [(place.key, Computed(value, resolution.given))]
