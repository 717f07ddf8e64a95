"""Requests and replies: the limits that Lambda puts on them, and the origins that may send them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from agent_tools.core.errors import ErrorCode, ToolError
from agent_tools.core.limits import MAX_DEPTH, MAX_REQUEST_BYTES, SERVICE_LIMITS
from agent_tools.core.text.reading import Parsed, read_bytes
from agent_tools.core.text.writing import write

JSON_TYPE: Final = "application/json"

STATUS: Final[dict[ErrorCode, int]] = {
    "invalid_json": 400,
    "not_found": 404,
    "method_not_allowed": 405,
    "request_too_large": 413,
    "too_deep": 422,
    "invalid_arguments": 422,
    "result_too_large": 422,
    "missing_ancestor": 422,
    "internal_error": 500,
}

REPLY_ROOM: Final = SERVICE_LIMITS.reply_bytes - 200
"""What Lambda's reply may hold besides its status and headers."""

# More than any wrapping of a document, so that only `read_document` judges one near the limit.
MAX_BODY_DEPTH: Final = MAX_DEPTH + 10


class Request(NamedTuple):
    id: str
    method: str
    path: str
    headers: Mapping[str, str]
    """The headers, by their names in lower case."""
    body: bytes


@dataclass(slots=True)
class Reply:
    status: int
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=lambda: {"content-type": JSON_TYPE})
    # The rest is logged, so it may never hold a caller's text.
    outcome: str = "ok"
    tool: str | None = None
    fault: Exception | None = None


def read_body(body: bytes) -> Parsed:
    if len(body) > MAX_REQUEST_BYTES:
        raise ToolError(
            "request_too_large",
            f"The request body is over the limit of {MAX_REQUEST_BYTES:,} bytes. Send a smaller "
            "part of the document, or use the agent-tools command line on the files.",
        )
    return read_bytes(body, "The request body", MAX_BODY_DEPTH)


def escaped_size(body: bytes) -> int:
    """The size of compact JSON once it is a string in Lambda's reply."""
    return len(body) + body.count(b'"') + body.count(b"\\")


def fits(body: bytes, room: int = REPLY_ROOM) -> bool:
    return 2 * len(body) <= room or escaped_size(body) <= room


def error_reply(error: ToolError) -> Reply:
    return Reply(STATUS[error.code], write(error.as_json()), outcome=error.code)


def not_found(advice: str = "") -> Reply:
    return error_reply(ToolError("not_found", f"Nothing is at this path. {advice}".rstrip()))


def method_not_allowed(allowed: str, purpose: str = "") -> Reply:
    message = f"This path takes only {allowed}. {purpose}".rstrip()
    reply = error_reply(ToolError("method_not_allowed", message))
    reply.headers = {**reply.headers, "allow": allowed}
    return reply


def internal_error(request_id: str) -> ToolError:
    message = f"This is a bug in Agent Tools. Please report it, with the request id {request_id}."
    return ToolError("internal_error", message, request_id=request_id)


ALLOWED_ORIGINS_VARIABLE: Final = "AGENT_TOOLS_ALLOWED_ORIGINS"
"""Origins besides the deployment's own, separated by commas."""
DOMAIN_VARIABLE: Final = "AGENT_TOOLS_DOMAIN"
"""The deployment's custom domain, if it has one."""


def origin_is_allowed(request: Request) -> bool:
    """A request without an origin comes from no web page, and is always allowed."""
    others = filter(None, os.environ.get(ALLOWED_ORIGINS_VARIABLE, "").split(","))
    allowed = None, _reached_origin(request), own_origin(request), *others
    return request.headers.get("origin") in allowed


def own_origin(request: Request) -> str:
    """The origin to tell callers: the custom domain, or else the one that they reached."""
    domain = os.environ.get(DOMAIN_VARIABLE)
    return f"https://{domain}" if domain else _reached_origin(request)


def _reached_origin(request: Request) -> str:
    scheme = request.headers.get("x-forwarded-proto", "https")
    return f"{scheme}://{request.headers.get('host', '')}"
