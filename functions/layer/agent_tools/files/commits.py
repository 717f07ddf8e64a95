"""Merging commits without a work tree, and without running anything that a branch asks for.

An attribute names a merge driver or a filter, and git's configuration says which program that is.
So git runs here in a sandbox: an empty repository that shares the real one's objects, but has none
of its configuration, hooks or remotes. Its only attributes are those of one trusted commit.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice, takewhile
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from agent_tools.files import FileError
from agent_tools.files.git import (
    GitRefusedError,
    Repository,
    Stage,
    Unmerged,
    fields,
    git,
    git_text,
    unmerged_from,
)
from agent_tools.files.resolving import Attempt
from agent_tools.files.rules import entries_for

# This driver fails at once, so git stops on every file that both sides changed, and lists its
# versions. Git has then followed renames, and has merged several ancestors into one by lines.
_STOPPING_DRIVER = '[merge "stop"]\ndriver = false\nrecursive = text\n'
_ONLY_ABOUT_CONTENTS = "CONFLICT (contents)", "CONFLICT (binary)"
_UNKNOWN_FLAG = 129


class TreeMerge(NamedTuple):
    """What git made of two commits."""

    tree: str
    """The merged tree, in which the unmerged files have markers."""
    unmerged: dict[str, Unmerged]
    obstacles: dict[str, str]
    """Git's message for each path that conflicts in more than its contents, as by a rename."""


class Sandbox(Repository):
    def __init__(self, folder: str, variables: Mapping[str, str], reader: Any) -> None:
        self.top = Path(folder)
        self._git = partial(git, folder=folder, variables=variables)
        self._reader = reader

    def trust(self, commit: str) -> None:
        """Takes the attributes from this commit, and the project's files and schemas too."""
        self._git("read-tree", commit)
        attributes = self._git("ls-files", "-z", ":(glob)**/.gitattributes")
        self._git("checkout-index", "-z", "--stdin", given=attributes)
        paths = set(self.tracked())

        def tree(path: str) -> bytes | None:
            return self._read_existing(f"{commit}:{path}") if path in paths else None

        self.tree = tree
        self.entries = cache(partial(entries_for, tree=tree))
        """A function from a file's path to the project's entries for that file."""

    def read(self, name: str) -> bytes | None:
        """Returns the file that an object id or `COMMIT:PATH` names, or None if there is none."""
        self._reader.stdin.write(os.fsencode(name) + b"\0")
        self._reader.stdin.flush()
        replies = self._reader.stdout
        if header := re.fullmatch(rb"[0-9a-f]+ (\w+) (\d+)\n", replies.readline()):
            data: bytes = replies.read(int(header[2]) + 1)
            return data[:-1] if header[1] == b"blob" else None
        for _ in range(name.count("\n")):  # Git repeats a name that it does not know.
            replies.readline()
        return None

    def contents(self, stage: Stage | None) -> bytes:
        return self._read_existing(stage.object_id) if stage else b""

    def _read_existing(self, name: str) -> bytes:
        if (data := self.read(name)) is None:
            raise FileError(f"this clone lacks {name}, so clone it again without --filter")
        return data

    def ancestor(self, ours: str, theirs: str) -> str | None:
        """Returns the commits' latest common ancestor, or None if their histories are unrelated."""
        try:
            return self._git("merge-base", ours, theirs).decode().strip()
        except GitRefusedError as refusal:
            is_whole = self._git("rev-parse", "--is-shallow-repository") == b"false\n"
            if is_whole and refusal.status == 1:
                return None
            raise FileError(
                f"the history of {ours[:12]} and {theirs[:12]} is missing from this clone; "
                "run git fetch --unshallow, or check out with fetch-depth: 0"
            ) from None

    def merge(self, tips: Sequence[str], theirs: str, stop: bool = False) -> dict[str, TreeMerge]:
        """Merges `theirs` into each of the tips, as plain git does. One process does them all.

        With `stop`, every file that both sides changed differently is left unmerged.
        """
        overriding = self.top / ".git/info/attributes"
        overriding.write_text("* merge=stop" if stop else "")
        pairs = "".join(f"{ours} {theirs}\n" for ours in tips).encode()
        flags = "--stdin", "--messages", "--allow-unrelated-histories"
        try:
            output = iter(fields(self._git("merge-tree", *flags, given=pairs)))
        except GitRefusedError as refusal:
            if refusal.status == _UNKNOWN_FLAG:
                raise FileError("this command needs git 2.39 or newer") from None
            raise
        overriding.unlink()
        return {tip: _next_merge(output) for tip in tips}

    def commit(
        self, tree: str, files: Iterable[Attempt], ours: str, theirs: str, message: str
    ) -> str:
        """Commits `tree` as a merge, with the merged `files` in it, and returns the commit's id.

        Git's fast-import does that in one step, and without reading the rest of the tree.
        """
        script = b"commit refs/heads/made\nmark :1\ncommitter " + git("var", "GIT_COMMITTER_IDENT")
        script += _counted(os.fsencode(message))
        script += f'from {ours}\nmerge {theirs}\nM 040000 {tree} ""\n'.encode()
        for file, data, *_ in files:
            escaped = "".join(f"\\{byte:03o}" for byte in os.fsencode(file.path))
            script += f'M {merged_mode(file)} inline "{escaped}"\n'.encode() + _counted(data or b"")
        script += b"\nget-mark :1\n"
        return self._git("fast-import", "--force", given=script).decode().strip()


