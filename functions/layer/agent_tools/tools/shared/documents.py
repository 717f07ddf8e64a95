"""How documents come into a tool and go out of it: as JSON values, or as strings of JSON text."""

from contextlib import suppress
from typing import Annotated, NamedTuple, TypeAlias

from pydantic import Field

from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.limits import MAX_DEPTH, too_deep
from agent_tools.core.phrases import describe
from agent_tools.core.text.reading import Parsed, Syntax, read_text
from agent_tools.core.text.tokens import BOM, WHITESPACE
from agent_tools.core.text.writing import verbatim, write, write_text
from agent_tools.core.values import CONTAINERS, Json, MaybeJson, depth
from agent_tools.tools.shared.call import Call

SyntaxArgument: TypeAlias = Annotated[
    Syntax | None, Field(description="Like json_text. jsonc: comments. jsonl: lines.")
]

_FILE_SUFFIXES = (".json", ".jsonc", ".jsonl", ".ndjson", ".ipynb")
_SYNTAXES: tuple[Syntax, ...] = ("json", "jsonc", "jsonl")  # the strictest first
_OPENERS = ("{", "[", "//", "/*")


class Given(NamedTuple):
    value: Json
    text: Parsed | None

    def as_input(self) -> Parsed | Json:
        """Returns what a merge takes: the parsed text if there is one, and else the value."""
        return self.value if self.text is None else self.text


class Form(NamedTuple):
    """Whether a call's documents, going in and coming out, are values or text."""

    syntax: Syntax | None = None
    """The syntax of whole documents if they are strings of text, and None if they are values."""
    is_of_parts: bool = False

    @classmethod
    def of(cls, json_text: bool, syntax: Syntax | None) -> "Form":
        return cls(syntax or ("json" if json_text else None))

    @property
    def of_parts(self) -> "Form":
        """Parts of documents, such as patches, are strict JSON in any syntax."""
        return Form(self.syntax and "json", is_of_parts=True)

    def read(self, argument: Json, path: str, call: Call, wrapping: int = 0) -> Given:
        """The document in an argument. Its outer `wrapping` levels do not count as depth."""
        if self.syntax is None:
            if call.may_be_too_deep and depth(argument) > MAX_DEPTH + wrapping:
                raise too_deep(path)
            if advice := self._advise_on_reading(argument):
                message = f"{path} is a string that holds JSON, and was treated as a string."
                call.warn("looks_like_json_text", f"{message} {advice}")
            return Given(argument, None)
        if not isinstance(argument, str):
            advice = "With json_text or syntax, send a string of JSON text."
            raise invalid_argument(path, f"Got {describe(argument)}. {advice}")
        try:
            parsed = read_text(argument, path, MAX_DEPTH + wrapping, self.syntax)
        except ToolError as error:
            is_strict = self.syntax == "json" and error.code == "invalid_json"
            if is_strict and (advice := self._advise_on_reading(argument)):
                raise ToolError(error.code, f"{error.message} {advice}", **error.fields) from None
            raise
        call.warn_of_repeated_keys(parsed)
        return Given(parsed.value, parsed)

    def write(self, value: MaybeJson) -> object:
        """Prepares a value for the result. A container is written once, however often it occurs."""
        if self.syntax:
            return write_text(value)
        return verbatim(write(value)) if isinstance(value, CONTAINERS) else value

    def _advise_on_reading(self, argument: Json) -> str:
        """How to have a string read, if it holds an object or array in any syntax."""
        syntax = _syntax_of(argument) if isinstance(argument, str) else None
        if syntax is None or (self.is_of_parts and syntax != "json"):
            return ""
        option = '"json_text": true' if syntax == "json" else f'"syntax": "{syntax}"'
        return f"To have it read as JSON, pass {option}."


def warn_of_file_names(call: Call, *documents: Json) -> None:
    """A model sometimes sends the names of its files, and would take the result for theirs."""
    if all(isinstance(each, str) and each.lower().endswith(_FILE_SUFFIXES) for each in documents):
        message = "The documents look like file names, and were treated as strings."
        call.warn("looks_like_file_name", f"{message} No file is read: send what they hold.")


def _syntax_of(text: str) -> Syntax | None:
    """The strictest syntax in which a string holds an object or an array, if there is one."""
    if text.lstrip(BOM + WHITESPACE).startswith(_OPENERS):
        for syntax in _SYNTAXES:
            with suppress(ToolError):
                if isinstance(read_text(text, "The text", syntax=syntax).value, CONTAINERS):
                    return syntax
    return None
