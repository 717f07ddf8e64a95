"""Some clients send an array, an object or a boolean as a string of its JSON."""

import json

import pytest

from tests.support.handlers import TOOL, call, faulted_paths
from tests.support.mcp_requests import MODERN, ask, result_of, tool_error

DOCUMENTS = {"base", "document", "source", "target"}


def over_mcp(name, **arguments):
    return result_of(ask(MODERN, "tools/call", {"name": name, "arguments": arguments}))


@pytest.mark.parametrize("name", sorted(TOOL.keys() - {"merge_json", "diff_json"}))
def test_an_example_gives_the_same_result_in_strings(name):
    example = json.loads(TOOL[name].example)
    sent = {n: v if n in {*DOCUMENTS, "actor"} else json.dumps(v) for n, v in example.items()}
    assert over_mcp(name, **sent)["structuredContent"] == call(name, example)
    assert faulted_paths(name, sent), "plain HTTP stays strict"


def test_options_may_be_strings():
    rules = json.dumps([{"path": "", "merge": "set"}])
    result = over_mcp(
        "merge_json", base=[], left=[1], right=[2], rules=rules, include_preview="false"
    )
    assert result["structuredContent"] == {"clean": True, "merged": [1, 2], "conflicts": []}


def test_a_document_or_a_value_is_never_read():
    result = over_mcp("diff_json", source="[1]", target=[1])["structuredContent"]
    assert result["patch"] == [{"op": "replace", "path": "", "value": [1]}]
    patch = json.dumps([{"op": "add", "path": "/a", "value": "true"}])
    result = over_mcp("apply_json_patch", document={}, patch=patch)["structuredContent"]
    assert result["document"] == {"a": "true"}


def test_numbers_in_a_string_stay_exact():
    patch = '[{"op": "add", "path": "/n", "value": 19.90}]'
    [content] = over_mcp("apply_json_patch", document={}, patch=patch)["content"]
    assert '{"n":19.90}' in content["text"]


@pytest.mark.parametrize("text", ["/a", '["/a"', '"/a"', "{}", ""])
def test_any_other_string_is_told_what_to_send(text):
    error = tool_error(over_mcp("resolve_json_pointers", document={}, pointers=text))
    assert error["details"][0]["path"] == "/pointers"
    assert error["message"].endswith("Send an array.")


def test_a_document_inside_a_string_is_held_to_the_limit_on_depth():
    versions = '[{"id": "a", "document": %s}]' % ("[" * 201 + "]" * 201)
    error = tool_error(over_mcp("reconcile_versions", base=0, versions=versions))
    assert error["code"] == "too_deep"
