"""The kinds of rule, as tables. To add one:

1. Name it in `rule.Kind`. Every tool, command and file of rules then accepts it.
2. Give it a row and a function. Neither the engine nor a renderer needs to know of it.
   - One that picks a side of a conflict, as max does, goes in `choosing.CHOOSING`.
   - One that merges, as counter does, goes in `MERGING`. Its function returns a `Computed` value,
     or a container's children `Matched`, which the engine then merges one by one. To leave a
     conflict, it raises `CollisionError` or `CannotApplyError`.
3. Describe it for models in `tools/shared/rules.py`, and for people in docs/merge.md.
"""

from collections.abc import Callable
from typing import Final, NamedTuple

from agent_tools.core.limits import Effort
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.merge.rules import append, counter, keyed, members, sequence, text
from agent_tools.core.merge.rules.choosing import CHOOSING
from agent_tools.core.merge.sides import all_sides, changed_sides, touched_sides
from agent_tools.core.merge.tree import Computed, Matched, Sides
from agent_tools.core.values import MaybeJson, Number


class Merging(NamedTuple):
    suits: type
    """What every side must hold. Base may still be anything, or `ABSENT`."""
    apply: Callable[[Rule, MaybeJson, Sides, Effort], Matched | Computed] | None
    """Without one, the value is merged as one piece."""
    sides: Callable[[MaybeJson, Sides], Sides]
    """Picks the sides that it takes in. It acts only if there are several."""
    counts: bool = False
    """Whether the same change by two sides counts twice."""


MERGING: Final[dict[Kind, Merging]] = {
    "keyed": Merging(list, keyed.apply, all_sides),
    "set": Merging(list, keyed.apply, all_sides),
    "sequence": Merging(list, sequence.apply, touched_sides),
    "append": Merging(list, append.apply, changed_sides, counts=True),
    "counter": Merging(Number, counter.apply, changed_sides, counts=True),
    "text": Merging(str, text.apply, changed_sides),
    "members": Merging(dict, members.apply, all_sides),
    "atomic": Merging(object, None, all_sides),
}

_MARKING: Final[dict[Kind, type]] = {"sorted": dict, "moves": object, "unchecked": object}
"""These only mark a place, for `State.has`, and so hide no other rule. Each with what it suits."""


def suited_types(kind: Kind) -> tuple[type, ...]:
    if kind in CHOOSING:
        return CHOOSING[kind].suits
    return (MERGING[kind].suits if kind in MERGING else _MARKING[kind],)
