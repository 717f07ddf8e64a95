"""The errors that callers see. Each may quote the caller's text."""

from collections.abc import Sequence
from typing import Any, Final, Literal, TypeAlias

from agent_tools.core.phrases import clip

ErrorCode: TypeAlias = Literal[
    "invalid_json",
    "not_found",
    "method_not_allowed",
    "request_too_large",
    "too_deep",
    "invalid_arguments",
    "result_too_large",
    "missing_ancestor",
    "internal_error",
]

MAX_MESSAGE: Final = 500
MAX_DETAILS: Final = 20
_MAX_DETAIL_PATH = 1_000


class ToolError(Exception):
    def __init__(self, code: ErrorCode, message: str, **fields: Any) -> None:
        super().__init__(code)  # not the message, so that no traceback can show the caller's text
        self.code = code
        self.message = clip(message, MAX_MESSAGE)
        self.fields = fields

    def as_json(self) -> dict[str, object]:
        return {"error": {"code": self.code, "message": self.message, **self.fields}}


def invalid_arguments(problems: Sequence[tuple[str, str]]) -> ToolError:
    """Makes the error from problems, each a pointer into the arguments and what is wrong there."""
    details = [
        {"path": _shorten(path), "message": clip(message, MAX_MESSAGE)}
        for path, message in problems[:MAX_DETAILS]
    ]
    summary = " ".join(f"{clip(d['path']) or 'Arguments'}: {d['message']}" for d in details)
    return ToolError("invalid_arguments", summary, details=details)


def invalid_argument(path: str, message: str) -> ToolError:
    return invalid_arguments([(path, message)])


def _shorten(path: str) -> str:
    """Shortens an overlong pointer by whole tokens, since a cut token would name something else."""
    if len(path) <= _MAX_DETAIL_PATH:
        return path
    return path[: path.rindex("/", 0, _MAX_DETAIL_PATH)]
