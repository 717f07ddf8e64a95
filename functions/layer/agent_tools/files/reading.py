"""Reading users' files: as bytes, as text in their encoding, and as values in their syntax."""

# ruff: noqa: PTH123

import codecs
import errno
import select
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import RawIOBase
from typing import Final, NamedTuple, TextIO, TypeAlias, cast

from agent_tools.core.errors import ToolError
from agent_tools.core.limits import MAX_DEPTH
from agent_tools.core.text.reading import Parsed, Syntax, decode, read_text
from agent_tools.files import FileError

MAX_FILE_BYTES: Final = 64 << 20
STANDARD_STREAM: Final = "-"

_CHUNK_BYTES = 1 << 20


class Encoding(NamedTuple):
    codec: str
    mark: bytes
    """The byte order mark by which a file in this encoding is known."""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


_ENCODINGS = (
    Encoding("utf-8", codecs.BOM_UTF8),
    Encoding("utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("utf-16-be", codecs.BOM_UTF16_BE),
    Encoding("utf-8", b""),
)


class File(NamedTuple):
    name: str
    """The name that messages show."""
    data: bytes

    @property
    def encoding(self) -> Encoding:
        return next(encoding for encoding in _ENCODINGS if self.data.startswith(encoding.mark))

    def text(self) -> str:
        """Returns the file's text, without its byte order mark."""
        codec, mark = self.encoding
        return decode(self.data.removeprefix(mark), codec, self.name)

    def parse(self, syntax: Syntax, wrapping: int = 0) -> Parsed:
        """Reads the file's value. Its outer `wrapping` levels do not count as depth."""
        if len(self.data) > MAX_FILE_BYTES:
            raise ToolError("request_too_large", f"{self.name} is over the limit of 64 MiB.")
        return read_text(self.text(), self.name, MAX_DEPTH + wrapping, syntax)


Versions: TypeAlias = Sequence[File]
"""The three versions of a file: base, then left or ours, and then right or theirs."""


def encode_like(files: Versions, text: str) -> bytes:
    """Encodes a text as base, left and right are encoded. A side that changed the encoding wins."""
    base, left, right = (file.encoding for file in files)
    return (right if left == base else left).encode(text)


def read_files(*names: str) -> list[File]:
    """Reads the files that a command line names, of which one may be standard input."""
    if names.count(STANDARD_STREAM) > 1:
        raise FileError("only one file can be - (standard input)")
    return [read_file(name, name) for name in names]


def read_file(name: str, shown: str, limit: int = MAX_FILE_BYTES) -> File:
    """Reads a file. Of one that is over `limit` bytes, it reads only enough to tell that it is."""
    try:
        if name == STANDARD_STREAM:
            shown = "standard input"
            return File(shown, _read_whole(unbuffered(sys.stdin), limit))
        with open(name, "rb", buffering=0) as stream:
            return File(shown, _read_whole(stream, limit))
    except OSError as error:
        raise FileError(f"cannot read {shown}: {error.strerror}") from None


def unbuffered(standard_stream: TextIO | None) -> RawIOBase:
    """Returns the stream under Python's buffer.

    A buffer that cannot be flushed would fail again as the process exits, and change its status.
    """
    if standard_stream is None:
        raise OSError(errno.EBADF, "it is closed")
    buffer = standard_stream.buffer
    return cast(RawIOBase, getattr(buffer, "raw", buffer))


def _read_whole(stream: RawIOBase, limit: int) -> bytes:
    data = bytearray()
    while len(data) <= limit and (chunk := stream.read(_CHUNK_BYTES)) != b"":
        if chunk is None:  # The stream is set not to block, and is empty for now.
            select.select([stream], [], [])
        else:
            data += chunk
    return bytes(data)


def is_named_as_lines(name: str) -> bool:
    return name.lower().endswith((".jsonl", ".ndjson"))


def parse_files(files: Sequence[File], syntax: Syntax | None = None) -> list[Parsed]:
    """Reads the versions of one document in `syntax`, or else as their names say.

    Beside a file that is named as JSON Lines, one whose name says nothing, such as standard
    input, is JSON Lines too.
    """
    if syntax:
        return [file.parse(syntax) for file in files]
    has_lines = any(is_named_as_lines(file.name) for file in files)
    return [
        _parse_or_advise(file, "jsonl", "jsonc")
        if has_lines and not file.name.lower().endswith((".json", ".jsonc"))
        else _parse_or_advise(file, "jsonc", "jsonl")
        for file in files
    ]


def _parse_or_advise(file: File, syntax: Syntax, other: Syntax) -> Parsed:
    """Reads a file in the syntax that its name implies. An error says how to get the `other`."""
    try:
        return file.parse(syntax)
    except ToolError as error:
        with suppress(ToolError):
            if error.code == "invalid_json" and (syntax == "jsonl" or file.parse(other).value):
                error.message += f" If it is not {syntax}, pass --syntax {other} (in MCP, syntax)."
        raise
