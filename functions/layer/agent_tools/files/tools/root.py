"""The folder that a model may use, with nothing outside it, and what else the file tools share."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePath
from typing import Annotated, TypeAlias

from pydantic import Field

from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import SERVICE_LIMITS, Budget, Limits
from agent_tools.core.phrases import quote
from agent_tools.core.text.reading import Syntax
from agent_tools.files import FileError
from agent_tools.files.reading import File, read_file
from agent_tools.files.writing import Write, turn_to_write


class Root:
    """The root folder. Its methods take a relative or absolute name, and refuse one outside it."""

    def __init__(self, folder: str) -> None:
        if not os.path.isdir(folder):  # noqa: PTH112 - a Path would take "" for "."
            raise FileError(f"{quote(folder)} is not a folder")
        self.folder = Path(folder).resolve()

    def read(self, name: str, argument: str = "/file") -> File:
        with blaming(argument):
            return read_file(str(self.locate(name)), shown=name)

    def name_of(self, path: Path) -> str | None:
        """The name that a model would use for a path, or None if it may not use that path."""
        try:
            name = path.relative_to(self.folder).as_posix()
            self.locate(name)
        except (ValueError, FileError):
            return None
        return name

    def turn_to_write(self, name: str, inputs: Sequence[str] = ()) -> AbstractContextManager[Write]:
        """A new file is as private as the `inputs` that it is made from."""
        return turn_to_write(str(self.locate(name)), name, [f"{self.folder / n}" for n in inputs])

    def locate(self, name: str) -> Path:
        """Where a name leads, once its links are followed."""
        given = PurePath(name)
        if ".." in given.parts:
            raise FileError(f'{quote(name)} must lie inside the root folder, without ".."')
        try:
            path = Path(os.path.realpath(self.folder / given))
            if any(step.is_symlink() for step in (path, *path.parents)):
                raise FileError(f"{quote(name)} leads into a loop of links")
            if not path.is_relative_to(self.folder):
                raise FileError(f"{quote(name)} leads outside the root folder")
            if ".git" in map(str.lower, given.parts + path.relative_to(self.folder).parts):
                raise FileError(f"{quote(name)} leads into .git")
            if os.path.lexists(path) and not path.is_file():
                raise FileError(f"{quote(name)} is not a regular file")
        except (OSError, ValueError):
            raise FileError(f"{quote(name)} cannot be the name of a file here") from None
        return path


FileName: TypeAlias = Annotated[str, Field(description="A path inside the root folder.")]
FileSyntax: TypeAlias = Annotated[
    Syntax | None, Field(description="Overrides the file's name; jsonl is a value a line.")
]


def budget_for(files: Sequence[File]) -> Budget:
    """The budget grows with the files, which may be far larger than any request."""
    size = sum(len(file.data) for file in files)
    return Budget(Limits(reply_bytes=SERVICE_LIMITS.reply_bytes + 2 * size), size)


@contextmanager
def blaming(argument: str) -> Iterator[None]:
    """Turns a FileError into an error that points at this argument."""
    try:
        yield
    except FileError as error:
        raise invalid_argument(argument, f"{error}.") from None
