"""The Lambda for apply_json_patch over plain HTTP."""

from agent_tools.tools.apply_json_patch import TOOL
from agent_tools.transport.lambdas import tool_handler

handler = tool_handler(TOOL)
