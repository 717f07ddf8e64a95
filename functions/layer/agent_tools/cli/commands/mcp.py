"""`agent-tools mcp`: the MCP server on standard input and output, one message a line."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from traceback import format_tb
from uuid import uuid4

from agent_tools.cli.printing import CommandError, say
from agent_tools.core.values import collector_paused
from agent_tools.files.reading import STANDARD_STREAM
from agent_tools.files.tools import file_tools
from agent_tools.files.tools.root import Root
from agent_tools.files.writing import write_file
from agent_tools.tools.catalog import TOOLS, tools_named
from agent_tools.transport.mcp.server import answer


def run(options: Namespace) -> int:
    for_files = [] if options.root is None else file_tools(Root(options.root))
    try:
        tools = tools_named(options.tools, [*TOOLS, *for_files])
    except ValueError as error:
        advice = "" if for_files else " (the file tools need --root)"
        raise CommandError(f"--tools: {error}{advice}") from None
    for message in _messages():
        request_id = str(uuid4())
        with collector_paused():
            reply = answer(message, None, tools, request_id)
        if reply.fault:
            # This says where a bug struck. Its message stays out, since it may quote the caller.
            say(f"agent-tools: {type(reply.fault).__name__} in request {request_id}")
            say("".join(format_tb(reply.fault.__traceback__)).rstrip())
        if reply.body:
            write_file(STANDARD_STREAM, reply.body + b"\n")
    return 0


def _messages() -> Iterator[bytes]:
    """Yields each line of standard input that is not blank, without its line end."""
    if sys.stdin is None:
        raise CommandError("cannot read standard input: it is closed")
    try:
        yield from (line.rstrip(b"\r\n") for line in sys.stdin.buffer if not line.isspace())
    except OSError as error:
        raise CommandError(f"cannot read standard input: {error.strerror}") from None
