"""What the index and the tools' pages say. tests/e2e/browser has what they do."""

import json
import re
import subprocess
from html import unescape
from unittest.mock import ANY

import pytest

from agent_tools.pages.deployment import AUTH_VARIABLE, JWT_ISSUER_VARIABLE
from agent_tools.pages.forms import form_of
from agent_tools.transport.routes import call_path, mcp_path, page_path
from tests.support.handlers import HOST, TOOL, invoke
from tests.support.mcp_requests import request

MERGE = TOOL["merge_json"]
ORIGIN = f"https://{HOST}"
PAGES = ["/", *map(page_path, TOOL.values())]
each_tool = pytest.mark.parametrize("tool", TOOL.values(), ids=TOOL)


def get(path, **headers):
    reply = invoke("pages", path, method="GET", headers=headers)
    assert reply["statusCode"] == 200, path
    return reply


def html_of(path, **headers):
    return get(path, **headers)["body"]


def text_of(html, element_id):
    return unescape(re.search(rf'<(\w+) id="{element_id}"[^>]*>(.*?)</\1>', html, re.S)[2])


def mcp_server(html):
    (server,) = json.loads(text_of(html, "mcp-config"))["mcpServers"].values()
    return server


def curl_words(html, **variables):
    """The arguments that a shell would hand to curl."""
    script = 'curl() { printf "%s\\0" "$@"; }\n' + text_of(html, "curl")
    return subprocess.check_output(["/bin/sh", "-c", script], env=variables).decode().split("\0")


def test_the_index_links_every_tool_and_connects_to_all():
    html = html_of("/")
    for tool in TOOL.values():
        assert f'<a href="{page_path(tool)}">{tool.title}</a>' in html
    assert mcp_server(html) == {"type": "http", "url": f"{ORIGIN}/mcp"}


@each_tool
def test_a_page_holds_the_config_example_and_command(tool):
    html = html_of(page_path(tool))
    assert html == html_of(page_path(tool) + "/")
    assert "Connect with MCP" in html
    assert mcp_server(html) == {"type": "http", "url": ORIGIN + mcp_path(tool)}
    assert text_of(html, "arguments") == (form_of(tool).example or tool.example)
    assert {ORIGIN + call_path(tool), tool.example} <= set(curl_words(html))
    assert 'id="credential"' not in html


@each_tool
def test_a_page_holds_the_definition_that_mcp_lists(tool):
    message = request("tools/list")
    listing = json.loads(invoke("mcp_adapter", mcp_path(tool), message)["body"])["result"]
    assert [json.loads(text_of(html_of(page_path(tool)), "definition"))] == listing["tools"]


@each_tool
def test_a_page_holds_the_rules_with_their_links(tool):
    rules = text_of(html_of(page_path(tool)), "rules")
    for note in tool.notes:
        assert note in re.sub("</?a[^>]*>", "", rules)
    assert re.findall('href="(.*?)"', rules) == re.findall(r"https://\S+", " ".join(tool.notes))


@pytest.mark.parametrize(("auth", "credential"), [("key", "key"), ("jwt", "token")])
def test_a_bearer_credential_is_asked_for_everywhere(auth, credential, monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, auth)
    monkeypatch.setenv(JWT_ISSUER_VARIABLE, "https://issuer.example.test")
    html = html_of(page_path(MERGE))
    for page in (html, html_of("/")):
        assert mcp_server(page)["headers"] == {"Authorization": "Bearer ${AGENT_TOOLS_KEY}"}
        assert f"Bearer YOUR_{credential.upper()}" in text_of(page, "mcp-config-2")
    assert "Authorization: Bearer abc" in curl_words(html, AGENT_TOOLS_KEY="abc")
    assert f'<label for="credential">Your {credential}</label>' in html
    assert ("issuer.example.test" in html) == (auth == "jwt")


def test_under_iam_the_snippets_sign_for_this_region(monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, "iam")
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    html = html_of(page_path(MERGE))
    assert "aws:amz:eu-west-1:execute-api" in curl_words(html)
    assert "-HX-Amz-Security-Token: abc" in curl_words(html, AWS_SESSION_TOKEN="abc")
    assert "Security-Token" not in "".join(curl_words(html))
    assert mcp_server(html)["args"][1:] == [
        ORIGIN + mcp_path(MERGE),
        *("--service", "execute-api", "--region", "eu-west-1"),
    ]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_needs_only_its_own_files(path):
    reply = get(path)
    assert reply["headers"]["content-type"] == "text/html; charset=utf-8"
    policy = dict(r.split(" ", 1) for r in reply["headers"]["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    assert not re.search(r"<style|<script(?![^>]* src=)|<[^>]* (style|on\w+)=", reply["body"])
    files = re.findall(r'<(?:script|link|img)[^>]* (?:src|href)="(.*?)"', reply["body"])
    assert len(files) == 3
    for file in files:
        assert not re.search(r"^@?import\b", get(file)["body"], re.MULTILINE)


def test_the_host_header_stays_text():
    host = "x'\"</pre><script>$(id);`id` {{7*7}}\r\nset-cookie: a"
    reply = get(page_path(MERGE), host=host)
    html = reply["body"]
    assert re.findall("<[^>]*>", html) == re.findall("<[^>]*>", html_of(page_path(MERGE)))
    assert reply["headers"] == get(page_path(MERGE))["headers"] | {"etag": ANY}
    assert mcp_server(html)["url"] == f"https://{host}{mcp_path(MERGE)}"
    assert curl_words(html)[1] == f"https://{host}{call_path(MERGE)}"


def test_an_asset_is_sent_again_only_if_it_has_changed():
    tag, other = (get(f"/assets/{name}")["headers"]["etag"] for name in ("page.css", "copy.js"))
    for cached in (tag, f"{other}, W/{tag}"):
        reply = invoke("pages", "/assets/page.css", method="GET", headers={"if-none-match": cached})
        assert (reply["statusCode"], reply["body"], reply["headers"]["etag"]) == (304, "", tag)
    assert html_of("/assets/page.css", **{"if-none-match": other})
