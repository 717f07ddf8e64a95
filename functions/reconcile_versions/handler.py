"""The Lambda for reconcile_versions over plain HTTP."""

from agent_tools.tools.reconcile_versions import TOOL
from agent_tools.transport.lambdas import tool_handler

handler = tool_handler(TOOL)
