"""The kinds of rule, as tables. To add one:

1. Name it in `rule.Kind`. Every tool, command and file of rules then accepts it.
2. Give it a row and a function. Neither the engine nor a renderer needs to know of it.
   - One that picks a side of a conflict, as max does, goes in `choosing.CHOOSING`. The
     types that it is for go in `_SUITS`.
   - One that merges, as counter does, goes in `MERGING`. Its function returns a `Computed` value,
     or a container's children `Matched`, which the engine then merges one by one. To leave a
     conflict, it raises `CollisionError` or `CannotApplyError`.
3. Describe it for models in `tools/shared/rules.py`, and for people in docs/rules.md.
"""

from collections.abc import Callable
from types import UnionType
from typing import Final, NamedTuple

from agent_tools.core import costs
from agent_tools.core.limits import Effort
from agent_tools.core.merge.matching import match_ordered, match_sequence
from agent_tools.core.merge.order import keep_sorted, match_members
from agent_tools.core.merge.rule import CollisionError, Kind, Rule
from agent_tools.core.merge.rules.counting import add_changes, match_log
from agent_tools.core.merge.rules.keyed import match_keyed
from agent_tools.core.merge.rules.text import merge_text
from agent_tools.core.merge.tree import (
    Computed,
    Matched,
    Sides,
    all_sides,
    changed_sides,
    touched_sides,
)
from agent_tools.core.values import ABSENT, MaybeJson, Number


class Merging(NamedTuple):
    """A rule that merges a value which several sides changed."""

    suits: type | UnionType
    """What every side must hold. Base may still be anything, or `ABSENT`."""
    apply: Callable[[Rule, MaybeJson, Sides, Effort], Matched | Computed] | None
    """The function that merges. Without one, the value is merged as one piece."""
    sides: Callable[[MaybeJson, Sides], Sides]
    """Picks the sides that the rule takes in. The rule acts only if there are several."""
    counts: bool = False
    """Whether the same change by two sides counts twice."""


def _unite(rule: Rule, base: MaybeJson, sides: Sides, effort: Effort) -> Matched:
    """The rule members: objects that several sides added merge too, and sorted keys stay sorted."""
    if base is ABSENT:  # objects that are new to any depth would take too much memory
        effort.spend(costs.NEW_OBJECT)
        base = {}
    matched = match_members(base, sides)
    if matched is None:
        raise CollisionError
    keep_sorted(matched)
    return matched


MERGING: Final[dict[Kind, Merging]] = {
    "keyed": Merging(list, match_keyed, all_sides),
    "set": Merging(list, match_keyed, all_sides),
    "sequence": Merging(list, match_sequence, touched_sides),
    "ordered": Merging(list | dict, match_ordered, touched_sides),
    "append": Merging(list, match_log, changed_sides, counts=True),
    "counter": Merging(Number, add_changes, changed_sides, counts=True),
    "text": Merging(str, merge_text, changed_sides),
    "members": Merging(dict, _unite, all_sides),
    "atomic": Merging(object, None, all_sides),
}

_SUITS: Final[dict[Kind, type | UnionType]] = {
    "max": Number | str,
    "min": Number | str,
    "version": str,
    "delete": object,
    "left": object,
    "right": object,
    "sorted": dict,
    "moves": object,
    "unchecked": object,
}
"""What the rules that do not merge are for, which only serves the warning about an unused rule.

The last three only mark a place, so a later rule there still applies.
"""


def suited_type(kind: Kind) -> type | UnionType:
    return MERGING[kind].suits if kind in MERGING else _SUITS[kind]
