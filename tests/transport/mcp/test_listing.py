"""What tools/list shows: which tools, at what size, in schemas that every client accepts."""

import json

import pytest
from jsonschema import Draft7Validator, Draft202012Validator

from agent_tools.tools.catalog import TOOLS
from tests.support.handlers import TOOL
from tests.support.mcp_requests import LEGACY, MODERN, ask, result_of

# Leaves out references, and all composition but anyOf.
PORTABLE_WORDS = {
    *("type", "enum", "anyOf", "description", "default", "minimum"),
    *("properties", "required", "additionalProperties", "items", "minItems", "maxItems"),
}
JSON_TYPES = ["object", "array", "string", "integer", "number", "boolean", "null"]


@pytest.fixture(scope="module")
def listing():
    return result_of(ask(MODERN, "tools/list"))["tools"]


@pytest.fixture(params=TOOL)
def definition(request, listing):
    return next(listed for listed in listing if listed["name"] == request.param)


@pytest.fixture(params=["inputSchema", "outputSchema"])
def schema(request, definition):
    return definition[request.param]


def parts(schema):
    """A schema and all those in it, but for the empty `items` of an array of anything."""
    yield schema
    sole = (schema.get(word) for word in ("items", "additionalProperties"))
    for part in (*schema.get("properties", {}).values(), *schema.get("anyOf", ())):
        yield from parts(part)
    for part in sole:
        if isinstance(part, dict) and part:
            yield from parts(part)


def holds_null(value):
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(holds_null, value)) if isinstance(value, list) else value is None


@pytest.mark.parametrize("version", LEGACY)
def test_every_era_lists_the_whole_catalog(version, listing):
    assert [listed["name"] for listed in listing] == [tool.name for tool in TOOLS]
    assert result_of(ask(version, "tools/list"))["tools"] == listing


@pytest.mark.parametrize("version", [LEGACY[0], MODERN])
def test_a_site_lists_only_its_own_tool(definition, version):
    path = f"/sites/{TOOL[definition['name']].site}/mcp"
    assert result_of(ask(version, "tools/list", path=path))["tools"] == [definition]


def test_what_sits_in_every_agents_context_is_small(listing):
    read = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in listing]
    assert len(json.dumps(read, separators=(",", ":"), ensure_ascii=False).encode()) < 14_000


def test_a_tool_is_annotated_as_harmless(definition):
    assert definition["annotations"] == {
        "readOnlyHint": True,
        "destructiveHint": False,
        "idempotentHint": True,
        "openWorldHint": False,
    }


def test_a_tool_and_each_of_its_arguments_is_described(definition):
    arguments = definition["inputSchema"]["properties"].values()
    assert definition["title"]
    assert all(described.get("description") for described in (definition, *arguments))


def test_a_definition_holds_no_null(definition):
    assert not holds_null(definition)


def test_a_schema_is_valid_in_old_and_new_drafts_and_a_plain_object_at_the_root(schema):
    Draft7Validator.check_schema(schema)
    Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object"
    assert "anyOf" not in schema
    assert schema["required"]
    assert set(schema["required"]) <= schema["properties"].keys()


def test_every_part_of_a_schema_is_in_the_portable_dialect(schema):
    for part in parts(schema):
        assert part.keys() <= PORTABLE_WORDS
        assert "anyOf" in part or isinstance(part.get("type"), str), part
        assert part.get("type") != "array" or "items" in part, part


def test_any_json_is_spelled_out_with_integer_before_number(listing):
    base = listing[0]["inputSchema"]["properties"]["base"]
    assert [option["type"] for option in base["anyOf"]] == JSON_TYPES


def test_a_result_may_hold_arrays_of_any_depth(listing):
    result = {"clean": True, "merged": [[[[1]]]], "conflicts": []}
    Draft202012Validator(listing[0]["outputSchema"]).validate(result)


def test_an_argument_may_hold_any_elements_but_arrays(listing):
    base = Draft202012Validator(listing[0]["inputSchema"]["properties"]["base"])
    assert base.is_valid([{"rows": [[[1]]]}, "a", 1, 1.5, True, None])


def test_no_object_is_closed(schema):
    for part in parts(schema):
        assert part.get("additionalProperties") is not False


def test_every_optional_argument_and_member_allows_null(definition):
    for part in parts(definition["inputSchema"]):
        for name, member in part.get("properties", {}).items():
            assert name in part["required"] or Draft202012Validator(member).is_valid(None), name


def test_the_example_matches_the_input_schema(definition):
    example = json.loads(TOOL[definition["name"]].example)
    Draft202012Validator(definition["inputSchema"]).validate(example)
