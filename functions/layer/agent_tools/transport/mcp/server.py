"""Answers one MCP message or batch: bytes in, a reply out. HTTP and stdio both come here."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from agent_tools.core.errors import ToolError
from agent_tools.core.limits import SERVICE_LIMITS, Budget
from agent_tools.core.phrases import quote
from agent_tools.core.text.reading import Parsed, read_bytes, read_text
from agent_tools.core.text.writing import verbatim, write, write_text
from agent_tools.core.values import Json
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.tool import BaseTool
from agent_tools.transport.mcp import protocol
from agent_tools.transport.mcp.listing import definition, instructions
from agent_tools.transport.mcp.protocol import SERVER_INFO, RpcError, RpcRequest
from agent_tools.transport.messages import (
    MAX_BODY_DEPTH,
    REPLY_ROOM,
    Reply,
    escaped_size,
    fits,
    internal_error,
    read_body,
)

MAX_BATCH: Final = 20
ROOM_PER_BATCHED_ANSWER: Final = 50_000
"""The bytes kept free for each later answer of a batch. Only a tool's result can be longer."""

_AS_RPC_ERROR = {
    "invalid_json": (protocol.PARSE_ERROR, 400),
    "too_deep": (protocol.INVALID_REQUEST, 400),
    "request_too_large": (protocol.INVALID_REQUEST, 413),
    "internal_error": (protocol.INTERNAL_ERROR, 500),
}
"""The JSON-RPC code and the HTTP status of each error that is not a tool's refusal."""

_BATCH_ADVICE = " A batch shares that limit, so first try this call alone."
_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++|.')  # a string, a bracket, or the rest
_CACHING = {"ttlMs": 300_000, "cacheScope": "private"}


def answer(
    body: bytes,
    headers: protocol.Headers,
    tools: Sequence[BaseTool],
    request_id: str,
) -> Reply:
    try:
        return _Exchange(read_body(body), headers, tools, request_id).answer()
    except ToolError as error:
        # Over HTTP, a reply needs no id to find its request. On stdio, it does.
        if headers is None and error.code != "invalid_json":
            with suppress(ToolError):
                outer = read_bytes(_outer_levels(body), "The request body")
                return _Exchange(outer, headers, tools, request_id, error).answer()
        return _failure(error, headers)
    except Exception as fault:
        return _failure(internal_error(request_id), headers, fault=fault)


def _outer_levels(body: bytes) -> bytes:
    """A message that is too large or too deep to read, with its deeper containers emptied.

    What is left holds the id, without which a client on stdio would wait for its answer for ever.
    """
    kept, depth = bytearray(), 0
    for match in _TOKEN.finditer(body):
        depth -= match[0] in b"]}"
        if depth <= 3:  # the message, its params, and their _meta
            kept += match[0]
        depth += match[0] in b"[{"
    return bytes(kept)


