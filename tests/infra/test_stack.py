"""The template, in every auth mode."""

import json
import re
from functools import cache

import pytest

from agent_tools.tools.catalog import TOOLS
from agent_tools.transport.routes import ROUTES
from agent_tools_cdk.settings import StackSettings
from agent_tools_cdk.stack import create_stack
from tests.infra.make import ROOT
from tests.infra.templates import CONTEXT, Template, checked_app, flatten, name_of

ORIGINS = ["https://app.example.test", "http://localhost:3000"]
SETTINGS = {
    "key": StackSettings(),
    "iam": StackSettings(auth="iam", architecture="x86_64"),
    "jwt": StackSettings(
        auth="jwt",
        jwt_issuer="https://login.example.test/",
        jwt_audiences=["first", "second"],
        jwt_scopes=["tools/call", "admin"],
        stack_name="Other-2",
        memory_mb=2048,
        rate_limit=2.5,
        burst_limit=7,
        log_retention_days=731,
        allowed_origins=ORIGINS,
        alarm_email="alarms@example.test",
    ),
    "none": StackSettings(auth="none"),
}
every_mode = pytest.mark.parametrize("mode", SETTINGS)


@pytest.fixture(scope="module")
def synthesize(tmp_path_factory):
    @cache
    def synthesize_once(mode, feature_flags=True):
        app = checked_app(tmp_path_factory.mktemp(mode), CONTEXT if feature_flags else {})
        create_stack(app, SETTINGS[mode])
        return Template(app, SETTINGS[mode].stack_name)

    return synthesize_once


@pytest.fixture
def template(synthesize, mode):
    return synthesize(mode)


@every_mode
def test_each_route_runs_its_functions_code(template):
    def code_at(route):
        function = template.target(template.target(route["Target"])["IntegrationUri"])
        asset = function["Code"]["S3Key"].removesuffix(".zip")
        return (template.folder / f"asset.{asset}/handler.py").read_text()

    expected = {f"POST {route.path}": route.function for route in ROUTES} | {"$default": "pages"}
    assert {key: code_at(route) for key, route in template.routes().items()} == {
        key: (ROOT / "functions" / name / "handler.py").read_text()
        for key, name in expected.items()
    }
    integrations = template.all("ApiGatewayV2::Integration")
    assert {each["PayloadFormatVersion"] for each in integrations} == {"2.0"}


@pytest.mark.parametrize(
    ("mode", "kind"), [("key", "CUSTOM"), ("iam", "AWS_IAM"), ("jwt", "JWT"), ("none", "NONE")]
)
def test_only_the_pages_are_open_unless_auth_is_none(template, kind):
    kinds = {key: route["AuthorizationType"] for key, route in template.routes().items()}
    assert kinds == {f"POST {route.path}": kind for route in ROUTES} | {"$default": "NONE"}


@every_mode
def test_only_this_api_can_invoke_the_functions(template):
    permissions = template.all("Lambda::Permission")
    invoked = {name_of(template.target(each["FunctionName"])) for each in permissions}
    assert invoked == set(template.functions())
    for permission in permissions:
        assert permission["Principal"] == "apigateway.amazonaws.com"
        assert template.target(permission["SourceArn"]) == template.one("ApiGatewayV2::Api")
    assert not template.all("Lambda::Url")


@every_mode
def test_functions_share_one_layer_and_follow_the_settings(template, mode):
    settings, layer = SETTINGS[mode], template.one("Lambda::LayerVersion")
    names = {*(tool.name for tool in TOOLS), "mcp_adapter", "pages"}
    assert set(template.functions()) == names | ({"authorizer"} if mode == "key" else set())
    assert layer["CompatibleArchitectures"] == [settings.architecture]
    for function in template.functions().values():
        assert list(map(template.target, function["Layers"])) == [layer]
        assert function["Runtime"] == "python3.14"
        assert function["Architectures"] == [settings.architecture]
        assert function["MemorySize"] == settings.memory_mb
        assert "ReservedConcurrentExecutions" not in function


@every_mode
def test_each_function_has_a_role_that_can_do_only_its_job(template):
    policies = {flatten(*each["Roles"]): each for each in template.all("IAM::Policy")}
    assert len(policies) == len(template.all("IAM::Policy")) == len(template.functions())
    for name, function in template.functions().items():
        assert list(template.target(function["Role"])) == ["AssumeRolePolicyDocument"]
        policy = policies.pop(flatten(function["Role"]).replace(".Arn", ""))
        grants = [(s["Action"], s["Resource"]) for s in policy["PolicyDocument"]["Statement"]]
        own_logs = {"Fn::GetAtt": [function["LoggingConfig"]["LogGroup"]["Ref"], "Arn"]}
        expected = [(["logs:CreateLogStream", "logs:PutLogEvents"], own_logs)]
        if name == "authorizer":
            expected.append(("secretsmanager:GetSecretValue", {"Ref": "Keys4E30B592"}))
        assert grants == expected


