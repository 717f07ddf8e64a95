"""What may differ from the release. Each function yields one line for each thing that may not."""

import json
from dataclasses import dataclass

_DOCUMENTS = {"merged", "preview", "value", "document", "patch", "clock", "next_clock"}
_STRUCTURE = {"type", "enum", "required", "properties", "items", "additionalProperties"}
_EVERY_TYPE = [
    {"type": "array", "items": {}},
    *({"type": name} for name in ("object", "string", "integer", "number", "boolean", "null")),
]


def interface_breaks(old, new, path=""):
    """An object may gain members. Everything else but a schema must stay as it is."""
    if path.endswith(("/inputSchema", "/outputSchema", "/schema")) or "/schemas/" in path:
        yield from _schema_breaks(old, new, path, "/inputSchema" in path or "/requestBody/" in path)
    elif isinstance(old, dict) and isinstance(new, dict):
        for name in old:
            if name in new:
                yield from interface_breaks(old[name], new[name], f"{path}/{name}")
            else:
                yield f"{path}/{name} is gone"
    elif old != new:
        yield f"{path} was {old!r}, and is {new!r}"


def _schema_breaks(old, new, path, is_input):
    """Arguments may take more than they took. Results keep their types, and may gain fields."""
    if old == new:
        return
    old_types, new_types = _by_type(old), _by_type(new)
    for name in old_types:
        if name in new_types:
            yield from _type_breaks(old_types[name], new_types[name], path, is_input)
        else:
            yield f"{path} is no longer {name}"
    if not is_input:
        covered = {*old_types, *(["integer"] if "number" in old_types else [])}
        yield from (f"{path} may now be {name}" for name in new_types.keys() - covered)


def _by_type(schema):
    shared = {word: rule for word, rule in schema.items() if word != "anyOf"}
    options = [shared | option for option in schema.get("anyOf", [{}])]
    if options == [{}]:
        options = _EVERY_TYPE
    return {option.get("type") or option.get("$ref", "anything"): option for option in options}


def _type_breaks(old, new, path, is_input):
    for word in (old.keys() | new.keys()) - _STRUCTURE:
        was, now = old.get(word), new.get(word)
        raised = word == "maxItems" and is_input and was and now and now > was
        if was != now and not raised:
            yield f"{path} had {word} {was!r}, and has {now!r}"

    if ("enum" in old) != ("enum" in new):
        yield f"{path} {'is no longer' if 'enum' in old else 'is now'} one of a list of values"
    elif "enum" in old:
        yield from (f"{path} is never {each!r}" for each in old["enum"] if each not in new["enum"])

    required, now_required = set(old.get("required", ())), set(new.get("required", ()))
    if is_input:
        yield from (f"{path}/{name} is now required" for name in now_required - required)
    else:
        yield from (f"{path}/{name} may now be missing" for name in required - now_required)

    for name, schema in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from _schema_breaks(schema, new["properties"][name], f"{path}/{name}", is_input)
        else:
            yield f"{path}/{name} is gone"

    for word in ("items", "additionalProperties"):
        was, now = old.get(word), new.get(word)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _schema_breaks(was, now, f"{path}/*", is_input)
        elif was != now and (was, now) != (False, None):
            yield f"{path} had {word} {was!r}, and has {now!r}"


@dataclass(frozen=True)
class _Number:
    spelling: str


def load(text):
    return json.loads(text, parse_int=_Number, parse_float=_Number)


def result_breaks(old, new, path=""):
    """Of values from `load`. Wording, hints, added fields and added warnings may differ."""
    name = path.rpartition("/")[2]
    if name in _DOCUMENTS:
        if repr(old) != repr(new):  # unlike ==, this sees the order of members
            yield f"{path} was {old!r}, and is {new!r}"
    elif name == "message":
        if not (isinstance(new, str) and new):
            yield f"{path} is {new!r}"
    elif name == "warnings":
        lost = {warning["code"] for warning in old} - {warning["code"] for warning in new}
        yield from (f"the warning {code} is gone" for code in lost)
    elif isinstance(old, dict) and isinstance(new, dict):
        for field in old:
            if field in new:
                yield from result_breaks(old[field], new[field], f"{path}/{field}")
            elif field != "hint":
                yield f"{path}/{field} is gone"
        # A caller reads the absence of these, so they are not fields that a result may gain.
        telling = {"preview", "value", "document", "next_clock", "resolved", "error"}
        yield from (f"{path}/{field} is new" for field in telling & new.keys() - old.keys())
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from result_breaks(was, now, f"{path}/{index}")
    elif old != new and name != "hint":
        yield f"{path} was {old!r}, and is {new!r}"
