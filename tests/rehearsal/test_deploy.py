"""A real bootstrap, deploy and destroy, to an emulator."""

import asyncio
import json
import shlex
import subprocess

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from agent_tools.tools.catalog import TOOLS
from agent_tools.transport.routes import ROUTES, page_path
from tests.rehearsal import bridges
from tests.rehearsal.emulator import send
from tests.support.handlers import call


@pytest.fixture(scope="module")
def key(emulator, stack):
    """By the command that the deploy printed, with boto3 in place of the AWS command line."""
    fetch, pick = stack.outputs["KeyCommand"].split(" | ")
    words = shlex.split(fetch)
    secret_id = words[words.index("--secret-id") + 1]
    secret = emulator.client("secretsmanager").get_secret_value(SecretId=secret_id)["SecretString"]
    return subprocess.check_output(pick, shell=True, input=secret, text=True).strip()


def billable(emulator):
    """The names of what exists, by kind."""
    listings = [
        ("apigatewayv2", "get_apis", "Items", "ApiId"),
        ("lambda", "list_functions", "Functions", "FunctionName"),
        ("lambda", "list_layers", "Layers", "LayerName"),
        ("logs", "describe_log_groups", "logGroups", "logGroupName"),
        ("cloudwatch", "describe_alarms", "MetricAlarms", "AlarmName"),
        ("secretsmanager", "list_secrets", "SecretList", "Name"),
        ("sns", "list_topics", "Topics", "TopicArn"),
    ]
    return {
        kind: set(
            emulator.client(service).get_paginator(operation).paginate().search(f"{kind}[].{name}")
        )
        for service, operation, kind, name in listings
    }


def test_the_deploy_shows_how_to_connect_but_not_the_key(stack, key):
    for name in ("Url", "KeyCommand", "McpConfig"):
        assert f"Rehearsal.{name} = {stack.outputs[name]}" in stack.printed
    assert len(key) == 40
    assert key not in stack.printed


@pytest.mark.parametrize("path", [route.path for route in ROUTES])
def test_no_key_is_401_and_a_wrong_key_is_403(stack, path):
    assert send("POST", stack.url + path).status_code == 401
    assert send("POST", stack.url + path, "wrong").status_code == 403


@pytest.mark.parametrize("path", ["/", "/health", "/openapi.json", page_path(TOOLS[0])])
def test_the_pages_are_open(stack, path):
    assert send("GET", stack.url + path).status_code == 200


def test_the_smoke_test_passes(stack, key, smoke):
    assert smoke(stack.url, key=key)


@pytest.mark.parametrize("mode", ["legacy", "auto", "2026-07-28"])
def test_the_official_mcp_client_calls_every_tool(stack, key, mode):
    async def converse():
        headers = {"authorization": f"Bearer {key}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{stack.url}/mcp", http_client=http), mode=mode) as mcp,
        ):
            listed = [tool.name for tool in (await mcp.list_tools()).tools]
            return listed, [await mcp.call_tool(t.name, json.loads(t.example)) for t in TOOLS]

    listed, results = asyncio.run(converse())
    assert listed == [tool.name for tool in TOOLS]
    assert [r.structured_content for r in results] == [call(t.name, t.example) for t in TOOLS]


def test_claude_desktops_config_on_the_page_reaches_every_tool(stack, key, tmp_path):
    server = bridges.printed_server(send("GET", stack.url + "/").text, "mcp-remote")
    server["env"] = {name: text.replace("YOUR_KEY", key) for name, text in server["env"].items()}
    assert bridges.examples_through(server, stack.url, tmp_path) == {
        tool.name: call(tool.name, tool.example) for tool in TOOLS
    }


def test_a_second_deploy_changes_nothing(emulator, settings, stack):
    again = emulator.deploy(settings)
    assert "(no changes)" in again.printed
    assert again.outputs == stack.outputs


def test_a_second_stack_has_its_own_keys_and_without_retain_leaves_nothing(
    emulator, settings, stack, key, smoke
):
    before = billable(emulator)
    settings = settings | {
        "stack_name": "Second",
        "tools": ["diff_json"],
        "retain": False,
        "alarm_email": "alarms@example.test",
    }
    second = emulator.deploy(settings)
    assert [kind for kind, names in billable(emulator).items() if not names > before[kind]] == []
    assert send("POST", f"{second.url}/mcp", key).status_code == 403

    emulator.make("destroy", settings, "--force")
    assert billable(emulator) == before
    assert smoke(stack.url, key=key)
