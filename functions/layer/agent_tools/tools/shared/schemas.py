"""JSON Schemas in the plain dialect that every MCP client accepts.

That is: no references, no lists of types, `items` on every array, "any JSON" spelled out, and no
`additionalProperties: false`, which google-genai cannot read.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from pydantic import TypeAdapter

from agent_tools.tools.shared.arguments import Arguments

Schema: TypeAlias = dict[str, Any]

_NULL: Schema = {"type": "null"}

# A client that takes the first type that fits would round a large integer as a number.
ANY_JSON: Schema = {
    "anyOf": [
        {"type": "object"},
        {"type": "array", "items": {}},
        *({"type": name} for name in ("string", "integer", "number", "boolean", "null")),
    ]
}


def schema_of(model: type) -> Schema:
    """The schema of a tool's arguments, or of its result."""
    generated = TypeAdapter(model).json_schema()

    def plain(schema: Schema) -> Schema:
        if reference := schema.get("$ref"):
            model_schema = generated["$defs"][reference.rpartition("/")[2]]
            schema = _without(model_schema, "description") | schema
        schema = _map_parts(_without(schema, *_unwanted_words(schema)), plain)
        for name, member in schema.get("properties", {}).items():
            if issubclass(model, Arguments) and name not in schema.get("required", ()):
                schema["properties"][name] = _or_null(member)
        return schema if "type" in schema or "anyOf" in schema else ANY_JSON | schema

    # A model's description is its docstring, which is for this code's readers.
    return plain(_without(generated, "description"))


def with_any_json_unspelled(schema: Schema) -> Schema:
    """For generators of code, which may take `{"type": "object"}` for an object with no members."""
    if schema.get("anyOf") == ANY_JSON["anyOf"]:
        return _without(schema, "anyOf")
    return _map_parts(schema, with_any_json_unspelled)


def _unwanted_words(schema: Schema) -> Iterator[str]:
    yield from ("$ref", "$defs", "title")
    if not isinstance(schema.get("default"), bool):  # every other default means "none"
        yield "default"
    if schema.get("additionalProperties") is False:
        yield "additionalProperties"


def _or_null(schema: Schema) -> Schema:
    annotations: Schema = {
        word: schema[word] for word in ("default", "description") if word in schema
    }
    options = schema.get("anyOf") or [_without(schema, *annotations)]
    return schema if _NULL in options else {"anyOf": [*options, _NULL], **annotations}


def _map_parts(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy of a schema, with each schema that is directly inside it changed."""
    changed = dict(schema)
    for word in ("items", "additionalProperties"):
        if isinstance(schema.get(word), dict) and schema[word]:
            changed[word] = change(schema[word])
    if "anyOf" in schema:
        changed["anyOf"] = [change(option) for option in schema["anyOf"]]
    if "properties" in schema:
        changed["properties"] = {name: change(part) for name, part in schema["properties"].items()}
    return changed


def _without(schema: Schema, *words: str) -> Schema:
    return {word: rule for word, rule in schema.items() if word not in words}