@contextmanager
def sandbox() -> Iterator[Sandbox]:
    """Opens a sandbox on the repository of the current folder."""
    path_of = partial(git_text, "rev-parse", "--path-format=absolute", "--git-path")
    object_format = git_text("rev-parse", "--show-object-format")
    sharing = git_text("config", "--default=false", "core.sharedRepository")
    with TemporaryDirectory() as folder:
        # Each of these is set, because the caller's own value would lead git out of the sandbox.
        variables = {
            "GIT_DIR": f"{folder}/.git",
            "GIT_COMMON_DIR": f"{folder}/.git",
            "GIT_WORK_TREE": folder,
            "GIT_INDEX_FILE": f"{folder}/.git/index",
            "GIT_OBJECT_DIRECTORY": path_of("objects"),
            "GIT_SHALLOW_FILE": path_of("shallow"),
            "XDG_CONFIG_HOME": f"{folder}/.git",
            "GIT_CONFIG_GLOBAL": f"{folder}/.git/stopping",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_CONFIG_PARAMETERS": "",
        }
        Path(folder, ".git/info").mkdir(parents=True)
        Path(folder, ".git/stopping").write_text(_STOPPING_DRIVER)
        settings = "--template=", f"--object-format={object_format}", f"--shared={sharing}"
        git("init", *settings, variables=variables)
        command = "git", "cat-file", "--batch", "-z"
        with Popen(command, stdin=PIPE, stdout=PIPE, env=os.environ | variables) as reader:
            yield Sandbox(folder, variables, reader)


def merged_mode(file: Unmerged) -> str | None:
    """Returns None unless both sides have a regular file, and their modes do not conflict."""
    base, ours, theirs = (stage.mode if stage else None for stage in file[1:])
    if {ours, theirs} <= {"100644", "100755"} and len({base, ours, theirs}) < 3:
        return theirs if ours == base else ours
    return None


def _next_merge(output: Iterator[str]) -> TreeMerge:
    """Reads one merge from merge-tree's output: its status, tree, unmerged files and messages."""
    _, tree = islice(output, 2)
    unmerged = {file.path: file for file in unmerged_from(takewhile(bool, output))}
    obstacles = {}
    # A message is a number of paths, those paths, its kind and its text.
    for count in takewhile(str.isdecimal, output):
        path, *_, kind, message = islice(output, int(count) + 2)
        if kind.startswith("CONFLICT") and kind not in _ONLY_ABOUT_CONTENTS:
            obstacles[path] = message.strip()
            unmerged.setdefault(path, Unmerged(path, None, None, None))
    return TreeMerge(tree, unmerged, obstacles)


def _counted(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)
