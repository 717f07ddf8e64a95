"""Answers one MCP message or batch: bytes in, a reply out. HTTP and stdio both come here."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Final, TypeAlias

from agent_tools import __version__
from agent_tools.core.errors import ToolError
from agent_tools.core.limits import SERVICE_LIMITS, Budget
from agent_tools.core.phrases import quote
from agent_tools.core.text.reading import Parsed
from agent_tools.core.text.writing import verbatim, write, write_text
from agent_tools.core.values import Json
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.tool import BaseTool
from agent_tools.transport.mcp import protocol
from agent_tools.transport.mcp.listing import definition, instructions
from agent_tools.transport.mcp.outline import outline
from agent_tools.transport.mcp.protocol import RpcError, RpcRequest
from agent_tools.transport.messages import (
    REPLY_ROOM,
    STATUS,
    Reply,
    escaped_size,
    fits,
    internal_error,
    read_body,
)

Fields: TypeAlias = Mapping[str, object]

MAX_BATCH: Final = 20
ROOM_PER_BATCHED_ANSWER: Final = 50_000
"""Kept free for each answer yet to come: enough for any but a tool's, which is checked."""

_BATCH_ADVICE = "A batch shares that limit, so first try this call alone."
_SERVER_INFO = {"name": "agent-tools", "title": "Agent Tools", "version": __version__}
_CACHING = {"ttlMs": 300_000, "cacheScope": "private"}
_MODERN = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": _SERVER_INFO}}


def answer(
    body: bytes,
    headers: protocol.Headers,
    tools: Sequence[BaseTool[Any]],
    request_id: str,
    overflow: Iterable[bytes] = (),
) -> Reply:
    """`overflow` is the rest of a body that was too large to hold."""
    try:
        parsed = read_body(body)
    except ToolError as error:
        # Over HTTP, a reply needs no id to find its request.
        if headers is None and error.code != "invalid_json":
            with suppress(ToolError):
                outer_levels = read_body(outline(chain([body], overflow)))
                return _Exchange(outer_levels, headers, tools, request_id, error).answer()
        reply = protocol.error_reply(_unreadable(error), headers)
        reply.outcome = error.code
        return reply
    except Exception as fault:
        return _bug(fault, request_id, headers, None)
    return _Exchange(parsed, headers, tools, request_id).answer()


def _unreadable(error: ToolError) -> RpcError:
    code = protocol.PARSE_ERROR if error.code == "invalid_json" else protocol.INVALID_REQUEST
    status = STATUS[error.code] if error.code == "request_too_large" else 400
    return RpcError(status, code, error.message, error.as_json())


