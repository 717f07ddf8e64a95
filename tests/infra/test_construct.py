"""The construct in another team's app. tests/rehearsal runs it from the installed package."""

import re

import pytest
from aws_cdk import App, CfnOutput, Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_secretsmanager as secretsmanager
from aws_cdk import aws_sns as sns

from agent_tools_cdk import AgentTools, SettingsError
from tests.infra.templates import Template, checked_app, flatten


def role(stack, name):
    return iam.Role(stack, name, assumed_by=iam.ServicePrincipal("ecs-tasks.amazonaws.com"))


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A stack with two of the construct, and a bucket that cdk-nag would refuse."""
    app = App(outdir=str(tmp_path_factory.mktemp("host")))
    stack = Stack(app, "Host")
    s3.Bucket(stack, "Careless")
    signed = AgentTools(
        stack,
        "Signed",
        auth="iam",
        tools=["merge_json"],
        tags={"team": "agents"},
        public_pages=False,
        reserved_concurrency=3,
        permissions_boundary="arn:aws:iam::111122223333:policy/Boundary",
    )
    signed.grant_invoke(role(stack, "Agent"))
    keyed = AgentTools(
        stack,
        "Keyed",
        tools=["merge_json"],
        retain=False,
        keys_secret_arn=secretsmanager.Secret(stack, "Secret").secret_arn,
        alarm_topic_arn=sns.Topic(stack, "Pager").topic_arn,
    )
    CfnOutput(stack, "Url", value=signed.url)
    CfnOutput(stack, "ApiId", value=signed.http_api.api_id)
    CfnOutput(stack, "Function", value=signed.functions["merge_json"].function_name)
    CfnOutput(stack, "Keys", value=keyed.keys_secret.secret_arn)
    return Template(app, "Host")


def test_it_adds_nothing_but_its_own_resources(host):
    others = {
        re.sub("[0-9A-F]{8}$", "", name): resource
        for name, resource in host.resources.items()
        if not name.startswith(("Signed", "Keyed"))
    }
    assert set(others) == {"Careless", "Agent", "AgentDefaultPolicy", "Secret", "Pager"}
    assert not re.search("Tags|PermissionsBoundary", str(others))
    assert set(host.outputs) == {"Url", "ApiId", "Function", "Keys"}


def test_two_in_one_stack_share_no_name(host):
    filters = host.all("Logs::MetricFilter")
    assert len({each["MetricTransformations"][0]["MetricNamespace"] for each in filters}) == 2
    assert len({each["LayerName"] for each in host.all("Lambda::LayerVersion")}) == 2
    assert len({each["Name"] for each in host.all("ApiGatewayV2::Api")}) == 2
    assert host.lint() == []


def test_two_in_one_stack_are_told_apart_in_metrics_and_alarms(host):
    for name in "Signed", "Keyed":
        own = [each["Properties"] for key, each in host.resources.items() if key.startswith(name)]
        [deployment] = [each["Name"] for each in own if "ProtocolType" in each]
        variables = [each["Environment"]["Variables"] for each in own if "Environment" in each]
        named = [each.get("AGENT_TOOLS_DEPLOYMENT_NAME") for each in variables]
        assert named.count(deployment) == 2, "the tool and the MCP adapter"
        alarms = [each["AlarmDescription"] for each in own if "AlarmDescription" in each]
        assert {each.partition(": ")[0] for each in alarms} == {deployment}


def test_what_one_keeps_closes_and_reserves_is_its_own(host):
    for sign, count in ("RetainExceptOnCreate", 4), ("PAGES_CLOSED", 1), ("ReservedConcurrent", 3):
        marked = [name for name, resource in host.resources.items() if sign in str(resource)]
        assert [name.startswith("Signed") for name in marked] == [True] * count


def test_its_attributes_name_its_resources(host):
    assert host.outputs["Url"] == host.outputs["ApiId"].replace(">", ".ApiEndpoint>")
    assert host.target(host.outputs["Function"])["Description"] == "Agent Tools: merge_json"


def test_settings_may_refer_to_the_hosts_resources(host):
    [secret] = host.functions()["authorizer"]["Environment"]["Variables"].values()
    assert flatten(secret) == host.outputs["Keys"]
    assert host.target(secret) == host.one("SecretsManager::Secret")


def test_a_grant_covers_exactly_the_deployed_routes(host):
    [policy] = [each for each in host.all("IAM::Policy") if each["PolicyName"].startswith("Agent")]
    [statement] = policy["PolicyDocument"]["Statement"]
    assert statement["Action"] == "execute-api:Invoke"
    api = f"arn:<AWS::Partition>:execute-api:<AWS::Region>:<AWS::AccountId>:{host.outputs['ApiId']}"
    assert {flatten(arn) for arn in statement["Resource"]} == {
        f"{api}/$default/POST{path}"
        for path in ("/mcp", "/sites/agent-json-merge/mcp", "/sites/agent-json-merge/call")
    }


def test_a_host_that_runs_cdk_nag_needs_no_waiver_of_its_own(tmp_path):
    app = checked_app(tmp_path)
    stack = Stack(app, "Host")
    AgentTools(stack, "Tools", auth="iam", tools=["diff_json"]).grant_invoke(role(stack, "Agent"))
    assert "execute-api:Invoke" in Template(app, "Host").text


def test_a_grant_that_would_do_nothing_is_refused(tmp_path):
    stack = Stack(App(outdir=str(tmp_path)), "Host")
    tools = AgentTools(stack, "Tools", tools=["diff_json"])
    with pytest.raises(SettingsError, match='grant_invoke needs auth="iam": with "key"'):
        tools.grant_invoke(role(stack, "Agent"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stack_name": "Mine"}, "stack_name is not a setting."),
        ({"memory": 512}, "Did you mean memory_mb?"),
        ({"domain_name": "tools.example.test"}, "also needs certificate_arn"),
    ],
)
def test_a_mistake_is_named_and_adds_nothing(options, message):
    stack = Stack()
    with pytest.raises(SettingsError, match=f"arguments of AgentTools: .*{re.escape(message)}"):
        AgentTools(stack, "Tools", **options)
    assert stack.node.children == []


def deployed_in(folder, construct_id, **options):
    app = App(outdir=str(folder))
    AgentTools(Stack(app, "Host"), construct_id, tools=["diff_json"], **options)
    return Template(app, "Host")


@pytest.mark.parametrize("construct_id", ["Tools", "Default"])
def test_it_refuses_its_own_generated_secret_but_takes_anothers(tmp_path, construct_id):
    resources = deployed_in(tmp_path / "before", construct_id).resources
    [own] = [name for name, each in resources.items() if each["Type"].endswith("::Secret")]
    secrets = "arn:aws:secretsmanager:us-east-1:111122223333:secret"

    with pytest.raises(SettingsError, match="names a secret that Agent Tools generated"):
        deployed_in(tmp_path / "own", construct_id, keys_secret_arn=f"{secrets}:{own}-x1-AbC123")

    similar = f"{secrets}:ApiKeys0123ABCD-x1-AbC123"
    template = deployed_in(tmp_path / "other", construct_id, keys_secret_arn=similar)
    assert similar in template.text
    assert template.all("SecretsManager::Secret") == []
