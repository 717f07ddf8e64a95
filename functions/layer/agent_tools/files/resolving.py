"""Settling a file that git left unmerged: the driver's merge of its stages, after the fact."""

import os
import re
import shlex
import sys
from argparse import ArgumentError, ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

from agent_tools.core.render.markers import Markers
from agent_tools.core.report import Report
from agent_tools.files import FileError
from agent_tools.files.git import (
    DRIVER,
    PATTERNS,
    GitRefusedError,
    Repository,
    Unmerged,
    fields,
    git_text,
    unmerged_from,
)
from agent_tools.files.line_merge import merge_file
from agent_tools.files.merging import DriverOptions, is_json, is_lock_file, merge_as_driver
from agent_tools.files.reading import File, Versions, read_file
from agent_tools.files.rules import add_rule_flags, entries_for, entries_from, matches, on_disk
from agent_tools.files.writing import turn_to_write

NOTHING_UNMERGED: Final = "No JSON file is unmerged"
EDITED: Final = (
    "it has changed since git left it, so finish it by hand, or git add it if it is done"
)


class Attempt(NamedTuple):
    file: Unmerged
    data: bytes | None = None
    """What the file is to hold, if its merge is clean."""
    report: Report | None = None
    """None unless the file was merged as JSON."""
    notices: Sequence[str] = ()
    obstacle: str | None = None
    """Why the merge is not clean, if that is no conflict in the report."""
    state: Literal["as git left it", "resolved", "edited"] = "as git left it"
    """The state of the file in the work tree."""

    @property
    def clean(self) -> bool:
        return self.data is not None and self.state != "edited"


def merge_stages(file: Unmerged, versions: Versions, options: DriverOptions) -> Attempt:
    """Merges a file's base, ours and theirs as the driver would, and says what is in the way."""
    try:
        data, clean, notices, report = merge_as_driver(versions, options)
    except GitRefusedError as error:  # Git refuses to merge a binary file.
        return Attempt(file, obstacle=str(error))
    if clean:
        return Attempt(file, data, report, notices)
    if report is None:
        return Attempt(file, obstacle="; ".join(["its lines conflict", *notices]))
    obstacle = None if report.outcome.conflicts else "its comments conflict; prefer keeps both"
    return Attempt(file, None, report, notices, obstacle)


