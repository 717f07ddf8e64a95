"""Checking documents against a JSON Schema that is a local file.

Only a merge or a patch that has a schema imports this module, and with it the library.
"""

import json
import posixpath
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import jsonschema_rs

from agent_tools.core.errors import ToolError
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json
from agent_tools.files import FileError
from agent_tools.files.reading import File

_Error = tuple[tuple[str | int, ...], str]


def load_schema(path: str, read: Callable[[str], bytes | None]) -> Callable[[Json], list[_Error]]:
    """Returns a function that lists a document's errors, each as its path and a message.

    `read` gives the bytes of the schema at `path`, and of the files that its `$ref`s name. It is
    the library's only source of schemas, so nothing is ever fetched.
    """

    def schema_at(name: str) -> Any:
        if (data := read(name)) is None:
            raise FileError(f"the schema {name} does not exist")
        try:
            return _with_plain_numbers(File(name, data).parse("jsonc").value)
        except ToolError as error:
            raise FileError(error.message) from None

    def retrieve(address: str) -> Any:
        """Finds the file that lies beside the schema as `address` lies beside the schema's own."""
        wanted, own = urlsplit(address), urlsplit(own_address)
        if (wanted.scheme, wanted.netloc) != (own.scheme, own.netloc):
            raise FileError("a schema is never fetched, so save a copy and refer to that")
        way = posixpath.relpath(unquote(wanted.path), unquote(posixpath.dirname(own.path)) or "/")
        return schema_at(posixpath.normpath(posixpath.join(posixpath.dirname(path), way)))

    def validate(document: Json) -> list[_Error]:
        try:
            errors = validator.iter_errors(_with_plain_numbers(document))
            return [(tuple(_steps(document, each.instance_path)), each.message) for each in errors]
        except ValueError as error:  # The library refuses a string with half a surrogate pair.
            raise FileError(f"the schema {path} cannot check this document: {error}") from None

    schema = schema_at(path)
    if not isinstance(schema, dict):
        raise FileError(f"the schema {path} is not a JSON object")
    location = Path(path).absolute().as_uri()
    own_address = urljoin(location, str(schema.get("$id", "")))
    try:
        # The mask keeps values out of messages, so an old error stays the same when they change.
        validator = jsonschema_rs.validator_for(
            schema, base_uri=location, retriever=retrieve, mask="the value"
        )
    except jsonschema_rs.ValidationError as error:
        place = "".join(f"/{step}" for step in error.instance_path)
        raise FileError(f"the schema {path}{place and '#'}{place}: {error.message}") from None
    return validate


def _with_plain_numbers(value: Json) -> Any:
    """Turns each number into an int or a Decimal, both of which the library compares exactly."""
    return json.loads(write_text(value), parse_float=Decimal)


def _steps(value: Any, reported: Iterable[str | int]) -> Iterator[str | int]:
    """Yields the steps of an error's path, as far as they lead into the document.

    The library reports a member named "7" as the number 7, and so cannot tell it from "007".
    """
    for step in reported:
        key = str(step) if isinstance(value, dict) else step
        try:
            value = value[key]
        except (LookupError, TypeError):
            return
        yield key
