import json
import socket

import pytest

from agent_tools.core.text.reading import read_text
from agent_tools.files import FileError
from agent_tools.files.schemas import load_schema

NOT_A_STRING = 'the value is not of type "string"'


def errors(document, schema, others={}):  # noqa: B006
    """The document is JSON text, and each schema is text or a value."""
    files = {"schemas/main.json": schema, **others}
    texts = {
        name: each if isinstance(each, str) else json.dumps(each) for name, each in files.items()
    }
    validate = load_schema("schemas/main.json", {n: t.encode() for n, t in texts.items()}.get)
    return validate(read_text(document, "the document").value)


def test_an_error_has_its_path_and_does_not_quote_the_value():
    schema = {"additionalProperties": {"items": {"type": "string"}}}
    assert errors('{"a": ["x", 1], "7": [2]}', schema) == [
        (("a", 1), NOT_A_STRING),
        (("7", 0), NOT_A_STRING),
    ]


@pytest.mark.parametrize("name", ["007", ""])
def test_a_name_that_the_library_cannot_report_gives_a_path_that_exists(name):
    schema = {"additionalProperties": {"items": {"type": "string"}}}
    assert errors(json.dumps({name: [1]}), schema) == [((), NOT_A_STRING)]


@pytest.mark.parametrize(
    ("number", "schema", "is_valid"),
    [
        ("12345678901234567.88", '{"maximum": 12345678901234567.88}', True),
        ("12345678901234567.89", '{"maximum": 12345678901234567.88}', False),
        ("9007199254740993", '{"const": 9007199254740992}', False),
        ("19.99", '{"multipleOf": 0.01}', True),
        ("1.0", '{"type": "integer"}', True),
        ("1e400", '{"type": "number", "minimum": 1}', True),
        ("1", '{"$schema": "http://json-schema.org/draft-04/schema#", "type": "integer"}', True),
        ("true", '{"const": 1}', False),
    ],
)
def test_numbers_are_exact(number, schema, is_valid):
    assert (errors(number, schema) == []) == is_valid


@pytest.mark.parametrize(
    "own", [{}, {"$id": "https://example.test/v1/main.json"}, {"$id": "main.json"}]
)
def test_references_lead_to_local_files_whatever_the_schemas_id(own):
    others = {
        "schemas/a task.json": {"properties": {"name": {"$ref": "../common.json#/$defs/name"}}},
        "common.json": '\ufeff// Shared.\r\n{"$defs": {"name": {"type": "string"},}}',
    }
    schema = own | {"items": {"$ref": "a%20task.json"}}
    assert errors('[{"name": 1}]', schema, others) == [((0, "name"), NOT_A_STRING)]


@pytest.mark.parametrize("keyword", ["$ref", "$schema"])
def test_nothing_is_fetched(keyword):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/schema.json"
        with pytest.raises(FileError, match=address):
            errors("1", {keyword: address})
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"$ref": "gone.json"}, "the schema schemas/gone.json does not exist"),
        ({"$ref": "broken.json"}, "schemas/broken.json is not valid JSON"),
        ({"$ref": "#/nothing"}, "Pointer '/nothing' does not exist"),
        ({"properties": {"a": {"type": "strng"}}}, "schemas/main.json#/properties/a/type: "),
        ('"{}"', "is not a JSON object"),
        ('{"type": ', "schemas/main.json is not valid JSON"),
    ],
)
def test_a_mistake_in_a_schema_is_named(schema, message):
    with pytest.raises(FileError, match=message):
        errors("1", schema, {"schemas/broken.json": "{"})


@pytest.mark.parametrize("document", [r'"\ud800"', "1" * 5000])
def test_a_document_that_the_library_cannot_take_is_an_error_and_no_pass(document):
    with pytest.raises(FileError, match="cannot check this document"):
        errors(document, {"minLength": 1})