def test_the_key_authorizer_caches_simple_verdicts_by_header(synthesize):
    template = synthesize("key")
    authorizer = template.target(template.routes()["POST /mcp"]["AuthorizerId"])
    assert name_of(template.target(authorizer["AuthorizerUri"])) == "authorizer"
    assert authorizer["IdentitySource"] == ["$request.header.Authorization"]
    assert authorizer["EnableSimpleResponses"] is True
    assert authorizer["AuthorizerResultTtlInSeconds"] == 60


def test_the_secret_is_never_regenerated(synthesize):
    """Do not update this test: another id or generator wipes the keys of every deployment."""
    secret = synthesize("key").resources["Keys4E30B592"]["Properties"]
    assert secret.keys() == {"Description", "GenerateSecretString"}
    assert secret["GenerateSecretString"] == {
        "ExcludePunctuation": True,
        "GenerateStringKey": "default",
        "PasswordLength": 40,
        "SecretStringTemplate": "{}",
    }


@every_mode
def test_the_template_never_resolves_a_key(template, mode):
    assert "{{resolve:" not in template.text
    assert len(template.all("SecretsManager::Secret")) == (mode == "key")


def test_jwt_needs_the_issuer_an_audience_and_a_scope(synthesize):
    template = synthesize("jwt")
    for route in ROUTES:
        deployed = template.routes()[f"POST {route.path}"]
        assert deployed["AuthorizationScopes"] == ["tools/call", "admin"]
        assert template.target(deployed["AuthorizerId"])["JwtConfiguration"] == {
            "Issuer": "https://login.example.test/",
            "Audience": ["first", "second"],
        }


@pytest.mark.parametrize("mode", ["key", "iam", "none"])
def test_leaving_jwt_clears_the_scopes(template):
    for route in ROUTES:
        assert template.routes()[f"POST {route.path}"]["AuthorizationScopes"] == []


@every_mode
def test_the_pages_are_told_the_auth_mode(template, mode):
    variables = template.functions()["pages"]["Environment"]["Variables"]
    assert variables["AGENT_TOOLS_AUTH"] == mode
    jwt = [variables.get(f"AGENT_TOOLS_JWT_{name}") for name in ("ISSUER", "SCOPES")]
    assert jwt == (
        ["https://login.example.test/", "tools/call admin"] if mode == "jwt" else [None] * 2
    )


def test_allowed_origins_reach_the_gateway_and_the_mcp_adapter(synthesize):
    assert "CorsConfiguration" not in synthesize("key").one("ApiGatewayV2::Api")
    template = synthesize("jwt")
    cors = template.one("ApiGatewayV2::Api")["CorsConfiguration"]
    assert cors["AllowOrigins"] == ORIGINS
    needed = {"authorization", "content-type", "mcp-protocol-version", "mcp-method", "mcp-name"}
    assert needed <= set(cors["AllowHeaders"])
    variables = template.functions()["mcp_adapter"]["Environment"]["Variables"]
    assert variables["AGENT_TOOLS_ALLOWED_ORIGINS"] == ",".join(ORIGINS)


@every_mode
def test_the_stage_is_throttled_and_logs_none_of_the_callers_text(template, mode):
    stage = template.one("ApiGatewayV2::Stage")
    assert (stage["StageName"], stage["AutoDeploy"]) == ("$default", True)
    assert stage["DefaultRouteSettings"] == {
        "ThrottlingRateLimit": SETTINGS[mode].rate_limit,
        "ThrottlingBurstLimit": SETTINGS[mode].burst_limit,
    }
    logged = json.loads(stage["AccessLogSettings"]["Format"])
    assert logged["status"] == "$context.status"
    assert {"$context.authorizer.error", "$context.integration.error"} <= set(logged.values())
    assert not re.search("path|body|header|query|agent|message", str(logged), re.IGNORECASE)


@every_mode
def test_logs_expire(template, mode):
    days = [group["RetentionInDays"] for group in template.all("Logs::LogGroup")]
    assert days == [SETTINGS[mode].log_retention_days] * (len(template.functions()) + 1)


