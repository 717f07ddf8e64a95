"""JSON Schemas in the plain dialect that every MCP client accepts.

That dialect has no references, no lists of types, and no `additionalProperties: false`, which
google-genai cannot read. Every schema of an argument has a type, and so do every array's items.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from pydantic import TypeAdapter

from agent_tools.tools.shared.arguments import Arguments

Schema: TypeAlias = dict[str, Any]

_NULL: Schema = {"type": "null"}
_OBJECT: Schema = {"type": "object"}
# A client that takes the first type that fits would round a large integer as a number.
_SCALARS = [{"type": name} for name in ("string", "integer", "number", "boolean", "null")]


def any_json(levels: int) -> Schema:
    """Any JSON value, as nearly as this dialect can say it.

    Without references, a schema can allow only so many `levels` of arrays directly inside each
    other. It allows anything inside an object, and the tools themselves take arrays of any depth.
    """
    arrays = [{"type": "array", "items": any_json(levels - 1)}] if levels else []
    return {"anyOf": [_OBJECT, *arrays, *_SCALARS]}


# Clients check each result against its schema, and pass that schema to no model.
_ANY_RESULT = {"anyOf": [_OBJECT, {"type": "array", "items": {}}, *_SCALARS]}


def schema_of(model: type) -> Schema:
    """The schema of a tool's arguments, or of its result."""
    generated = TypeAdapter(model).json_schema()
    is_input = issubclass(model, Arguments)
    anything = any_json(levels=1) if is_input else _ANY_RESULT

    def plain(schema: Schema) -> Schema:
        if reference := schema.get("$ref"):
            model_schema = generated["$defs"][reference.rpartition("/")[2]]
            schema = _without(model_schema, "description") | schema
        if "const" in schema:
            schema = schema | {"enum": [schema["const"]]}
        unwanted = ["$ref", "$defs", "title", "const"]
        if not isinstance(schema.get("default"), int):  # any but a flag's or a count's means "none"
            unwanted.append("default")
        if schema.get("additionalProperties") is False:
            unwanted.append("additionalProperties")
        schema = _map_parts(_without(schema, *unwanted), plain)
        for name, member in schema.get("properties", {}).items():
            if is_input and name not in schema.get("required", ()):
                schema["properties"][name] = _or_null(member)
        return schema if "type" in schema or "anyOf" in schema else anything | schema

    # A model's description is its docstring, which is for this code's readers.
    return plain(_without(generated, "description"))


def with_any_json_unspelled(schema: Schema) -> Schema:
    """Writes "any JSON" as an empty schema, for generators of code.

    They may take `{"type": "object"}` for an object that has no members.
    """
    if _OBJECT in schema.get("anyOf", ()):
        return _without(schema, "anyOf")
    return _map_parts(schema, with_any_json_unspelled)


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
