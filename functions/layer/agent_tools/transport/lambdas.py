"""Makes a Lambda handler, for API Gateway's payload 2.0, of a tool or of another function.

A handler writes one log line and one set of metrics for each request. Nothing that a caller sent
reaches either.
"""

import os
from base64 import b64decode
from collections.abc import Callable
from itertools import count
from time import perf_counter
from traceback import walk_tb
from typing import Any, Final, TypeAlias

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from agent_tools.core.errors import ToolError
from agent_tools.core.text.writing import write
from agent_tools.core.values import collector_paused
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport.messages import (
    Reply,
    Request,
    error_reply,
    fits,
    internal_error,
    method_not_allowed,
    read_body,
)

Event: TypeAlias = dict[str, Any]
Handler: TypeAlias = Callable[[Event, Any], dict[str, Any]]

DEPLOYMENT_VARIABLE: Final = "AGENT_TOOLS_DEPLOYMENT_NAME"
"""This variable tells this deployment's metrics from those of the others in its account."""

logger = Logger(service="agent-tools", location=None, xray_trace_id=None)
_requests_served = count()


def tool_handler(tool: Tool) -> Handler:
    """Serves a tool over plain HTTP: the body is its arguments, and the reply is its result."""

    def respond(request: Request) -> Reply:
        if request.method != "POST":
            return method_not_allowed("POST")
        try:
            body = read_body(request.body)
            reply = Reply(200, write(tool.call(body.value, Call(body))))
        except ToolError as error:
            reply = error_reply(error)
        return reply if fits(reply.body) else error_reply(tool.too_large())

    return lambda_handler("http", respond, tool.name)


def lambda_handler(
    transport: str, respond: Callable[[Request], Reply], tool: str | None = None
) -> Handler:
    """The body of each reply from `respond` must be UTF-8 text."""

    def handler(event: Event, context: Any) -> dict[str, Any]:
        started = perf_counter()
        request = _request(event, context)
        try:
            with collector_paused():
                reply = respond(request)
        except Exception as fault:
            reply = error_reply(internal_error(request.id))
            reply.fault = fault
        reply.tool = reply.tool or tool
        _record(transport, request, reply, perf_counter() - started)
        return {"statusCode": reply.status, "headers": reply.headers, "body": reply.body.decode()}

    return handler


def _request(event: Event, context: Any) -> Request:
    gateway = event.get("requestContext", {})
    body = event.get("body") or ""
    return Request(
        id=getattr(context, "aws_request_id", None) or gateway.get("requestId", "unknown"),
        method=gateway.get("http", {}).get("method", "POST"),
        path=event.get("rawPath", "/"),
        headers={name.lower(): value for name, value in (event.get("headers") or {}).items()},
        body=b64decode(body)
        if event.get("isBase64Encoded")
        else body.encode("utf-8", "surrogatepass"),
    )


def _record(transport: str, request: Request, reply: Reply, seconds: float) -> None:
    milliseconds = round(seconds * 1000, 3)
    cold_start = next(_requests_served) == 0
    facts = {
        "tool": reply.tool or "none",
        "transport": transport,
        "outcome": reply.outcome,
        "status": reply.status,
        "request_bytes": len(request.body),
        "reply_bytes": len(reply.body),
        "duration_ms": milliseconds,
        "cold_start": cold_start,
        "request_id": request.id,
    }
    if reply.tool:  # each metric is billed by the month, so only tools get them
        metrics = EphemeralMetrics(namespace="AgentTools")
        metrics.add_dimension("deployment", os.environ.get(DEPLOYMENT_VARIABLE, "local"))
        metrics.add_dimension("tool", reply.tool)
        metrics.add_metric("Duration", MetricUnit.Milliseconds, milliseconds)
        metrics.add_metric("RequestBytes", MetricUnit.Bytes, len(request.body))
        metrics.add_metric("ReplyBytes", MetricUnit.Bytes, len(reply.body))
        if reply.outcome != "ok":
            metrics.add_metric("Errors", MetricUnit.Count, 1)
        if cold_start:
            metrics.add_metric("ColdStart", MetricUnit.Count, 1)
        for name in "transport", "outcome", "request_id":
            metrics.add_metadata(name, facts[name])
        metrics.flush_metrics()

    if fault := reply.fault:
        # This says where a bug struck. Its message stays out, since it may quote the caller.
        frames = walk_tb(fault.__traceback__)
        places = [f"{frame.f_globals.get('__name__')}:{line}" for frame, line in frames]
        facts |= {"fault": type(fault).__name__, "fault_frames": places[-10:]}
    # The line is logged last, because the logger also flushes the metrics' line.
    log = logger.error if fault else logger.info
    log("call", extra=facts)