@every_mode
def test_only_the_keys_and_logs_are_retained_and_they_have_no_name_to_block_a_deploy(template):
    for resource in template.resources.values():
        policies = [resource.get(f"{on}Policy", "Delete") for on in ("Deletion", "UpdateReplace")]
        if resource["Type"] in ("AWS::SecretsManager::Secret", "AWS::Logs::LogGroup"):
            assert policies == ["RetainExceptOnCreate", "Retain"]
            assert resource["Properties"].keys().isdisjoint({"Name", "LogGroupName"})
        else:
            assert policies == ["Delete", "Delete"]


@every_mode
def test_alarms_watch_errors_throttles_and_latency(template):
    watched = sorted(alarm["MetricName"] for alarm in template.all("CloudWatch::Alarm"))
    per_function = ["Errors", "Throttles"] * len(template.functions())
    assert watched == sorted(["5xx", "Latency", "RateLimited", *per_function])
    assert template.one("Logs::MetricFilter")["FilterPattern"] == '{ $.status = "429" }'


def test_alarms_are_mailed_only_if_there_is_an_address(synthesize):
    assert not synthesize("key").all("SNS::Topic")
    template = synthesize("jwt")
    subscription = template.one("SNS::Subscription")
    assert subscription["Endpoint"] == "alarms@example.test"
    for alarm in template.all("CloudWatch::Alarm"):
        assert alarm["AlarmActions"] == [subscription["TopicArn"]]
    statements = template.one("SNS::TopicPolicy")["PolicyDocument"]["Statement"]
    publishers = [each["Principal"] for each in statements if each["Effect"] == "Allow"]
    assert publishers == [{"Service": "cloudwatch.amazonaws.com"}]


@every_mode
def test_no_name_could_clash_with_another_stack(template, mode):
    unique = r'"(?:Function|Role|LogGroup|Topic|Alarm)Name": "(?!\{)|"Export"'
    assert not re.search(unique, template.text)
    assert template.one("Lambda::LayerVersion")["LayerName"] == f"{SETTINGS[mode].stack_name}-layer"
    [metric] = template.one("Logs::MetricFilter")["MetricTransformations"]
    assert metric["MetricNamespace"] == f"AgentTools/{SETTINGS[mode].stack_name}"


@every_mode
def test_outputs_say_how_to_connect(template, mode):
    url = template.outputs["Url"]
    server = json.loads(template.outputs["McpConfig"])["mcpServers"]["agent-tools"]
    assert f"{url}/mcp" in server.get("args", [server.get("url")])
    assert ("headers" in server) == ("KeyCommand" in template.outputs) == (mode == "key")
    assert ("Warning" in template.outputs) == (mode == "none")
    assert template.outputs["SmokeCommand"].endswith(f"{url} --iam" if mode == "iam" else url)
    assert template.outputs.get("InvokeArn", "").endswith(">/$default/POST/*") == (mode == "iam")


@every_mode
def test_cfn_lint_finds_nothing(template):
    assert template.lint() == []


@pytest.mark.parametrize("mode", ["key", "jwt"])
def test_the_feature_flags_change_no_resource(synthesize, template, mode):
    assert template.resources == synthesize(mode, feature_flags=False).resources


@every_mode
def test_cdk_nag_is_waived_only_for_open_routes_and_the_secret(template, mode):
    """A new waiver has to be argued for here."""
    waived = {
        (rule.split("-")[-1], data["aws:cdk:logicalId"])
        for entries in template.metadata.values()
        for data in [{entry["type"]: entry["data"] for entry in entries}]
        for rule in data.get("aws:cdk:acknowledged-rules", {})
    }
    open_keys = {"$default", *(template.routes() if mode == "none" else [])}
    open_routes = {
        ("APIG4", logical_id)
        for logical_id, resource in template.resources.items()
        if resource.get("Properties", {}).get("RouteKey") in open_keys
    }
    unrotated_secret = {("SMG4", "Keys4E30B592")} if mode == "key" else set()
    assert waived == open_routes | unrotated_secret


def test_each_waiver_is_needed(tmp_path, monkeypatch):
    for module in ("api", "auth"):
        monkeypatch.setattr(f"agent_tools_cdk.{module}.waive", lambda *_: None)
    app = checked_app(tmp_path)
    create_stack(app, StackSettings(tools=["diff_json"]))
    with pytest.raises(RuntimeError) as failure:
        app.synth()
    assert set(re.findall(r"AwsSolutions-(\w+)", str(failure.value))) == {"APIG4", "SMG4"}
