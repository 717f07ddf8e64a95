"""The Lambda for resolve_json_pointers over plain HTTP."""

from agent_tools.tools.resolve_json_pointers import TOOL
from agent_tools.transport.lambdas import tool_handler

handler = tool_handler(TOOL)
