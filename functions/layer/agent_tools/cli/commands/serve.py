"""`agent-tools serve`: a local stand-in for API Gateway, on uvicorn.

The gateway is an ASGI app that turns each request into a payload 2.0 event, and hands that to the
same handlers that run on Lambda.
"""

import re
import socket
from argparse import Namespace
from base64 import b64encode
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias
from uuid import uuid4

import uvicorn

from agent_tools.cli.hosts import ip_address, is_loopback
from agent_tools.cli.printing import CommandError, show
from agent_tools.core.limits import MAX_REQUEST_BYTES
from agent_tools.core.text.writing import write_text
from agent_tools.pages.clients import CLAUDE_CODE, Server
from agent_tools.pages.public import public_handler
from agent_tools.tools.catalog import Tools, tools_named
from agent_tools.transport.lambdas import tool_handler
from agent_tools.transport.mcp.http import mcp_handler
from agent_tools.transport.messages import JSON_TYPE
from agent_tools.transport.routes import MCP_FUNCTION, MCP_PATH, call_path, routes

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]

_FORBIDDEN = {
    "statusCode": 403,
    "headers": {"content-type": JSON_TYPE},
    "body": write_text({"message": "Forbidden: the Host or Origin header names another site."}),
}


def run(options: Namespace) -> int:
    try:
        tools = tools_named(options.tools)
    except ValueError as error:
        raise CommandError(f"--tools: {error}") from None
    listener = _listen(options.host, options.port)
    show(_banner(options.host, listener.getsockname()[1], tools))
    config = uvicorn.Config(
        _gateway(options.host.lower(), tools),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_level="critical",  # The handlers log for themselves, and never a caller's text.
        timeout_graceful_shutdown=1,  # A stalled request would otherwise hold up Ctrl-C for ever.
    )
    uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(f"cannot listen on {host} port {port}: {error}") from None
    # Each connection inherits this option, without which a reply waits for Nagle's delay.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _banner(host: str, port: int, tools: Tools) -> str:
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
    exposed = "" if is_loopback(host) else " It has no auth, and is open to your network."
    calls = "".join(f"  POST {url}{call_path(tool)}\n" for tool in tools)
    return (
        f"Agent Tools is serving at {url}/ (Ctrl-C stops it).{exposed}\n\n{calls}\n"
        f"MCP config:\n{CLAUDE_CODE.config(Server(url + MCP_PATH))}\n"
    )


def _gateway(host: str, tools: Tools) -> Callable[[Message, Receive, Send], Awaitable[None]]:
    mcp, public = mcp_handler(tools), public_handler(tools)
    handlers = {
        ("POST", path): mcp if function == MCP_FUNCTION else tool_handler(*served)
        for path, function, served in routes(tools)
    }

    def invoke(scope: Message, body: bytes) -> Message:
        headers: dict[str, str] = {}
        for pair in scope["headers"]:
            name, value = (part.decode("latin-1") for part in pair)
            headers[name] = f"{headers[name]},{value}" if name in headers else value
        # With no auth, a web page must not get in by DNS rebinding or a cross-site POST.
        own = f"http://{headers.get('host', '')}"
        name, port = _address(own)
        # On the network, the server answers to any address, since only a name can be rebound.
        is_own_name = name in (host, "localhost") or (not is_loopback(host) and ip_address(name))
        if not is_own_name or _address(headers.pop("origin", own)) != (name, port):
            return _FORBIDDEN
        method, path = scope["method"], scope["raw_path"].decode("latin-1")
        event = {
            "rawPath": path,
            "headers": headers | {"x-forwarded-proto": "http"},
            "requestContext": {"requestId": str(uuid4()), "http": {"method": method}},
            "body": b64encode(body).decode(),
            "isBase64Encoded": True,
        }
        return handlers.get((method, path), public)(event, None)

    async def app(scope: Message, receive: Receive, send: Send) -> None:
        body = await _read_body(receive)
        if body is None:
            return
        # The handler runs in the event loop, so like a Lambda it serves one request at a time.
        reply = invoke(scope, body)
        content = reply["body"].encode()
        headers = {**reply["headers"], "content-length": str(len(content))}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send(
            {"type": "http.response.start", "status": reply["statusCode"], "headers": encoded}
        )
        await send({"type": "http.response.body", "body": content})

    return app


def _address(origin: str) -> tuple[str, str]:
    """Returns the host and port of a plain HTTP origin. All of loopback is called localhost."""
    found = re.fullmatch(r"http://([\w.-]+|\[[\da-f:.]+\])(:\d+|)", origin.lower())
    if not found:
        return "no host", ""
    name = found[1].strip("[]")
    return "localhost" if is_loopback(name) else name, found[2]


async def _read_body(receive: Receive) -> bytes | None:
    """Reads just enough of an oversized body to have it refused, or None if the caller left."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        if len(body) <= MAX_REQUEST_BYTES:
            body += message["body"]
        if not message.get("more_body"):
            return bytes(body)
    return None
