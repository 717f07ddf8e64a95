"""What the handlers serve when the stack deploys only some tools, or has a custom domain."""

import json
import re
from runpy import run_path

import pytest

from agent_tools.pages.deployment import AUTH_VARIABLE, JWT_ISSUER_VARIABLE
from agent_tools.tools.catalog import TOOLS_VARIABLE, tools_named
from agent_tools.transport.messages import DOMAIN_VARIABLE
from tests.support.handlers import CONTEXT, HOST, TOOL, event
from tests.support.mcp_requests import request

METADATA = "/.well-known/oauth-protected-resource"
DOMAIN = "tools.example.test"


@pytest.fixture(autouse=True)
def _two_tools_behind_jwt(monkeypatch):
    monkeypatch.setenv(TOOLS_VARIABLE, "diff_json,merge_json")
    monkeypatch.setenv(AUTH_VARIABLE, "jwt")
    monkeypatch.setenv(JWT_ISSUER_VARIABLE, "https://issuer.example.test")


@pytest.fixture
def send(pytestconfig):
    """Starts the function afresh, since it reads its tools as it starts."""

    def to_new_instance(function, *args, **kwargs):
        module = run_path(pytestconfig.rootpath / "functions" / function / "handler.py")
        return module["handler"](event(*args, **kwargs), CONTEXT)

    return to_new_instance


def test_mcp_lists_and_runs_only_the_deployed_tools(send):
    listing = json.loads(send("mcp_adapter", "/mcp", request("tools/list"))["body"])["result"]
    assert [tool["name"] for tool in listing["tools"]] == ["merge_json", "diff_json"]

    absent = TOOL["apply_json_patch"]
    call = request("tools/call", {"name": absent.name, "arguments": json.loads(absent.example)})
    assert json.loads(send("mcp_adapter", "/mcp", call)["body"])["error"]["code"] == -32602
    assert send("mcp_adapter", f"/sites/{absent.site}/mcp", call)["statusCode"] == 404


def test_the_index_and_openapi_name_only_the_deployed_tools(send):
    for path in ("/", "/openapi.json"):
        body = send("pages", path, method="GET")["body"]
        assert set(re.findall(r"/sites/([\w-]+)", body)) == {"agent-json-merge", "agent-json-diff"}


@pytest.mark.parametrize("path", ["/sites/{}", "/sites/{}/call", METADATA + "/sites/{}/mcp"])
def test_a_tool_that_is_not_deployed_has_no_paths(send, path):
    def status(name):
        return send("pages", path.format(TOOL[name].site), method="GET")["statusCode"]

    assert status("apply_json_patch") == 404
    assert status("diff_json") in (200, 405)


@pytest.mark.parametrize(
    ("names", "problem"), [([], "no tool is named"), (["diff_json", "merge"], "no tool 'merge'")]
)
def test_a_bad_choice_of_tools_lists_the_names(names, problem):
    with pytest.raises(ValueError, match=f"{problem}: choose from merge_json, "):
        tools_named(names)


@pytest.mark.parametrize("path", ["/", "/sites/agent-json-diff", "/openapi.json", METADATA])
def test_a_custom_domain_is_the_only_address_that_is_shown(send, monkeypatch, path):
    monkeypatch.setenv(DOMAIN_VARIABLE, DOMAIN)
    body = send("pages", path, method="GET")["body"]
    assert f"https://{DOMAIN}" in body
    assert HOST not in body


@pytest.mark.parametrize(
    ("origin", "status"),
    [(f"https://{DOMAIN}", 200), (f"https://{HOST}", 200), (f"http://{DOMAIN}", 403)],
)
def test_pages_on_the_custom_domain_and_the_first_url_may_call(send, monkeypatch, origin, status):
    monkeypatch.setenv(DOMAIN_VARIABLE, DOMAIN)
    reply = send("mcp_adapter", "/mcp", request("ping"), headers={"origin": origin})
    assert reply["statusCode"] == status
