"""Running git, and reading what a repository holds. Nothing here changes that."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from agent_tools.files import FileError
from agent_tools.files.reading import File, Versions

DRIVER: Final = "agent-tools"
"""The name by which git's configuration and attributes know the driver."""
PATTERNS: Final = ("*.json", "*.jsonc", "*.jsonl", "*.ndjson", "*.ipynb")
"""The files that `git-setup` gives to the driver."""


class GitRefusedError(FileError):
    """Git ran, and ended with a status other than 0."""

    status: int
    output: bytes
    """What git printed. For some commands, such as merge-file, that is still the result."""


def git(
    *arguments: str,
    folder: str | Path | None = None,
    given: bytes = b"",
    variables: Mapping[str, str] = {},
) -> bytes:
    """Returns git's output. Git reads `given`, and never our input, which may be a client's."""
    try:
        ran = subprocess.run(
            ["git", *arguments],
            input=given,
            capture_output=True,
            cwd=folder,
            env={**os.environ, **variables},
        )
    except OSError as error:
        raise FileError(f"cannot run git: {error.strerror}") from None
    if ran.returncode:
        cause = os.fsdecode(ran.stderr).partition("\n")[0]
        refusal = GitRefusedError(f"git {arguments[0]} failed: {cause}")
        refusal.status, refusal.output = ran.returncode, ran.stdout
        raise refusal
    return ran.stdout


def git_text(*arguments: str, folder: str | Path | None = None) -> str:
    return os.fsdecode(git(*arguments, folder=folder)).removesuffix("\n")


class Stage(NamedTuple):
    """One version of an unmerged file, as git's index holds it."""

    mode: str
    object_id: str

    @property
    def is_regular_file(self) -> bool:
        return self.mode.startswith("100")


class Unmerged(NamedTuple):
    path: str
    """The file's path from the top of the work tree."""
    base: Stage | None
    ours: Stage | None
    theirs: Stage | None


def unmerged_from(entries: Iterable[str]) -> list[Unmerged]:
    """Reads git's list of stages, in which an entry is like `100644 OBJECT 2<tab>PATH`."""
    stages: dict[str, dict[str, Stage]] = defaultdict(dict)
    for entry in entries:
        about, _, path = entry.partition("\t")
        mode, object_id, number = about.split()
        stages[path][number] = Stage(mode, object_id)
    return [Unmerged(path, *map(found.get, "123")) for path, found in stages.items()]


class Repository:
    def __init__(self, path: str | Path) -> None:
        """Finds the work tree that holds a file or a folder, or raises GitRefusedError."""
        folder = next(each for each in (Path(path), *Path(path).parents) if each.is_dir())
        self.top = Path(git_text("rev-parse", "--show-toplevel", folder=folder)).resolve()
        self._git = partial(git, folder=self.top)

    def work_trees(self) -> list[Path]:
        """Returns the tops of this work tree and of all that are linked with it and still exist."""
        listed = fields(self._git("worktree", "list", "--porcelain", "-z"))
        tops = (line.removeprefix("worktree ") for line in listed if line.startswith("worktree "))
        return [Path(top).resolve() for top in tops if Path(top, ".git").exists()]

    def tracked(self) -> list[str]:
        return fields(self._git("ls-files", "-z"))

    def contents(self, stage: Stage | None) -> bytes:
        """Returns a stage's bytes. A stage that is missing, a link or a submodule is empty."""
        if stage is None or not stage.is_regular_file:
            return b""
        return self._git("cat-file", "blob", stage.object_id)

    def versions(self, file: Unmerged) -> Versions:
        """Returns the file's base, ours and theirs."""
        return [*map(File, file._fields[1:], map(self.contents, file[1:]))]

    def attribute(self, name: str, paths: Collection[str]) -> dict[str, str]:
        """Returns the attribute's value for each of the paths that have one."""
        given = b"".join(os.fsencode(path) + b"\0" for path in paths)
        found = fields(self._git("check-attr", "--stdin", "-z", name, given=given))
        values = zip(found[::3], found[2::3], strict=True)
        return {path: value for path, value in values if value != "unspecified"}

    def as_checked_out(self, path: str, data: bytes) -> bytes:
        """Gives `data` the line ends, encoding and filters that a checkout of `path` would."""
        from tempfile import TemporaryDirectory  # The driver does not wait for this import.

        # Git converts only what it has stored, so it is lent a store that also shows its own.
        own_store = self.top / git_text("rev-parse", "--git-path", "objects", folder=self.top)
        with TemporaryDirectory() as store:
            Path(store, "info").mkdir()
            Path(store, "info", "alternates").write_bytes(os.fsencode(own_store) + b"\n")
            run = partial(self._git, variables={"GIT_OBJECT_DIRECTORY": store})
            object_id = run("hash-object", "-w", "--stdin", given=data).decode().strip()
            return run("cat-file", "--filters", f"--path={path}", object_id)


def fields(output: bytes) -> list[str]:
    """Splits what git printed for the flag -z."""
    return os.fsdecode(output).split("\0")[:-1]
