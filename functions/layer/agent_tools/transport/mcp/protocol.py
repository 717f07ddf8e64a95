"""JSON-RPC 2.0 messages, as each of MCP's two eras restricts them.

Legacy clients start with `initialize`. Modern ones put their version in every request's `_meta`,
and over HTTP they repeat parts of the request in headers.
"""

import re
from base64 import b64decode
from collections.abc import Mapping
from typing import Final, NamedTuple, TypeAlias

from agent_tools.core.phrases import clip
from agent_tools.core.text.writing import write
from agent_tools.core.values import Json, Number
from agent_tools.transport.messages import Reply

PARSE_ERROR: Final = -32700
INVALID_REQUEST: Final = -32600
METHOD_NOT_FOUND: Final = -32601
INVALID_PARAMS: Final = -32602
INTERNAL_ERROR: Final = -32603
HEADER_MISMATCH: Final = -32020
UNSUPPORTED_VERSION: Final = -32022

_MAX_ID_LENGTH = 1_000  # an id is echoed, and must leave room in the reply
_INTEGER = re.compile(rb"-?[0-9]+")


class RpcError(Exception):
    def __init__(self, status: int, code: int, message: str, data: object = None) -> None:
        super().__init__(code)
        self.status = status
        self.code = code
        self.message = message
        self.data = data

    def reply(self, request_id: Json, modern: bool) -> Reply:
        """JSON-RPC writes an unknown id as null. Modern MCP forbids that, and leaves it out."""
        error: dict[str, object] = {"code": self.code, "message": self.message}
        if self.data is not None:
            error["data"] = self.data
        message = {"jsonrpc": "2.0", "id": request_id, "error": error}
        if modern and request_id is None:
            del message["id"]
        return Reply(self.status, write(message), outcome=f"rpc{self.code}")


class RpcRequest(NamedTuple):
    id: Json
    method: str
    params: dict[str, Json]

    def reply(self, result: Mapping[str, object]) -> Reply:
        return Reply(200, write({"jsonrpc": "2.0", "id": self.id, "result": result}))


def id_of(message: Json) -> Json:
    """A message's id, or None if it has no valid one."""
    given = message.get("id") if isinstance(message, dict) else None
    if isinstance(given, str) or (isinstance(given, Number) and _INTEGER.fullmatch(given)):
        return given if len(given) <= _MAX_ID_LENGTH else None
    return None


def read_request(message: Json) -> RpcRequest | None:
    """None for a notification or a response, neither of which is answered."""
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise RpcError(400, INVALID_REQUEST, 'Send an object with "jsonrpc": "2.0".')
    if "method" not in message and ("result" in message or "error" in message):
        return None
    if not isinstance(method := message.get("method"), str):
        raise RpcError(400, INVALID_REQUEST, "Send a method, as a string.")
    if "id" not in message:
        return None
    if id_of(message) is None:
        advice = f"Send a string or integer of at most {_MAX_ID_LENGTH:,} characters as the id."
        raise RpcError(400, INVALID_REQUEST, advice)
    params = message.get("params")
    if params is not None and not isinstance(params, dict):
        raise RpcError(400, INVALID_REQUEST, "Send params as an object.")
    return RpcRequest(message["id"], method, params or {})


Headers: TypeAlias = Mapping[str, str] | None
"""None on stdio, which has none."""

MODERN_VERSION: Final = "2026-07-28"
LEGACY_VERSIONS: Final = ("2025-11-25", "2025-06-18", "2025-03-26")
VERSIONS: Final = (MODERN_VERSION, *LEGACY_VERSIONS)

_BATCHING_VERSION = "2025-03-26"  # also what a request without the header speaks
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"


def allows_batches(headers: Headers) -> bool:
    return _header_version(headers) == _BATCHING_VERSION


def is_modern(params: Json, headers: Headers) -> bool:
    return _VERSION_KEY in _meta(params) or _header_version(headers) not in LEGACY_VERSIONS


def error_reply(error: RpcError, headers: Headers, message: Json = None) -> Reply:
    """In the era of the message, which may be malformed, or None if it could not be read."""
    params = message.get("params") if isinstance(message, dict) else None
    return error.reply(id_of(message), is_modern(params, headers))


def check_modern(request: RpcRequest, headers: Headers) -> None:
    meta = _meta(request.params)
    version = meta.get(_VERSION_KEY)
    if not isinstance(version, str) or type(meta.get(_CAPABILITIES_KEY)) is not dict:
        message = (
            f"params._meta needs the string {_VERSION_KEY} and the object {_CAPABILITIES_KEY}."
        )
        raise RpcError(400, INVALID_PARAMS, message)
    _check_header(headers, "MCP-Protocol-Version", version)
    if version != MODERN_VERSION:
        supported = [other for other in VERSIONS if other != version]
        data = {"supported": supported, "requested": clip(version, 100)}
        raise RpcError(400, UNSUPPORTED_VERSION, "Unsupported protocol version.", data)
    _check_header(headers, "Mcp-Method", request.method)
    name = request.params.get("name")
    # With no name in either place, the call is malformed, and its header is not to blame.
    if request.method == "tools/call" and (isinstance(name, str) or "mcp-name" in (headers or {})):
        _check_header(headers, "Mcp-Name", name)


def _meta(params: Json) -> dict[str, Json]:
    meta = params.get("_meta") if isinstance(params, dict) else None
    return meta if isinstance(meta, dict) else {}


def _header_version(headers: Headers) -> str:
    return (headers or {}).get("mcp-protocol-version", _BATCHING_VERSION).strip()


def _check_header(headers: Headers, name: str, expected: Json) -> None:
    if headers is None:
        return
    given = headers.get(name.lower())
    if given is None:
        raise RpcError(400, HEADER_MISMATCH, f"The {name} header is missing.")
    given = given.strip()
    if (_decode(given) if name == "Mcp-Name" else given) != expected:
        raise RpcError(400, HEADER_MISMATCH, f"The {name} header does not match the body.")


def _decode(value: str) -> str:
    if not (value.startswith("=?base64?") and value.endswith("?=")):
        return value
    try:
        return b64decode(value.removeprefix("=?base64?").removesuffix("?="), validate=True).decode()
    except ValueError:
        raise RpcError(400, HEADER_MISMATCH, "The Mcp-Name header is not valid base64.") from None
