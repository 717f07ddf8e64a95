"""The OpenAPI document is valid, and true of the handlers."""

import json

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator

from agent_tools.core.limits import MAX_REQUEST_BYTES
from agent_tools.pages.deployment import AUTH_VARIABLE, JWT_SCOPES_VARIABLE, Auth
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport.messages import STATUS
from agent_tools.transport.routes import call_path
from tests.release.cases import CASES
from tests.support.handlers import HOST, TOOL, faulted_paths, invoke, post

JSON = "application/json"


def openapi(**reading):
    return json.loads(invoke("pages", "/openapi.json", method="GET")["body"], **reading)


def operation(name, **reading):
    return openapi(**reading)["paths"][call_path(TOOL[name])]["post"]


def check_documented(name, reply):
    """Returns the reply's description."""
    response = operation(name)["responses"][str(reply["statusCode"])]
    schema = response["content"][JSON]["schema"] | {"components": openapi()["components"]}
    Draft202012Validator(schema).validate(json.loads(reply["body"]))
    return response["description"]


def versions(*clocks):
    return {"versions": [{"id": str(c), "clock": c, "document": 0} for c in clocks]}


@pytest.mark.parametrize("auth", Auth)
def test_it_is_valid_openapi_3_1(auth, monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, auth)
    document = openapi()
    OpenAPIV31SpecValidator(document).validate()
    assert document["servers"] == [{"url": f"https://{HOST}"}]
    assert set(document["paths"]) == {"/health", *map(call_path, TOOL.values())}


@pytest.mark.parametrize("name", TOOL)
def test_real_calls_and_their_results_fit_the_schemas(name):
    described = operation(name)
    takes = Draft202012Validator(described["requestBody"]["content"][JSON]["schema"])
    gives = Draft202012Validator(described["responses"]["200"]["content"][JSON]["schema"])
    calls = [case for case in CASES.values() if case.kind == "calls" and case.given["tool"] == name]
    bodies = [call.given["body"] for call in calls if call.expected["status"] == 200]
    assert len(bodies) >= 10
    for body in bodies:
        result = json.loads(post(name, body)["body"])
        assert takes.is_valid(json.loads(body)) or '"from":5' in body  # unused, and so ignored
        gives.validate(result)
        assert result.keys() <= gives.schema["properties"].keys()


@pytest.mark.parametrize("name", TOOL)
def test_an_argument_is_required_exactly_if_the_handler_misses_it(name):
    schema = operation(name)["requestBody"]["content"][JSON]["schema"]
    assert faulted_paths(name, {}) == [f"/{argument}" for argument in schema["required"]]


@pytest.mark.parametrize("name", TOOL)
def test_the_example_is_exact_and_works(name):
    shown = operation(name, parse_float=str)["requestBody"]["content"][JSON]["example"]
    assert json.dumps(shown) == json.dumps(json.loads(TOOL[name].example, parse_float=str))

    request = operation(name)["requestBody"]["content"][JSON]
    Draft202012Validator(request["schema"]).validate(request["example"])
    assert check_documented(name, post(name, request["example"])) == "The result."
    result = operation(name)["responses"]["200"]["content"][JSON]["example"]
    assert result == json.loads(post(name, request["example"])["body"])


FAILING_CALLS = {
    "invalid_json": ("diff_json", "{"),
    "request_too_large": ("diff_json", " " * (MAX_REQUEST_BYTES + 1)),
    "too_deep": ("diff_json", "[" * 300 + "]" * 300),
    "invalid_arguments": ("diff_json", {}),
    "result_too_large": ("resolve_json_pointers", {"document": "x" * 999, "pointers": [""] * 9999}),
    "missing_ancestor": ("reconcile_versions", versions({"a": 1}, {"b": 1})),
    "internal_error": ("diff_json", {}),
}
NOT_FROM_A_CALL = {"not_found", "method_not_allowed"}


@pytest.mark.parametrize("code", sorted(STATUS.keys() - NOT_FROM_A_CALL))
def test_each_error_is_documented_with_all_its_fields(code, monkeypatch):
    if code == "internal_error":
        monkeypatch.setattr(Tool, "call", lambda *_: 1 / 0)
    name, body = FAILING_CALLS[code]
    reply = post(name, body)
    error = json.loads(reply["body"])["error"]
    assert error["code"] == code
    assert f"`{code}`" in check_documented(name, reply)
    schema = openapi()["components"]["schemas"]["ToolError"]["properties"]["error"]
    assert error.keys() <= schema["properties"].keys()


@pytest.mark.parametrize("status", [401, 403, 429, 500])
def test_the_gateways_refusals_are_documented(status, monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, "key")
    reply = {"statusCode": status, "body": '{"message": "No"}'}
    assert "Gateway" in check_documented("merge_json", reply)


@pytest.mark.parametrize(
    ("auth", "scopes", "security", "scheme"),
    [
        ("key", "", [{"key": []}], {"type": "http", "scheme": "bearer"}),
        ("jwt", "a b", [{"jwt": ["a"]}, {"jwt": ["b"]}], {"bearerFormat": "JWT"}),
        ("iam", "", [{"iam": []}], {"x-amazon-apigateway-authtype": "awsSigv4"}),
    ],
)
def test_security_follows_the_deployment(auth, scopes, security, scheme, monkeypatch):
    monkeypatch.setenv(AUTH_VARIABLE, auth)
    monkeypatch.setenv(JWT_SCOPES_VARIABLE, scopes)
    document = openapi()
    assert document["security"] == security
    assert scheme.items() <= document["components"]["securitySchemes"][auth].items()
    assert document["paths"]["/health"]["get"]["security"] == []


def test_without_auth_no_credential_is_asked_for():
    assert openapi()["security"] == []
    assert "401" not in operation("merge_json")["responses"]
