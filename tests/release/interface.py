"""Describes what programs rely on in the installed checkout, with none of its wording."""

import json
from functools import partial
from inspect import isfunction, signature

import agent_tools
from agent_tools.cli.parser import build_parser
from tests.release.cases import CORRECTED, RECORDED
from tests.release.comparison import interface_breaks
from tests.release.running import SITES, ask_on_stdio, call_mcp, request, synthesize

MARKS = CORRECTED / "interface"
"""Each file has a `reason`, and for each part the `differences` that this reason allows."""

_WORDING = {"description", "summary", "title", "example", "examples", "info", "externalDocs"}

_EVERY_SETTING = {
    "stack_name": "Other",
    "auth": "jwt",
    "jwt_issuer": "https://login.example.test/",
    "jwt_audiences": ["first", "second"],
    "jwt_scopes": ["tools/call"],
    "architecture": "x86_64",
    "memory_mb": 2048,
    "rate_limit": 2.5,
    "burst_limit": 7,
    "log_retention_days": 731,
    "allowed_origins": ["https://app.example.test"],
    "alarm_email": "alarms@example.test",
}

_PLATFORM_SETTINGS = {
    "tools": ["merge_json", "diff_json"],
    "keys_secret_arn": "arn:aws:secretsmanager:us-east-1:123456789012:secret:ours-AbCdEf",
    "domain_name": "tools.example.test",
    "certificate_arn": "arn:aws:acm:us-east-1:123456789012:certificate/abc",
    "hosted_zone_id": "Z0123456789ABC",
    "alarm_topic_arn": "arn:aws:sns:us-east-1:123456789012:alarms",
    "tags": {"team": "agents"},
    "permissions_boundary": "arn:aws:iam::123456789012:policy/Boundary",
}

# These must keep their logical ids. A change to one of the names, or to how the secret is
# generated, would replace the resource or its keys all the same.
_LASTING = {
    "AWS::SecretsManager::Secret": ("Name", "GenerateSecretString", "SecretString"),
    "AWS::ApiGatewayV2::Api": ("ProtocolType",),
    "AWS::ApiGatewayV2::Stage": ("ApiId", "StageName", "DefaultRouteSettings"),
    "AWS::Logs::LogGroup": ("LogGroupName", "RetentionInDays"),
    "AWS::ApiGatewayV2::DomainName": ("DomainName", "DomainNameConfigurations"),
    "AWS::Route53::RecordSet": ("Name", "Type", "HostedZoneId"),
}


def tools():
    listed = json.loads(call_mcp("tools/list"))["result"]["tools"]
    return {tool["name"]: _without_wording(tool) for tool in listed}


def file_tools():
    listed, _ = ask_on_stdio("tools/list", {}, {})
    on_files = [tool for tool in listed["tools"] if tool["name"] not in SITES]
    return {tool["name"]: _without_wording(tool) for tool in on_files}


def functions():
    """Each public name. Those of functions have the arguments that may come by position."""
    named = {name: getattr(agent_tools, name) for name in agent_tools.__all__}
    return {name: _positional(each) if isfunction(each) else None for name, each in named.items()}


def _positional(function):
    parameters = signature(function).parameters.values()
    return [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]


def openapi():
    return _without_wording(json.loads(request("pages", "GET", "/openapi.json")["reply"]))


def _without_wording(value, names=False):
    """With `names`, the keys are the names of properties, and not words of a schema."""
    if isinstance(value, list):
        return [_without_wording(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _without_wording(each, names=not names and key == "properties")
        for key, each in value.items()
        if names or key not in _WORDING
    }


def commands():
    return _grammar(build_parser())


def _grammar(parser):
    grammar = {"commands": {}, "flags": {}, "operands": [], "required_flags": []}
    for action in parser._actions:
        if isinstance(action.choices, dict):
            grammar["commands"] = {name: _grammar(each) for name, each in action.choices.items()}
        elif not action.option_strings:
            grammar["operands"].append([action.metavar, action.nargs])
        elif action.required:
            grammar["required_flags"].append(action.option_strings[0])
        for flag in action.option_strings:
            grammar["flags"][flag] = {
                "takes_a_value": action.nargs != 0,
                "choices": dict.fromkeys(action.choices or (), True),
                **({"default": action.default} if action.nargs != 0 and action.default else {}),
            }
    return grammar


def stack(settings):
    name, template = synthesize(settings)
    resources = template["Resources"]

    def every(kind):
        return [each["Properties"] for each in resources.values() if each["Type"] == f"AWS::{kind}"]

    def distinct(kind, attribute):
        return sorted({json.dumps(each.get(attribute), sort_keys=True) for each in every(kind)})

    cors = every("ApiGatewayV2::Api")[0].get("CorsConfiguration", {})
    return {
        "name": name,
        "outputs": dict.fromkeys(template["Outputs"], True),
        "lasting": {
            # As a list, so that a property cannot be added either.
            logical_id: [each["Type"], *map(each["Properties"].get, _LASTING[each["Type"]])]
            for logical_id, each in resources.items()
            if each["Type"] in _LASTING
        },
        "routes": {
            route["RouteKey"]: [route["AuthorizationType"], *route.get("AuthorizationScopes", [])]
            for route in every("ApiGatewayV2::Route")
        },
        "jwt": distinct("ApiGatewayV2::Authorizer", "JwtConfiguration"),
        "memory": distinct("Lambda::Function", "MemorySize"),
        "architecture": distinct("Lambda::Function", "Architectures"),
        "origins": cors.get("AllowOrigins"),
        "alarm_email": distinct("SNS::Subscription", "Endpoint"),
        "alarm_actions": distinct("CloudWatch::Alarm", "AlarmActions"),
        "tags": distinct("Lambda::Function", "Tags"),
        "boundary": distinct("IAM::Role", "PermissionsBoundary"),
    }


PARTS = {
    "tools": tools,
    "file_tools": file_tools,
    "functions": functions,
    "openapi": openapi,
    "commands": commands,
    "default_stack": partial(stack, {}),
    "stack_with_every_setting": partial(stack, _EVERY_SETTING),
    "stack_with_platform_settings": partial(stack, _PLATFORM_SETTINGS),
}


def released(part):
    return json.loads((RECORDED / f"{part}.json").read_text())


def differences(part):
    """What this part of the interface has lost or changed since the release."""
    return set(interface_breaks(released(part), PARTS[part]()))


def marked(part):
    marks = [json.loads(path.read_text()) for path in MARKS.glob("*.json")]
    return {line for mark in marks for line in mark["differences"].get(part, ())}