@dataclass
class _Exchange:
    """One body, with the budget that all the calls in it share."""

    body: Parsed
    headers: protocol.Headers
    tools: Sequence[BaseTool]
    request_id: str
    over_limit: ToolError | None = None
    """If this is set, `body` has only its outer levels, and each request in it gets this error."""

    def __post_init__(self) -> None:
        self._budget = Budget(SERVICE_LIMITS)
        self._is_batch = isinstance(self.body.value, list)

    def answer(self) -> Reply:
        messages = self.body.value
        if not isinstance(messages, list):
            return self._message(messages, REPLY_ROOM)
        may_batch = protocol.version_in(self.headers) == protocol.BATCHING_VERSION
        if not may_batch or not 0 < len(messages) <= MAX_BATCH:
            advice = f"A batch needs protocol version 2025-03-26, and 1 to {MAX_BATCH} messages."
            return RpcError(advice).reply(self.headers)
        room = REPLY_ROOM - len(messages) * ROOM_PER_BATCHED_ANSWER
        batch, bodies = Reply(200), []
        for message in messages:
            room += ROOM_PER_BATCHED_ANSWER
            reply = self._message(message, room)
            room -= escaped_size(reply.body) + len(b",")
            bodies += [verbatim(reply.body)] if reply.body else []
            # The log line of a batch tells of its first failure.
            batch.outcome = reply.outcome if batch.outcome == "ok" else batch.outcome
            batch.fault = batch.fault or reply.fault
            batch.tool = "batch" if reply.tool else batch.tool
        batch.body = write(bodies)
        return batch if bodies else reply

    def _message(self, message: Json, room: int) -> Reply:
        try:
            request = protocol.read_request(message, self.headers)
            return self._request(request, room) if request else Reply(202, headers={})
        except RpcError as error:
            return error.reply(self.headers, message)
        except Exception as fault:
            return _failure(internal_error(self.request_id), self.headers, message, fault)

    def _request(self, request: RpcRequest, room: int) -> Reply:
        if request.is_modern:
            if self._is_batch:
                raise RpcError("This version of MCP has no batches.")
            protocol.check_modern(request, self.headers)
        offer = {"capabilities": {"tools": {}}, "instructions": instructions(self.tools)}
        match request.method:
            case "tools/call":
                return self._call(request, room)
            case _ if self.over_limit:
                return _failure(self.over_limit, self.headers, request._asdict())
            case "tools/list":
                caching = _CACHING if request.is_modern else {}
                return request.reply(tools=[*map(definition, self.tools)], **caching)
            case "server/discover" if request.is_modern:
                return request.reply(supportedVersions=protocol.VERSIONS, **offer, **_CACHING)
            case "initialize" if not request.is_modern:
                version = request.params.get("protocolVersion")
                if version not in protocol.LEGACY_VERSIONS:
                    version = protocol.LEGACY_VERSIONS[0]
                return request.reply(protocolVersion=version, serverInfo=SERVER_INFO, **offer)
            case "ping" if not request.is_modern:
                return request.reply()
        message = f"There is no method {quote(request.method)}."
        raise RpcError(message, protocol.METHOD_NOT_FOUND, 404 if request.is_modern else 200)

    def _call(self, request: RpcRequest, room: int) -> Reply:
        if self.over_limit:
            return self._refusal(request, self.over_limit)
        name, arguments = request.params.get("name"), request.params.get("arguments")
        tool = next((tool for tool in self.tools if tool.name == name), None)
        if tool is None:
            names = ", ".join(tool.name for tool in self.tools)
            raise RpcError(f"Unknown tool. Send as name: {names}.", protocol.INVALID_PARAMS, 200)
        if not isinstance(arguments, dict | None):
            raise RpcError("Send arguments as an object.", protocol.INVALID_PARAMS, 200)
        try:
            texts = dict(_sent_as_text(arguments or {}, tool))
            arguments = (arguments or {}) | {name: text.value for name, text in texts.items()}
            call = Call(self.body, *texts.values(), budget=self._budget)
            result = write(tool.call(arguments, call))
            content = [{"type": "text", "text": result.decode()}]
            reply = request.reply(
                content=content, structuredContent=verbatim(result), isError=False
            )
        except ToolError as error:
            reply = self._refusal(request, error)
        except Exception as fault:
            reply = _failure(
                internal_error(self.request_id), self.headers, request._asdict(), fault
            )
        # A tool that has written a file must not then seem to have been refused.
        if not tool.writes and not fits(reply.body, room):
            reply = self._refusal(request, tool.too_large())
        reply.tool = tool.name
        return reply

    def _refusal(self, request: RpcRequest, error: ToolError) -> Reply:
        """A refusal is only text, since clients check structuredContent against outputSchema."""
        if error.code == "result_too_large" and self._is_batch:
            error.message += _BATCH_ADVICE
        content = [{"type": "text", "text": write_text(error.as_json())}]
        reply = request.reply(content=content, isError=True)
        reply.outcome = error.code
        return reply


def _sent_as_text(arguments: dict[str, Json], tool: BaseTool) -> Iterator[tuple[str, Parsed]]:
    """Some clients send an array, an object, a boolean or a number as a string of its JSON.

    Such a string is read only for an argument that cannot be a string, so never for a document.
    """
    for name, given in arguments.items():
        if isinstance(given, str) and name in tool.arguments.model_fields:
            schema = definition(tool)["inputSchema"]["properties"][name]
            types = [option["type"] for option in schema.get("anyOf", [schema])]
            if "string" not in types or name == "patch":  # a patch's string is always its JSON
                with suppress(ToolError):  # validation then says what to send
                    yield name, read_text(given, f"/{name}", MAX_BODY_DEPTH)


def _failure(
    error: ToolError,
    headers: protocol.Headers,
    message: Json = None,
    fault: Exception | None = None,
) -> Reply:
    """The JSON-RPC error for a body that cannot be read, or for a bug."""
    code, status = _AS_RPC_ERROR[error.code]
    reply = RpcError(error.message, code, status, error.as_json()).reply(headers, message)
    reply.outcome, reply.fault = error.code, fault
    return reply
