"""Under the default settings, neither an update nor a destroy deletes the keys or the logs.

The emulator derives a resource's name from the stack's, where AWS adds random characters. So a
new secret here overwrites the one that a stack of the same name left behind. That AWS has no
fixed name to collide with is tested on the template, in tests/infra.
"""

import sys

import pytest

from tests.infra.make import cdk
from tests.rehearsal.emulator import names

FAILING_APP = """
from aws_cdk import App, CfnResource, Stack
from agent_tools_cdk import AgentTools

app = App()
stack = Stack(app, {stack_name!r})
tools = AgentTools(stack, "Default", tools={tools!r}, architecture={architecture!r})
taken = {{"Name": "taken", "Type": "String", "Value": "again"}}
last = CfnResource(stack, "Last", type="AWS::SSM::Parameter", properties=taken)
last.node.add_dependency(tools)
app.synth()
"""


@pytest.fixture
def named(settings):
    return lambda name: settings | {"stack_name": name, "tools": ["diff_json"]}


def test_an_update_to_fewer_tools_and_ones_own_secret_deletes_neither(emulator, named, smoke):
    settings = named("Narrowed")
    first = emulator.deploy(settings | {"tools": ["diff_json", "merge_json"]})
    secret = first.outputs["KeysSecret"]
    keys, groups = emulator.keys(secret), names(emulator.resources("Narrowed"), "Logs::LogGroup")

    own = emulator.client("secretsmanager").create_secret(Name="copied", SecretString="{}")["ARN"]
    emulator.put_keys(own, keys)
    updated = emulator.deploy(settings | {"keys_secret_arn": own})
    resources = emulator.resources("Narrowed")
    assert not names(resources, "SecretsManager::Secret")
    assert names(resources, "Logs::LogGroup") < groups <= emulator.log_groups()
    assert emulator.keys(secret) == keys
    assert smoke(updated.url, key=keys["default"])


def test_a_destroy_keeps_both_and_the_next_deploy_takes_up_the_keys(emulator, named, smoke):
    settings = named("Again")
    secret = emulator.deploy(settings).outputs["KeysSecret"]
    keys, resources = emulator.keys(secret), emulator.resources("Again")

    emulator.make("destroy", settings, "--force")
    functions = emulator.client("lambda").list_functions()["Functions"]
    assert names(resources, "Lambda::Function").isdisjoint(f["FunctionName"] for f in functions)
    assert set() < names(resources, "Logs::LogGroup") <= emulator.log_groups()
    assert emulator.keys(secret) == keys

    again = emulator.deploy(settings)
    assert emulator.keys(again.outputs["KeysSecret"]) != keys
    emulator.put_keys(again.outputs["KeysSecret"], keys)
    assert smoke(again.url, key=keys["default"])


def test_a_first_deploy_that_fails_leaves_neither_and_the_next_works(
    emulator, named, smoke, tmp_path
):
    settings = named("Failed")
    secrets = emulator.client("secretsmanager")
    before = emulator.log_groups(), len(secrets.list_secrets()["SecretList"])
    emulator.client("ssm").put_parameter(Name="taken", Type="String", Value="first")
    (tmp_path / "app.py").write_text(FAILING_APP.format_map(settings))

    failed = cdk(
        tmp_path,
        emulator.scratch,
        *("deploy", "--require-approval=never", f"--app='{sys.executable}' app.py"),
        **emulator.endpoints(),
    )
    assert "ROLLBACK_COMPLETE" in failed.stdout
    assert "AWS::SecretsManager::Secret" in failed.stdout, "it got as far as the secret"
    assert (emulator.log_groups(), len(secrets.list_secrets()["SecretList"])) == before

    stack = emulator.deploy(settings)
    assert smoke(stack.url, key=emulator.keys(stack.outputs["KeysSecret"])["default"])
