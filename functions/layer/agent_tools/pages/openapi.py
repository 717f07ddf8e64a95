"""The OpenAPI 3.1 description of the plain HTTP calls.

The MCP endpoints stay out: they describe themselves, and an importer would take them for tools.
"""

from collections import defaultdict
from typing import Final

from agent_tools import __version__
from agent_tools.core.errors import MAX_DETAILS, MAX_MESSAGE, ErrorCode, invalid_argument
from agent_tools.core.limits import MAX_DEPTH, MAX_REQUEST_BYTES, SERVICE_LIMITS
from agent_tools.core.text.reading import read_text
from agent_tools.pages.deployment import Auth, Deployment
from agent_tools.tools.shared.arguments import CLOCK_SCHEMA
from agent_tools.tools.shared.schemas import Schema, with_any_json_unspelled
from agent_tools.tools.shared.tool import Tool
from agent_tools.transport.mcp.listing import definition
from agent_tools.transport.messages import JSON_TYPE, STATUS
from agent_tools.transport.routes import MCP_PATH, call_path, page_path

_ERRORS_OF_EVERY_TOOL: Final[dict[ErrorCode, str]] = {
    "invalid_json": "The body, or a json_text document, is not JSON.",
    "request_too_large": f"The body is over {MAX_REQUEST_BYTES:,} bytes.",
    "too_deep": f"A document nests over {MAX_DEPTH} levels.",
    "invalid_arguments": "An argument is missing, unknown or wrong; details says which.",
    "result_too_large": f"The reply would pass {SERVICE_LIMITS.reply_bytes:,} bytes.",
    "internal_error": "A bug. Please report it, with request_id.",
}
_ERRORS_OF_THE_GATEWAY: Final = {
    403: "The caller is not allowed in.",
    413: "The body is too large to pass on.",
    429: "Too many requests. Try again shortly.",
    500: "A function failed to answer.",
    503: "A function is busy or timed out.",
}
_NO_CREDENTIAL: Final = {401: "The key or token is missing or invalid."}


def _object(required: Schema, **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, "required": list(required)}


_MESSAGE: Final = {"type": "string", "maxLength": MAX_MESSAGE}
_ERROR: Final = _object(
    {"code": {"type": "string", "enum": list(STATUS)}, "message": _MESSAGE},
    details={
        "description": "With invalid_arguments: each path is a pointer into the arguments.",
        "type": "array",
        "items": _object({"path": {"type": "string"}, "message": _MESSAGE}),
        "maxItems": MAX_DETAILS,
    },
    clock={
        "description": "With missing_ancestor: the clock of the version to send along.",
        **CLOCK_SCHEMA,
    },
    request_id={
        "description": "With internal_error: finds the call in the logs.",
        "type": "string",
    },
)
_ERROR_SCHEMAS: Final = {
    "ToolError": {
        **_object({"error": _ERROR}),
        "examples": [invalid_argument("/left", "Missing, but required.").as_json()],
    },
    "GatewayError": _object({"message": {"type": "string"}}),
}
_HEALTH: Final = _object(
    {"status": {"type": "string", "enum": ["ok"]}, "version": {"type": "string"}}
)


def document(deployment: Deployment) -> dict[str, object]:
    schemes = _security_schemes(deployment)
    # API Gateway takes a token that has any one of the scopes.
    scope_choices = [[scope] for scope in deployment.jwt_scopes] or [[]]
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Agent Tools",
            "version": __version__,
            "description": "Stateless JSON tools for AI agents that share state. Documents are "
            f"never stored or logged. The same tools speak MCP at POST {MCP_PATH}.",
        },
        "servers": [{"url": deployment.origin}],
        "security": [{name: scopes} for name in schemes for scopes in scope_choices],
        "paths": {
            **{
                call_path(tool): {"post": _operation(tool, deployment)} for tool in deployment.tools
            },
            "/health": {
                "get": {
                    "operationId": "health",
                    "summary": "Liveness and version",
                    "security": [],
                    "responses": {"200": _response("It is up.", {"schema": _HEALTH})},
                }
            },
        },
        "components": {"schemas": _ERROR_SCHEMAS, "securitySchemes": schemes},
    }


def _operation(tool: Tool, deployment: Deployment) -> dict[str, object]:
    arguments = _content(definition(tool)["inputSchema"], tool.example)
    result = _content(definition(tool)["outputSchema"], tool.example_result)
    return {
        "operationId": tool.name,
        "summary": tool.title,
        "description": "\n\n".join([tool.description, *tool.notes]),
        "externalDocs": {"url": deployment.origin + page_path(tool)},
        "requestBody": {"required": True, "content": {JSON_TYPE: arguments}},
        "responses": {"200": _response("The result.", result), **_failures(tool, deployment)},
    }


def _content(schema: Schema, example: str) -> dict[str, object]:
    return {
        "schema": with_any_json_unspelled(schema),
        "example": read_text(example, "The example").value,
    }


def _response(description: str, content: dict[str, object]) -> dict[str, object]:
    return {"description": description, "content": {JSON_TYPE: content}}


def _failures(tool: Tool, deployment: Deployment) -> dict[str, object]:
    """A response for each status with which the tool or the gateway can refuse a call."""
    own = dict.fromkeys(tool.errors, "See this tool's description.")
    gateway = _ERRORS_OF_THE_GATEWAY | (_NO_CREDENTIAL if deployment.auth.credential else {})
    schema_names: defaultdict[int, dict[str, str]] = defaultdict(dict)  # by status, then by cause
    for code, meaning in (_ERRORS_OF_EVERY_TOOL | own).items():
        schema_names[STATUS[code]][f"`{code}`: {meaning}"] = "ToolError"
    for status, meaning in gateway.items():
        schema_names[status][f"Gateway: {meaning}"] = "GatewayError"
    return {
        str(status): _response("\n\n".join(causes), {"schema": _any_of(set(causes.values()))})
        for status, causes in sorted(schema_names.items())
    }


def _any_of(names: set[str]) -> Schema:
    schemas = [{"$ref": f"#/components/schemas/{name}"} for name in sorted(names)]
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


def _security_schemes(deployment: Deployment) -> dict[str, object]:
    bearer = {"type": "http", "scheme": "bearer"}
    match deployment.auth:
        case Auth.KEY:
            return {"key": {**bearer, "description": "One of this deployment's keys."}}
        case Auth.JWT:
            description = f"An access token from {deployment.jwt_issuer}"
            return {"jwt": {**bearer, "bearerFormat": "JWT", "description": description}}
        case Auth.IAM:
            return {
                "iam": {
                    "type": "apiKey",
                    "in": "header",
                    "name": "Authorization",
                    "description": "AWS Signature Version 4, for the service execute-api.",
                    "x-amazon-apigateway-authtype": "awsSigv4",
                }
            }
        case Auth.NONE:
            return {}
