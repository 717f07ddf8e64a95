"""What the server tells a model before it has seen any tool."""

import json
import re

import pytest

from agent_tools.files.tools import file_tools
from agent_tools.files.tools.root import Root
from agent_tools.tools.catalog import TOOLS
from agent_tools.transport.mcp.server import answer
from agent_tools.transport.routes import mcp_path
from tests.support.mcp_requests import LEGACY, MODERN, ask, request, result_of


def instructions(version, path="/mcp"):
    method = "server/discover" if version == MODERN else "initialize"
    return result_of(ask(version, method, path=path))["instructions"]


def names_in(text):
    return set(re.findall(r"\w+_\w+", text))


@pytest.mark.parametrize("version", [*LEGACY, MODERN])
def test_every_era_hears_briefly_of_each_tool_the_preset_and_ids(version):
    text = instructions(version)
    assert names_in(text) == {tool.name for tool in TOOLS}
    assert '"preset": "generic"' in text
    assert "id=7" in text
    assert len(text) < 700


@pytest.mark.parametrize("version", [LEGACY[0], MODERN])
@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_a_site_speaks_only_of_its_own_tool(tool, version):
    text = instructions(version, mcp_path(tool))
    assert names_in(text) == {tool.name}
    assert ("preset" in text) == ("preset" in tool.arguments.model_fields)


def test_each_file_tool_is_named_if_it_is_offered(tmp_path):
    handshake = json.dumps(request("initialize")).encode()
    for tool in file_tools(Root(str(tmp_path))):
        text = json.loads(answer(handshake, None, [tool], "").body)["result"]["instructions"]
        assert names_in(text) == {tool.name}
