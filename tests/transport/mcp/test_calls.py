"""tools/call: the same answers as over plain HTTP, and every way in which a call can fail."""

import json

import pytest
from jsonschema import Draft202012Validator

from agent_tools.core.limits import MAX_DEPTH, SERVICE_LIMITS
from agent_tools.tools.catalog import TOOLS
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport import lambdas
from agent_tools.transport.mcp import server
from tests.support.handlers import CONTEXT, post, post_mcp
from tests.support.mcp_requests import (
    CLOCKS,
    LEGACY,
    MODERN,
    ask,
    error_of,
    request,
    result_of,
    send,
    status_and_code,
    tool_error,
)

each_era = pytest.mark.parametrize("version", [LEGACY[0], MODERN])

BOARDS = """"base": {"tasks": [{"id": 1, "by": null}], "gone": 1},
    "left": {"tasks": [{"id": 1, "by": "a"}], "new": 1},
    "right": {"tasks": [{"id": 1, "by": "b"}], "gone": 2, "new": 2}"""
RIVALS = """"versions": [{"id": "a", "clock": {}, "document": {"x": 0}},
    {"id": "b", "clock": {"b": 1}, "document": {"x": 1}},
    {"id": "c", "clock": {"c": 1}, "document": {}}]"""

CALLS = [
    *((tool.name, tool.example) for tool in TOOLS),
    ("merge_json", f"{{{BOARDS}}}"),
    (
        "merge_json",
        f'{{{BOARDS}, "rules": [{{"path": "/tasks", "merge": "keyed", "key": "id"}}]}}',
    ),
    ("merge_json", f'{{{BOARDS}, "prefer": "left", "include_preview": false}}'),
    ("merge_json", '{"base": "1", "left": "1", "right": "[ 1.0 ]\\n", "json_text": true}'),
    ("merge_json", '{"base": "null", "left": "null", "right": "{}"}'),
    ("merge_json", r'{"base": 0, "left": 0, "right": [1e400, -0, 1.10, "\ud800\u2028\"\\é"]}'),
    ("resolve_json_pointers", '{"document": {"a": 1, "a": 2}, "pointers": ["/a", "a", "/b"]}'),
    ("compare_vector_clocks", '{"left": {"a": 9007199254740993}, "right": {}}'),
    ("diff_json", '{"source": 1, "target": 1.0}'),
    ("diff_json", '{"source": "[]", "target": "[1]", "json_text": true}'),
    ("apply_json_patch", '{"document": 1, "patch": [{"op": "test", "path": "", "value": true}]}'),
    ("reconcile_versions", f"{{{RIVALS}}}"),
    ("reconcile_versions", f'{{{RIVALS}, "resolutions": [{{"path": "/x", "version": "b"}}]}}'),
    ("reconcile_versions", '{"versions": [{"id": "a", "clock": {}}]}'),
]


def nested(levels):
    return "[" * levels + "]" * levels


def root_reads(length, times):
    return json.dumps({"document": "x" * length, "pointers": [""] * times})


REFUSED = {
    "invalid_arguments": ("compare_vector_clocks", '{"left": {"a": true}, "right": [], "z": 1}'),
    "invalid_json": ("diff_json", '{"source": "{", "target": "1", "json_text": true}'),
    "too_deep": ("diff_json", f'{{"source": {nested(MAX_DEPTH + 1)}, "target": 1}}'),
    "result_too_large": ("resolve_json_pointers", root_reads(1_000, 10_000)),
    "missing_ancestor": ("reconcile_versions", "{" + RIVALS.replace("{},", '{"a": 1},') + "}"),
}


@pytest.mark.parametrize(("name", "arguments"), CALLS, ids=[name for name, _ in CALLS])
def test_a_result_is_the_http_reply_twice_and_matches_its_schema(name, arguments):
    over_http, over_mcp = post(name, arguments)["body"], post_mcp(name, arguments)
    result = result_of(over_mcp)
    assert result["isError"] is False
    assert result["content"] == [{"type": "text", "text": over_http}]
    assert f'"structuredContent":{over_http},' in over_mcp["body"]
    listed = {tool["name"]: tool for tool in result_of(ask(MODERN, "tools/list"))["tools"]}
    Draft202012Validator(listed[name]["outputSchema"]).validate(result["structuredContent"])


@pytest.mark.parametrize("code", REFUSED)
def test_a_refusal_is_the_http_error_as_text(code):
    error = tool_error(result_of(post_mcp(*REFUSED[code])))
    assert error["code"] == code
    assert {"error": error} == json.loads(post(*REFUSED[code])["body"])


