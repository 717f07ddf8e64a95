"""The legacy handshake, the modern per-request checks, and how a request is told to be either."""

from base64 import b64encode
from unittest.mock import ANY

import pytest

from agent_tools import __version__
from tests.support.mcp_requests import (
    CAPABILITIES_KEY,
    CLOCKS,
    LEGACY,
    META,
    MODERN,
    VERSION_KEY,
    ask,
    error_of,
    request,
    result_of,
    send,
    status_and_code,
)

SERVER_INFO = {"name": "agent-tools", "title": "Agent Tools", "version": __version__}
FUTURE = "2099-01-01"


def encoded(name):
    return f"=?base64?{b64encode(name).decode()}?="


@pytest.mark.parametrize(
    ("asked", "offered"),
    [
        *((version, version) for version in LEGACY),
        *((other, "2025-11-25") for other in ("2024-11-05", MODERN, FUTURE, None, 5, [], {})),
    ],
)
def test_initialize_echoes_a_supported_version_or_offers_the_newest(asked, offered):
    assert result_of(send(request("initialize", {"protocolVersion": asked}))) == {
        "protocolVersion": offered,
        "capabilities": {"tools": {}},
        "serverInfo": SERVER_INFO,
        "instructions": ANY,
    }


@pytest.mark.parametrize("version", [*LEGACY, None])
def test_legacy_results_have_no_modern_fields(version):
    assert result_of(ask(version, "ping")) == {}
    assert result_of(ask(version, "tools/list")).keys() == {"tools"}
    called = result_of(ask(version, "tools/call", CLOCKS))
    assert called.keys() == {"content", "structuredContent", "isError"}


@pytest.mark.parametrize("meta", [{"progressToken": 1}, {CAPABILITIES_KEY: {}}, None, "text"])
def test_other_meta_does_not_make_a_request_modern(meta):
    assert result_of(ask(LEGACY[0], "ping", {"_meta": meta})) == {}


def test_legacy_ignores_the_modern_headers():
    assert result_of(ask(LEGACY[0], "ping", headers={"Mcp-Method": "tools/list"})) == {}


@pytest.mark.parametrize("version", [*LEGACY, None])
@pytest.mark.parametrize("method", ["server/discover", "prompts/list", "", "\ud800"])
def test_an_unknown_legacy_method_is_a_200(method, version):
    assert status_and_code(ask(version, method)) == (200, -32601)


@pytest.mark.parametrize("method", ["initialize", "ping", "resources/list", "logging/setLevel"])
def test_an_unknown_modern_method_is_a_404(method):
    assert status_and_code(ask(MODERN, method)) == (404, -32601)


def test_discover_offers_every_version_and_only_tools():
    offer = result_of(ask(MODERN, "server/discover"))
    assert offer["supportedVersions"] == [MODERN, *LEGACY]
    assert offer["capabilities"] == {"tools": {}}


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("server/discover", None),
        ("tools/list", None),
        ("tools/call", CLOCKS),
        ("tools/call", CLOCKS | {"arguments": {}}),
    ],
)
def test_every_modern_result_is_complete_and_names_the_server(method, params):
    result = result_of(ask(MODERN, method, params))
    assert result["resultType"] == "complete"
    assert result["_meta"] == {"io.modelcontextprotocol/serverInfo": SERVER_INFO}


@pytest.mark.parametrize("method", ["server/discover", "tools/list"])
def test_modern_listings_say_how_to_cache_them(method):
    result = result_of(ask(MODERN, method))
    assert (result["ttlMs"], result["cacheScope"]) == (300_000, "private")


@pytest.mark.parametrize(
    "meta",
    [
        None,
        [],
        {},
        {VERSION_KEY: MODERN},
        {CAPABILITIES_KEY: {}},
        META | {VERSION_KEY: 2026},
        META | {CAPABILITIES_KEY: None},
    ],
)
def test_modern_needs_its_meta(meta):
    assert status_and_code(ask(MODERN, "tools/list", {"_meta": meta})) == (400, -32602)


def test_any_header_but_a_legacy_one_makes_a_request_modern():
    assert status_and_code(ask(FUTURE, "ping")) == (400, -32602)


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("MCP-Protocol-Version", None),
        ("MCP-Protocol-Version", LEGACY[0]),
        ("MCP-Protocol-Version", FUTURE),
        ("Mcp-Method", None),
        ("Mcp-Method", "tools/list"),
        ("Mcp-Method", "TOOLS/CALL"),
        ("Mcp-Method", encoded(b"tools/call")),
        ("Mcp-Name", None),
        ("Mcp-Name", "merge_json"),
        ("Mcp-Name", encoded(b"merge_json")),
        ("Mcp-Name", encoded(b"\xff")),
        ("Mcp-Name", "=?base64?é?="),
    ],
)
def test_modern_headers_must_match_the_body(header, value):
    reply = ask(MODERN, "tools/call", CLOCKS, headers={header: value})
    assert status_and_code(reply) == (400, -32020)
    assert header in error_of(reply)["message"]


@pytest.mark.parametrize("header", ["merge_json", "=?base64?!?="])
@pytest.mark.parametrize("params", [{}, {"name": 5}])
def test_a_name_in_the_header_alone_does_not_match_the_body(params, header):
    reply = ask(MODERN, "tools/call", params, headers={"Mcp-Name": header})
    assert status_and_code(reply) == (400, -32020)


@pytest.mark.parametrize("name", [encoded(CLOCKS["name"].encode()), f" {CLOCKS['name']} "])
def test_the_name_header_may_be_encoded_or_padded(name):
    result = result_of(ask(MODERN, "tools/call", CLOCKS, headers={"Mcp-Name": name}))
    assert result["structuredContent"]["relation"] == "after"


@pytest.mark.parametrize(
    ("version", "supported"),
    [(FUTURE, [MODERN, *LEGACY]), (LEGACY[0], [MODERN, *LEGACY[1:]])],
)
def test_an_unsupported_version_is_told_the_others(version, supported):
    params = {"_meta": META | {VERSION_KEY: version}}
    reply = ask(MODERN, "tools/list", params, headers={"MCP-Protocol-Version": version})
    assert status_and_code(reply) == (400, -32022)
    assert error_of(reply)["data"] == {"supported": supported, "requested": version}


def test_modern_faults_are_reported_in_order():
    meta, headers = {VERSION_KEY: FUTURE}, {}

    def first_fault():
        return status_and_code(send(request("unknown", {"_meta": meta}), headers))

    assert first_fault() == (400, -32602)
    meta[CAPABILITIES_KEY] = {}
    assert first_fault() == (400, -32020)
    headers["MCP-Protocol-Version"] = FUTURE
    assert first_fault() == (400, -32022)
    headers["MCP-Protocol-Version"] = meta[VERSION_KEY] = MODERN
    assert first_fault() == (400, -32020)
    headers["Mcp-Method"] = "unknown"
    assert first_fault() == (404, -32601)


@pytest.mark.parametrize("method", ["initialize", "tools/list"])
def test_a_version_older_than_any_supported_is_told_which_are(method):
    reply = ask("2024-11-05", method, {"protocolVersion": "2024-11-05"})
    assert status_and_code(reply) == (400, -32022)
    assert error_of(reply)["data"] == {"supported": [MODERN, *LEGACY], "requested": "2024-11-05"}
