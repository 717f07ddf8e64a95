"""MCP's Streamable HTTP transport, without sessions or streams: one POST, one JSON reply."""

from agent_tools.tools.catalog import Tools
from agent_tools.transport.lambdas import Handler, lambda_handler
from agent_tools.transport.mcp.protocol import RpcError
from agent_tools.transport.mcp.server import answer
from agent_tools.transport.messages import (
    Reply,
    Request,
    method_not_allowed,
    not_found,
    origin_is_allowed,
)
from agent_tools.transport.routes import MCP_FUNCTION, MCP_PURPOSE, routes


def mcp_handler(tools: Tools) -> Handler:
    """Serves /mcp and each tool's own endpoint, for these tools and no others."""
    tools_at = {
        path: served for path, function, served in routes(tools) if function == MCP_FUNCTION
    }

    def respond(request: Request) -> Reply:
        if not origin_is_allowed(request):
            refusal = RpcError("Requests from this Origin are not allowed.", status=403)
            return refusal.reply(request.headers)
        if request.path not in tools_at:
            return not_found()
        if request.method != "POST":
            return method_not_allowed("POST", MCP_PURPOSE)
        return answer(request.body, request.headers, tools_at[request.path], request.id)

    return lambda_handler("mcp", respond)
