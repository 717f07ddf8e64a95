"""The config that each MCP client needs, for the pages, the stack's outputs and the docs."""

import json
from collections.abc import Callable
from typing import Final, NamedTuple, TypeAlias

from agent_tools.pages.deployment import Auth

Config: TypeAlias = dict[str, object]


class Server(NamedTuple):
    """An MCP endpoint to connect to."""

    url: str
    auth: Auth = Auth.NONE
    region: str = ""
    name: str = "agent-tools"


class Client(NamedTuple):
    """A program that speaks MCP, and the file in which it keeps its servers."""

    title: str
    file: str
    build: Callable[[Server], Config]
    credential_advice: str
    """Where the key or token goes. `{}` stands for which of the two it is."""

    def config(self, server: Server, indent: int | None = 2) -> str:
        return json.dumps(self.build(server), indent=indent)


def _claude_code(server: Server) -> Config:
    return {"mcpServers": {server.name: _direct(server, "${AGENT_TOOLS_KEY}")}}


def _cursor(server: Server) -> Config:
    return {"mcpServers": {server.name: _direct(server, "${env:AGENT_TOOLS_KEY}")}}


def _vs_code(server: Server) -> Config:
    config: Config = {"servers": {server.name: _direct(server, "${input:agent-tools-key}")}}
    if server.auth.credential:
        prompt = {"type": "promptString", "id": "agent-tools-key", "password": True}
        config["inputs"] = [{**prompt, "description": f"Agent Tools {server.auth.credential}"}]
    return config


def _claude_desktop(server: Server) -> Config:
    """Claude Desktop's file takes only commands, so a bridge carries stdio to the URL."""
    bridge = _signing_proxy if server.auth is Auth.IAM else _mcp_remote
    return {"mcpServers": {server.name: bridge(server)}}


def _direct(server: Server, variable: str) -> Config:
    if server.auth is Auth.IAM:
        return _signing_proxy(server)
    entry: Config = {"type": "http", "url": server.url}
    if server.auth.credential:
        entry["headers"] = {"Authorization": f"Bearer {variable}"}
    return entry


def _mcp_remote(server: Server) -> Config:
    arguments = ["-y", "mcp-remote", server.url]
    if server.url.startswith("http:"):
        arguments.append("--allow-http")
    if not server.auth.credential:
        return {"command": "npx", "args": arguments}
    return {
        "command": "npx",
        # On Windows a space would split the argument, so "Bearer " is in the variable.
        "args": [*arguments, "--header", "Authorization:${AUTH_HEADER}"],
        "env": {"AUTH_HEADER": f"Bearer YOUR_{server.auth.credential.upper()}"},
    }


def _signing_proxy(server: Server) -> Config:
    """MCP clients cannot sign requests for IAM, so AWS's own proxy does it for them."""
    signing = ["--service", "execute-api", "--region", server.region]
    return {
        "command": "uvx",
        "args": ["mcp-proxy-for-aws", server.url, *signing],
        # Without a default region the proxy exits, whatever --region says.
        "env": {"AWS_REGION": server.region},
    }


_FROM_ENVIRONMENT = "Set AGENT_TOOLS_KEY to your {} before you start it."

CLAUDE_CODE: Final = Client("Claude Code", ".mcp.json", _claude_code, _FROM_ENVIRONMENT)
CLIENTS: Final = (
    CLAUDE_CODE,
    Client(
        "Claude Desktop",
        "claude_desktop_config.json",
        _claude_desktop,
        "Write your {} after Bearer, in place of the capitals.",
    ),
    Client("Cursor", ".cursor/mcp.json", _cursor, _FROM_ENVIRONMENT),
    Client("VS Code", ".vscode/mcp.json", _vs_code, "It asks for your {} once, and stores it."),
)
