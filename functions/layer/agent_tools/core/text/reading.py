"""Reading JSON text into exact values, or into an error that names the mistake and its place.

Comments and trailing commas are first overwritten with spaces. So the standard library's parser
reads every syntax, and each offset that it reports holds in the caller's text too.
"""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias

from agent_tools.core.errors import ToolError
from agent_tools.core.limits import MAX_DEPTH, too_deep
from agent_tools.core.phrases import quote_some
from agent_tools.core.text.tokens import BOM, CODE_OR_COMMENT, STRING, WHITESPACE
from agent_tools.core.values import Json

Syntax: TypeAlias = Literal["json", "jsonc", "jsonl"]

_HALF_ESCAPED_PAIR = r"[\ud800-\udbff]\\u|\\u....[\udc00-\udfff]"
# As in `CODE_OR_COMMENT`, group 1 is what is sought. A comma that follows no value is left alone.
_CODE_OR_TRAILING_COMMA = rf'(?:[^",\[{{]+|{STRING}?|[\[{{](?:\s*,)?|,(?!\s*[\]}}])){{1,100}}|(,)'
_LINE = re.compile(r"[^\r\n]+")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}:'))
_BRACKETS_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # +1 and -1 as signed bytes

_CAUSE_BY_START = {
    ("//", "/*", "#"): "a comment",
    ("'",): "a single quote (strings need double quotes)",
    ("True", "False", "None"): "a Python constant (write true, false or null)",
    ("\0",): "a NUL character (is it UTF-16 or UTF-32?)",
    ("```",): "a Markdown code fence",
    ("<<<<<<<",): "a conflict marker",
}


class Parsed(NamedTuple):
    """A text together with its value."""

    subject: str
    """What messages call the text."""
    syntax: Syntax
    text: str
    code: str
    """The text with spaces where its comments were, so that every offset holds in both."""
    value: Json
    depth: int
    duplicate_keys: Counter[str]
    """For each key that an object repeats, how many times too often it occurs."""

    def duplicates_notice(self) -> str:
        return f"{self.subject} repeats {quote_some(self.duplicate_keys)} in an object"


def read_bytes(data: bytes, subject: str, max_depth: int = MAX_DEPTH) -> Parsed:
    return _read(decode(data, "utf-8", subject), data, subject, max_depth, "json")


def read_text(
    text: str, subject: str, max_depth: int = MAX_DEPTH, syntax: Syntax = "json"
) -> Parsed:
    def read(strict: str, code: str) -> Parsed:
        strict = _with_pairs_escaped(strict)
        parsed = _read(strict, strict.encode("utf-8", "surrogatepass"), subject, max_depth, syntax)
        return parsed._replace(text=text, code=code)

    try:  # Most JSONC files have no comments, and need no search for them.
        return read(text, text)
    except ToolError:
        if syntax != "jsonc":
            raise
    code = blank_comments(text, subject)
    strict = re.sub(_CODE_OR_TRAILING_COMMA, lambda token: " " if token[1] else token[0], code)
    return read(strict, code)


def blank_comments(text: str, subject: str) -> str:
    """The text with spaces in place of its comments. Every offset and line number still holds."""

    def blank(token: re.Match[str]) -> str:
        if token[2]:
            raise _not_json(subject, "a comment that never ends", text, token.start())
        if not token[1]:
            return token[0]
        return _LINE.sub(lambda line: " " * len(line[0]), token[1])

    return re.sub(rf"{CODE_OR_COMMENT}|(/\*)", blank, text) if "/" in text else text


def read_keys(spellings: Iterable[str]) -> list[str]:
    """The names that these keys spell. They come from a text that was read, so they are valid."""
    keys: list[str] = json.loads(_with_pairs_escaped(f"[{','.join(spellings)}]"))
    return keys


