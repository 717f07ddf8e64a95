"""What `make synth` builds for arm64, run by an arm64 Python 3.14 under qemu."""

import json
import os
import shutil
import subprocess

import pytest

from agent_tools.tools.catalog import TOOLS
from agent_tools.transport.routes import MCP_PATH, call_path, page_path
from tests.infra.make import ROOT, make
from tests.support.handlers import event
from tests.support.mcp_requests import request

QEMU = ["qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu"]
# With -S, a dependency that the layer lacks fails as it would on Lambda.
PYTHON = [ROOT / ".build/arm64/bin/python3.14", "-S", "-P", "-B"]
ANSWER_EVENTS = """
import json, platform, sys
from handler import handler
assert platform.machine() == "aarch64"
print(json.dumps([handler(event, None) for event in json.load(sys.stdin)]))
"""


@pytest.fixture(scope="module")
def invoke(tmp_path_factory):
    if not shutil.which(QEMU[0]):
        pytest.fail("Install qemu-user-static and libc6-arm64-cross.", pytrace=False)
    scratch = tmp_path_factory.mktemp("synth")
    synth = make("synth", scratch, settings={})
    assert synth.returncode == 0, synth.stdout
    template = json.loads((scratch / "cdk.out/AgentTools.template.json").read_text())
    resources = [resource["Properties"] for resource in template["Resources"].values()]

    def folder(code):
        return scratch / f"cdk.out/asset.{code['S3Key'].removesuffix('.zip')}"

    [layer] = [folder(each["Content"]) / "python" for each in resources if "Content" in each]

    def in_new_instance(name, *events):
        [function] = [r for r in resources if r.get("Description") == f"Agent Tools: {name}"]
        variables = function.get("Environment", {}).get("Variables", {})
        done = subprocess.run(
            [*QEMU, *PYTHON, "-c", ANSWER_EVENTS],
            env=variables
            | {"PATH": os.environ["PATH"], "PYTHONPATH": f"{folder(function['Code'])}:{layer}"},
            input=json.dumps(events),
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        replies = json.loads(done.stdout.splitlines()[-1])  # the function's log comes first
        assert [reply["statusCode"] for reply in replies] == [200] * len(events)
        return [reply["body"] for reply in replies]

    return in_new_instance


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_each_tool_answers_its_example(invoke, tool):
    [body] = invoke(tool.name, event(call_path(tool), tool.example))
    assert json.loads(body) == json.loads(tool.example_result)


def test_mcp_answers_each_example(invoke):
    calls = [{"name": tool.name, "arguments": json.loads(tool.example)} for tool in TOOLS]
    bodies = invoke("mcp_adapter", *(event(MCP_PATH, request("tools/call", c)) for c in calls))
    assert [json.loads(body)["result"]["structuredContent"] for body in bodies] == [
        json.loads(tool.example_result) for tool in TOOLS
    ]


def test_a_page_is_rendered(invoke):
    [html] = invoke("pages", event(page_path(TOOLS[0]), method="GET"))
    assert TOOLS[0].title in html
