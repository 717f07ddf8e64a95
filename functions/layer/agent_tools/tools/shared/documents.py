"""How documents come into a tool: as JSON values, or as strings of JSON text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple, TypeAlias, get_args

from pydantic import Field

from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.limits import MAX_DEPTH, too_deep
from agent_tools.core.phrases import describe
from agent_tools.core.text.reading import Parsed, Syntax, read_text
from agent_tools.core.text.tokens import BOM, WHITESPACE
from agent_tools.core.values import CONTAINERS, Json, depth
from agent_tools.tools.shared.call import Call

SyntaxArgument: TypeAlias = Annotated[
    Syntax | None, Field(description="Like json_text. jsonc: comments. jsonl: lines.")
]

_FILE_SUFFIXES = (".json", ".jsonc", ".jsonl", ".ndjson", ".ipynb")
_OPENERS = ("{", "[", "//", "/*")


class Given(NamedTuple):
    value: Json
    text: Parsed | None = None


def read_document(
    argument: Json, path: str, call: Call, is_part: bool = False, wrapping: int = 0
) -> Given:
    """The document in an argument. Its outer `wrapping` levels do not count as depth.

    A part of a document, such as a patch, is strict JSON in any syntax.
    """
    if call.syntax is None:
        check_depth(argument, path, call)
        if isinstance(argument, str) and (advice := _advise_on_reading(argument, is_part)):
            message = f"{path} is a string that holds JSON, and was treated as a string."
            call.warn("looks_like_json_text", f"{message} {advice}")
        return Given(argument)
    if not isinstance(argument, str):
        advice = "With json_text or syntax, send a string of JSON text."
        raise invalid_argument(path, f"Got {describe(argument)}. {advice}")
    syntax = "json" if is_part else call.syntax
    try:
        parsed = read_text(argument, path, MAX_DEPTH + wrapping, syntax)
    except ToolError as error:
        is_strict = syntax == "json" and error.code == "invalid_json"
        if is_strict and (advice := _advise_on_reading(argument, is_part)):
            raise ToolError(error.code, f"{error.message} {advice}", **error.fields) from None
        raise
    call.warn_of_repeated_keys(parsed)
    return Given(parsed.value, parsed)


def check_depth(value: Json, path: str, call: Call, wrapping: int = 0) -> None:
    if call.may_be_too_deep and depth(value) > MAX_DEPTH + wrapping:
        raise too_deep(path)


def warn_of_file_names(call: Call, *documents: Json) -> None:
    """A model sometimes sends the names of its files, and would take the result for theirs."""
    if all(isinstance(each, str) and each.lower().endswith(_FILE_SUFFIXES) for each in documents):
        message = "The documents look like file names, and were treated as strings."
        call.warn("looks_like_file_name", f"{message} No file is read: send what they hold.")


def _advise_on_reading(text: str, is_part: bool) -> str:
    """How to have a string read, if it holds an object or an array. The strictest syntax wins."""
    if text.lstrip(BOM + WHITESPACE).startswith(_OPENERS):
        syntaxes: Sequence[Syntax] = ["json"] if is_part else get_args(Syntax)
        for syntax in syntaxes:
            with suppress(ToolError):
                if isinstance(read_text(text, "The text", syntax=syntax).value, CONTAINERS):
                    option = '"json_text": true' if syntax == "json" else f'"syntax": "{syntax}"'
                    return f"To have it read as JSON, pass {option}."
    return ""
