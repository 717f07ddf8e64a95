"""What the file tools share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, TypeAlias

from pydantic import Field

from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import SERVICE_LIMITS, Budget, Limits
from agent_tools.core.text.reading import Syntax
from agent_tools.files import FileError
from agent_tools.files.reading import File
from agent_tools.files.root import Root

FileName: TypeAlias = Annotated[str, Field(description="Relative to the root folder.")]
FileSyntax: TypeAlias = Annotated[
    Syntax | None, Field(description="Overrides the file's name; jsonl is a value a line.")
]


def budget_for(files: Sequence[File]) -> Budget:
    """A file may be far larger than a request, and does not come back in the reply."""
    size = sum(len(file.data) for file in files)
    return Budget(Limits(reply_bytes=SERVICE_LIMITS.reply_bytes + 2 * size), size)


def read_named(root: Root, name: str, argument: str) -> File:
    with blaming(argument):
        return root.read(name)


@contextmanager
def blaming(argument: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise invalid_argument(argument, f"{error}.") from None
