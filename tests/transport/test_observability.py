import dataclasses
import io
import itertools
import json

import pytest

from agent_tools.transport import lambdas
from agent_tools.transport.lambdas import DEPLOYMENT_VARIABLE, logger, tool_handler
from tests.support.handlers import CONTEXT, TOOL, event, invoke, post, post_mcp
from tests.support.mcp_requests import request

SECRET = "s3cret-marker"


@pytest.fixture
def emitted(capsys):
    """Reads the log lines and the metric lines written so far."""
    log = io.StringIO()
    previous = logger.registered_handler.setStream(log)
    yield lambda: [
        list(map(json.loads, text.splitlines()))
        for text in (log.getvalue(), capsys.readouterr().out)
    ]
    logger.registered_handler.setStream(previous)


@pytest.mark.parametrize(("send", "transport"), [(post, "http"), (post_mcp, "mcp")])
@pytest.mark.parametrize(("counter", "outcome"), [(1, "ok"), (SECRET, "invalid_arguments")])
def test_one_log_line_and_one_set_of_metrics(emitted, send, transport, counter, outcome):
    reply = send("compare_vector_clocks", {"left": {SECRET: counter}, "right": {}})
    (line,), (metrics,) = emitted()
    shared = {"tool": "compare_vector_clocks", "transport": transport, "outcome": outcome}
    for record in (line, metrics):
        assert record.items() >= {**shared, "request_id": CONTEXT.aws_request_id}.items()
        assert SECRET not in json.dumps(record)
    assert line.items() >= {"level": "INFO", "message": "call", "service": "agent-tools"}.items()
    assert line.keys() >= {"timestamp", "status", "request_bytes", "duration_ms", "cold_start"}
    assert [line["reply_bytes"]] == metrics["ReplyBytes"] == [len(reply["body"])]

    [declared] = metrics["_aws"]["CloudWatchMetrics"]
    assert declared["Namespace"] == "AgentTools"
    assert declared["Dimensions"] == [["deployment", "tool"]]
    assert {metric["Name"]: metric["Unit"] for metric in declared["Metrics"]} == {
        "Duration": "Milliseconds",
        "RequestBytes": "Bytes",
        "ReplyBytes": "Bytes",
        **({"Errors": "Count"} if outcome != "ok" else {}),
        **({"ColdStart": "Count"} if line["cold_start"] else {}),
    }


def test_each_metric_is_written_for_its_deployment(emitted, monkeypatch):
    for name, tool in ("Staging", "diff_json"), ("Live", "merge_json"):
        monkeypatch.setenv(DEPLOYMENT_VARIABLE, name)
        post(tool, {})
    _, written = emitted()
    assert [(each["deployment"], each["tool"]) for each in written] == [
        ("Staging", "diff_json"),
        ("Live", "merge_json"),
    ]
    for metrics in written:
        [declared] = metrics["_aws"]["CloudWatchMetrics"]
        assert declared["Dimensions"] == [["deployment", "tool"]]


def test_only_the_first_call_is_a_cold_start(emitted, monkeypatch):
    monkeypatch.setattr(lambdas, "_requests_served", itertools.count())
    for _ in range(2):
        post("diff_json", {"source": 1, "target": 2})
    lines, metrics = emitted()
    assert [line["cold_start"] for line in lines] == [True, False]
    assert [each.get("ColdStart") for each in metrics] == [[1], None]


def test_the_logger_takes_any_message(emitted):
    logger.info("x")
    (line,), _ = emitted()
    assert line["message"] == "x"


def test_disabled_metrics_are_neither_written_nor_kept(emitted, monkeypatch):
    monkeypatch.setenv("POWERTOOLS_METRICS_DISABLED", "true")
    post("merge_json", {})
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED")
    post("diff_json", {"source": 1, "target": 2})
    lines, (metrics,) = emitted()
    assert len(lines) == 2
    assert (metrics["tool"], len(metrics["Duration"])) == ("diff_json", 1)
    assert "Errors" not in metrics


def test_names_that_the_caller_made_up_are_not_logged(emitted):
    post_mcp(SECRET, {})
    invoke("mcp_adapter", "/mcp", request(SECRET, id=SECRET))
    invoke("pages", f"/{SECRET}", method=SECRET, headers={"host": SECRET})
    lines, metrics = emitted()
    assert len(lines) == 3
    assert SECRET not in json.dumps([lines, metrics])


def test_a_bug_is_located_in_the_log_and_hidden_from_the_caller(emitted):
    def broken(arguments, call):
        raise KeyError(SECRET)

    tool = dataclasses.replace(TOOL["diff_json"], run=broken)
    reply = tool_handler(tool)(event("/", tool.example), CONTEXT)
    error = json.loads(reply["body"])["error"]
    assert (reply["statusCode"], error["code"]) == (500, "internal_error")
    assert error["request_id"] == CONTEXT.aws_request_id
    (line,), _ = emitted()
    assert (line["level"], line["fault"]) == ("ERROR", "KeyError")
    assert line["fault_frames"][-1].startswith(__name__)
    assert SECRET not in reply["body"] + json.dumps(line)
