"""The tools that `mcp --root` adds. They work on files, so that a model retypes nothing."""

from agent_tools.files.tools import merge, patch, read, resolve
from agent_tools.files.tools.root import Root
from agent_tools.tools.shared.tool import BaseTool


def file_tools(root: Root) -> list[BaseTool]:
    return [read.tool(root), patch.tool(root), merge.tool(root), resolve.tool(root)]
