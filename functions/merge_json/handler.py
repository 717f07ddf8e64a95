"""The Lambda for merge_json over plain HTTP."""

from agent_tools.tools.merge_json import TOOL
from agent_tools.transport.lambdas import tool_handler

handler = tool_handler(TOOL)
