"""What a tool is. Routes, Lambdas, MCP listings, pages and smoke tests all derive from these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from typing_extensions import TypeVar

from agent_tools.core.errors import ErrorCode, ToolError
from agent_tools.core.limits import SERVICE_LIMITS, OverBudgetError
from agent_tools.tools.shared.arguments import Arguments, validate
from agent_tools.tools.shared.call import Call, Fields

ArgumentsT = TypeVar("ArgumentsT", bound=Arguments, default=Any)


@dataclass(frozen=True, eq=False, kw_only=True)
class BaseTool(Generic[ArgumentsT]):
    """This is enough to list a tool and call it, which is all that a file tool needs."""

    name: str
    title: str
    description: str
    """What a model reads. It sits in every agent's context, so each word has to earn its place."""
    arguments: type[ArgumentsT]
    result: type
    run: Callable[[ArgumentsT, Call], Mapping[str, object]]
    ask_for_less: str
    """The advice to a caller whose result is too large."""
    writes: bool = False
    """Whether a call may replace a file."""

    def call(self, raw_arguments: object, call: Call) -> Fields:
        """The result for these arguments, or a ToolError."""
        arguments: Any = validate(self.arguments, raw_arguments, call.limits)
        if hasattr(arguments, "json_text"):
            call.syntax = arguments.syntax or ("json" if arguments.json_text else None)
        try:
            return call.finish(self.run(arguments, call))
        except OverBudgetError:
            raise self.too_large() from None

    def too_large(self) -> ToolError:
        limit = SERVICE_LIMITS.reply_bytes
        message = f"The result would pass the limit of {limit:,} bytes. {self.ask_for_less}"
        return ToolError("result_too_large", message)


@dataclass(frozen=True, eq=False, kw_only=True)
class Tool(BaseTool[ArgumentsT]):
    """A tool that is hosted, with a route and a page."""

    site: str
    notes: tuple[str, ...]
    """The rules in plain words, for people."""
    example: str
    """Arguments, as JSON text."""
    example_result: str
    """What the example must give. OpenAPI shows it, and the smoke test expects it."""
    errors: tuple[ErrorCode, ...] = ()
    """The error codes that this tool can give, besides those that every tool can."""