def decode(data: bytes, encoding: str, subject: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"invalid {encoding.upper()} (byte 0x{data[error.start]:02x})"
        if error.start == 0 and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            cause = "invalid UTF-8 (it looks like UTF-16)"
        if data.startswith(b"\x1f\x8b"):
            cause = "it is compressed with gzip (send it uncompressed)"
        before = data[: error.start].decode(encoding)
        raise _not_json(subject, cause, before, len(before)) from None


class _ConstantError(Exception):
    """The text holds NaN or Infinity, which Python's parser would accept."""


def _refuse(constant: str) -> NoReturn:
    raise _ConstantError(constant)


def _read(text: str, data: bytes, subject: str, max_depth: int, syntax: Syntax) -> Parsed:
    """Reads a text that has no comments. `data` is the same text in UTF-8."""
    structure = _structure(data)
    depth = _depth(structure) + (syntax == "jsonl")
    if depth > max_depth:
        raise too_deep(subject)
    members = 0
    repeats: Counter[str] = Counter()

    def count_members(found: dict[str, Json]) -> dict[str, Json]:
        nonlocal members
        members += len(found)
        return found

    def count_repeats(pairs: list[tuple[str, object]]) -> None:
        if len(dict(pairs)) < len(pairs):
            repeats.update(Counter(key for key, _ in pairs) - Counter(set(dict(pairs))))

    value = _parse(text, subject, syntax, object_hook=count_members)
    # Each member has one colon. So if the text has more colons than the value has members, a key
    # was repeated.
    if structure.count(b":") > members:
        _parse(text, subject, syntax, object_pairs_hook=count_repeats)
    return Parsed(subject, syntax, text, text, value, depth, repeats)


def _parse(text: str, subject: str, syntax: Syntax, **hooks: Any) -> Json:
    decoder = json.JSONDecoder(
        parse_int=str.encode, parse_float=str.encode, parse_constant=_refuse, **hooks
    )

    def parse_one(text: str, first_line: int) -> Json:
        try:
            value: Json = decoder.decode(text)
            return value
        except json.JSONDecodeError as error:
            cause, position = _diagnose(error)
        except _ConstantError as error:
            cause = f"{error} is not a JSON number"
            tokens = re.finditer(f"{STRING}|({error})", text)
            position = next(token.start() for token in tokens if token[1])
        raise _not_json(subject, cause, text, position, first_line)

    text = text.removeprefix(BOM)
    if syntax != "jsonl":
        return parse_one(text, 1)
    lines = enumerate(text.split("\n"), 1)
    return [parse_one(line, number) for number, line in lines if line.strip(WHITESPACE)]


def _with_pairs_escaped(text: str) -> str:
    """Escapes raw surrogates, since the parser joins a pair only if both halves are escaped."""
    if text.isascii() or not re.search(_HALF_ESCAPED_PAIR, text):
        return text
    return text.encode("utf-8", "backslashreplace").decode()


def _structure(data: bytes) -> bytes:
    """The brackets and colons outside strings.

    Every request passes through here, so each step is one call that runs in C.
    """
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Dropping two adjacent quotes moves nothing into or out of a string.
    marks = data.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    outside_strings = marks.split(b'"')[::2]
    return b"".join(outside_strings)


def _depth(structure: bytes) -> int:
    steps = memoryview(structure.translate(_BRACKETS_AS_STEPS, delete=b":")).cast("b")
    return max(accumulate(steps), default=0)


def _not_json(subject: str, cause: str, text: str, position: int, first_line: int = 1) -> ToolError:
    line = first_line + text.count("\n", 0, position)
    column = position - text.rfind("\n", 0, position)
    return ToolError(
        "invalid_json", f"{subject} is not valid JSON: {cause} at line {line}, column {column}."
    )


def _diagnose(error: json.JSONDecodeError) -> tuple[str, int]:
    """The cause of the parser's failure, in words that name the usual mistakes, and its offset."""
    before, rest = error.doc[: error.pos].rstrip(WHITESPACE), error.doc[error.pos :]
    if "trailing comma" in error.msg:  # Python says so from version 3.13 on.
        return "a trailing comma", error.pos
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "a trailing comma", len(before) - 1
    if not rest:
        return "it ends too soon" if before else "it is empty", error.pos
    if error.msg == "Extra data" and error.doc[error.pos - 1] == "\r":
        return "a line that ends in CR alone (end lines in LF or CRLF)", error.pos - 1
    for starts, cause in _CAUSE_BY_START.items():
        if rest.startswith(starts):
            return cause, error.pos
    return re.sub("( starting)? at$", "", error.msg[0].lower() + error.msg[1:]), error.pos
