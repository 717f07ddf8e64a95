"""The Lambda for compare_vector_clocks over plain HTTP."""

from agent_tools.tools.compare_vector_clocks import TOOL
from agent_tools.transport.lambdas import tool_handler

handler = tool_handler(TOOL)
