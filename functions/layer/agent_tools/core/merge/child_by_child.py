"""Opening a value that was taken whole, for a layout in which both sides changed its text."""

from collections.abc import Mapping

from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge.matching import match_sequence
from agent_tools.core.merge.order import match_members, merge_order
from agent_tools.core.merge.rule import CannotApplyError, CollisionError, Rule
from agent_tools.core.merge.tree import Built, Matched, Sides, Source, Taken
from agent_tools.core.values import ABSENT, MaybeJson

_SEQUENCE = Rule("", "sequence")


def child_by_child(node: Taken, values: Mapping[Source, MaybeJson], effort: Effort) -> Built | None:
    """The same decision, child by child. None unless every input has a container of one kind."""
    sides = {name: value for name, value in values.items() if name is not None}
    matched = _match(values.get(None, ABSENT), sides, effort)
    if matched is None:
        return None
    winner = matched.version(node.source)
    matched.keys, _ = merge_order(matched.base, [winner, matched.base])
    return Built(
        matched, {key: Taken(node.source, winner.get(key, ABSENT)) for key in matched.keys}
    )


def _match(base: MaybeJson, sides: Sides, effort: Effort) -> Matched | None:
    if not all(isinstance(side, list) for side in sides.values()):
        return match_members({} if base is ABSENT else base, sides)
    try:
        return match_sequence(_SEQUENCE, base, sides, effort)
    except (CannotApplyError, CollisionError, OutOfEffortError):
        return None
