"""JSON-RPC 2.0 messages, as each of MCP's two eras restricts them.

Legacy clients start with `initialize`. Modern ones put their version in every request's `_meta`,
and over HTTP they repeat parts of the request in headers.
"""

import re
from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple, TypeAlias

from agent_tools import __version__
from agent_tools.core.phrases import clip
from agent_tools.core.text.writing import write
from agent_tools.core.values import Json, Number
from agent_tools.transport.messages import Reply

Headers: TypeAlias = Mapping[str, str] | None
"""A request's HTTP headers, or None on stdio."""

PARSE_ERROR: Final = -32700
INVALID_REQUEST: Final = -32600
METHOD_NOT_FOUND: Final = -32601
INVALID_PARAMS: Final = -32602
INTERNAL_ERROR: Final = -32603
HEADER_MISMATCH: Final = -32020
UNSUPPORTED_VERSION: Final = -32022

MODERN_VERSION: Final = "2026-07-28"
BATCHING_VERSION: Final = "2025-03-26"  # also what a request without the header speaks
LEGACY_VERSIONS: Final = ("2025-11-25", "2025-06-18", BATCHING_VERSION)
VERSIONS: Final = (MODERN_VERSION, *LEGACY_VERSIONS)

SERVER_INFO: Final = {"name": "agent-tools", "title": "Agent Tools", "version": __version__}

_MODERN = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": SERVER_INFO}}
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_MAX_ID_LENGTH = 1_000  # an id is echoed, and must leave room in the reply


@dataclass(eq=False)
class RpcError(Exception):
    message: str
    code: int = INVALID_REQUEST
    status: int = 400
    data: object = None

    def reply(self, headers: Headers, request: Json = None) -> Reply:
        """The answer to a request, which may be malformed, or None if it could not be read."""
        error = {"code": self.code, "message": self.message}
        if self.data:
            error["data"] = self.data
        answer = {"jsonrpc": "2.0", "id": _id_of(request), "error": error}
        # JSON-RPC writes an unknown id as null. Modern MCP forbids that, and leaves it out.
        if answer["id"] is None and _is_modern(request, headers):
            del answer["id"]
        return Reply(self.status, write(answer), outcome=f"rpc{self.code}")


class RpcRequest(NamedTuple):
    id: Json
    method: str
    params: dict[str, Json]
    is_modern: bool

    def reply(self, **result: object) -> Reply:
        result |= _MODERN if self.is_modern else {}
        return Reply(200, write({"jsonrpc": "2.0", "id": self.id, "result": result}))


def read_request(message: Json, headers: Headers) -> RpcRequest | None:
    """The request in a message. A notification or a response gives None, and is not answered."""
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise RpcError('Send an object with "jsonrpc": "2.0".')
    if "method" not in message and ("result" in message or "error" in message):
        return None
    if not isinstance(method := message.get("method"), str):
        raise RpcError("Send a method, as a string.")
    if "id" not in message:
        return None
    if _id_of(message) is None:
        raise RpcError(f"Send a string or integer of at most {_MAX_ID_LENGTH:,} characters as id.")
    if not isinstance(params := message.get("params"), dict | None):
        raise RpcError("Send params as an object.")
    return RpcRequest(message["id"], method, params or {}, _is_modern(message, headers))


def check_modern(request: RpcRequest, headers: Headers) -> None:
    meta = _object_in(request.params, "_meta")
    version = meta.get(_VERSION_KEY)
    if version is None and version_in(headers) < BATCHING_VERSION:
        raise _unsupported(version_in(headers))  # a client that old cannot know of _meta
    if not isinstance(version, str) or type(meta.get(_CAPABILITIES_KEY)) is not dict:
        needed = f"the string {_VERSION_KEY} and the object {_CAPABILITIES_KEY}"
        raise RpcError(f"params._meta needs {needed}.", INVALID_PARAMS)
    _check_header(headers, "MCP-Protocol-Version", version)
    if version != MODERN_VERSION:
        raise _unsupported(version)
    _check_header(headers, "Mcp-Method", request.method)
    name = request.params.get("name")
    # With no name in either place, the call is malformed, and its header is not to blame.
    if request.method == "tools/call" and (isinstance(name, str) or "mcp-name" in (headers or {})):
        _check_header(headers, "Mcp-Name", name)


def _unsupported(version: str) -> RpcError:
    supported = [other for other in VERSIONS if other != version]
    data = {"supported": supported, "requested": clip(version, 100)}
    return RpcError("Unsupported protocol version.", UNSUPPORTED_VERSION, data=data)


def version_in(headers: Headers) -> str:
    return (headers or {}).get("mcp-protocol-version", BATCHING_VERSION).strip()


def _is_modern(message: Json, headers: Headers) -> bool:
    meta = _object_in(_object_in(message, "params"), "_meta")
    return _VERSION_KEY in meta or version_in(headers) not in LEGACY_VERSIONS


def _id_of(message: Json) -> Json:
    """A message's id, or None if it has no valid one."""
    given = message.get("id") if isinstance(message, dict) else None
    if isinstance(given, str) or (isinstance(given, Number) and given.lstrip(b"-").isdigit()):
        return given if len(given) <= _MAX_ID_LENGTH else None
    return None


def _object_in(holder: Json, name: str) -> dict[str, Json]:
    member = holder.get(name) if isinstance(holder, dict) else None
    return member if isinstance(member, dict) else {}


def _check_header(headers: Headers, name: str, expected: Json) -> None:
    if headers is None:
        return
    if name.lower() not in headers:
        raise RpcError(f"The {name} header is missing.", HEADER_MISMATCH)
    given = headers[name.lower()].strip()
    if name == "Mcp-Name" and (encoded := re.fullmatch(r"=\?base64\?(.*)\?=", given)):
        try:
            given = b64decode(encoded[1], validate=True).decode()
        except ValueError:
            raise RpcError("The Mcp-Name header is not valid base64.", HEADER_MISMATCH) from None
    if given != expected:
        raise RpcError(f"The {name} header does not match the body.", HEADER_MISMATCH)
