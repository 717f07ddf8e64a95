"""A workload as an event for one handler, with the check of its reply."""

import json
from collections.abc import Callable
from typing import NamedTuple

from agent_tools.transport.routes import MCP_FUNCTION, MCP_PATH, call_path
from tests.benchmarks.documents import compact
from tests.support.handlers import TOOL, event
from tests.support.mcp_requests import META, MODERN, request


class Invocation(NamedTuple):
    handler: str
    event: dict
    check: Callable[[dict], None]


def peer(name):
    return f"tests.benchmarks.peers.{name}"


def over_http(work, handler=None):
    return Invocation(
        handler or f"functions.{work.tool}.handler",
        _event(call_path(TOOL[work.tool]), work.arguments),
        lambda reply: work.check(_json_of(reply)),
    )


def over_mcp(work, handler=f"functions.{MCP_FUNCTION}.handler", version=MODERN):
    def check(reply):
        result = _json_of(reply)["result"]
        assert not result.get("isError"), result
        work.check(result["structuredContent"])
        work.check(json.loads(result["content"][0]["text"]))

    params = {"name": work.tool, "arguments": work.arguments}
    headers = {"mcp-protocol-version": version}
    if version == MODERN:
        params["_meta"] = META
        headers |= {"mcp-method": "tools/call", "mcp-name": work.tool}
    return Invocation(handler, _event(MCP_PATH, request("tools/call", params), headers), check)


def floor(work):
    def check(reply):
        assert _json_of(reply) == work.arguments

    return over_http(work, peer("floor"))._replace(check=check)


def _event(path, body, headers=None):
    usual = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    built = event(path, compact(body), headers=usual | (headers or {}))
    built["requestContext"]["http"]["sourceIp"] = "192.0.2.1"
    return built


def _json_of(reply):
    assert reply["statusCode"] == 200, reply["body"][:500]
    return json.loads(reply["body"])
