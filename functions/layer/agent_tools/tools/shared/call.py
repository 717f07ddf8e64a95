"""One call of a tool: the form of its documents, what it may spend, and its warnings.

Results are declared as typed dicts, from which their schemas and Python's types are derived.
"""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeAlias, TypeVar

from typing_extensions import TypedDict

from agent_tools.core.limits import MAX_DEPTH, SERVICE_LIMITS, Budget, Limits
from agent_tools.core.text.reading import Parsed, Syntax
from agent_tools.core.text.writing import verbatim, write, write_text
from agent_tools.core.values import CONTAINERS, MaybeJson

Part = TypeVar("Part")

Fields: TypeAlias = dict[str, Any]
"""A result of any tool, or one that is still being put together."""

WarningCode: TypeAlias = Literal[
    "duplicate_key",
    "looks_like_json_text",
    "order_conflict",
    "unsafe_integer",
    "edits_dropped",
    "unused_rule",
    "move_followed",
    "looks_like_file_name",
    "comment_conflict",
    "settled_without_actor",
    "check_failed",
    "container_overwritten",
    "repeated_id",
    "no_evident_id",
    "outlined",
]


class ResultWarning(TypedDict):
    code: WarningCode
    message: str


class Result(TypedDict):
    warnings: NotRequired[list[ResultWarning]]


class Call:
    syntax: Syntax | None = None
    """The syntax of whole documents if they are strings of text, and None if they are values."""

    def __init__(
        self, *sources: Parsed, limits: Limits = SERVICE_LIMITS, budget: Budget | None = None
    ) -> None:
        """`sources` are the texts that the arguments were read from."""
        self.limits = limits
        self.budget = budget or Budget(limits, sum(len(source.text) for source in sources))
        self.may_be_too_deep = any(source.depth > MAX_DEPTH for source in sources)
        """If this is false, no document in the arguments needs its depth measured."""
        self.warnings: dict[WarningCode, ResultWarning] = {}
        for source in sources:
            self.warn_of_repeated_keys(source)

    def write(self, value: MaybeJson) -> object:
        """Prepares a value for the result. A container is written once, however often it occurs."""
        if self.syntax:
            return write_text(value)
        return verbatim(write(value)) if isinstance(value, CONTAINERS) else value

    def pay_for(self, part: Part) -> Part:
        """Charges for a part of the result of which there can be very many."""
        self.budget.spend(len(write(part)))
        return part

    def warn(self, code: WarningCode, message: str) -> None:
        """Only the first warning of each code reaches the caller."""
        self.warnings.setdefault(code, {"code": code, "message": message})

    def warn_of_repeated_keys(self, text: Parsed) -> None:
        if text.duplicate_keys:
            self.warn("duplicate_key", f"{text.duplicates_notice()}; the last one won.")

    def finish(self, result: Mapping[str, Any]) -> Fields:
        """The result as callers get it: with its own warnings and the call's, if there are any."""
        fields = dict(result)
        for warning in fields.pop("warnings", ()):
            self.warn(**warning)
        return {**fields, "warnings": [*self.warnings.values()]} if self.warnings else fields
