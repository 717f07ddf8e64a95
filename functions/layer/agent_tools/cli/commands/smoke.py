"""`agent-tools smoke`: checks that a deployment gives the right answers, only to its owners.

The user's credentials travel only where they stay private: over https, or to this machine.
"""

import json
import os
import re
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from http.client import HTTPException
from typing import Any, TypeAlias
from urllib.parse import urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from agent_tools import __version__
from agent_tools.cli.hosts import is_loopback
from agent_tools.cli.printing import CommandError
from agent_tools.core.errors import ToolError
from agent_tools.core.text.reading import read_bytes, read_text
from agent_tools.core.text.writing import verbatim, write
from agent_tools.core.values import equal
from agent_tools.tools.catalog import TOOLS, Tools
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport.mcp.protocol import LEGACY_VERSIONS
from agent_tools.transport.messages import JSON_TYPE
from agent_tools.transport.routes import MCP_FUNCTION, MCP_PATH, ROUTES, Route, routes

Signer: TypeAlias = Callable[[str, bytes], Mapping[str, str]]
"""A function from a POST's URL and body to the headers that say who is calling."""

_KEY_VARIABLE = "AGENT_TOOLS_KEY"
_HEADERS = {
    "Content-Type": JSON_TYPE,
    "Accept": f"{JSON_TYPE}, text/event-stream",
    "MCP-Protocol-Version": LEGACY_VERSIONS[0],
}
_TIMEOUT_SECONDS = 35
_ATTEMPTS_WHEN_THROTTLED = 5
_ADVICE = {
    401: f"is a valid key or token in {_KEY_VARIABLE}?",
    403: "is the key, the token's scope or the IAM policy right? IAM auth needs --iam",
    404: "is this the deployment's own URL, with no path added?",
    429: "the deployment's rate limit is used up",
    500: "see the deployment's logs",
}


def run(options: Namespace) -> int:
    url = _base_url(options.url)
    signer = _signer(url, options.iam)
    tools = _listed_tools(url, signer)
    if tools != TOOLS:
        print(f"This deployment offers only {', '.join(tool.name for tool in tools)}.")
    total = failed = 0
    for name, failure in _checks(url, tools, signer):
        print(f"FAIL  {name}: {failure}" if failure else f"ok    {name}")
        total += 1
        failed += bool(failure)
    if failed:
        print(f"{failed} of {total} checks failed.")
        return 1
    caveat = "" if signer else " No key was sent: anyone who can reach this URL can call it."
    print(f"All {total} checks passed.{caveat}")
    return 0


def _listed_tools(url: str, signer: Signer | None) -> Tools:
    """Returns the tools that /mcp lists. If it lists none, all are checked, to find out why."""
    _, body = _post(url + MCP_PATH, _rpc("tools/list"), signer)
    try:
        names = [tool["name"] for tool in json.loads(body)["result"]["tools"]]
    except (ValueError, LookupError, TypeError):
        names = []
    return tuple(tool for tool in TOOLS if tool.name in names) or TOOLS


def _checks(url: str, tools: Tools, signer: Signer | None) -> Iterator[tuple[str, str | None]]:
    """Yields each check's name and its failure, if any.

    A failure is told in our own words, since a reply may echo the credentials.
    """

    def call(route: Route, tool: Tool, signer: Signer | None) -> tuple[int, bytes]:
        body = tool.example.encode()
        if route.function == MCP_FUNCTION:
            body = _rpc("tools/call", name=tool.name, arguments=verbatim(body))
        return _post(url + route.path, body, signer)

    def admits_strangers(route: Route) -> str | None:
        for stranger, impostor in ("no key", None), ("a wrong key", _bearer("not-the-key")):
            status, _ = call(route, route.tools[0], impostor)
            if status not in (401, 403):
                return f"a call with {stranger} got HTTP {status}, not 401 or 403"
        return None

    for route in routes(tools):
        for tool in route.tools:
            failure = _wrong_reply(route, tool, *call(route, tool, signer))
            yield f"{route.path} runs {tool.name}", failure
        if signer:
            yield f"{route.path} refuses strangers", admits_strangers(route)
    for route in ROUTES:
        if set(route.tools).isdisjoint(tools):
            status, _ = call(route, route.tools[0], signer)
            failure = f"HTTP {status}, not 404, though {MCP_PATH} does not list its tool"
            yield f"{route.path} is absent", None if status == 404 else failure


