"""What a browser is sent: each page as HTML, and the scripts and styles that the pages load."""

import json
import re
from importlib.resources import files
from shlex import quote
from typing import Final

from jinja2 import Environment, PackageLoader, StrictUndefined

from agent_tools import __version__
from agent_tools.pages.clients import CLIENTS, Server
from agent_tools.pages.deployment import Auth, Deployment
from agent_tools.pages.forms import form_of
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport.mcp.listing import definition
from agent_tools.transport.routes import MCP_PATH, call_path, mcp_path, page_path

ASSETS: Final = files("agent_tools.pages") / "assets"
_IMPORT: Final = re.compile(r'^@?import [^;"]*"\./(.+)";$', re.MULTILINE)


def asset_text(name: str) -> str:
    """A script or style sheet, with each file that it imports written in place of the import.

    A new AWS account runs only ten Lambdas at once, so a page cannot fetch its modules one by one.
    The joined modules share one scope: their top-level names must differ, and no import can rename.
    """
    included = set()

    def include(name: str) -> str:
        if name in included:
            return ""
        included.add(name)
        return _IMPORT.sub(lambda found: include(found[1]), (ASSETS / name).read_text("utf-8"))

    return include(name)


_templates = Environment(
    loader=PackageLoader("agent_tools.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    version=__version__,
    clients=CLIENTS,
    asset_text=asset_text,
    form_of=form_of,
    call_path=call_path,
    page_path=page_path,
)


def index_page(deployment: Deployment) -> str:
    return _templates.get_template("index.html").render(
        deployment=deployment,
        server=Server(deployment.origin + MCP_PATH, deployment.auth, deployment.region),
    )


def tool_page(tool: Tool, deployment: Deployment) -> str:
    url = deployment.origin + mcp_path(tool)
    return _templates.get_template("tool.html").render(
        deployment=deployment,
        tool=tool,
        schema=definition(tool)["inputSchema"],
        definition=json.dumps(definition(tool), indent=2, ensure_ascii=False),
        server=Server(url, deployment.auth, deployment.region, tool.site),
        curl_command=_curl_command(tool, deployment),
    )


def not_found_page() -> str:
    return _templates.get_template("not_found.html").render()


def _curl_command(tool: Tool, deployment: Deployment) -> str:
    options = [quote(deployment.origin + call_path(tool))]
    if deployment.auth.credential:
        options.append('-H "Authorization: Bearer $AGENT_TOOLS_KEY"')
    if deployment.auth is Auth.IAM:
        options += [
            f"--aws-sigv4 aws:amz:{deployment.region}:execute-api",
            '-u "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY"',
            # The token's header is left out unless it is set, because curl would sign an empty
            # header and then not send it. The option and its value are one word, for zsh.
            '${AWS_SESSION_TOKEN:+"-HX-Amz-Security-Token: $AWS_SESSION_TOKEN"}',
        ]
    options += ["-H 'Content-Type: application/json'", f"-d {quote(tool.example)}"]
    return "curl -sS " + " \\\n  ".join(options)
