"""What holds in both eras of MCP: the HTTP rules, and what a JSON-RPC message is."""

import json

import pytest

from agent_tools.core.limits import MAX_REQUEST_BYTES
from agent_tools.tools.catalog import TOOLS
from agent_tools.transport.messages import ALLOWED_ORIGINS_VARIABLE
from tests.support.handlers import HOST
from tests.support.mcp_requests import (
    CLOCKS,
    LEGACY,
    META,
    MODERN,
    NOTIFICATION,
    ask,
    error_of,
    request,
    result_of,
    send,
    status_and_code,
)

PING = request("ping")
PATHS = ["/mcp", *(f"/sites/{tool.site}/mcp" for tool in TOOLS)]
UNKNOWN_ID = {MODERN: "absent"} | dict.fromkeys(LEGACY)


def id_in(reply):
    return json.loads(reply["body"]).get("id", "absent")


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    "origin",
    ["https://other.test", f"http://{HOST}", f"https://{HOST}.other.test", "null", ""],
)
def test_a_foreign_origin_is_refused(origin, path):
    assert status_and_code(send(PING, {"Origin": origin}, path)) == (403, -32600)


@pytest.mark.parametrize("headers", [{}, {"Origin": f"https://{HOST}"}])
def test_our_own_origin_or_none_is_served(headers):
    assert result_of(send(PING, headers)) == {}


def test_further_origins_can_be_allowed(monkeypatch):
    monkeypatch.setenv(ALLOWED_ORIGINS_VARIABLE, "https://a.test,https://b.test")
    origins = ["https://a.test", "https://b.test", "https://c.test"]
    assert [send(PING, {"Origin": origin})["statusCode"] for origin in origins] == [200, 200, 403]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_there_is_no_stream_to_open_or_session_to_end(method, path):
    reply = send(None, {"Accept": "text/event-stream"}, path, method)
    assert (reply["statusCode"], reply["headers"]["allow"]) == (405, "POST")


@pytest.mark.parametrize("path", ["/mcp/", "/sites/unknown/mcp", "/sites/agent-json-merge/call"])
def test_no_other_path_runs_a_tool(path):
    reply = send(request("tools/call", CLOCKS), path=path)
    assert (reply["statusCode"], json.loads(reply["body"])["error"]["code"]) == (404, "not_found")


@pytest.mark.parametrize("accept", ["text/event-stream", "text/html", "*/*", ""])
def test_the_reply_is_json_whatever_is_accepted(accept):
    assert result_of(send(PING, {"Accept": accept})) == {}


def test_a_session_id_is_neither_minted_nor_echoed():
    reply = send(request("initialize", {"protocolVersion": LEGACY[0]}), {"Mcp-Session-Id": "old"})
    assert (reply["statusCode"], list(reply["headers"])) == (200, ["content-type"])


@pytest.mark.parametrize("version", [*LEGACY, MODERN, "1999-01-01"])
@pytest.mark.parametrize(
    "message",
    [
        NOTIFICATION,
        {"jsonrpc": "2.0", "method": "never/heard", "params": [1]},
        {"jsonrpc": "2.0", "method": "tools/call", "params": CLOCKS},
        {"jsonrpc": "2.0", "id": 1, "result": {}},
        {"jsonrpc": "2.0", "id": 1, "error": {"code": 1, "message": "no"}},
    ],
)
def test_a_notification_or_response_gets_an_empty_202(message, version):
    reply = send(message, {"MCP-Protocol-Version": version})
    assert (reply["statusCode"], reply["body"]) == (202, "")


@pytest.mark.parametrize("spelling", ["0", "-7", "9" * 40, '""', '"1"', '"é"', r'"\ud800"'])
@pytest.mark.parametrize("method", ["ping", "unknown"])
def test_an_id_comes_back_exactly(method, spelling):
    reply = send(f'{{"jsonrpc":"2.0","id":{spelling},"method":"{method}"}}')
    assert reply["body"].startswith(f'{{"jsonrpc":"2.0","id":{spelling},')


@pytest.mark.parametrize("version", [LEGACY[0], MODERN])
@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        pytest.param(None, 400, -32700, "invalid_json", id="absent"),
        pytest.param('{"jsonrpc":', 400, -32700, "invalid_json", id="cut short"),
        pytest.param('{"id":NaN}', 400, -32700, "invalid_json", id="NaN"),
        pytest.param(b'"\xff"', 400, -32700, "invalid_json", id="not UTF-8"),
        pytest.param("[" * 100_000, 400, -32600, "too_deep", id="deep"),
        pytest.param(" " * (MAX_REQUEST_BYTES + 1), 413, -32600, "request_too_large", id="large"),
    ],
)
def test_an_unreadable_body_is_explained(body, status, code, cause, version):
    reply = send(body, {"MCP-Protocol-Version": version})
    assert status_and_code(reply) == (status, code)
    assert error_of(reply)["data"]["error"]["code"] == cause
    assert id_in(reply) == UNKNOWN_ID[version]
    assert result_of(ask(version, "tools/call", CLOCKS))["isError"] is False


@pytest.mark.parametrize("version", UNKNOWN_ID)
@pytest.mark.parametrize(
    ("body", "headers"), [("[]", {}), (PING, {"Origin": "https://other.test"})]
)
def test_only_a_legacy_refusal_has_a_null_id(body, headers, version):
    assert id_in(send(body, {"MCP-Protocol-Version": version} | headers)) == UNKNOWN_ID[version]


def test_a_message_can_show_its_era_without_a_header():
    assert id_in(send(request("tools/list", {"_meta": META}, id=None))) == "absent"
    assert id_in(send(request("tools/list", {"_meta": META}, id=0))) == 0


def test_a_body_at_the_limit_is_read():
    assert result_of(send(json.dumps(PING).ljust(MAX_REQUEST_BYTES))) == {}


def test_a_body_in_base64_with_a_bom_is_read():
    assert result_of(send(json.dumps(PING).encode("utf-8-sig"))) == {}


@pytest.mark.parametrize("version", [LEGACY[0], MODERN])
@pytest.mark.parametrize(
    ("message", "echoed_id"),
    [
        ("null", None),
        ('"ping"', None),
        ({}, None),
        ({"id": 1, "method": "ping"}, 1),
        (PING | {"jsonrpc": 2.0}, 1),
        ({"jsonrpc": "2.0", "id": 1}, 1),
        (PING | {"method": 5}, 1),
        (PING | {"params": []}, 1),
        *((PING | {"id": bad}, None) for bad in (None, True, 1.5, [], {}, "x" * 1_001)),
    ],
)
def test_an_invalid_message_is_refused(message, echoed_id, version):
    reply = send(message, {"MCP-Protocol-Version": version})
    assert status_and_code(reply) == (400, -32600)
    assert id_in(reply) == (UNKNOWN_ID[version] if echoed_id is None else echoed_id)