def _wrong_reply(route: Route, tool: Tool, status: int, body: bytes) -> str | None:
    if status != 200:
        return f"HTTP {status}" + (f" ({_ADVICE[status]})" if status in _ADVICE else "")
    try:
        result: Any = read_bytes(body, "The reply").value
        if route.function == MCP_FUNCTION:
            result = result["result"]["structuredContent"]
    except (ToolError, LookupError, TypeError):
        return "the reply is not a tool's result"
    if equal(result, read_text(tool.example_result, "The expected result").value):
        return None
    return f"the result differs from what version {__version__} gives"


def _rpc(method: str, **params: object) -> bytes:
    return write({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def _post(url: str, body: bytes, signer: Signer | None) -> tuple[int, bytes]:
    # The opener is built by hand, since urlopen would follow a redirect and take the key along.
    opener = OpenerDirector()
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler())
    if not _is_local(url):
        opener.add_handler(ProxyHandler())
    request = Request(url, body, {**_HEADERS, **(signer(url, body) if signer else {})})
    try:
        for pause in range(_ATTEMPTS_WHEN_THROTTLED):
            time.sleep(pause)
            with opener.open(request, timeout=_TIMEOUT_SECONDS) as reply:
                status, content = reply.status, reply.read()
            if status != 429:
                break
    except (OSError, UnicodeError) as error:
        raise CommandError(f"cannot reach {url}: {getattr(error, 'reason', error)}") from None
    except HTTPException:
        raise CommandError(f"{url} did not give a whole HTTP reply") from None
    return status, content


def _base_url(given: str) -> str:
    try:
        url = urlsplit(given)
        valid = url.hostname and url.port != 0 and re.fullmatch(r"https?://[\w.:/$%~\[\]-]+", given)
    except ValueError:
        valid = False
    if not valid:
        raise CommandError("URL must be like https://host or http://127.0.0.1:8000")
    return given.rstrip("/")


def _is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")


def _signer(url: str, uses_iam: bool) -> Signer | None:
    key = os.environ.get(_KEY_VARIABLE, "").strip()
    if not key and not uses_iam:
        return None
    if not url.startswith("https:") and not _is_local(url):
        raise CommandError("credentials are sent only over https, or to this machine")
    if uses_iam:
        return _iam_signer(url)
    is_whole_secret = re.fullmatch(r'\{\s*".*"\s*\}', key)
    if is_whole_secret or not (key.isascii() and key.isprintable()):
        raise CommandError(f"{_KEY_VARIABLE} must hold just one key or token, in printable ASCII")
    return _bearer(key)


def _bearer(key: str) -> Signer:
    return lambda url, body: {"Authorization": f"Bearer {key}"}


def _iam_signer(url: str) -> Signer:
    try:
        from boto3 import Session
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.exceptions import BotoCoreError, ClientError
    except ImportError:
        advice = "pip install boto3, or with pipx: pipx inject agent-tools boto3"
        raise CommandError(f"--iam needs boto3: {advice}") from None
    try:
        session = Session()
        found = session.get_credentials()
        credentials = found and found.get_frozen_credentials()
    except (BotoCoreError, ClientError) as error:
        raise CommandError(f"cannot load AWS credentials: {error}") from None
    if not credentials:
        raise CommandError("--iam found no AWS credentials: sign in, or set AWS_PROFILE")
    in_host = re.search(r"\.execute-api\.([a-z0-9-]+)\.", urlsplit(url).netloc)
    region = in_host[1] if in_host else session.region_name
    if not region:
        raise CommandError("--iam cannot tell the region from this URL: set AWS_DEFAULT_REGION")

    def sign(url: str, body: bytes) -> Mapping[str, str]:
        request = AWSRequest("POST", url, data=body)
        SigV4Auth(credentials, "execute-api", region).add_auth(request)
        return dict(request.headers)

    return sign
