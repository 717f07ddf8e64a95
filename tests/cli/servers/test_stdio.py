"""`agent-tools mcp`, as a process."""

import io
import json
import subprocess
import sys

import pytest

from agent_tools.cli.main import main
from agent_tools.core.limits import MAX_REQUEST_BYTES
from agent_tools.tools.catalog import TOOLS
from agent_tools.tools.shared.tool import Tool
from tests.support.handlers import post
from tests.support.mcp_requests import CLOCKS, META, NOTIFICATION, VERSION_KEY, request
from tests.support.server import COMMAND

PING = json.dumps(request("ping", id="ping")).encode()
PONG = {"jsonrpc": "2.0", "id": "ping", "result": {}}


def lines(*messages):
    return b"".join(json.dumps(message).encode() + b"\n" for message in messages)


def converse(sent, *flags, env=None):
    """The answers, which must be all that the process writes."""
    done = subprocess.run(
        [COMMAND, "mcp", *flags], input=sent, capture_output=True, env=env, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, b"")
    *answers, rest = done.stdout.split(b"\n")
    assert rest == b""
    return [json.loads(answer) for answer in answers]


@pytest.mark.parametrize("era", [{}, {"_meta": META}], ids=["legacy", "modern"])
def test_every_tool_answers_as_it_does_over_http(era):
    calls = [{"name": tool.name, "arguments": json.loads(tool.example)} for tool in TOOLS]
    answers = converse(lines(*(request("tools/call", call | era) for call in calls)))
    for call, answer in zip(calls, answers, strict=True):
        assert answer["result"]["content"][0]["text"] == post(*call.values())["body"]
        assert ("resultType" in answer["result"]) == bool(era)


def test_only_requests_are_answered():
    opening = request("initialize", {"protocolVersion": "2025-03-26"})
    sent = lines(opening, NOTIFICATION, [request("ping", id="ping"), NOTIFICATION])
    opened, batch, pong = converse(sent + b"\n \r\n" + PING)
    assert (opened["result"]["protocolVersion"], batch, pong) == ("2025-03-26", [PONG], PONG)


def test_the_modern_checks_that_need_no_header_apply():
    metas = [{VERSION_KEY: META[VERSION_KEY]}, META | {VERSION_KEY: "2099-01-01"}]
    answers = converse(lines(*(request("server/discover", {"_meta": meta}) for meta in metas)))
    assert [answer["error"]["code"] for answer in answers] == [-32602, -32022]


def test_text_is_exact_whatever_the_terminals_encoding():
    text = "é\r\n\u2028😀\ud800"
    arguments = {"document": text, "pointers": [""]}
    call = request("tools/call", {"name": "resolve_json_pointers", "arguments": arguments})
    sent = json.dumps(call, ensure_ascii=False).encode("utf-8", "backslashreplace")
    [answer] = converse(sent, env={"PYTHONIOENCODING": "ascii"})
    assert answer["result"]["structuredContent"]["results"][0]["value"] == text


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        pytest.param(b'{"jsonrpc":', -32700, "invalid_json", id="cut short"),
        pytest.param(b"\xff\x00", -32700, "invalid_json", id="not UTF-8"),
        pytest.param(b"[" * 100_000, -32600, "too_deep", id="deep"),
        pytest.param(b"x" * 4_000_000, -32600, "request_too_large", id="large"),
    ],
)
def test_a_bad_line_is_answered_once_and_survived(line, code, cause):
    refusal, pong = converse(line + b"\n" + PING + b"\n")
    assert (refusal["id"], refusal["error"]["code"]) == (None, code)
    assert refusal["error"]["data"]["error"]["code"] == cause
    assert pong == PONG


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(PING.ljust(MAX_REQUEST_BYTES + 1), id="a byte over"),
        pytest.param(PING.ljust(MAX_REQUEST_BYTES + 2), id="two bytes over"),
        pytest.param(PING.ljust(MAX_REQUEST_BYTES) + b"\r\r ", id="cut at a return"),
        pytest.param(PING.rjust(MAX_REQUEST_BYTES * 3), id="far over"),
    ],
)
def test_an_overlong_request_is_refused_under_its_id(line):
    refusal, pong = converse(line + b"\n" + PING + b"\n")
    assert (refusal["id"], refusal["error"]["code"], pong) == ("ping", -32600, PONG)
    assert refusal["error"]["data"]["error"]["code"] == "request_too_large"


@pytest.mark.parametrize("era", [{}, {"_meta": META}], ids=["legacy", "modern"])
def test_a_call_over_a_limit_gets_a_result_under_its_id(era):
    documents = {
        "too_deep": "[" * 5_000 + "]" * 5_000,
        "request_too_large": json.dumps([{"id": 7, "text": '"}\\' * 100 + "x" * 9_000}] * 700),
    }
    arguments = {"document": "DOCUMENT", "pointers": []}
    params = {"name": "resolve_json_pointers", "arguments": arguments, **era}
    notification = {"method": "tools/call", "params": params, "jsonrpc": "2.0"}
    # The TypeScript client puts the id last.
    template = lines(notification, notification | {"id": 'the "id"'}).decode()
    sent = "".join(template.replace('"DOCUMENT"', text) for text in documents.values())
    *answers, pong = converse(sent.encode() + PING)
    for code, answer in zip(documents, answers, strict=True):
        result = answer["result"]
        assert (answer["id"], result["isError"], pong) == ('the "id"', True, PONG)
        assert json.loads(result["content"][0]["text"])["error"]["code"] == code
        assert ("resultType" in result) == bool(era)


def test_each_call_of_an_overlong_batch_is_refused():
    calls = [request("tools/call", CLOCKS, id=number) for number in range(2)]
    [answers] = converse(json.dumps(calls).encode().ljust(MAX_REQUEST_BYTES + 1))
    assert [(a["id"], a["result"]["isError"]) for a in answers] == [(0, True), (1, True)]


def test_only_the_chosen_tools_are_offered():
    sent = lines(request("tools/list"), request("tools/call", CLOCKS))
    listing, refusal = converse(sent, "--tools", "diff_json,merge_json")
    assert [tool["name"] for tool in listing["result"]["tools"]] == ["merge_json", "diff_json"]
    assert refusal["error"]["code"] == -32602


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--tools=merge", "no tool 'merge': choose from merge_json"),
        ("--tools=", "no tool ''"),
        ("--tools=read_json_file", "need --root"),
        ("--root=nowhere", "not a folder"),
        ("--root=", "not a folder"),
    ],
)
def test_a_bad_flag_is_one_line(cli, flag, words):
    status, out, err = cli("mcp", flag)
    assert (status, out, err.count("\n"), words in err) == (2, b"", 1, True)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b""])
def test_a_line_at_the_limit_is_read(ending):
    assert converse(PING.ljust(MAX_REQUEST_BYTES) + ending) == [PONG]


def test_a_bug_is_located_on_standard_error_without_its_message(monkeypatch, capsys):
    def bug(tool, arguments, call):
        raise KeyError(next(iter(arguments)))

    sent = lines(request("tools/call", CLOCKS | {"arguments": {"private": 1}})) + PING
    monkeypatch.setattr(Tool, "call", bug)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sent)))
    assert main(["mcp"]) == 0
    output, errors = capsys.readouterr()
    failure, pong = map(json.loads, output.splitlines())
    assert f"KeyError in request {failure['error']['data']['error']['request_id']}" in errors
    assert "in bug" in errors
    assert "private" not in output + errors
    assert pong == PONG
