"""The settings that give up the keys, close the pages and cap the concurrency."""

import json

import pytest

from agent_tools.pages.clients import CLIENTS, Server
from agent_tools.pages.deployment import PAGES_CLOSED_VARIABLE, Auth
from agent_tools_cdk.settings import StackSettings
from agent_tools_cdk.stack import create_stack
from tests.infra.templates import Template, checked_app


def synthesize(folder, **settings):
    """Each synth also has to pass cdk-nag."""
    app = checked_app(folder)
    create_stack(app, StackSettings(tools=["diff_json"], **settings))
    return Template(app, "AgentTools")


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    return synthesize(tmp_path_factory.mktemp("default"))


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    settings = {"retain": False, "public_pages": False, "reserved_concurrency": 5}
    return synthesize(tmp_path_factory.mktemp("locked"), **settings)


def test_cfn_lint_finds_nothing(locked):
    assert locked.lint() == []


def test_they_change_only_what_they_say_and_so_replace_nothing(default, locked):
    expected = json.loads(default.text)["Resources"]
    for resource in expected.values():
        properties = resource["Properties"]
        if resource["Type"] in ("AWS::SecretsManager::Secret", "AWS::Logs::LogGroup"):
            resource |= {"DeletionPolicy": "Delete", "UpdateReplacePolicy": "Delete"}
        if resource["Type"] == "AWS::Lambda::Function":
            properties["ReservedConcurrentExecutions"] = 5
        if properties.get("Description") == "Agent Tools: pages":
            properties["Environment"]["Variables"][PAGES_CLOSED_VARIABLE] = "true"
    assert locked.resources == expected


def test_without_pages_the_outputs_give_every_clients_config(default, locked):
    server = Server(locked.outputs["Url"] + "/mcp", Auth.KEY)
    configs = [value for name, value in locked.outputs.items() if name.startswith("McpConfig")]
    assert sorted(configs) == sorted(client.config(server, indent=None) for client in CLIENTS)
    assert default.outputs.items() <= locked.outputs.items()