def test_the_envelope_does_not_count_as_depth():
    version = {"id": "a", "clock": {}, "document": json.loads(nested(MAX_DEPTH))}
    params = {"name": "reconcile_versions", "arguments": {"versions": [version]}}
    [answer] = json.loads(send([request("tools/call", params)])["body"])
    assert answer["result"]["structuredContent"]["merged"] == version["document"]


def test_the_text_copy_counts_towards_the_reply_limit():
    near = post_mcp("resolve_json_pointers", root_reads(10_000, 297))
    assert result_of(near)["isError"] is False
    assert 5_950_000 < len(json.dumps(near)) <= SERVICE_LIMITS.reply_bytes

    over = ("resolve_json_pointers", root_reads(10_000, 300))
    assert post(*over)["statusCode"] == 200
    assert tool_error(result_of(post_mcp(*over)))["code"] == "result_too_large"


@each_era
@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_a_site_runs_only_its_own_tool(tool, version):
    params = {"name": tool.name, "arguments": json.loads(tool.example)}
    replies = {t: ask(version, "tools/call", params, path=f"/sites/{t.site}/mcp") for t in TOOLS}
    result = result_of(replies.pop(tool))
    assert result["structuredContent"] == json.loads(post(tool.name, tool.example)["body"])
    assert set(map(status_and_code, replies.values())) == {(200, -32602)}


@each_era
@pytest.mark.parametrize(
    "params",
    [
        None,
        {"name": "unknown"},
        {"name": 5},
        {"name": ["merge_json"]},
        CLOCKS | {"arguments": []},
        CLOCKS | {"arguments": json.dumps(CLOCKS["arguments"])},
    ],
)
def test_an_unknown_tool_or_malformed_call_is_a_protocol_error(params, version):
    assert status_and_code(ask(version, "tools/call", params)) == (200, -32602)


@each_era
@pytest.mark.parametrize("arguments", [{}, {"arguments": None}, {"arguments": {}}])
def test_absent_arguments_are_the_tools_to_refuse(arguments, version):
    result = result_of(ask(version, "tools/call", {"name": "diff_json", **arguments}))
    assert [detail["path"] for detail in tool_error(result)["details"]] == ["/source", "/target"]


@pytest.fixture
def recorded(monkeypatch):
    """The replies as the log and the metrics are given them."""
    replies = []
    monkeypatch.setattr(
        lambdas, "_record", lambda _, request, reply, seconds: replies.append(reply)
    )
    return replies


def bug(*_):
    raise ZeroDivisionError("internals")


@each_era
@pytest.mark.parametrize(
    ("owner", "function", "method", "echoed_id", "blamed_tool"),
    [
        (Tool, "call", "tools/call", 1, CLOCKS["name"]),
        (server, "definition", "tools/list", 1, None),
        (server, "read_body", "tools/list", None, None),
    ],
)
def test_a_bug_is_an_internal_error_with_no_internals(
    owner, function, method, echoed_id, blamed_tool, version, monkeypatch, recorded
):
    with monkeypatch.context() as patch:
        patch.setattr(owner, function, bug)
        reply = ask(version, method, CLOCKS)
    assert status_and_code(reply) == (500, -32603)
    assert json.loads(reply["body"]).get("id") == echoed_id
    error = error_of(reply)["data"]["error"]
    assert (error["code"], error["request_id"]) == ("internal_error", CONTEXT.aws_request_id)
    assert not any(word in reply["body"] for word in ("internals", "ZeroDivision", ".py"))
    [logged] = recorded
    assert (logged.outcome, logged.tool) == ("internal_error", blamed_tool)
    assert isinstance(logged.fault, ZeroDivisionError)
    assert result_of(ask(version, "tools/call", CLOCKS))["isError"] is False


def test_a_bug_in_a_batch_is_logged_and_spares_the_rest(monkeypatch, recorded):
    monkeypatch.setattr(Tool, "call", bug)
    failed, ping = json.loads(send([request("tools/call", CLOCKS), request("ping")])["body"])
    assert (failed["error"]["code"], ping["result"]) == (-32603, {})
    assert isinstance(recorded[0].fault, ZeroDivisionError)


def test_a_callers_text_is_not_logged_as_a_tools_name(recorded):
    ask(MODERN, "tools/call", {"name": "private"})
    assert (recorded[0].tool, recorded[0].outcome) == (None, "rpc-32602")
