"""What a rule is, and how one says that it cannot merge a value. `rules` holds their code."""

from typing import Literal, NamedTuple, TypeAlias

from agent_tools.core.merge.tree import Source
from agent_tools.core.phrases import describe, quote
from agent_tools.core.values import ABSENT, Json, MaybeJson

Kind: TypeAlias = Literal[
    "keyed", "set", "sequence", "ordered", "append", "counter", "text", "members", "sorted",
    "atomic", "moves", "unchecked", "max", "min", "version", "delete", "left", "right",
]  # fmt: skip


class Rule(NamedTuple):
    path: str
    """A pointer, in which `*` is any one token and `**` any number of them."""
    kind: Kind
    key: str | None = None
    """For keyed: the member that identifies an element."""
    keys: tuple[tuple[str, ...], ...] = ()
    """For keyed, in place of `key`: the tokens that lead to each part of an identity.

    For atomic: the parts in which the sides must differ for the rule to act.
    """
    unordered: bool = False
    """For keyed and sequence: whether the order means nothing, and so never conflicts."""
    serves_many: bool = False
    """Whether it is written for many documents, as a preset is, and so need not fit this one."""

    @property
    def is_conditional(self) -> bool:
        return self.kind == "atomic" and bool(self.keys)


class CollisionError(Exception):
    """The edits collide, so the value is one ordinary conflict. It may say where."""


class OrderCollisionError(CollisionError):
    """The orders of an object's members collide, which is a conflict even between equal objects."""


class CannotApplyError(Exception):
    """The values are not what the rule needs, for the reason given."""


def as_array(base: MaybeJson) -> list[Json]:
    """Base as a rule for arrays needs it. An absent base is an empty array."""
    if base is ABSENT:
        return []
    if not isinstance(base, list):
        raise CannotApplyError(f"base is {describe(base)}, not an array")
    return base


def name_of(source: Source) -> str:
    return "base" if source is None else quote(source)
