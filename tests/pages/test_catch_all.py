"""The open catch-all: health, assets, OAuth metadata, preflight, and everything it refuses."""

import json

import pytest

from agent_tools import __version__
from agent_tools.pages.deployment import (
    AUTH_VARIABLE,
    JWT_ISSUER_VARIABLE,
    JWT_SCOPES_VARIABLE,
    PAGES_CLOSED_VARIABLE,
)
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport.routes import ROUTES
from tests.support.handlers import HOST, TOOL, invoke
from tests.support.mcp_requests import request

POST_PATHS = [route.path for route in ROUTES]
GET_PATHS = ["/", "/health", "/openapi.json", "/sites/agent-json-merge", "/assets/page.css"]
METADATA = "/.well-known/oauth-protected-resource"
BROWSER = {"accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
ISSUER = "https://issuer.example.test/pool"


def send(method, path, body=None):
    return invoke("pages", path, body, method)


def refusal(reply):
    return reply["statusCode"], json.loads(reply["body"])["error"]["code"]


@pytest.fixture
def jwt(monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, "jwt")
    monkeypatch.setenv(JWT_ISSUER_VARIABLE, ISSUER)
    monkeypatch.setenv(JWT_SCOPES_VARIABLE, "tools/call tools/admin")


@pytest.fixture
def closed(monkeypatch):
    monkeypatch.setenv(PAGES_CLOSED_VARIABLE, "true")


def test_health_gives_the_version():
    reply = send("GET", "/health")
    assert reply["headers"]["content-type"] == "application/json"
    assert json.loads(reply["body"]) == {"status": "ok", "version": __version__}


@pytest.mark.parametrize("path", GET_PATHS)
def test_a_public_path_is_only_read(path):
    assert send("GET", path)["statusCode"] == send("HEAD", path)["statusCode"] == 200
    for method in ("POST", "PUT", "DELETE"):
        reply = send(method, path)
        assert refusal(reply) == (405, "method_not_allowed")
        assert reply["headers"]["allow"] == "GET, HEAD"


@pytest.mark.parametrize("path", POST_PATHS)
def test_a_tool_path_takes_only_post(path):
    for method in ("GET", "HEAD", "PUT", "DELETE"):
        reply = send(method, path)
        assert refusal(reply) == (405, "method_not_allowed")
        assert reply["headers"]["allow"] == "POST"


@pytest.mark.parametrize("path", POST_PATHS)
def test_a_browser_is_told_what_a_tool_path_is_for(path):
    reply = invoke("pages", path, method="GET", headers=BROWSER)
    assert refusal(reply) == (405, "method_not_allowed")
    assert ("give this URL to an MCP client" in reply["body"]) == path.endswith("/mcp")
    assert ("send the arguments" in reply["body"]) == path.endswith("/call")


@pytest.mark.parametrize("path", [*POST_PATHS, "/openapi.json"])
def test_preflight_succeeds_and_leaves_cors_to_the_gateway(path):
    reply = send("OPTIONS", path)
    assert (reply["statusCode"], reply["body"], list(reply["headers"])) == (204, "", ["allow"])


@pytest.mark.parametrize(
    "path",
    [
        "/sites",
        "/sites/unknown",
        "/sites/unknown/call",
        "/assets",
        "/assets/",
        "/assets/unknown.js",
        "/assets/../public.py",
        "/assets/%2e%2e/templates/base.html",
        "/.well-known/openid-configuration",
        METADATA,
        f"{METADATA}/mcp",
    ],
)
@pytest.mark.parametrize("method", ["GET", "POST", "OPTIONS"])
def test_anything_else_is_not_found(method, path):
    assert refusal(send(method, path)) == (404, "not_found")


def test_only_a_browser_gets_a_page_for_an_unknown_path():
    page = invoke("pages", "/unknown", method="GET", headers=BROWSER)
    assert page["statusCode"] == 404
    assert send("GET", "/")["headers"].keys() - page["headers"].keys() == {"etag"}
    assert '<a href="/">' in page["body"]
    for method, headers in (("GET", {"accept": "*/*"}), ("POST", BROWSER)):
        reply = invoke("pages", "/unknown", method=method, headers=headers)
        assert refusal(reply) == (404, "not_found")


def test_a_final_slash_is_named_as_the_cause():
    reply = send("POST", "/mcp/")
    assert refusal(reply) == (404, "not_found")
    assert "Drop the final slash: POST to /mcp." in reply["body"]


def test_it_never_runs_a_tool(monkeypatch):
    ran = []
    monkeypatch.setattr(Tool, "call", lambda tool, *_: ran.append(tool.name) or {})
    arguments = json.loads(TOOL["merge_json"].example)
    message = request("tools/call", {"name": "merge_json", "arguments": arguments})
    for path in POST_PATHS:
        body = message if path.endswith("/mcp") else arguments
        for spelling in (path, f"{path}/", f"/{path}", path.upper(), f"/assets/..{path}"):
            assert send("POST", spelling, body)["statusCode"] in (404, 405)
    for path in GET_PATHS:
        send("GET", path, arguments)
    assert ran == []

    invoke("mcp_adapter", "/mcp", message)
    assert ran == ["merge_json"]


@pytest.mark.parametrize(
    ("name", "media_type"),
    [("page.css", "text/css"), ("try-it.js", "text/javascript"), ("icon.svg", "image/svg+xml")],
)
def test_an_asset_has_its_own_type(name, media_type):
    headers = send("GET", f"/assets/{name}")["headers"]
    assert headers["content-type"] == f"{media_type}; charset=utf-8"
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.usefixtures("jwt")
@pytest.mark.parametrize("path", ["", *POST_PATHS])
def test_with_jwt_each_endpoint_names_its_issuer(path):
    assert json.loads(send("GET", METADATA + path)["body"]) == {
        "resource": f"https://{HOST}{path}",
        "resource_name": "Agent Tools",
        "resource_documentation": f"https://{HOST}/",
        "authorization_servers": [ISSUER],
        "bearer_methods_supported": ["header"],
        "scopes_supported": ["tools/call", "tools/admin"],
    }


@pytest.mark.usefixtures("jwt")
def test_metadata_leaves_out_what_does_not_exist(monkeypatch):
    monkeypatch.setenv(JWT_SCOPES_VARIABLE, "")
    assert "scopes_supported" not in json.loads(send("GET", METADATA)["body"])
    assert refusal(send("GET", f"{METADATA}/sites/unknown/mcp")) == (404, "not_found")


def test_an_unknown_auth_mode_is_not_taken_for_none(monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, "keys")
    assert refusal(send("GET", "/")) == (500, "internal_error")


@pytest.mark.usefixtures("closed")
@pytest.mark.parametrize("path", [*sorted({*GET_PATHS} - {"/health"}), "/unknown", METADATA])
@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "OPTIONS"])
def test_closed_pages_are_not_found_even_by_a_browser(method, path):
    reply = invoke("pages", path, method=method, headers=BROWSER)
    assert refusal(reply) == (404, "not_found")
    assert "serves no pages" in reply["body"]


@pytest.mark.usefixtures("closed", "jwt")
def test_closing_the_pages_leaves_what_clients_need():
    assert send("GET", "/health")["statusCode"] == 200
    assert send("GET", "/mcp")["statusCode"] == 405
    assert send("OPTIONS", "/mcp")["statusCode"] == 204
    metadata = json.loads(send("GET", f"{METADATA}/mcp")["body"])
    assert metadata["authorization_servers"] == [ISSUER]
    assert "resource_documentation" not in metadata
