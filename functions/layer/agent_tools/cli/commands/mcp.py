"""`agent-tools mcp`: the MCP server on standard input and output, one message a line."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from traceback import format_tb
from uuid import uuid4

from agent_tools.cli.printing import CommandError, say
from agent_tools.core.values import collector_paused
from agent_tools.files.reading import STANDARD_STREAM
from agent_tools.files.tools import file_tools
from agent_tools.files.tools.root import Root
from agent_tools.files.writing import write_file
from agent_tools.tools.catalog import TOOLS
from agent_tools.tools.shared.tool import BaseTool
from agent_tools.transport.mcp.server import answer


def run(options: Namespace) -> int:
    tools = _offered(options.root, options.tools)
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


def _offered(root: str | None, names: Sequence[str] | None) -> list[BaseTool]:
    tools: list[BaseTool] = [*TOOLS, *(() if root is None else file_tools(Root(root)))]
    known = [tool.name for tool in tools]
    for name in names or ():
        if name not in known:
            choices = ", ".join(known) + ("" if root else " (the file tools need --root)")
            raise CommandError(f"--tools: there is no tool {name!r}: choose from {choices}")
    return [tool for tool in tools if names is None or tool.name in names]


def _messages() -> Iterator[bytes]:
    """Yields each line of standard input that is not blank, without its line end."""
    if sys.stdin is None:
        raise CommandError("cannot read standard input: it is closed")
    try:
        yield from (line.rstrip(b"\r\n") for line in sys.stdin.buffer if not line.isspace())
    except OSError as error:
        raise CommandError(f"cannot read standard input: {error.strerror}") from None
