"""The listed schemas, after the conversions that model providers' libraries put them through."""

import json
import re
import subprocess

import pytest
from anthropic import transform_schema
from google.genai._mcp_utils import mcp_to_gemini_tool
from jsonschema import Draft202012Validator
from langchain_core.utils.function_calling import convert_to_openai_tool
from mcp.types import Tool

from agent_tools.files.tools import file_tools
from agent_tools.files.tools.root import Root
from agent_tools.transport.mcp.listing import definition
from tests.support.handlers import TOOL, call
from tests.support.mcp_requests import MODERN, ask, request, result_of
from tests.support.repositories import NEIGHBOURS, isolate_git, stopped_merge
from tests.support.server import COMMAND

FILE_TOOLS = {tool.name: definition(tool) for tool in file_tools(Root("."))}


def listed(name):
    if name in FILE_TOOLS:
        return FILE_TOOLS[name]
    return next(t for t in result_of(ask(MODERN, "tools/list"))["tools"] if t["name"] == name)


def strict_schema(name):
    tool = {"name": name, "parameters": listed(name)["inputSchema"]}
    return convert_to_openai_tool(tool, strict=True)["function"]["parameters"]


def with_nulls(value, schema):
    """What a model in strict mode sends: null for each member that it has no use for."""
    schema = schema.get("anyOf", [schema])[0]
    if isinstance(value, list) and "items" in schema:
        return [with_nulls(element, schema["items"]) for element in value]
    if isinstance(value, dict) and "properties" in schema:
        return {n: with_nulls(value.get(n), member) for n, member in schema["properties"].items()}
    return value


def in_strict_mode(name, arguments):
    schema = strict_schema(name)
    assert schema["required"] == list(schema["properties"])
    sent = with_nulls(arguments, schema)
    Draft202012Validator(schema).validate(sent)
    return sent


def call_strictly(name, arguments):
    return call(name, in_strict_mode(name, arguments))


@pytest.mark.parametrize("name", [*TOOL, *FILE_TOOLS])
def test_google_genai_reads_the_schema(name):
    """This is the function that it runs on each tool of an MCP session."""
    schema = listed(name)["inputSchema"]
    [declared] = mcp_to_gemini_tool(Tool.model_validate(listed(name))).function_declarations
    assert declared.parameters.required == schema.get("required")
    assert list(declared.parameters.properties) == list(schema["properties"])


def for_gemini(name):
    [declared] = mcp_to_gemini_tool(Tool.model_validate(listed(name))).function_declarations
    return declared.parameters.model_dump(mode="json", by_alias=True, exclude_none=True)


def for_openai(name):
    tool = {"name": name, "parameters": listed(name)["inputSchema"]}
    return convert_to_openai_tool(tool)["function"]["parameters"]


def for_claude(name):
    return transform_schema(listed(name)["inputSchema"])