@dataclass
class _Exchange:
    body: Parsed
    headers: protocol.Headers
    tools: Sequence[BaseTool[Any]]
    request_id: str
    over_limit: ToolError | None = None
    """If set, `body` is only an outline, and each request in it gets this error."""
    budget: Budget = field(default_factory=lambda: Budget(SERVICE_LIMITS))

    @property
    def _batched(self) -> bool:
        return isinstance(self.body.value, list)

    def answer(self) -> Reply:
        if isinstance(self.body.value, list):
            return self._batch(self.body.value)
        return self._message(self.body.value, REPLY_ROOM)

    def _batch(self, messages: list[Json]) -> Reply:
        if not protocol.allows_batches(self.headers) or not 0 < len(messages) <= MAX_BATCH:
            advice = f"A batch needs protocol version 2025-03-26, and 1 to {MAX_BATCH} messages."
            return protocol.error_reply(
                RpcError(400, protocol.INVALID_REQUEST, advice), self.headers
            )
        room = REPLY_ROOM - len(messages) * ROOM_PER_BATCHED_ANSWER
        replies = []
        for message in messages:
            room += ROOM_PER_BATCHED_ANSWER
            replies.append(self._message(message, room))
            room -= escaped_size(replies[-1].body) + len(b",")
        bodies = [verbatim(reply.body) for reply in replies if reply.body]
        if not bodies:
            return replies[0]
        return Reply(
            200,
            write(bodies),
            outcome=next((reply.outcome for reply in replies if reply.outcome != "ok"), "ok"),
            tool="batch" if any(reply.tool for reply in replies) else None,
            fault=next((reply.fault for reply in replies if reply.fault), None),
        )

    def _message(self, message: Json, room: int) -> Reply:
        try:
            request = protocol.read_request(message)
            return self._request(request, room) if request else Reply(202, headers={})
        except RpcError as error:
            return protocol.error_reply(error, self.headers, message)
        except Exception as fault:
            return _bug(fault, self.request_id, self.headers, message)

    def _request(self, request: RpcRequest, room: int) -> Reply:
        modern = protocol.is_modern(request.params, self.headers)
        if modern:
            if self._batched:
                raise RpcError(400, protocol.INVALID_REQUEST, "This version of MCP has no batches.")
            protocol.check_modern(request, self.headers)
        era_fields = _MODERN if modern else {}
        if self.over_limit:
            if request.method != "tools/call":
                raise _unreadable(self.over_limit)
            return self._refusal(request, self.over_limit, era_fields)
        match request.method:
            case "tools/call":
                return self._call(request, era_fields, room)
            case "tools/list":
                listing = {"tools": [definition(tool) for tool in self.tools]}
                return request.reply({**listing, **_CACHING, **_MODERN} if modern else listing)
            case "server/discover" if modern:
                offer = {"supportedVersions": protocol.VERSIONS, **self._offer()}
                return request.reply({**offer, **_CACHING, **_MODERN})
            case "initialize" if not modern:
                handshake = _handshake(request.params.get("protocolVersion"))
                return request.reply({**handshake, **self._offer()})
            case "ping" if not modern:
                return request.reply({})
        message = f"There is no method {quote(request.method)}."
        raise RpcError(404 if modern else 200, protocol.METHOD_NOT_FOUND, message)

    def _offer(self) -> Fields:
        names = [tool.name for tool in self.tools]
        return {"capabilities": {"tools": {}}, "instructions": instructions(names)}

    def _call(self, request: RpcRequest, era_fields: Fields, room: int) -> Reply:
        name, arguments = request.params.get("name"), request.params.get("arguments")
        tool = next((tool for tool in self.tools if tool.name == name), None)
        if tool is None:
            names = ", ".join(tool.name for tool in self.tools)
            raise RpcError(200, protocol.INVALID_PARAMS, f"Unknown tool. Send as name: {names}.")
        if arguments is not None and not isinstance(arguments, dict):
            raise RpcError(200, protocol.INVALID_PARAMS, "Send arguments as an object.")
        try:
            result = write(tool.call(arguments or {}, Call(self.body, budget=self.budget)))
            content = {"content": _text(result.decode()), "structuredContent": verbatim(result)}
            reply = request.reply({**content, "isError": False, **era_fields})
        except ToolError as error:
            reply = self._refusal(request, error, era_fields)
        except Exception as fault:
            reply = _bug(fault, self.request_id, self.headers, request._asdict())
        # A tool that has written a file must not then seem to have been refused.
        if not tool.writes and not fits(reply.body, room):
            reply = self._refusal(request, tool.too_large(), era_fields)
        reply.tool = tool.name
        return reply

    def _refusal(self, request: RpcRequest, error: ToolError, era_fields: Fields) -> Reply:
        """Text only: clients check any structuredContent against the tool's outputSchema."""
        if error.code == "result_too_large" and self._batched:
            error = ToolError(error.code, f"{error.message} {_BATCH_ADVICE}")
        content = _text(write_text(error.as_json()))
        reply = request.reply({"content": content, "isError": True, **era_fields})
        reply.outcome = error.code
        return reply


def _handshake(requested: Json) -> Fields:
    version = requested if requested in protocol.LEGACY_VERSIONS else protocol.LEGACY_VERSIONS[0]
    return {"protocolVersion": version, "serverInfo": _SERVER_INFO}


def _bug(fault: Exception, request_id: str, headers: protocol.Headers, message: Json) -> Reply:
    error = internal_error(request_id)
    failure = RpcError(STATUS[error.code], protocol.INTERNAL_ERROR, error.message, error.as_json())
    reply = protocol.error_reply(failure, headers, message)
    reply.outcome, reply.fault = error.code, fault
    return reply


def _text(text: str) -> list[Fields]:
    return [{"type": "text", "text": text}]
