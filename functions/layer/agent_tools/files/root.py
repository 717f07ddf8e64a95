"""A folder that a model may use, and nothing outside it."""

import os
from contextlib import AbstractContextManager
from pathlib import Path, PurePath

from agent_tools.core.phrases import quote
from agent_tools.files import FileError
from agent_tools.files.reading import File, read_file
from agent_tools.files.writing import Write, turn_to_write


class Root:
    """Its methods take a name inside the folder, and raise FileError for any other."""

    def __init__(self, folder: str) -> None:
        if not os.path.isdir(folder):  # noqa: PTH112 - a Path would take "" for "."
            raise FileError(f"{quote(folder)} is not a folder")
        self.folder = Path(folder).resolve()

    def read(self, name: str) -> File:
        return read_file(str(self._locate(name)), shown=name)

    def has(self, name: str) -> bool:
        return self._locate(name).exists()

    def path_of(self, name: str) -> Path:
        """Where it stands, which for a link is not where it leads."""
        self._locate(name)
        return self.folder / name

    def name_of(self, path: Path) -> str | None:
        """None for a path that may not be used."""
        try:
            name = path.relative_to(self.folder).as_posix()
            self._locate(name)
        except (ValueError, FileError):
            return None
        return name

    def turn_to_write(self, name: str) -> AbstractContextManager[Write]:
        return turn_to_write(str(self._locate(name)), shown=name)

    def _locate(self, name: str) -> Path:
        given = PurePath(name)
        if given.anchor or ".." in given.parts:
            raise FileError(f'{quote(name)} must be relative to the root folder, without ".."')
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