def parts(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    inner += [schema[word] for word in ("items", "additionalProperties") if word in schema]
    for part in inner:
        if isinstance(part, dict):
            yield from parts(part)


def is_typed(part, convert):
    """Two converters have a spelling of their own: Gemini's for null, and Claude's for an enum."""
    is_null = convert is for_gemini and part == {"nullable": True}
    is_enum = convert is for_claude and "enum" in part
    return part.get("type") or part.get("anyOf") or is_null or is_enum


@pytest.mark.parametrize("convert", [for_gemini, for_openai, strict_schema, for_claude])
@pytest.mark.parametrize("name", [*TOOL, *FILE_TOOLS])
def test_what_would_be_sent_is_typed_throughout(name, convert):
    sent = convert(name)
    assert list(sent["properties"]) == list(listed(name)["inputSchema"]["properties"])
    for part in parts(sent):
        assert is_typed(part, convert), part
        assert str(part.get("type")).lower() != "array" or part.get("items"), part


def test_claudes_strict_mode_allows_no_member_in_a_document_so_it_needs_json_text():
    sent = Draft202012Validator(for_claude("diff_json"))
    assert not sent.is_valid({"source": {"a": 1}, "target": {}})
    as_text = {"source": '{"a": [[1]]}', "target": "{}", "json_text": True}
    assert sent.is_valid(as_text)
    assert call("diff_json", as_text)["patch"] == '[{"op":"remove","path":"/a"}]'


@pytest.fixture(scope="module")
def recipe(pytestconfig):
    """The manual's function that prepares a schema for a strict mode."""
    page = (pytestconfig.rootpath / "docs/clients.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names)
    return lambda name: names["for_strict_mode"](listed(name)["inputSchema"])


def unions(schema):
    members = [member for part in parts(schema) for member in part.get("properties", {}).values()]
    return sum("anyOf" in member or isinstance(member.get("type"), list) for member in members)


@pytest.mark.parametrize("name", [*TOOL, *FILE_TOOLS])
def test_the_manuals_recipe_leaves_only_closed_objects_with_members(recipe, name):
    tool = convert_to_openai_tool({"name": name, "parameters": recipe(name)}, strict=True)
    for sent in tool["function"]["parameters"], transform_schema(recipe(name)):
        objects = [part for part in parts(sent) if part.get("type") == "object"]
        assert all(each["properties"] and not each["additionalProperties"] for each in objects)
        assert unions(sent) <= 16


def test_all_six_tools_have_too_many_unions_for_claudes_strict_mode(recipe):
    assert sum(unions(recipe(name)) for name in TOOL) > 16


@pytest.mark.parametrize("name", TOOL)
def test_every_example_can_be_sent_by_the_manuals_recipe(recipe, name):
    schema, example = recipe(name), json.loads(TOOL[name].example)
    for version in example.get("versions", ()):
        version["document"] = json.dumps(version["document"])
    sent = {"json_text": True} if "json_text" in schema["properties"] else {}
    for argument, value in example.items():
        is_text = schema["properties"][argument]["description"].startswith("As JSON text")
        sent[argument] = json.dumps(value) if is_text else value
    assert Draft202012Validator(transform_schema(schema)).is_valid(sent)
    result = result_of(ask(MODERN, "tools/call", {"name": name, "arguments": sent}))
    assert result["structuredContent"].keys() == json.loads(TOOL[name].example_result).keys()


def test_claudes_strict_mode_allows_no_clock():
    sent = Draft202012Validator(for_claude("compare_vector_clocks"))
    assert not sent.is_valid({"left": {"a": 1}, "right": {}})


# Strict mode cannot express an object with free member names, which a clock is.
@pytest.mark.parametrize(
    "name", sorted(TOOL.keys() - {"compare_vector_clocks", "reconcile_versions"})
)
def test_an_example_gives_the_same_result_in_strict_mode(name):
    example = json.loads(TOOL[name].example)
    assert call_strictly(name, example) == call(name, example)


def test_strict_mode_forces_no_side_to_be_dropped():
    sides = {"base": {"n": 0}, "left": {"n": 1, "a": 1}, "right": {"n": 2, "b": 2}}
    result = call_strictly("merge_json", sides)
    assert [conflict["path"] for conflict in result["conflicts"]] == ["/n"]
    assert result["preview"] == {"n": 0, "a": 1, "b": 2}

    settled = call_strictly("merge_json", sides | {"resolutions": [{"path": "/n", "value": 3}]})
    assert settled["merged"] == {"n": 3, "a": 1, "b": 2}

    taken = call_strictly("merge_json", sides | {"resolutions": [{"path": "/n", "take": "right"}]})
    assert taken["merged"] == {"n": 2, "a": 1, "b": 2}


def test_strict_mode_can_name_a_rule():
    sides = {"base": [], "left": [1], "right": [2], "rules": [{"path": "", "merge": "set"}]}
    assert call_strictly("merge_json", sides)["merged"] == [1, 2]


def test_strict_mode_can_reconcile_without_clocks():
    versions = [{"id": name, "document": {name: 1}} for name in "ab"]
    result = call_strictly("reconcile_versions", {"base": {}, "versions": versions})
    assert result["merged"] == {"a": 1, "b": 1}


def test_strict_mode_can_call_every_file_tool(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)
    stopped_merge({"a.json": NEIGHBOURS})
    calls = {
        "resolve_git_conflicts": {"file": "a.json"},
        "patch_json_file": {"file": "a.json", "patch": [{"op": "remove", "path": "/a"}]},
        "merge_json_files": dict.fromkeys(["base", "left", "right"], "a.json") | {"output": "b"},
        "read_json_file": {"file": "b", "query": "$"},
    }
    assert calls.keys() == FILE_TOOLS.keys()
    sent = [{"name": name, "arguments": in_strict_mode(name, calls[name])} for name in calls]
    lines = "\n".join(json.dumps(request("tools/call", one)) for one in sent)
    replies = subprocess.check_output([COMMAND, "mcp", "--root", "."], input=lines, text=True)
    (match,) = json.loads(replies.splitlines()[-1])["result"]["structuredContent"]["results"]
    assert match["value"] == {"b": 2}