class Resolver(Repository):
    """A work tree in which git may have stopped, with what the user asks of its merges."""

    def __init__(self, path: str | Path, asked: DriverOptions) -> None:
        """In `asked`, a side may have either of its names, and the entries may be for any files."""
        super().__init__(path)
        listed = unmerged_from(fields(self._git("ls-files", "--unmerged", "-z")))
        self.unmerged = {file.path: file for file in listed}
        self._drivers = self.attribute("merge", self.unmerged)
        self._configured = _configured_options(self.top) if listed else DriverOptions()
        side_of: Any = dict(zip(("ours", "theirs", "left", "right"), asked.sides * 2, strict=True))
        self._asked = asked._replace(
            # Every preset holds `generic`, so asking for that must not take a notebook's away.
            entries=[entry for entry in asked.entries if entry.preset != "generic"],
            prefer=side_of.get(asked.prefer),
            resolutions=[each._replace(side=side_of.get(each.side)) for each in asked.resolutions],
        )

    def unmerged_at(self, path: Path, shown: str) -> Unmerged:
        wanted = Path(os.path.realpath(path.parent), path.name)
        for file in self.unmerged.values():
            if self.top / file.path == wanted:
                return file
        raise FileError(f"{shown} is not an unmerged file; name none to get them all")

    def is_for_the_driver(self, file: Unmerged) -> bool:
        """Whether the file holds JSON, or its name or an attribute says that it does."""
        return (
            self._drivers.get(file.path) == DRIVER
            or any(matches(file.path, glob) for glob in PATTERNS)
            or is_json(self.versions(file), file.path)
        )

    def tree(self, path: str) -> bytes | None:
        """Reads a project's file or a schema from the work tree. If it is unmerged, ours counts."""
        if file := self.unmerged.get(path):
            return file.ours and self.contents(file.ours)
        return on_disk(self.top)(path)

    def resolve(self, file: Unmerged, shown: str, force: bool = False) -> Attempt:
        """Writes the file if its merge is clean. Only `force` writes over a person's edit."""
        with turn_to_write(str(self.top / file.path), shown) as write:
            attempt = self.attempt(file, shown)
            if force and attempt.state == "edited":
                attempt = attempt._replace(state="as git left it")
            if attempt.data is not None and attempt.state == "as git left it":
                write(attempt.data)
        return attempt

    def attempt(self, file: Unmerged, shown: str) -> Attempt:
        """Merges the file's stages, and writes nothing."""
        options = self._for_file(file.path, self._asked)
        if obstacle := self._why_left_to_git(file, options):
            return Attempt(file, obstacle=obstacle)
        versions = self.versions(file)
        attempt = merge_stages(file, versions, options)
        if attempt.data is not None:
            checked_out = self.as_checked_out(file.path, attempt.data)
            attempt = attempt._replace(data=checked_out)

        path = self.top / file.path
        if path.is_file() and not path.is_symlink():
            current = read_file(str(path), shown, sys.maxsize).data
            if current == attempt.data:
                return attempt._replace(state="resolved")
            if self._is_unedited(file.path, current, versions):
                return attempt
        return attempt._replace(state="edited")

    def _for_file(self, path: str, asked: DriverOptions) -> DriverOptions:
        """What is `asked` comes first, then the driver's own flags, and then the project's file."""
        entries = entries_for(path, self.tree, [*asked.entries, *self._configured.entries])
        syntax = asked.syntax or self._configured.syntax
        return asked._replace(path=path, entries=entries, syntax=syntax)

    def _why_left_to_git(self, file: Unmerged, options: DriverOptions) -> str | None:
        if file.ours is None or file.theirs is None:
            return "a branch deleted or renamed it, so keep it with git add, or drop it with git rm"
        if not (file.ours.is_regular_file and file.theirs.is_regular_file):
            return "it is a link or a submodule on one side, so only git can settle it"
        if self._drivers.get(file.path) in ("unset", "binary"):
            return "its attributes say -merge or binary, so choose a side with git checkout"
        if file.path.endswith(".lock") and is_lock_file(options):
            return "it is a lock file, so let its package manager write it again"
        return None

    def _is_unedited(self, path: str, current: bytes, versions: Versions) -> bool:
        """Whether the file is what some merge would have left, in any style of markers."""
        attribute = self.attribute("conflict-marker-size", [path]).get(path, "")
        markers = Markers("diff3", int(attribute) if attribute.isdecimal() else 7)
        ours, base, theirs = _without_markers(current, markers.size)
        for data in self._as_a_merge_leaves_it(path, versions, markers):
            texts = _without_markers(data, markers.size)
            # A style of markers may show less of base, so base must only have no new line.
            is_base_known = set(base.splitlines()) <= set("\n".join(texts).splitlines())
            if [ours, theirs] == texts[::2] and is_base_known:
                return True
        return False

    def _as_a_merge_leaves_it(
        self, path: str, versions: Versions, markers: Markers
    ) -> Iterator[bytes]:
        """Yields git's own copy of the file, a fresh merge by git, and one by the driver."""
        with suppress(FileError):  # Only some merges keep a copy.
            yield self._git("cat-file", "--filters", f"AUTO_MERGE:{path}")
        checked_out = partial(self.as_checked_out, path)
        try:
            yield checked_out(merge_file([file.data for file in versions], markers, None)[0])
        except FileError:  # Git takes the file for binary, and leaves ours.
            yield checked_out(versions[1].data)
        with suppress(FileError):
            options = self._for_file(path, DriverOptions(markers=markers))
            yield checked_out(merge_as_driver(versions, options).data)


def _configured_options(top: Path) -> DriverOptions:
    """Returns the options that the driver was set up with, or the defaults if it is not set up."""
    key = f"merge.{DRIVER}.driver"
    command = git_text("config", "--default=", "--get", key, folder=top)
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    add_rule_flags(parser)
    try:
        flags, _ = parser.parse_known_args(shlex.split(command.replace("%%", "%")))
    except (ArgumentError, ValueError) as error:
        raise FileError(f"git's setting {key} is wrong: {error}") from None
    if flags.rules is not None:  # Git runs a driver at the top of the work tree, in a shell.
        flags.rules = str(top / Path(flags.rules).expanduser())
    return DriverOptions(entries=entries_from(flags, is_for_one_file=False), syntax=flags.syntax)


def _without_markers(data: bytes, size: int) -> list[str]:
    """Returns the file's text three times: with ours, base and theirs kept at every conflict."""

    def marker(sign: str) -> str:
        return rf"[{sign}]{{{size}}}(?: .*)?\r?\n"

    lines = rf"((?:(?!{marker('<|=>')}).*\n)*+)"
    hunk = re.compile(
        rf"(?:^|(?<=\A\ufeff)){marker('<')}{lines}(?:{marker('|')}{lines})?"
        rf"{marker('=')}{lines}{marker('>')}",
        re.MULTILINE,
    )
    codec = File("", data).encoding.codec
    text = data.decode(codec, "surrogateescape" if codec == "utf-8" else "replace")
    return [hunk.sub(section, text) for section in (r"\1", r"\2", r"\3")]
