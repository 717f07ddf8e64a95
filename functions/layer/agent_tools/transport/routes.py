"""The route table, from which both the stack and the local gateway are built."""

from typing import Final, NamedTuple

from agent_tools.tools.catalog import TOOLS, Tools
from agent_tools.tools.shared.tool import Tool

MCP_FUNCTION: Final = "mcp_adapter"
PUBLIC_FUNCTION: Final = "pages"
"""This function answers, without auth, whatever no route matches. It never runs a tool."""

MCP_PATH: Final = "/mcp"

MCP_PURPOSE: Final = (
    "It is an MCP server, not a page: give this URL to an MCP client, such as Claude Code or "
    "Cursor, and its agent can call the JSON tools."
)


class Route(NamedTuple):
    """A POST route. Each of them needs auth."""

    path: str
    function: str
    """The name of the Lambda function, which is its folder in functions/."""
    tools: Tools

    @property
    def purpose(self) -> str:
        """Explains the route to someone who opens its URL in a browser."""
        if self.function == MCP_FUNCTION:
            return MCP_PURPOSE
        return f"It runs {self.function}: send the arguments as a JSON object."


def page_path(tool: Tool) -> str:
    return f"/sites/{tool.site}"


def call_path(tool: Tool) -> str:
    return f"{page_path(tool)}/call"


def mcp_path(tool: Tool) -> str:
    return f"{page_path(tool)}/mcp"


def routes(tools: Tools) -> tuple[Route, ...]:
    """The routes of a deployment that offers these tools."""
    return (
        *(Route(call_path(tool), tool.name, (tool,)) for tool in tools),
        *(Route(mcp_path(tool), MCP_FUNCTION, (tool,)) for tool in tools),
        Route(MCP_PATH, MCP_FUNCTION, tools),
    )


ROUTES: Final = routes(TOOLS)
